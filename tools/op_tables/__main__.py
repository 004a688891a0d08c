"""Writes a release's folder in lib/ops/releases. Usage: python3 -m tools.op_tables 3.3.1"""

import argparse
import pickle
import subprocess
import tempfile
from pathlib import Path

from tools.environments import paddle_python
from tools.op_tables.merge import Rows, with_gpu_ops, with_inherited_gpu_ops
from tools.op_tables.rows import Row, table_text

ROOT = Path(__file__).parents[2]
# The last release with a GPU wheel on PyPI.
LAST_WITH_GPU = "2.6.2"


def ask(python: Path, family: str) -> dict[str, Row]:
    print(f"reading the {family} ops of {python}")
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "rows.pickle")
        subprocess.run([python, "-m", "tools.op_tables.ask", family, answer], cwd=ROOT, check=True)
        rows: dict[str, Row] = pickle.loads(answer.read_bytes())
    return rows


def legacy_with_gpu(version: str) -> Rows:
    cpu, gpu = (ask(paddle_python(version, gpu=gpu), "legacy") for gpu in (False, True))
    return with_gpu_ops(cpu, gpu)


def write(version: str, name: str, rows: Rows) -> None:
    folder = ROOT / "lib/ops/releases" / version.rpartition(".")[0]
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(table_text(rows.values()), newline="\n")
    print(f"{folder / name}: {len(rows)} ops")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", help="of the wheel, such as 3.3.1")
    parser.add_argument("--pir-only", action="store_true", help="leave the ProgramDesc table")
    arguments = parser.parse_args()
    version = arguments.version
    if version.startswith("2."):
        write(version, "desc.tsv", legacy_with_gpu(version))
        return
    pir = ask(paddle_python(version), "pir")
    write(version, "pir.tsv", pir)
    if not arguments.pir_only:
        cpu = ask(paddle_python(version), "legacy")
        write(version, "desc.tsv", with_inherited_gpu_ops(cpu, pir, legacy_with_gpu(LAST_WITH_GPU)))


if __name__ == "__main__":
    main()
