"""Compare the variables freed after each op with Paddle's eager deletion."""

import argparse
import json
import shlex
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, call_under

RELEASES = {"2.6": PADDLE_2, "3.3": PADDLE_3}
PROGRAMS_SHOWN = 20
DIFFERENCES_SHOWN = 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500, help="random programs for each release")
    parser.add_argument("--paddle", choices=RELEASES, help="ask only this release")


def answers(work: Path, release: str, seed: int, count: int) -> list[dict[str, Any]]:
    folder = work / f"{release}-seed-{seed}"
    kept = folder / f"answers-{count}.json"
    if not kept.exists():
        built = call_under(PADDLE_2, "deletion.answers:built_programs", work / "built")
        found = call_under(release, "deletion.answers:answers", folder, built, seed, count)
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())


def differences(expected: list[list[list[str]]], blocks: list[dict[str, Any]]) -> list[str]:
    found = []
    for number, (wanted, block) in enumerate(zip_longest(expected, blocks)):
        if wanted is None or block is None or len(wanted) != len(block["ops"]):
            return [f"block {number} is missing, or has another number of ops"]
        for names, op in zip(wanted, block["ops"], strict=True):
            if names != op["frees"]:
                place = f"block {number} op {op['index']} {op['type']}"
                found.append(f"{place}: Paddle frees {names}, proglint {op['frees']}")
    return found


def compare(proglint: Path, version: str, cases: list[dict[str, Any]]) -> bool:
    counts: Counter[str] = Counter()
    for case in cases:
        if "refused" in case:
            print(f"Paddle {version} refuses {case['path']}: {case['refused']}")
            counts["refused"] += 1
            continue
        keep = [f"--keep={name}" for name in case["keep"]]
        command = ["check", case["path"], "--paddle", version, "--no-weights", *keep]
        found = differences(case["frees"], run_json(proglint, *command)["files"][0]["blocks"])
        counts["differ" if found else "agree"] += 1
        counts["ops"] += sum(map(len, case["frees"]))
        if found and counts["differ"] <= PROGRAMS_SHOWN:
            print(f"proglint {shlex.join(command)}", *found[:DIFFERENCES_SHOWN], sep="\n  ")
    print(
        f"Paddle {RELEASES[version]}: {counts['agree']} answers agree and {counts['differ']} "
        f"differ, over {counts['ops']} ops; Paddle refuses {counts['refused']}"
    )
    return counts["agree"] > 0 and not counts["differ"]


def run(args: argparse.Namespace) -> int:
    versions = [args.paddle] if args.paddle else list(RELEASES)
    cases = {each: answers(args.work, RELEASES[each], args.seed, args.count) for each in versions}
    agreed = [compare(args.proglint, version, cases[version]) for version in versions]
    return 0 if all(agreed) else 1
