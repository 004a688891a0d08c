"""Record which traits Paddle's ops show, for the tests to replay."""

import argparse
from pathlib import Path

from ..releases import PADDLE_2, PADDLE_3, ROOT, ConformanceError, call_under

SWEPT = ROOT / "testdata/recorded/traits.tsv"
PROBED = ROOT / "testdata/recorded/trait-probes.tsv"
# Fleet cannot read its strategies with the native parser of protobuf 7.
FOR_FLEET = {"PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", action="store_true", help="store the verdicts for the tests")
    parser.add_argument("traits", nargs="*", metavar="TRAIT", help="run only the probes of these")


def swept_rows() -> list[str]:
    seen: dict[str, tuple[bool, bool, set[str]]] = {}
    for release in (PADDLE_2, PADDLE_3):
        for op_type, draws, writes, shown in call_under(release, "behaviour.sweep:observations"):
            before = seen.get(op_type, (False, False, set(shown)))
            seen[op_type] = (before[0] or draws, before[1] or writes, before[2] & set(shown))
    return [
        f"{op_type}\t{'random' if draws else 'steady'}\t{'writes' if writes else 'keeps'}\t"
        + (" ".join(sorted(shown)) or "-")
        for op_type, (draws, writes, shown) in sorted(seen.items())
    ]


def probed_rows(traits: list[str]) -> list[str]:
    """The rows of the traits that are not asked for stay as they were recorded."""
    recorded = PROBED.read_text().splitlines() if traits else []
    rows = {row for row in recorded if row.split("\t")[0] not in traits}
    for release in (PADDLE_2, PADDLE_3):
        answers, broken = call_under(
            release,
            "behaviour.answers:answers",
            traits,
            environment=FOR_FLEET,
            wrapper=("unshare", "-rn"),
        )
        if broken:
            raise ConformanceError("\n".join(["these probes gave no answer:", *broken]))
        rows |= {
            f"{trait}\t{op_type}\t{'shows' if shows else 'lacks'}\t{evidence}"
            for trait, op_type, shows, evidence in answers
        }
    return sorted(rows)


def agrees(table: Path, rows: list[str], record: bool) -> bool:
    if record:
        table.write_text("".join(f"{row}\n" for row in rows))
    differing = sorted(set(rows) ^ set(table.read_text().splitlines()))
    summary = f"{table.name}: {len(rows)} rows; {len(differing)} differ from the record"
    print(*differing, summary, sep="\n")
    return not differing


def run(args: argparse.Namespace) -> int:
    results = [agrees(PROBED, probed_rows(args.traits), args.record)]
    if not args.traits:
        results.append(agrees(SWEPT, swept_rows(), args.record))
    return 0 if all(results) else 1
