"""Check that Paddle loads every fixed export that it loaded before, with bit-identical outputs."""

import argparse
import csv
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any

from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, ROOT, ConformanceError, call_under

SHARED = ROOT.parent / "shared"
PROGRAM_NAMES = ("*.pdmodel", "*.json", "__model__")
# The predictor fuses what a dead op kept apart, which may round differently.
PASSING = {"identical", "loads", "unrepeatable", "rounded in predictor"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, help="fix these exports in place of ours")
    parser.add_argument(
        "--made-up-weights",
        action="store_true",
        help="take the published exports that have no weights, and give them seeded ones",
    )


def release_of(model: Path) -> str:
    return PADDLE_3 if model.suffix == ".json" or "-p3-" in model.parent.name else PADDLE_2


def has_weights(model: Path) -> bool:
    if model.name == "__model__":
        return len(list(model.parent.iterdir())) > 1
    return model.with_suffix(".pdiparams").exists()


def exports_in(folders: list[Path]) -> list[Path]:
    found = (path for folder in folders for name in PROGRAM_NAMES for path in folder.rglob(name))
    return sorted(path.resolve() for path in found if has_weights(path))


def usual_exports(work: Path) -> list[Path]:
    for release in (PADDLE_2, PADDLE_3):
        call_under(release, "programs.build:build_all", work / "built" / release)
    if not SHARED.is_dir():
        print(f"skipped: the published exports, since there is no {SHARED}")
    return exports_in([work / "built", SHARED / "corpus", SHARED / "cases"])


def completed_exports(work: Path) -> list[Path]:
    if not SHARED.is_dir():
        raise ConformanceError(f"there is no {SHARED}")
    with (SHARED / "corpus/MANIFEST.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    programs = [
        SHARED / "corpus" / row["name"] / row["file"]
        for row in rows
        if row["format"] in ("pb", "pir-json")
        and "inference" in row["tags"]
        and "has-weights" not in row["tags"]
    ]
    return [
        model
        for release in (PADDLE_2, PADDLE_3)
        for model in call_under(
            release,
            "fixing.made_up_weights:complete",
            [program for program in programs if release_of(program) == release],
            work / "made-up",
        )
    ]


def under_own_release(function: str, jobs: list[tuple]) -> dict[Path, Any]:
    """The result for each job, by the export that is its first element."""
    results = {}
    for release in (PADDLE_2, PADDLE_3):
        if batch := [job for job in jobs if release_of(job[0]) == release]:
            answers = call_under(release, "fixing.runtimes:for_each", function, batch)
            results |= {job[0]: answer for job, answer in zip(batch, answers, strict=True)}
    return results


def fix(proglint: Path, model: Path, folder: Path, flags: list[str]) -> list[dict[str, Any]]:
    """The changes, after making sure that a second run finds no more."""
    shutil.rmtree(folder, ignore_errors=True)
    first = run_json(proglint, "fix", model, "-o", folder / model.name, *flags)["files"][0]
    if first["status"] != "written":
        raise ConformanceError(f"refused: {first['diagnostics'][0]['message']}")
    removed = tuple(f"--rename={c['variable']}=" for c in first["changes"] if not c["new_name"])
    flags = [flag for flag in flags if not flag.startswith(removed)]
    again = run_json(proglint, "fix", folder / model.name, "--dry-run", *flags)["files"][0]
    if again["changes"]:
        raise ConformanceError(f"a second run changes more: {again['changes'][0]}")
    return first["changes"]


def is_sound(proglint: Path, model: Path, *flags: str) -> bool:
    return subprocess.run([proglint, "check", model, *flags], capture_output=True).returncode == 0


def prepare(proglint: Path, model: Path, names: list[str], folder: Path, changes: Counter) -> tuple:
    """`fix` rightly refuses to reorder weights that do not match, so those are not renamed."""
    variants: dict[str, list[str]] = {"fixed": []}
    renames = {}
    if is_sound(proglint, model, "--select=weights-mismatch", "--require=weights-mismatch"):
        renames = {name: f"zz_{number}" for number, name in enumerate(names)}
        flags = [f"--rename={old}={new}" for old, new in renames.items()]
        variants["renamed"] = ["--remove-unused-feeds", *flags]
    for name, flags in variants.items():
        made = fix(proglint, model, folder / name, flags)
        changes.update(c["fix"] for c in made if name == "fixed" or c["fix"] == "unused-feed")
    return model, {name: folder / name / model.name for name in variants}, renames


def run(args: argparse.Namespace) -> int:
    own = completed_exports if args.made_up_weights else usual_exports
    models = exports_in(args.folders) if args.folders else own(args.work)
    changes: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    jobs, problems = [], []
    names = under_own_release("names_to_rename", [(model,) for model in models])
    loaded = [model for model in models if names[model] is not None]
    for number, model in enumerate(loaded):
        try:
            folder = args.work / "copies" / f"{number}-{model.parent.name}"
            jobs.append(prepare(args.proglint, model, names[model], folder, changes))
        except ConformanceError as error:
            problems.append(f"{model}: {error}")
    for model, verdicts in under_own_release("compare", jobs).items():
        for where, verdict in verdicts.items():
            counts[f"{where}: {verdict.partition(':')[0]}"] += 1
            if not {verdict, f"{verdict} in {where.split()[-1]}"} & PASSING:
                problems.append(f"{model}, {where}: {verdict}")
    print(*problems, f"{len(models)} exports, of which Paddle loads {len(loaded)}", sep="\n")
    print("changes:", ", ".join(f"{count} {name}" for name, count in sorted(changes.items())))
    print(*(f"{count:6} {what}" for what, count in sorted(counts.items())), sep="\n")
    return 0 if loaded and not problems else 1
