"""Size and plan a folder of published programs, and compare the sizes with a running Paddle."""

import argparse
import hashlib
import json
import re
import statistics
import subprocess
from pathlib import Path
from typing import Any

from ..releases import PADDLE_2, PADDLE_3, ROOT, ConformanceError, call_under
from ..sizes.packing import greedy_by_size, is_valid
from ..sizes.subjects import Subject, find_subjects, shape_flags

PARTS = ("sized", "plans", "paddle", "instructions")
DIFFERENCES_SHOWN = 3
MIB = 1 << 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--programs", type=Path, default=ROOT.parent / "shared/corpus")
    parser.add_argument("--only", default="", help="take only the paths with this in them")
    parser.add_argument(
        "--part",
        choices=PARTS,
        action="append",
        help="default: all but `instructions`, which needs Valgrind and an optimised build",
    )


def check_sized(subjects: list[Subject]) -> bool:
    exports = [each for each in subjects if each.report["kind"] == "inference"]
    fully = up_to_data = 0
    for each in exports:
        causes = [cause for cause in each.report["unknown_causes"] if cause["cause"] != "data"]
        fully += not each.report["unknown"]
        up_to_data += not causes
        if causes:
            print(f"{each.name}: {causes[0]['reason']} (causes: {len(causes)})")
    print(
        f"sized: {up_to_data} of {len(exports)} inference programs, results with no bound "
        f"aside; {fully} have none of those"
    )
    return up_to_data >= 0.9 * len(exports) > 0


def fully_sized(subjects: list[Subject]) -> list[Subject]:
    return [each for each in subjects if not each.report["unknown"] and each.report["peak_bytes"]]


def summarise_ratios(planner: str, ratios: list[float]) -> None:
    print(
        f"{planner}: of {len(ratios)} programs, {sum(r == 1 for r in ratios)} at the bound and "
        f"{sum(r <= 1.01 for r in ratios)} within 1%; the worst is {max(ratios) - 1:.2%} above"
    )


def check_plans(subjects: list[Subject]) -> bool:
    ours, greedy, valid = [], [], True
    for each in fully_sized(subjects):
        tensors, peak, arena = (each.report[k] for k in ("tensors", "peak_bytes", "planned_bytes"))
        ours.append(arena / peak)
        greedy.append(greedy_by_size(tensors) / peak)
        if not is_valid(tensors, arena):
            print(f"{each.name}: the plan is not valid")
            valid = False
        if ours[-1] > min(1.01, greedy[-1]):
            print(f"{each.name}: {ours[-1]:.4f} times the bound; greedy {greedy[-1]:.4f}")
    if not ours:
        raise ConformanceError("no program is fully sized")
    summarise_ratios("proglint", ours)
    summarise_ratios("greedy by size", greedy)
    return valid and sum(r <= 1.01 for r in ours) >= 0.95 * len(ours) and max(ours) <= 1.1


def paddle_answers(subjects: list[Subject], work: Path) -> list[dict[str, Any]]:
    work.mkdir(parents=True, exist_ok=True)
    files, jobs = [], {PADDLE_2: [], PADDLE_3: []}
    for each in subjects:
        key = hashlib.sha256(each.path.read_bytes() + repr(each.shapes).encode()).hexdigest()
        files.append(work / f"{key[:16]}.json")
        if not files[-1].exists():
            release = PADDLE_3 if each.report["format"] == "pir" else PADDLE_2
            jobs[release].append((each.path, each.shapes, files[-1]))
    for release, waiting in jobs.items():
        if waiting:
            call_under(release, "sizes.observe:observe", waiting)
    return [json.loads(file.read_text()) for file in files]


def agrees(real: dict[str, Any], ours: dict[str, Any], is_bound: bool) -> bool:
    if is_bound:
        return real["bytes"] <= ours["bytes"]
    return real["bytes"] == ours["bytes"] and (not real["bytes"] or real["shape"] == ours["shape"])


def size_differences(subject: Subject, sizes: dict[str, Any]) -> tuple[int, list[str]]:
    """How many tensors were compared, and those that differ or that proglint does not list."""
    listed = {each["name"]: each for each in subject.report["tensors"] if each["block"] == 0}
    found = [
        f"{name}: Paddle {real['shape']}, {real['bytes']} B; "
        f"proglint {ours['dtype']}{ours['shape']}, {ours['bytes']} B"
        for name, ours in listed.items()
        if (real := sizes.get(name)) and not agrees(real, ours, name in subject.report["bounded"])
    ]
    # In PIR the result of an in-place op is listed as its operand.
    if subject.report["format"] != "pir":
        absent = sizes.keys() - listed.keys() - set(subject.report["unknown"])
        found += [f"{name}: not listed" for name in sorted(absent) if sizes[name]["bytes"]]
    return len(listed.keys() & sizes.keys()), found


def check_paddle(subjects: list[Subject], work: Path) -> bool:
    runnable = [
        each
        for each in subjects
        if each.report["kind"] == "inference" and each.report["format"] != "pbtxt"
    ]
    agree = differ = tensors = 0
    for each, answer in zip(runnable, paddle_answers(runnable, work), strict=True):
        if "refused" in answer:
            print(f"not run  {each.name}: {answer['refused'][:100]}")
            continue
        count, found = size_differences(each, answer["sizes"])
        tensors += count
        agree += count > 0 and not found
        differ += bool(found)
        peaks = f"{each.report['peak_bytes'] / MIB:.2f}, Paddle {(answer['peak'] or 0) / MIB:.2f}"
        print(
            f"{'differs' if found else 'agrees '}  {each.name}: {count} tensors, peak {peaks} MiB"
        )
        for line in found[:DIFFERENCES_SHOWN]:
            print(f"    {line}")
    print(f"Paddle ran {agree + differ} programs with {tensors} tensors: {differ} programs differ")
    return agree > 0 and not differ


def instructions(*command: str | Path) -> int:
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    log = subprocess.run([*counter, *command], capture_output=True, text=True).stderr
    if not (found := re.search(r"I\s+refs:\s+([\d,]+)", log)):
        raise ConformanceError(f"Valgrind counted nothing: {log}")
    return int(found[1].replace(",", ""))


def check_instructions(subjects: list[Subject], proglint: Path) -> bool:
    ratios = {
        each.name: instructions(proglint, "memory", each.path, *shape_flags(each.shapes))
        / instructions(proglint, "check", each.path, "--no-weights")
        for each in fully_sized(subjects)
    }
    worst = max(ratios, key=ratios.__getitem__)
    print(
        f"instructions of memory over check, in {len(ratios)} programs: median "
        f"{statistics.median(ratios.values()):.2f}, most {ratios[worst]:.2f} ({worst})"
    )
    return ratios[worst] < 10


def run(args: argparse.Namespace) -> int:
    if not args.programs.is_dir():
        raise ConformanceError(f"{args.programs} is no folder: pass --programs")
    subjects = find_subjects(args.proglint, args.programs.resolve(), args.only)
    checks = {
        "sized": lambda: check_sized(subjects),
        "plans": lambda: check_plans(subjects),
        "paddle": lambda: check_paddle(subjects, args.work),
        "instructions": lambda: check_instructions(subjects, args.proglint),
    }
    passed = [checks[part]() for part in args.part or PARTS[:-1]]
    return 0 if all(passed) else 1
