"""Run Paddle's own tests, and pack the programs that they run for the `harvest` suite."""

import argparse
import json
import tarfile
from pathlib import Path

from tools.environments import python_with

from ..releases import PADDLE_3, ConformanceError, call_with

COLUMNS = ("file", "test", "verdict", "cause", "feeds", "outputs", "message")
PACKAGES = ("numpy<2", "setuptools", "scipy", "decorator", "parameterized")
LONGEST_MESSAGE = 300


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checkout", type=Path, help="of Paddle's repository")
    parser.add_argument("folders", nargs="+", help="under its `test`, such as legacy_test")
    parser.add_argument("--seed", type=int, default=1, help="orders the tests of each file")


def run(args: argparse.Namespace) -> int:
    for folder in ("legacy_test", *args.folders):
        if not (args.checkout / "test" / folder).is_dir():
            raise ConformanceError(f"{args.checkout} has no test/{folder}")
    out = args.work / "collected"
    out.mkdir(parents=True, exist_ok=True)
    python = python_with(f"paddle-tests-{PADDLE_3}", [f"paddlepaddle=={PADDLE_3}", *PACKAGES])
    arguments = (args.checkout.resolve(), args.folders, out, args.seed)
    # The tests are other people's code, so they get no network.
    call_with(python, "harvesting.collect:collect", *arguments, wrapper=("unshare", "-rn"))
    logs = sorted(out.glob("*.jsonl"))
    rows = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
    with tarfile.open(args.work / "programs.tar.xz", "w:xz", preset=1) as archive:
        for row in rows:
            archive.add(out / row["file"], f"programs/{row['file']}")
            row["message"] = row["message"][:LONGEST_MESSAGE]
    lines = [COLUMNS, *([row[column] for column in COLUMNS] for row in rows)]
    (args.work / "INDEX.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    print(f"{len(rows)} programs of {len(logs)} test files are in {args.work}")
    return 0
