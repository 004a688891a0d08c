"""Exports suspects: `python -m tools.target_profiles.pitfalls.export GROUP OUT MATCHING ANSWER`.

The answer has each suspect with the programs of its samples, and the probes of oneDNN's layouts,
where the regular expression MATCHING fits the name of the suspect or op.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import paddle
from paddle.base.proto.framework_pb2 import ProgramDesc

from tools.target_profiles.export import export
from tools.target_profiles.pitfalls import (
    converted,
    desc,
    desc_passes,
    fusions,
    kernels,
    overwrites,
)
from tools.target_profiles.pitfalls.suspect import Build, Suspect

GROUPS = {
    "predictor-pir": [*kernels.KERNELS, *fusions.FUSIONS, overwrites.OVERWRITES],
    "predictor-program-desc": [*desc.DESC, *desc_passes.DESC_PASSES],
    "converter-pir": converted.PIR,
    "converter-program-desc": converted.DESC,
}


def use_varied_weights() -> None:
    """A bias of zeros would hide that it is dropped."""
    varied = paddle.nn.initializer.Uniform(-0.5, 0.5)
    paddle.seed(1)
    paddle.nn.initializer.set_global_initializer(varied, varied)


def exported(build: Build, folder: Path) -> str | None:
    try:
        export(build, folder)
    except Exception as error:  # Not every release has every function for every type.
        print(
            f"Paddle {paddle.__version__} cannot export {folder.name}: {error!r:.200}",
            file=sys.stderr,
        )
        return None
    return next(str(p) for p in folder.glob("model.*") if p.suffix in (".json", ".pdmodel"))


def described(suspect: Suspect, out: Path) -> dict[str, Any]:
    variants = suspect.samples if isinstance(suspect.samples, dict) else {"": suspect.samples}
    samples = {
        word: [
            exported(build, out / f"{suspect.name}-{word}-{i}") for i, build in enumerate(builds)
        ]
        for word, builds in variants.items()
    }
    made = {word: found for word, found in samples.items() if all(found)}
    if suspect.edit:
        for model in (Path(str(each)) for found in made.values() for each in found):
            program = ProgramDesc.FromString(model.read_bytes())
            suspect.edit(program.blocks[0].ops)
            model.write_bytes(program.SerializeToString())
    return vars(suspect) | {"samples": made, "edit": None}


def main(group: str, out: Path, matching: str, answer: Path) -> None:
    paddle.enable_static()
    use_varied_weights()
    layouts = {
        op: {
            "limit": overwrites.PRODUCER_LIMITS.get(op, ""),
            "probes": {
                name: exported(build, out / f"layout-{op}-{name}")
                for name, build in overwrites.layout_probes(producer).items()
            },
        }
        for op, producer in overwrites.PRODUCERS.items()
        if group == "predictor-pir" and re.match(matching, f"pd_op.{op}")
    }
    suspects = [
        described(suspect, out) for suspect in GROUPS[group] if re.match(matching, suspect.name)
    ]
    (control,) = described(converted.CONTROL, out)["samples"][""]
    answer.write_text(json.dumps({"suspects": suspects, "layouts": layouts, "control": control}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]))
