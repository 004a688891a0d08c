"""Record which traits Paddle's ops show when they run, for the tests to replay."""

import argparse

from ..releases import PADDLE_2, PADDLE_3, ROOT, call_under

RECORDED = ROOT / "testdata/recorded/traits.tsv"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", action="store_true", help="store the verdicts for the tests")


def run(args: argparse.Namespace) -> int:
    seen: dict[str, tuple[bool, bool, set[str]]] = {}
    for release in (PADDLE_2, PADDLE_3):
        for op_type, draws, writes, shown in call_under(release, "behaviour:observations"):
            before = seen.get(op_type, (False, False, set(shown)))
            seen[op_type] = (before[0] or draws, before[1] or writes, before[2] & set(shown))
    rows = [
        f"{op_type}\t{'random' if draws else 'steady'}\t{'writes' if writes else 'keeps'}\t"
        + (" ".join(sorted(shown)) or "-")
        for op_type, (draws, writes, shown) in sorted(seen.items())
    ]
    if args.record:
        RECORDED.write_text("".join(f"{row}\n" for row in rows))
    differing = sorted(set(rows) ^ set(RECORDED.read_text().splitlines()))
    print(
        *differing, f"{len(rows)} op types; {len(differing)} rows differ from the record", sep="\n"
    )
    return 1 if differing else 0
