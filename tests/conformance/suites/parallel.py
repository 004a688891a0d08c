"""Compare dependency edges and fusion groups with Paddle's, and try the rules on fleet's output."""

import argparse
import os
import pickle
import subprocess
from collections import Counter
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

from tools.environments import paddle_python

from ..linter import reports
from ..releases import PADDLE_2, REPEATABLE, ROOT, ConformanceError, call_under

# (MiB, gradients). The first is the default; the programs are small, so the other sizes are too.
SIZES = [(-1.0, 1), (0.0, 1), (0.002, 1), (32.0, 3), (0.004, 2)]
LOGGING = {"GLOG_vmodule": "coalesce_grad_tensor_pass=10", "GLOG_minloglevel": "0"}
DIFFERENCES_SHOWN = 5
# Here another rank updates some parameters, or a second exchange hides the loss of the first.
PARTLY_VISIBLE = ("sharding", "hybrid-sharded", "hybrid-optimizer", "local-sgd")

Report = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="random programs for the edges")


def fleet_programs(folder: Path) -> list[Path]:
    """The CPU wheel would leave out the casts of mixed precision."""
    module = f"{__package__.rpartition('.')[0]}.devices.fleet_programs"
    done = subprocess.run(
        [paddle_python(PADDLE_2, gpu=True), "-m", module, folder],
        cwd=ROOT,
        env=os.environ | REPEATABLE | {"PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION": "python"},
    )
    if done.returncode != 0:
        raise ConformanceError("fleet did not write all of its programs")
    return sorted(folder.glob("*/rank*/model.pdmodel"))


def answers(work: Path, seed: int, count: int) -> dict[str, Any]:
    kept = work / f"answers-{seed}-{count}.pickle"
    if not kept.exists():
        # The first and the last rank of each job.
        by_job = groupby(fleet_programs(work / "fleet"), lambda program: program.parents[1])
        jobs = [list(ranks) for _, ranks in by_job]
        fleet = [program for ranks in jobs for program in (ranks[0], ranks[-1])]
        arguments = (work, fleet, SIZES, seed, count)
        found = call_under(PADDLE_2, "devices.answers:answers", *arguments, environment=LOGGING)
        kept.write_bytes(pickle.dumps(found | {"fleet": fleet}))
    return pickle.loads(kept.read_bytes())


def pairs_in(report: Report) -> list[tuple[int, int, int]]:
    edges = report["dependencies"]
    return sorted({(edge["to"]["block"], edge["from"]["op"], edge["to"]["op"]) for edge in edges})


def groups_in(report: Report) -> list[list[str]]:
    return [group["parameters"] for group in report["fusion"]["groups"]]


def compare(
    proglint: Path, expected: dict[Path, Any], ours: Callable[[Report], list], *flags: str
) -> bool:
    answered = [path for path, answer in expected.items() if not isinstance(answer, str)]
    found = {p: ours(each) for p, each in reports(proglint, "parallel", answered, *flags).items()}
    differing = [path for path in answered if found[path] != expected[path]]
    for path in differing[:DIFFERENCES_SHOWN]:
        print(f"{path}\n  Paddle:   {expected[path]}\n  proglint: {found[path]}")
    items = sum(map(len, found.values()))
    print(
        f"{' '.join(flags) or 'ordered pairs of ops'}: {items} in "
        f"{sum(map(bool, found.values()))} programs; {len(differing)} programs differ; "
        f"Paddle refuses {len(expected) - len(answered)}"
    )
    return items > 0 and not differing


def try_rules(proglint: Path, sound: list[Path], faults: dict[Path, str]) -> bool:
    found = reports(proglint, "parallel", [*sound, *faults])
    noisy = [path for path in sound if found[path]["diagnostics"] or found[path]["skipped"]]
    for path in noisy:
        print(f"{path}: {found[path]['diagnostics'] + found[path]['skipped']}")
    print(f"fleet's programs: {len(noisy)} of {len(sound)} have a finding or a skipped rule")
    outcomes: Counter[tuple[str, str]] = Counter()
    unexpected = []
    for path, rule in faults.items():
        given = [each["rule"] for each in found[path]["diagnostics"]]
        outcome = "found once" if given == [rule] else "found otherwise" if given else "missed"
        outcomes[rule, "skipped" if found[path]["skipped"] else outcome] += 1
        if given != [rule] and (given or not path.parents[1].name.startswith(PARTLY_VISIBLE)):
            unexpected.append(f"{path}: {rule} is {outcome}")
    for (rule, outcome), count in sorted(outcomes.items()):
        print(f"seeded {rule}: {count} {outcome}")
    for line in unexpected[:DIFFERENCES_SHOWN]:
        print(line)
    return bool(faults) and not noisy and not unexpected


def run(args: argparse.Namespace) -> int:
    expected = answers(args.work, args.seed, args.count)
    passed = [compare(args.proglint, expected["pairs"], pairs_in)]
    for (mebibytes, pairs), groups in expected["groups"].items():
        flags = (f"--fuse-memory-size={mebibytes}", f"--fuse-group-size={pairs}")
        passed.append(compare(args.proglint, groups, groups_in, *flags))
    passed.append(try_rules(args.proglint, expected["fleet"], expected["faults"]))
    return 0 if all(passed) else 1
