"""Sort each mutant by how proglint's findings relate to Paddle's verdict."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..linter import reports
from .records import BATCH_SIZES, RELEASES, WITHOUT_ONEDNN, Mutant

Finding = dict[str, Any]
Options = tuple[str, ...]

REQUIRED_SHARE = 0.99
OUTCOMES = {
    "error": "Paddle fails, and proglint gives an error",
    "told": "Paddle fails, and proglint gives an error once it is told how Paddle was run",
    "missed": "Paddle fails, and proglint misses it",
    "quiet": "the results are the same, and proglint gives no error",
    "devices": "the results are the same, and the error is about several devices",
    "unreached": "the results are the same, and the error is about a NaN that reaches no output",
    "false-error": "the results are the same, and proglint gives an error",
    "changed-error": "the results differ, and proglint gives an error",
    "changed-quiet": "the results differ, and proglint gives no error",
}
SEVERAL_DEVICES = {"bad-op-role-var", "early-allreduce", "unsynchronized-gradient"}


@dataclass(frozen=True)
class Case:
    mutant: Mutant
    outcome: str
    findings: list[Finding]


@dataclass(frozen=True)
class Comparison:
    cases: list[Case]
    original_errors: list[tuple[str, Finding]]

    def counts(self) -> Counter[str]:
        return Counter(case.outcome for case in self.cases)

    def caught_share(
        self, outcomes: tuple[str, ...] = ("error", "told"), format: str | None = None
    ) -> float:
        counts = Counter(c.outcome for c in self.cases if format in (None, c.mutant.format))
        failures = counts["error"] + counts["told"] + counts["missed"]
        return sum(counts[outcome] for outcome in outcomes) / failures if failures else 1.0

    def passes(self) -> bool:
        false_errors = self.counts()["false-error"] + len(self.original_errors)
        least = min(self.caught_share(format=format) for format in RELEASES)
        return least >= REQUIRED_SHARE and not false_errors


def identity(finding: Finding) -> tuple:
    """Leaves out the op's index, which an edit elsewhere shifts."""
    return tuple(finding.get(key) for key in ("rule", "severity", "op_type", "variable"))


def unchanged_outcome(mutant: Mutant, errors: set[str]) -> str:
    if not errors:
        return "quiet"
    if errors <= SEVERAL_DEVICES:
        return "devices"
    # Every block runs, but no set of inputs looks up every row of an embedding.
    if errors == {"weights-nonfinite"} and mutant.edit.endswith("-> nan"):
        return "unreached"
    return "false-error"


def new_findings(findings: list[Finding], of_original: list[Finding]) -> list[Finding]:
    """An error on the original fails the suite by itself."""
    known = set(map(identity, of_original))
    return [each for each in findings if each["severity"] != "note" and identity(each) not in known]


def error_rules(findings: list[Finding]) -> set[str]:
    return {each["rule"] for each in findings if each["severity"] == "error"}


def judge(mutant: Mutant, plain: list[Finding], told: list[Finding]) -> Case:
    """Both lists hold new findings: those of a bare `check`, and those with run_options."""
    errors = error_rules(plain + told)
    if mutant.verdict == "changed":
        outcome = "changed-error" if errors else "changed-quiet"
    elif mutant.verdict == "unchanged":
        outcome = unchanged_outcome(mutant, errors)
    elif errors:
        outcome = "error" if error_rules(plain) else "told"
    else:
        outcome = "missed"
    return Case(mutant, outcome, plain + new_findings(told, plain))


def feeds_other_batch(mutant: Mutant) -> bool:
    """Whether the edit fixed or opened an input's first size. Paddle is then fed the fixed one."""
    return bool(re.search(r"( input |1\.data).* dims \[(-1.*-> \[\d|\d.*-> \[-1)", mutant.edit))


def run_options(work: Path, mutant: Mutant, batch: int) -> Options:
    """What Paddle had, and the file does not say: the wheel, a batch, weights to load."""
    is_export = (work / mutant.original).with_suffix(".pdiparams").exists()
    as_it_comes = is_export and mutant.original not in WITHOUT_ONEDNN
    release = RELEASES[mutant.format].rpartition(".")[0]
    options = ["--target", f"paddle@{release}{'' if as_it_comes else ':plain'}"]
    if not feeds_other_batch(mutant):
        options += ["--batch", str(batch)]
    if is_export:
        options += ["--require", "weights-mismatch"]
    return tuple(options)


class Checks:
    """The findings on mutants and their originals, by path and options."""

    def __init__(self, proglint: Path, work: Path) -> None:
        self.proglint, self.work = proglint, work
        self.found: dict[tuple[str, Options], list[Finding]] = {}

    def run(self, checks: list[tuple[Mutant, Options]]) -> None:
        wanted: dict[Options, set[str]] = defaultdict(set)
        for mutant, options in checks:
            wanted[options] |= {mutant.path, mutant.original}
        for options, names in wanted.items():
            paths = [self.work / name for name in sorted(names)]
            files = reports(self.proglint, "check", paths, "--no-listing", *options)
            self.found |= {(n, options): files[self.work / n]["diagnostics"] for n in names}

    def new(self, mutant: Mutant, options: Options) -> list[Finding]:
        return new_findings(self.found[mutant.path, options], self.found[mutant.original, options])


def compare(proglint: Path, work: Path, mutants: list[Mutant]) -> Comparison:
    checks = Checks(proglint, work)
    checks.run([(mutant, ()) for mutant in mutants])

    def further_options(mutant: Mutant) -> list[Options]:
        """None if a bare `check` has settled the outcome."""
        if mutant.verdict != "unchanged" and error_rules(checks.new(mutant, ())):
            return []
        return [run_options(work, mutant, batch) for batch in BATCH_SIZES]

    checks.run([(mutant, options) for mutant in mutants for options in further_options(mutant)])

    def case(mutant: Mutant) -> Case:
        told = [f for options in further_options(mutant) for f in checks.new(mutant, options)]
        return judge(mutant, checks.new(mutant, ()), told)

    originals = {mutant.original for mutant in mutants}
    of_originals = [(n, f) for (n, _), each in checks.found.items() if n in originals for f in each]
    return Comparison(
        list(map(case, mutants)), [(n, f) for n, f in of_originals if f["severity"] == "error"]
    )
