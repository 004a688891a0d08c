"""Sort each mutant by how proglint's findings relate to Paddle's verdict."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..linter import reports
from .records import Mutant

Finding = dict[str, Any]

REQUIRED_SHARE = 0.98
OUTCOMES = {
    "error": "Paddle fails, and proglint gives an error",
    "warned": "Paddle fails, and proglint gives the warning for that fault",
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

    def caught_share(self) -> float:
        counts = self.counts()
        caught = counts["error"] + counts["warned"]
        return caught / (caught + counts["missed"]) if counts["missed"] else 1.0

    def passes(self) -> bool:
        false_errors = self.counts()["false-error"] + len(self.original_errors)
        return self.caught_share() >= REQUIRED_SHARE and not false_errors


def explains_failure(warning: Finding, mutant: Mutant) -> bool:
    """Whether this is a fault that is documented as a warning, and one that the edit can cause."""
    match warning["rule"]:
        case "weights-missing":
            return mutant.kind == "weights-count"
        case "unknown-op":
            return mutant.kind == "custom-op"
        case "overwritten-value":
            return mutant.kind in ("duplicate-op", "rewire-output", "move-op", "swap-ops")
        case "baked-shape":
            return True
    return False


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


def judge(mutant: Mutant, findings: list[Finding], of_original: list[Finding]) -> Case:
    """Only findings that the original lacks count; an error on the original fails by itself."""
    known = set(map(identity, of_original))
    new = [each for each in findings if each["severity"] != "note" and identity(each) not in known]
    errors = {each["rule"] for each in new if each["severity"] == "error"}
    if mutant.verdict == "changed":
        outcome = "changed-error" if errors else "changed-quiet"
    elif mutant.verdict == "unchanged":
        outcome = unchanged_outcome(mutant, errors)
    elif errors:
        outcome = "error"
    else:
        outcome = "warned" if any(explains_failure(each, mutant) for each in new) else "missed"
    return Case(mutant, outcome, new)


def compare(proglint: Path, work: Path, mutants: list[Mutant]) -> Comparison:
    originals = sorted({mutant.original for mutant in mutants})
    names = originals + [mutant.path for mutant in mutants]
    files = reports(proglint, "check", [work / name for name in names], "--no-listing")
    found = {name: files[work / name]["diagnostics"] for name in names}
    return Comparison(
        [judge(mutant, found[mutant.path], found[mutant.original]) for mutant in mutants],
        [(name, each) for name in originals for each in found[name] if each["severity"] == "error"],
    )
