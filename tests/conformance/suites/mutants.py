"""Mutate small programs at random, run each in Paddle, and compare its verdict with proglint's."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..mutation import comparison, report
from ..mutation.records import RELEASES, recorded
from ..releases import ConformanceError, call_under

DEFAULTS = {"seed": 1, "count": 2400}
# glibc then fills fresh memory with one pattern, so that a read of it gives the same every time.
ENVIRONMENT = {"MALLOC_PERTURB_": "165"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    remembered = "(default: that of the work folder, else {})".format
    parser.add_argument("--seed", type=int, help=remembered(DEFAULTS["seed"]))
    parser.add_argument(
        "--count", type=int, help=f"mutants over both formats {remembered(DEFAULTS['count'])}"
    )
    parser.add_argument("--format", choices=RELEASES, help="compare only this format")
    parser.add_argument("--kind", action="append", help="compare only this kind of mutation")
    parser.add_argument(
        "--show",
        action="append",
        choices=comparison.OUTCOMES,
        help="list the mutants with this outcome (default: missed and false-error)",
    )


def settings(work: Path, seed: int | None, count: int | None) -> dict[str, int]:
    file = work / "settings.json"
    earlier = json.loads(file.read_text()) if file.exists() else {}
    if seed is not None and earlier.get("seed", seed) != seed:
        raise ConformanceError(f"{work} holds seed {earlier['seed']}: pass another --work")
    given = {name: value for name, value in (("seed", seed), ("count", count)) if value is not None}
    chosen = DEFAULTS | earlier | given
    work.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(chosen))
    return chosen


def run(args: argparse.Namespace) -> int:
    chosen = settings(args.work, args.seed, args.count)
    share = -(-chosen["count"] // len(RELEASES))
    formats = [args.format] if args.format else list(RELEASES)

    def complete(format: str) -> None:
        if len(recorded(args.work, format)) < share:
            arguments = (args.work, format, chosen["seed"], share)
            call_under(
                RELEASES[format], "mutation.generate:generate", *arguments, environment=ENVIRONMENT
            )

    with ThreadPoolExecutor() as pool:
        list(pool.map(complete, formats))
    mutants = [mutant for format in formats for mutant in recorded(args.work, format)[:share]]
    mutants = [mutant for mutant in mutants if not args.kind or mutant.kind in args.kind]
    if not mutants:
        raise ConformanceError("no mutant matches the options")
    result = comparison.compare(args.proglint, args.work, mutants)
    report.print_report(result, args.work, args.show or ["missed", "false-error"])
    return 0 if result.passes() else 1
