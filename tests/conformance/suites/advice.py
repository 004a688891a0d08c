"""Follow the advice on recomputing in Paddle, and compare the bytes saved with those promised."""

import argparse
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.environments import paddle_python

from ..advice.subjects import SUBJECTS, Subject
from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, ROOT, ConformanceError, call_under, call_with

RECORDINGS = ROOT / "testdata/advice"
SUFFIXES = {PADDLE_2: ".pdmodel", PADDLE_3: ".json"}
STEPS = {PADDLE_2: ("static_step",), PADDLE_3: ("static_step", "dynamic_step")}
# The budgets leave room for these shares of the peak. The last cannot be met.
PEAK_SHARES = (0.7, 0)
# As the advice says. Without it the executor starts each recomputation as early as it can.
IN_ORDER = {"FLAGS_new_executor_sequential_run": "1", "FLAGS_new_executor_serial_run": "0"}
TOLERANCE = 0.1
MIB = 1 << 20


@dataclass(frozen=True)
class Trial:
    subject: Subject
    program: Path
    budget: int
    advice: dict[str, Any]

    def names(self) -> list[str]:
        return self.advice["checkpoints"] or [
            each["layer"] or f"{each['first']}-{each['last']}" for each in self.advice["segments"]
        ]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", default="", help="take only the networks with this in their name")
    parser.add_argument("--record", action="store_true", help="rewrite testdata/advice")
    parser.add_argument(
        "--precision",
        action="store_true",
        help="also check mixed precision, with Paddle's GPU wheel",
    )


def report(proglint: Path, subject: Subject, program: Path, *flags: str) -> dict[str, Any]:
    return run_json(proglint, "memory", program, f"--batch={subject.shape[0]}", *flags)["files"][0]


def advice_on(kind: str, entry: dict[str, Any]) -> dict[str, Any]:
    for item in entry["advice"]:
        if item["kind"] == kind:
            return item
    raise ConformanceError(f"there is no advice of the kind {kind} for {entry['path']}")


def trials_of(proglint: Path, subject: Subject, program: Path) -> list[Trial]:
    plain, trials = report(proglint, subject, program), []
    for share in PEAK_SHARES:
        budget = plain["parameter_bytes"] + int(share * plain["peak_bytes"])
        advice = advice_on("recompute", report(proglint, subject, program, f"--budget={budget}"))
        trials.append(Trial(subject, program, budget, advice))
    return trials


def measure(release: str, step: str, trials: list[Trial], work: Path) -> dict[str, tuple[int, str]]:
    """Paddle's outcome for each subject and advice, and for no advice."""
    file = work / f"{step}-{release}.answers"
    known = json.loads(file.read_text()) if file.exists() else {}
    jobs = {
        key(each.subject, names): (each.subject, names)
        for each in trials
        for names in ([], each.names())
    }
    if waiting := [name for name in jobs if name not in known]:
        arguments = [jobs[name] for name in waiting]
        outcomes = call_under(
            release, "advice.follow:each_isolated", step, arguments, environment=IN_ORDER
        )
        known |= dict(zip(waiting, outcomes, strict=True))
        file.write_text(json.dumps(known))
    return known


def key(subject: Subject, names: list[str]) -> str:
    return " ".join([subject.name, *names])


def judge(trial: Trial, step: str, outcomes: dict[str, tuple[int, str]]) -> tuple[bool, int]:
    """Whether the advice held, and the bytes that it saved."""
    before, weights = outcomes[key(trial.subject, [])]
    after, advised_weights = outcomes[key(trial.subject, trial.names())]
    promised, saved = trial.advice["saved_bytes"], before - after
    is_same = weights == advised_weights
    print(
        f"{trial.program.name:22} {step:12} {len(trial.names()):2} segments: "
        f"promised {promised / MIB:6.1f} MiB, saved {saved / MIB:6.1f} of {before / MIB:6.1f} "
        f"({saved / promised - 1:+.1%}); the weights {'are the same' if is_same else 'differ'}"
    )
    if step == "dynamic_step":
        # That is another program than the one that was sized, so its saving is only shown.
        return is_same, saved
    is_close = abs(saved - promised) <= TOLERANCE * promised
    return is_close and (is_same or trial.subject.has_dropout), saved


def check_precision(proglint: Path, subjects: list[Subject], work: Path) -> bool:
    """No GPU is needed to have Paddle rewrite a program, which proglint then sizes."""
    jobs = [(each, work / f"{each.name}-mixed.pdmodel", True) for each in subjects]
    call_with(paddle_python(PADDLE_2, gpu=True), "advice.follow:each_isolated", "save", jobs)
    passed = True
    for subject, mixed, _ in jobs:
        plain = report(proglint, subject, work / f"{subject.name}.pdmodel", "--budget=0")
        promised = advice_on("mixed-precision", plain)["saved_bytes"]
        saved = plain["needed_bytes"] - report(proglint, subject, mixed)["needed_bytes"]
        print(
            f"{subject.name:22} mixed precision: promised {promised / MIB:6.1f} MiB, "
            f"the rewritten program saves {saved / MIB:6.1f} ({saved / promised - 1:+.1%})"
        )
        passed = passed and abs(saved - promised) <= TOLERANCE * promised
    return passed


def run(args: argparse.Namespace) -> int:
    args.work.mkdir(parents=True, exist_ok=True)
    subjects = [each for each in SUBJECTS if args.only in each.name]
    passed, recorded = True, []
    for release, suffix in SUFFIXES.items():
        files = [(each, args.work / f"{each.name}{suffix}") for each in subjects]
        if missing := [pair for pair in files if not pair[1].exists()]:
            call_under(release, "advice.follow:each_isolated", "save", missing)
        trials = [trial for pair in files for trial in trials_of(args.proglint, *pair)]
        for step in STEPS[release]:
            # Only a static program has the ops by which groups are named.
            chosen = [each for each in trials if step == "static_step" or each.names()[0][0] == "/"]
            outcomes = measure(release, step, chosen, args.work)
            for trial in chosen:
                held, saved = judge(trial, step, outcomes)
                passed = passed and held
                if args.record and trial.subject.is_recorded and step == "static_step":
                    shutil.copy(trial.program, RECORDINGS)
                    row = (trial.program.name, trial.subject.shape[0], trial.budget, saved)
                    recorded.append("\t".join(map(str, (*row, " ".join(trial.names())))))
    if args.precision:
        passed = check_precision(args.proglint, subjects, args.work) and passed
    if args.record:
        header = "program\tbatch\tbudget\tsaved in Paddle\tcheckpoints or segments"
        (RECORDINGS / "saved.tsv").write_text("\n".join([header, *recorded, ""]))
    return 0 if passed else 1
