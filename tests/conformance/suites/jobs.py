"""Change sound jobs at random, run them on gloo, and compare with `check --job`."""

import argparse
import math
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..devices.job_plans import GRADIENTS, SOUND, Call, Job, Rank, mutant
from ..isolation import Failure
from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, ConformanceError, call_under
from .parallel import fleet_programs

LEAST_SHARE_FOUND = 0.98

Outcome = list[dict[str, list[float]]] | Failure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300, help="mutants")
    parser.add_argument("--parts", default="mutants,fusion,fleet", help="which comparisons to make")


def outcomes(jobs: list[Job], work: Path) -> dict[str, Outcome]:
    found: dict[str, Outcome] = {}
    for release, pir in ((PADDLE_2, False), (PADDLE_3, True)):
        own = [job for job in jobs if job.pir == pir]
        if own:
            results = call_under(
                release, "devices.job_programs:outcomes", own, work, wrapper=("unshare", "-rn")
            )
            found |= {job.name: result for job, result in zip(own, results, strict=True)}
    return found


def agree(first: Outcome, second: Outcome) -> bool:
    def close(one: list[float], other: list[float]) -> bool:
        return len(one) == len(other) and all(
            math.isclose(a, b, abs_tol=1e-5) for a, b in zip(one, other, strict=True)
        )

    if isinstance(first, Failure) or isinstance(second, Failure):
        return False
    return all(
        one.keys() == other.keys() and all(close(one[key], other[key]) for key in one)
        for one, other in zip(first, second, strict=True)
    )


def findings(proglint: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    files = run_json(proglint, "check", "--job", *arguments, "--no-weights")["files"]
    return [each for file in files for each in file["diagnostics"] if each["severity"] != "note"]


def try_mutants(args: argparse.Namespace) -> bool:
    pairs = [mutant(number, args.seed) for number in range(args.count)]
    work = args.work / f"seed{args.seed}"
    found = outcomes([*SOUND, *(changed for _, changed in pairs)], work)
    if broken := [job.name for job in SOUND if isinstance(found[job.name], Failure)]:
        raise ConformanceError(f"{broken[0]} does not run: {found[broken[0]]}")
    cases = []
    for sound, changed in [*zip(SOUND, SOUND, strict=True), *pairs]:
        result = found[changed.name]
        truth = "unchanged" if agree(result, found[sound.name]) else "changed"
        cases.append((changed, result.how if isinstance(result, Failure) else truth))
    print("from the programs alone")
    judge(args.proglint, work, cases)
    print("named as the docs say, with the number of ranks")
    passed = judge(args.proglint, with_sizes_in_names(work, [job for job, _ in cases]), cases)
    print("with the groups in the config")
    return judge(args.proglint, work, cases, with_groups=True) and passed


def with_sizes_in_names(work: Path, jobs: list[Job]) -> Path:
    named = work / "named"
    shutil.rmtree(named, ignore_errors=True)
    for job in jobs:
        (named / job.name).mkdir(parents=True)
        for file in (work / job.name).iterdir():
            shutil.copy(file, named / job.name / f"{file.stem}_of_{len(job.ranks)}{file.suffix}")
    return named


def judge(
    proglint: Path, work: Path, cases: list[tuple[Job, str]], with_groups: bool = False
) -> bool:
    tally: Counter[tuple[str, bool]] = Counter()
    config = work / "groups.toml"
    for job, truth in cases:
        groups = (job.rings or [(0, range(len(job.ranks)))]) if with_groups else []
        config.write_text("".join(f"[[groups]]\nring={r}\nranks={list(n)}\n" for r, n in groups))
        given = findings(proglint, work / job.name, "--config", config)
        failed = any(each["severity"] == "error" for each in given)
        tally[truth, failed] += 1
        if failed == (truth == "unchanged"):
            print(f"  {work / job.name}: {truth}; {[each['message'] for each in given]}")
    for truth in sorted({truth for truth, _ in tally}):
        print(f"  {truth}: {tally[truth, True]} get an error, {tally[truth, False]} do not")
    faulty = Counter(failed for truth, failed in tally.elements() if truth != "unchanged")
    print(f"  {faulty[True]} of {faulty.total()} faulty jobs get an error")
    return faulty[True] >= LEAST_SHARE_FOUND * faulty.total() > 0 and not tally["unchanged", True]


def try_fusion(args: argparse.Namespace) -> bool:
    """A program with no collectives gets them from the fix, and alone it must train as before."""
    work = args.work / "fusion"
    reducing = Rank(tuple(Call("all_reduce", gradient) for gradient in GRADIENTS))
    jobs = [Job("two", (reducing,) * 2), Job("three", (reducing,) * 3), Job("plain", (Rank(()),))]
    jobs += [replace(job, name=f"{job.name}-pir", pir=True) for job in jobs]
    expected = outcomes(jobs, work)
    fused = {}
    for job in jobs:
        for size in ("-1", "0"):
            twin = replace(job, name=f"{job.name}-fused{size}")
            (work / f"{twin.name}.pickle").unlink(missing_ok=True)
            for file in (work / job.name).iterdir():
                fix = [args.proglint, "fix", file, "--fuse-gradients", f"--fuse-memory-size={size}"]
                out = ["--no-weights", "-o", work / twin.name / file.name]
                subprocess.run([*fix, *out], check=True, capture_output=True)
            group = run_json(args.proglint, "check", "--job", work / twin.name)["job"]["groups"][0]
            if len(group["collectives"]) != (1 if size == "0" else 3):
                raise ConformanceError(f"{twin.name} is not fused")
            fused[twin] = job.name
    found = outcomes(list(fused), work)
    same = [agree(found[twin.name], expected[name]) for twin, name in fused.items()]
    print(f"fused jobs: {sum(same)} of {len(same)} train to the same parameters")
    return all(same)


def try_fleet(args: argparse.Namespace) -> bool:
    programs = fleet_programs(args.work / "fleet")
    jobs = sorted({program.parents[1] for program in programs})
    noisy = 0
    for job in jobs:
        for paths in ([job], sorted(job.glob("*/model.pdmodel"))):
            if given := findings(args.proglint, *paths):
                print(f"{job}: {[each['message'] for each in given]}")
                noisy += any(each["severity"] == "error" for each in given)
    print(f"fleet's {len(jobs)} jobs, with and without startup programs: {noisy} get an error")
    return bool(jobs) and not noisy


def run(args: argparse.Namespace) -> int:
    parts = {"mutants": try_mutants, "fusion": try_fusion, "fleet": try_fleet}
    passed = [parts[name](args) for name in args.parts.split(",")]
    return 0 if all(passed) else 1
