"""What the suite can have `fix` make of a program, and where the result then runs."""

from dataclasses import dataclass

from ..releases import PADDLE_2, PADDLE_3
from .cases import Case

# Stands for a `--shape` for each input, at the first size.
SHAPES = "SHAPES"


@dataclass(frozen=True)
class Way:
    # The flags of each run of `fix`, with a semicolon between two runs.
    flags: str
    version: str
    runtime: str = "paddle"
    # Without the predictor's passes and oneDNN.
    plain: bool = True

    @property
    def fixes_shapes(self) -> bool:
        return SHAPES in self.flags

    def steps(self, case: Case) -> list[list[str]]:
        shapes = [f"--shape={k}={','.join(map(str, v))}" for k, v in case.sizes[0].items()]
        return [
            [flag for word in step.split() for flag in (shapes if word == SHAPES else [word])]
            for step in self.flags.split(";")
        ]


WAYS = {
    "2.6": Way("--to protobuf", PADDLE_2),
    "2.6-passes": Way("--to protobuf", PADDLE_2, plain=False),
    "3.3": Way("--to protobuf --paddle 3.3", PADDLE_3),
    "3.3-passes": Way("--target paddle@3.3", PADDLE_3, plain=False),
    "3.0": Way("--target paddle@3.0:plain", "3.0.0"),
    "shape-pir": Way(SHAPES, PADDLE_3),
    "shape-protobuf": Way(f"--to protobuf; {SHAPES}", PADDLE_2),
    "paddlelite": Way("--target paddlelite@2.13:x86", "2.13rc0", "paddlelite"),
    "openvino": Way("--target openvino@2026.5", "2026.5.1", "openvino"),
    "openvino-in-2.6": Way("--target openvino@2026.5", PADDLE_2),
}
