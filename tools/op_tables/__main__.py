"""Writes a release's folder in lib/ops/releases. Usage: python3 -m tools.op_tables 3.3.1"""

import argparse
import os
import pickle
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tools.environments import paddle_python
from tools.op_tables.merge import Rows, with_gpu_ops, with_inherited_gpu_ops
from tools.op_tables.rows import table_text

ROOT = Path(__file__).parents[2]
# The last release with a GPU wheel on PyPI.
LAST_WITH_GPU = "2.6.2"
TABLES = ("desc", "pir", "needs")


def ask(python: Path, family: str) -> Any:
    print(f"asking {python} for its {family} table")
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    if family == "needs":
        environment |= {"FLAGS_enable_pir_api": "0", "FLAGS_new_executor_serial_run": "1"}
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "rows.pickle")
        command: list[str | Path] = [python, "-m", "tools.op_tables.ask", family, answer]
        subprocess.run(command, cwd=ROOT, env=environment, check=True)
        return pickle.loads(answer.read_bytes())


def legacy_with_gpu(version: str) -> Rows:
    cpu, gpu = (ask(paddle_python(version, gpu=gpu), "legacy") for gpu in (False, True))
    return with_gpu_ops(cpu, gpu)


def desc_rows(version: str) -> Rows:
    if version.startswith("2."):
        return legacy_with_gpu(version)
    cpu, pir = (ask(paddle_python(version), family) for family in ("legacy", "pir"))
    return with_inherited_gpu_ops(cpu, pir, legacy_with_gpu(LAST_WITH_GPU))


def table(version: str, name: str) -> str:
    if name == "needs":
        return str(ask(paddle_python(version), name))
    rows = desc_rows(version) if name == "desc" else ask(paddle_python(version), name)
    return table_text(rows.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="of the wheel, such as 3.3.1")
    parser.add_argument("--only", choices=TABLES, help="write just this table")
    arguments = parser.parse_args()
    version = arguments.version
    folder = ROOT / "lib/ops/releases" / version.rpartition(".")[0]
    folder.mkdir(exist_ok=True)
    for name in [arguments.only] if arguments.only else TABLES:
        if name != "pir" or not version.startswith("2."):
            (folder / f"{name}.tsv").write_text(table(version, name), newline="\n")


if __name__ == "__main__":
    main()
