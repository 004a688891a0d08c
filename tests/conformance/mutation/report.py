"""Print a comparison: the mutants of interest, then the table, then the verdict."""

import itertools
import textwrap
from collections import Counter
from pathlib import Path

from .comparison import OUTCOMES, REQUIRED_SHARE, Case, Comparison, Finding

COLUMNS = {
    "mutants": tuple(OUTCOMES),
    "fails": ("error", "told", "missed"),
    "error": ("error",),
    "told": ("told",),
    "missed": ("missed",),
    "unchanged": ("quiet", "devices", "unreached", "false-error"),
    "devices": ("devices",),
    "unreached": ("unreached",),
    "false-error": ("false-error",),
    "changed": ("changed-error", "changed-quiet"),
    "changed-error": ("changed-error",),
}
MESSAGE_WIDTH = 260


def group_of(case: Case) -> tuple[str, str]:
    return case.mutant.format, case.mutant.kind


def by_kind(cases: list[Case]) -> list[tuple[tuple[str, str], list[Case]]]:
    groups = itertools.groupby(sorted(cases, key=group_of), group_of)
    return [(key, list(members)) for key, members in groups]


def shown(finding: Finding) -> str:
    place = "".join(f" {key} {finding[key]}" for key in ("block", "op") if finding[key] is not None)
    return f"{finding['severity']}[{finding['rule']}]{place}: {finding['message']}"


def print_cases(cases: list[Case], outcome: str, work: Path) -> None:
    for (format, kind), members in by_kind([case for case in cases if case.outcome == outcome]):
        print(f"## {outcome}, {format} {kind} ({len(members)}): {OUTCOMES[outcome]}\n")
        for case in members:
            print(work / case.mutant.path)
            print(f"  edit:     {case.mutant.edit}")
            print(f"  Paddle:   {textwrap.shorten(case.mutant.paddle, MESSAGE_WIDTH)}")
            for line in [shown(finding) for finding in case.findings] or ["nothing new"]:
                print(f"  proglint: {line}")
            print()


def print_table(cases: list[Case]) -> None:
    def row(format: str, kind: str, cells: list[object]) -> None:
        padded = (f"{cell:>{len(title)}}" for cell, title in zip(cells, COLUMNS, strict=True))
        print(f"| {format:8} | {kind:21} | {' | '.join(padded)} |")

    groups = by_kind(cases)
    for format in sorted({case.mutant.format for case in cases}):
        groups.append(((format, "all"), [case for case in cases if case.mutant.format == format]))
    row("format", "mutation", list(COLUMNS))
    row("-" * 8, "-" * 21, ["-" * (len(title) - 1) + ":" for title in COLUMNS])
    for key, members in [*groups, (("all", "all"), cases)]:
        counts = Counter(case.outcome for case in members)
        row(*key, [sum(counts[outcome] for outcome in column) for column in COLUMNS.values()])


def print_report(result: Comparison, work: Path, outcomes: list[str]) -> None:
    for outcome in outcomes:
        print_cases(result.cases, outcome, work)
    for name, finding in result.original_errors:
        print(f"unmutated {work / name}\n  proglint: {shown(finding)}\n")
    print_table(result.cases)
    print()
    for format in sorted({case.mutant.format for case in result.cases}):
        share, bare = (
            result.caught_share(each, format) for each in (("error", "told"), ("error",))
        )
        print(f"{format}: {share:.2%} of the failures get an error, {bare:.2%} with no option")
    print(
        f"{'passed' if result.passes() else 'FAILED'}: "
        f"{result.caught_share():.2%} of Paddle's failures get an error "
        f"({REQUIRED_SHARE:.0%} required in each format), "
        f"{result.caught_share(('error',)):.2%} with no option; "
        f"{result.counts()['false-error']} errors on mutants with unchanged results and "
        f"{len(result.original_errors)} on unmutated programs (none allowed)"
    )
