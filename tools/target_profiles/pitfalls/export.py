"""Exports the suspects: `python -m tools.target_profiles.pitfalls.export GROUP OUT ANSWER`.

The answer has each suspect with the programs of its samples, and the probes of oneDNN's layouts.
"""

import json
import sys
from pathlib import Path
from typing import Any

import paddle

from tools.target_profiles.export import export
from tools.target_profiles.pitfalls import converted, desc, fusions, kernels, overwrites
from tools.target_profiles.pitfalls.suspect import Build, Suspect

GROUPS = {
    "predictor-pir": [*kernels.KERNELS, *fusions.FUSIONS, overwrites.OVERWRITES],
    "predictor-program-desc": desc.DESC,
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
    return vars(suspect) | {"samples": {w: found for w, found in samples.items() if all(found)}}


def main(group: str, out: Path, answer: Path) -> None:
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
        if group == "predictor-pir"
    }
    suspects = [described(suspect, out) for suspect in GROUPS[group]]
    (control,) = described(converted.CONTROL, out)["samples"][""]
    answer.write_text(json.dumps({"suspects": suspects, "layouts": layouts, "control": control}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
