"""Convert PIR programs, and check that Paddle 2.6 gives what Paddle 3 gives for the original."""

import argparse
import hashlib
import json
import re
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from ..converting import cases
from ..converting.cases import SHARED, Case
from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, ROOT, call_under

GROUPS = ("samples", "harvest", "exports")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, help="convert these programs instead")
    parser.add_argument("--group", choices=GROUPS, action="append", help="by default all")
    parser.add_argument("--only", default="", help="a pattern for the names of the programs")
    parser.add_argument("--passes", action="store_true", help="use the predictor as it comes")
    parser.add_argument("--paddle", choices=["2.6", "3.3"], default="2.6", help="convert for this")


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


def remembered(work: Path, release: str, function: str, jobs: dict[str, tuple]) -> dict[str, str]:
    """Paddle's answer to each job. One with the same key is not asked again."""
    store = work / f"{function}-{release}.json"
    known: dict[str, str] = json.loads(store.read_text()) if store.exists() else {}
    if new := [key for key in jobs if key not in known]:
        asked = [jobs[key] for key in new]
        answers = call_under(release, "converting.runs:for_each", function, asked)
        known |= dict(zip(new, answers, strict=True))
        store.write_text(json.dumps(known))
    return known


def key_of(case: Case, *files: Path, mode: object = "") -> str:
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in (case.source, *files)))
    return f"{case.group}/{case.name} {mode} {digest.hexdigest()}"


def folder_of(work: Path, case: Case) -> Path:
    folder = work / case.group / case.name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def record_originals(work: Path, chosen: list[Case]) -> dict[str, str]:
    """For each name, why the original does not run, or nothing."""
    jobs = {key_of(case): (case, folder_of(work, case)) for case in chosen}
    answers = remembered(work, PADDLE_3, "record", jobs)
    return {case.name: answers[key] for key, (case, _) in jobs.items()}


def why_refused(report: dict[str, Any]) -> str:
    causes = {f"{one['op_type']} {one['reason']}" for one in report["refusals"]}
    return "; ".join(sorted(causes)) or str(report["diagnostics"][0]["message"])


def verdicts_of(args: argparse.Namespace, chosen: list[Case]) -> dict[str, str]:
    complaints = record_originals(args.work, chosen)
    verdicts, jobs = {}, {}
    for case in chosen:
        if complaints[case.name]:
            verdicts[case.name] = f"original does not run: {complaints[case.name]}"
            continue
        folder = folder_of(args.work, case)
        result = folder / "converted/model.pdmodel"
        shutil.rmtree(result.parent, ignore_errors=True)
        flags = ["-o", str(result), "--paddle", args.paddle, "--isolated"]
        report = run_json(args.proglint, "fix", folder / "model.json", *flags)["files"][0]
        if report["status"] == "written":
            jobs[key_of(case, result, mode=args.passes)] = (case, folder, result, not args.passes)
        elif any(one["reason"].startswith("has no counterpart") for one in report["refusals"]):
            verdicts[case.name] = f"no such op: {why_refused(report)}"
        else:
            verdicts[case.name] = f"refused: {why_refused(report)}"
    answers = remembered(args.work, PADDLE_2 if args.paddle == "2.6" else PADDLE_3, "compare", jobs)
    return verdicts | {job[0].name: answers[key] or "same" for key, job in jobs.items()}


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
        for case in chosen:
            if verdicts[case.name] == "same":
                shown |= cases.op_names(cases.read_ops(case.source))
            else:
                print(f"{case.name}: {verdicts[case.name][:300]}")
        counts = Counter(verdict.partition(":")[0] for verdict in verdicts.values())
        print(f"{group}:", ", ".join(f"{count} {what}" for what, count in counts.most_common()))
        failed = failed or counts["wrong"] > 0
    if not (args.folders or args.group or args.only) and (unseen := proven_ops() - shown):
        print("listed as proven, but in no program that gave the same:", *sorted(unseen))
        failed = failed or SHARED.is_dir()
    return int(failed)
