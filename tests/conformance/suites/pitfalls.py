"""Run small networks in the default predictor, and compare with `check` and `fix --target`."""

import argparse
import json
import re
import shutil
import subprocess
from pathlib import Path

from tools.environments import paddle_python
from tools.target_profiles.installs import LAST_PADDLE_2, PADDLE_3, run_module
from tools.target_profiles.judge import Judge, judge
from tools.target_profiles.pitfalls.measure import effect_of, samples_of

from ..linter import reports

SHOWN = 60
# Paddle 3 quantises in place of this op even with all passes off, so the result need only run.
WITHOUT_REFERENCE = ("folded-dequantize",)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--release", default=PADDLE_3, help="of Paddle 3, as PyPI has it")
    parser.add_argument("--only", default="", help="try only the rewrites of such pitfalls")


def effects(ask: Judge, work: Path, release: str) -> dict[Path, str]:
    """Of the networks that the plain predictor runs; empty where the default one agrees."""
    kept, folder = work / f"{release}.json", work / release
    if not kept.exists():
        run_module(paddle_python(release), "pitfalls.sweep", folder)
        models = sorted(folder.glob("*/model.json"))
        found = {m.parent.name: effect_of(ask(m)) for m in models if ask(m, "reference").accepted}
        kept.write_text(json.dumps(found))
    return {folder / name / "model.json": e for name, e in json.loads(kept.read_text()).items()}


def after_fix(ask: Judge, args: argparse.Namespace, model: Path) -> str:
    """What goes wrong in the fixed program; empty if it gives the original's outputs."""
    out = args.work / "fixed"
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(model.parent, out)
    target = f"--target=paddle@{args.release}"
    command = [args.proglint, "fix", out / model.name, "--in-place", target]
    if subprocess.run(command, capture_output=True).returncode != 0:
        return "refused"
    effect = effect_of(ask(out / model.name))
    return "" if effect == "differs" and model.parent.name.startswith(WITHOUT_REFERENCE) else effect


def try_rewrites(ask: Judge, args: argparse.Namespace) -> list[str]:
    """The samples from which the profile's pitfalls were measured, in both formats."""
    failures, count = [], 0
    for form, exporter in (("pir", args.release), ("program-desc", LAST_PADDLE_2)):
        for suspect in samples_of(f"predictor-{form}", exporter, args.work, "")["suspects"]:
            # `fix` has no rewrite for some pitfalls of a ProgramDesc, and does not offer one.
            has_fix = form == "pir" or suspect["rewrite"]
            if not has_fix or not re.search(args.only, suspect["name"]):
                continue
            for model in (Path(models[0]) for models in suspect["samples"].values()):
                if suspect["name"] not in WITHOUT_REFERENCE:
                    ask(model, "reference")
                if not effect_of(ask(model)):
                    continue
                count += 1
                if effect := after_fix(ask, args, model):
                    failures.append(f"  after fix, {model.parent.name}: {effect}")
    print(f"{count - len(failures)} of {count} samples that go wrong are right after `fix`")
    return failures


def run(args: argparse.Namespace) -> int:
    args.work.mkdir(parents=True, exist_ok=True)
    options = ["--target", f"paddle@{args.release}", "--select", "default-predictor"]
    with judge(paddle_python(args.release), "predictor") as ask:
        left = try_rewrites(ask, args)
        truth = {} if args.only else effects(ask, args.work, args.release)
        if not truth:
            print(*left, sep="\n")
            return int(bool(left))
        checked = reports(args.proglint, "check", list(truth), *options, "--no-listing")
        found = {model: r["diagnostics"][0] for model, r in checked.items() if r["diagnostics"]}
        fixed = {model: after_fix(ask, args, model) for model, d in found.items() if d["fixable"]}
    alarms = [f"  false alarm on {model.parent.name}" for model in found if not truth[model]]
    unfixed = [f"  after fix, {model.parent.name}: {e}" for model, e in fixed.items() if e]
    misses = [f"  missed {m.parent.name}: {e}" for m, e in truth.items() if e and m not in found]
    print(
        f"paddle@{args.release}: {sum(map(bool, truth.values()))} of {len(truth)} go wrong; "
        f"{len(misses)} missed, {len(alarms)} false alarms; "
        f"{len(fixed) - len(unfixed)} of {len(fixed)} fixable ones are right after `fix`",
        *(alarms + left + unfixed + misses)[:SHOWN],
        sep="\n",
    )
    return 1 if alarms or left or unfixed else 0
