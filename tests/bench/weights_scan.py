"""Times the scan for NaN beside a plain read of the same weights, and shows its peak memory.

Usage: python3 -m tests.bench.weights_scan. It needs 1 GiB of free disk and sparse files.
"""

import argparse
import json
import os
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .generated import varint
from .run import ROOT, Bench, header, row

MIB = 2**20
# The number in a record's description, the name in a program, and the bytes of a value.
FLOAT32 = (5, "FP32", 4)
FLOAT16 = (4, "FP16", 2)


@dataclass
class Case:
    title: str
    tensors: int
    tensor_bytes: int
    # Repeated to fill each tensor; empty for a hole in a sparse file.
    pattern: bytes
    element: tuple[int, str, int] = FLOAT32


CASES = [
    Case("1 GiB of float32 in 256 tensors", 256, 4 * MIB, struct.pack("<f", 0.5)),
    Case("1 GiB of float16 in 256 tensors", 256, 4 * MIB, struct.pack("<e", 0.5), FLOAT16),
    Case("1 GiB of float32 in 4,096 tensors", 4096, MIB // 4, struct.pack("<f", 0.5)),
    Case("1 GiB of masks, half -inf", 256, 4 * MIB, struct.pack("<2f", 0, float("-inf"))),
    Case("16 MiB, sparse", 1, 16 * MIB, b""),
    Case("10 GiB, sparse", 1, 10 * 1024 * MIB, b""),
]


def write_model(case: Case, program: Path) -> Path:
    """The very last value is NaN, so a finding shows that all was read."""
    code, name, width = case.element
    count = case.tensor_bytes // width
    tensor = f"type: LOD_TENSOR lod_tensor {{ tensor {{ data_type: {name} dims: {count} }} }}"
    variables = "".join(
        f'vars {{ name: "w{index}" persistable: true type {{ {tensor} }} }}\n'
        for index in range(case.tensors)
    )
    program.write_text(f"blocks {{ idx: 0 parent_idx: -1\n{variables}}}\n")
    description = bytes([8, code, 16]) + varint(count)
    weights = program.with_suffix(".pdiparams")
    with weights.open("wb") as file:
        for _ in range(case.tensors):
            file.write(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
            if case.pattern:
                file.write(case.pattern * (case.tensor_bytes // len(case.pattern)))
            else:
                file.seek(case.tensor_bytes, os.SEEK_CUR)
        file.seek(-width, os.SEEK_CUR)
        file.write(b"\xff" * width)
    return weights


def measure(bench: Bench, case: Case) -> None:
    program = bench.scratch / "model.pbtxt"
    weights = write_model(case, program)
    check = bench.proglint("check", program, "--format", "json")
    report = json.loads(subprocess.run(check, capture_output=True).stdout)
    if "weights-nonfinite" not in {found["rule"] for found in report["files"][0]["diagnostics"]}:
        raise SystemExit(f"{case.title}: the scan missed the NaN")
    scan, read, off = bench.compare(
        check,
        ["dd", f"if={weights}", "of=/dev/null", "bs=131072"],
        [*check, "--ignore", "weights-nonfinite"],
    )
    ratio = scan.seconds / read.seconds
    row(case.title, scan, f"{read.seconds * 1000:,.1f} ms", f"{ratio:.2f}", off)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a Release build")
    build = parser.parse_args().build.resolve()
    targets = ["--target", "proglint", "measure"]
    subprocess.run(["cmake", "--build", build, *targets], stdout=sys.stderr, check=True)
    header("weights", "`check`", "plain read", "ratio", "`check` without the scan")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            measure(Bench(build, Path(scratch)), case)


if __name__ == "__main__":
    main()
