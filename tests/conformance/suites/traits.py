"""Record which ops Paddle shows to be random or to work in place, for the tests to replay."""

import argparse

from ..releases import PADDLE_2, PADDLE_3, ROOT, call_under

RECORDED = ROOT / "testdata/recorded/traits.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", action="store_true", help="store the verdicts for the tests")


def run(args: argparse.Namespace) -> int:
    seen: dict[str, tuple[bool, bool]] = {}
    for release in (PADDLE_2, PADDLE_3):
        for op_type, draws, writes in call_under(release, "behaviour:observations"):
            before = seen.get(op_type, (False, False))
            seen[op_type] = (before[0] or draws, before[1] or writes)
    rows = [
        f"{op_type}\t{'random' if draws else 'steady'}\t{'writes' if writes else 'keeps'}"
        for op_type, (draws, writes) in sorted(seen.items())
    ]
    if args.record:
        RECORDED.write_text("".join(f"{row}\n" for row in rows))
    differing = sorted(set(rows) ^ set(RECORDED.read_text().splitlines()))
    print(
        *differing, f"{len(rows)} op types; {len(differing)} rows differ from the record", sep="\n"
    )
    return 1 if differing else 0
