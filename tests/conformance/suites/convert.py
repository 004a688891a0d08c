"""Convert or rewrite PIR programs, and check that they still give what Paddle 3 gave."""

import argparse
import hashlib
import json
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from tools.target_profiles.installs import python_of

from ..converting import cases
from ..converting.cases import SHARED, Case
from ..converting.ways import WAYS, Way
from ..linter import run_json
from ..releases import PADDLE_3, ROOT, call_under, call_with

GROUPS = ("samples", "harvest", "exports")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, help="convert these programs instead")
    parser.add_argument("--group", choices=GROUPS, action="append", help="by default all")
    parser.add_argument("--only", default="", help="a pattern for the names of the programs")
    parser.add_argument("--record", action="store_true", help="renew testdata/conversions")
    parser.add_argument("--way", choices=WAYS, default="2.6", help="what to make, and to run it in")


def chosen_cases(args: argparse.Namespace, group: str) -> list[Case]:
    if args.folders:
        found = [case for folder in args.folders for case in cases.in_folder(group, folder)]
    elif group == "samples":
        call_under(PADDLE_3, "converting.export:export_all", args.work / "sources")
        found = list(cases.in_folder(group, args.work / "sources"))
    elif SHARED.is_dir():
        found = list(cases.exports() if group == "exports" else cases.harvest(args.work))
    else:
        print(f"skipped: the {group}, since there is no {SHARED}")
        found = []
    return [case for case in found if re.search(args.only, case.name)]


def remembered(store: Path, way: Way, function: str, jobs: dict[str, tuple]) -> dict[str, str]:
    """The runtime's answer to each job. One with the same key is not asked again."""
    known: dict[str, str] = json.loads(store.read_text()) if store.exists() else {}
    if new := [key for key in jobs if key not in known]:
        module = "runs" if way.runtime == "paddle" else "consumers"
        python, asked = python_of(way.runtime, way.version), [jobs[key] for key in new]
        answers = call_with(python, f"converting.{module}:for_each", function, asked)
        known |= dict(zip(new, answers, strict=True))
        store.write_text(json.dumps(known))
    return known


def key_of(case: Case, *files: Path) -> str:
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in (case.source, *files)))
    return f"{case.group}/{case.name}  {digest.hexdigest()}"


def folder_of(work: Path, case: Case) -> Path:
    folder = work / case.group / case.name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def record_originals(work: Path, chosen: list[Case]) -> dict[str, str]:
    """For each name, why the original does not run, or nothing."""
    jobs = {key_of(case): (case, folder_of(work, case)) for case in chosen}
    answers = remembered(work / "originals.json", WAYS["3.3"], "record", jobs)
    return {case.name: answers[key] for key, (case, _) in jobs.items()}


def why_refused(report: dict[str, Any]) -> str:
    causes = {f"{one['op_type']} {one['reason']}" for one in report["refusals"]}
    return "; ".join(sorted(causes)) or str(report["diagnostics"][0]["message"])


def make(args: argparse.Namespace, case: Case) -> Path | str:
    """The result, or the verdict if there is none."""
    folder = folder_of(args.work, case)
    shutil.rmtree(folder / args.way, ignore_errors=True)
    program = folder / "model.json"
    for number, flags in enumerate(WAYS[args.way].steps(case)):
        # The tests have no weights, and so could not remove a parameter.
        flags += ["--ignore=unused-parameter"] * args.record
        out = f"{folder / args.way / str(number)}/"
        report = run_json(args.proglint, "fix", program, "-o", out, "--isolated", *flags)["files"][
            0
        ]
        if report["status"] != "written":
            lacks = any(
                one["reason"].startswith("has no counterpart") for one in report["refusals"]
            )
            return f"{'no such op' if lacks else 'refused'}: {why_refused(report)}"
        program = Path(report["output"])
    return program


def verdicts_of(args: argparse.Namespace, chosen: list[Case]) -> dict[str, str]:
    way = WAYS[args.way]
    complaints = record_originals(args.work, chosen)
    verdicts, jobs = {}, {}
    for case in chosen:
        complaint = complaints[case.name]
        made = f"original does not run: {complaint}" if complaint else make(args, case)
        if isinstance(made, str):
            verdicts[case.name] = made
        else:
            jobs[key_of(case, made)] = (case, folder_of(args.work, case), made, way)
    function = "compare" if way.runtime == "paddle" else way.runtime
    answers = remembered(args.work / f"{args.way}.json", way, function, jobs)
    return verdicts | {job[0].name: answers[key] or "same" for key, job in jobs.items()}


def record(work: Path, verdicts: dict[str, str]) -> None:
    """Keeps the marked samples that gave the same, for the tests that run without Paddle."""
    folder = ROOT / "testdata/conversions"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, verdict in verdicts.items():
        if name.startswith("recorded-") and verdict == "same":
            stem = folder / name.removeprefix("recorded-")
            shutil.copyfile(work / "samples" / name / "model.json", f"{stem}.json")
            shutil.copyfile(work / "samples" / name / "2.6/0/model.pdmodel", f"{stem}.pdmodel")


def proven_ops() -> set[str]:
    text = (ROOT / "lib/ops/exceptions/counterparts.txt").read_text()
    return set(text.partition("\nPROVEN")[2].split())


def run(args: argparse.Namespace) -> int:
    args.work.mkdir(parents=True, exist_ok=True)
    failed = False
    shown: set[str] = set()
    for group in ["programs"] if args.folders else args.group or GROUPS:
        chosen = chosen_cases(args, group)
        verdicts = verdicts_of(args, chosen)
        if args.record and group == "samples" and args.way == "2.6" and not args.only:
            record(args.work, verdicts)
        for case in chosen:
            if verdicts[case.name] == "same":
                shown |= cases.op_names(cases.read_ops(case.source))
            else:
                print(f"{case.name}: {verdicts[case.name][:300]}")
        counts = Counter(verdict.partition(":")[0] for verdict in verdicts.values())
        print(f"{group}:", ", ".join(f"{count} {what}" for what, count in counts.most_common()))
        failed = failed or counts["wrong"] > 0
    is_whole = args.way == "2.6" and not (args.folders or args.group or args.only)
    if is_whole and (unseen := proven_ops() - shown):
        print("listed as proven, but in no program that gave the same:", *sorted(unseen))
        failed = failed or SHARED.is_dir()
    return int(failed)
