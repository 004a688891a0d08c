"""Compare inferred shapes and data types with the tensors of small programs that Paddle runs."""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from ..linter import reports, run_json
from ..releases import PADDLE_2, PADDLE_3, call_under

RULES = "shape-conflict,dtype-conflict,bad-attribute"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=5, help="programs of each recipe and release")


def answers(work: Path, release: str, seed: int, count: int) -> list[dict[str, Any]]:
    folder = work / f"{release}-seed-{seed}"
    kept = folder / f"answers-{count}.json"
    if not kept.exists():
        found = call_under(release, "inference.answers:answers", folder, seed, count)
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


def inferred(proglint: Path, case: dict[str, Any]) -> dict[str, list[Any]]:
    unbound = run_json(proglint, "memory", case["path"])["files"][0]
    flags = [
        f"--shape={each['name']}={','.join(map(str, case['inputs'][each['name']]))}"
        for each in unbound["inputs"]
        if each["shape"]
    ]
    tensors = run_json(proglint, "memory", case["path"], *flags)["files"][0]["tensors"]
    return {each["name"]: [each["dtype"], each["shape"]] for each in tensors}


def compare(proglint: Path, release: str, cases: list[dict[str, Any]]) -> bool:
    ran = [case for case in cases if "refused" not in case]
    checked = reports(proglint, "check", [Path(case["path"]) for case in ran], "--select", RULES)
    counts: Counter[str] = Counter()
    for case in ran:
        for finding in checked[Path(case["path"])]["diagnostics"]:
            print(f"{case['path']}: {finding['severity']}: {finding['message']}")
            counts[finding["severity"]] += 1
        found = inferred(proglint, case)
        for name, actual in case["results"].items():
            # `memory` leaves out a tensor that it cannot size, and one that takes no memory.
            outcome = "agree" if found.get(name) == actual else "differ"
            if name not in found:
                outcome = "empty" if 0 in actual[1] else "unsized"
            if outcome in ("differ", "unsized"):
                print(f"{case['path']}: {name} is {actual} in Paddle, here {found.get(name)}")
            counts[outcome] += 1
    print(
        f"Paddle {release} runs {len(ran)} of {len(cases)} programs. Of their results "
        f"{counts['agree']} agree, {counts['differ']} differ, {counts['unsized']} are not sized "
        f"and {counts['empty']} are empty; {counts['error']} errors, {counts['warning']} warnings"
    )
    return counts["agree"] > 0 and not counts["differ"] and not counts["error"]


def run(args: argparse.Namespace) -> int:
    cases = {each: answers(args.work, each, args.seed, args.count) for each in (PADDLE_2, PADDLE_3)}
    agreed = [compare(args.proglint, release, cases[release]) for release in cases]
    return 0 if all(agreed) else 1
