"""Exports the samples with the installed Paddle: `python -m tools.target_profiles.export OUT`."""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle

from tools.target_profiles import samples


def export(build: Callable[[], Any], folder: Path, **options: bool) -> None:
    main, startup = paddle.static.Program(), paddle.static.Program()
    executor = paddle.static.Executor(paddle.CPUPlace())
    samples.inputs.clear()
    with paddle.static.program_guard(main, startup), paddle.utils.unique_name.guard():
        result = build()
        results = list(result) if isinstance(result, list | tuple) else [result]
        # Several tools refuse a program that has no weights.
        results.append(paddle.nn.functional.relu(paddle.create_parameter([2], "float32")))
        executor.run(startup)
        feeds = [value for value, _, _ in samples.inputs]
        paddle.static.save_inference_model(
            str(folder / "model"), feeds, results, executor, program=main, **options
        )
    described = {value.name: [shape, dtype] for value, shape, dtype in samples.inputs}
    (folder / "inputs.json").write_text(json.dumps(described))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("group", nargs="?", default="SAMPLES", help="a table of samples.py")
    parser.add_argument("--legacy-format", action="store_true", help="as Paddle 2.4 spells them")
    args = parser.parse_args()
    options = {"legacy_format": True} if args.legacy_format else {}
    paddle.enable_static()
    failed = []
    for name, build in getattr(samples, args.group).items():
        try:
            export(build, args.out / name, **options)
        except Exception:  # Not every release has every function for every type.
            failed.append(name)
    if failed:
        print(f"Paddle {paddle.__version__} cannot export", *failed, file=sys.stderr)


if __name__ == "__main__":
    main()
