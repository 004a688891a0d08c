"""Rewrites lib/ops/tables from the wheels. Usage: python3 -m tools.op_tables"""

import pickle
import subprocess
import tempfile
from pathlib import Path

from tools.environments import paddle_python
from tools.op_tables.merge import tables
from tools.op_tables.rows import Row, table_text

ROOT = Path(__file__).parents[2]


def ask(python: Path, family: str) -> dict[str, Row]:
    print(f"reading the {family} ops of {python}")
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "rows.pickle")
        subprocess.run([python, "-m", "tools.op_tables.ask", family, answer], cwd=ROOT, check=True)
        rows: dict[str, Row] = pickle.loads(answer.read_bytes())
    return rows


def main() -> None:
    made = tables(
        cpu_26=ask(paddle_python("2.6.2"), "legacy"),
        gpu_26=ask(paddle_python("2.6.2", gpu=True), "legacy"),
        cpu_33=ask(paddle_python("3.3.1"), "legacy"),
        pir_33=ask(paddle_python("3.3.1"), "pir"),
    )
    for name, rows in made.items():
        (ROOT / "lib/ops/tables" / name).write_text(table_text(rows.values()), newline="\n")
        print(f"{name}: {len(rows)} ops")


if __name__ == "__main__":
    main()
