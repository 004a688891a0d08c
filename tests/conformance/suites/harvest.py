"""Compare verdicts and inferred shapes with the runs of the programs of Paddle's own tests."""

import argparse
import csv
import tarfile
from collections import Counter
from pathlib import Path
from typing import Any

from ..inference.opening import Dims, open_desc, open_pir
from ..linter import reports
from ..releases import ConformanceError

Row = dict[str, str]
# The programs never claimed to be exports.
OPTIONS = ("--no-weights", "--ignore", "train-mode-op,python-op")
LEAST_CAUGHT, LEAST_EXACT = 0.95, 0.97


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="it holds INDEX.tsv and programs.tar.xz")
    parser.add_argument("--target", default="paddle@3.3:plain")
    parser.add_argument("--warnings", action="store_true", help="list those of programs that run")


def shapes_in(column: str) -> dict[str, Dims]:
    """Of `x=2,3;y=4?`, those with no question mark, which do not depend on the data."""
    pairs = (each.rpartition("=") for each in column.split(";") if each != "-")
    return {
        name: [int(size) for size in dims.split(",") if size]
        for name, _, dims in pairs
        if not dims.endswith("?")
    }


def unpack(folder: Path, work: Path) -> list[Row]:
    if not (folder / "INDEX.tsv").is_file():
        raise ConformanceError(f"{folder} has no INDEX.tsv")
    (work / "opened").mkdir(parents=True, exist_ok=True)
    with tarfile.open(folder / "programs.tar.xz") as archive:
        archive.extractall(work, filter="data")
    with (folder / "INDEX.tsv").open() as index:
        return list(csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE))


def compare_verdicts(args: argparse.Namespace, rows: list[Row]) -> bool:
    paths = [args.work / "programs" / row["file"] for row in rows]
    checked = reports(args.proglint, "check", paths, *OPTIONS, "--target", args.target)
    counts: Counter[str] = Counter()
    warned: Counter[str] = Counter()
    for row, path in zip(rows, paths, strict=True):
        findings = checked[path]["diagnostics"]
        errors = [each for each in findings if each["severity"] == "error"]
        if row["verdict"] == "runs":
            counts["false" if errors else "passed"] += 1
            warnings = [each for each in findings if each["severity"] == "warning"]
            warned.update({each["rule"] for each in warnings})
            for each in errors + (warnings if args.warnings else []):
                print(f"{path.name}: {each['severity']}: {each['rule']}: {each['message']}")
        elif row["cause"] == "data":
            counts["data"] += 1
        else:
            counts["caught" if errors else "missed"] += 1
            if not errors:
                print(f"{path.name}: missed: {row.get('message', row['cause'])}")
    failures = counts["caught"] + counts["missed"]
    print(f"{counts['false']} of {counts['false'] + counts['passed']} runs get an error")
    print(f"{counts['caught']} of {failures} failures that do not depend on the data get one")
    print(f"{counts['data']} more depend on the data")
    print("runs with a warning:", ", ".join(f"{n} {rule}" for rule, n in warned.most_common()))
    return not counts["false"] and counts["caught"] >= LEAST_CAUGHT * failures


def write_opened(work: Path, row: Row) -> dict[str, Dims]:
    """Gives Paddle's shapes by the names that `memory` uses."""
    program, feeds = (work / "programs" / row["file"]).read_bytes(), shapes_in(row["feeds"])
    if row["file"].endswith(".json"):
        program, names = open_pir(program, feeds)
    else:
        program, names = open_desc(program, feeds), {}
    (work / "opened" / row["file"]).write_bytes(program)
    return {names.get(name, name): dims for name, dims in shapes_in(row["outputs"]).items()}


def outcome_of(report: dict[str, Any], name: str, actual: Dims) -> tuple[str, Dims | None]:
    # Its row holds an upper bound.
    if name in report.get("bounded", []):
        return "unknown", None
    for tensor in report.get("tensors", []):
        if tensor["name"] == name:
            return "exact" if tensor["shape"] == actual else "wrong", tensor["shape"]
    if "tensors" not in report or name in report["unknown"]:
        return "unknown", None
    # `memory` has no row for what takes no memory of its own: a parameter or an empty tensor.
    return "unlisted", None


def compare_shapes(args: argparse.Namespace, rows: list[Row]) -> bool:
    ran = [row for row in rows if row["verdict"] == "runs" and shapes_in(row["outputs"])]
    wanted = {args.work / "opened" / row["file"]: write_opened(args.work, row) for row in ran}
    counts: Counter[str] = Counter()
    for path, report in reports(args.proglint, "memory", list(wanted)).items():
        for name, actual in wanted[path].items():
            outcome, inferred = outcome_of(report, name, actual)
            if outcome == "unlisted" and 0 in actual:
                outcome = "empty"
            counts[outcome] += 1
            if outcome not in ("exact", "empty"):
                print(f"{path.name}: {outcome}: {name} is {actual} in Paddle, here {inferred}")
    print(
        f"of {counts.total()} outputs that do not depend on the data, {counts['exact']} are exact, "
        f"{counts['empty']} are empty in both, {counts['wrong']} are wrong, {counts['unknown']} "
        f"are unknown, and {counts['unlisted']} have no row"
    )
    right = counts["exact"] + counts["empty"]
    return not counts["wrong"] and right >= LEAST_EXACT * counts.total()


def run(args: argparse.Namespace) -> int:
    rows = unpack(args.folder, args.work)
    return 0 if all([compare_verdicts(args, rows), compare_shapes(args, rows)]) else 1
