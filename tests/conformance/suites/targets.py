"""Give the exports of each Paddle release to each target, and compare with `check --target`."""

import argparse
import json
from pathlib import Path

from tools.environments import paddle_python
from tools.target_profiles.installs import consumer_of, python_of, run_module
from tools.target_profiles.judge import judge
from tools.target_profiles.profile import Profile, numbers, path_of, profiled_releases

from ..linter import reports

# A false alarm always fails. Converters have limits that no profile models.
PADDLE_AGREEMENT = 1.0
CONVERTER_AGREEMENT = 0.97
SHOWN = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", default="", help="only targets that start with this")


def exports(work: Path) -> list[Path]:
    """From every release since 2.6; the first and last of Paddle 3 also export a ProgramDesc."""
    versions = [v for name, v in profiled_releases() if name == "paddle" and numbers(v) >= (2, 6)]
    sets = [(version, version, True) for version in versions]
    sets += [(f"{version}-desc", version, False) for version in (versions[1], versions[-1])]
    for label, version, pir in sets:
        folder = work / "exports" / label
        if not folder.exists():
            for group in ("SAMPLES", "NETWORKS", "TYPED"):
                run_module(paddle_python(version), "export", folder, group, pir=pir)
    return sorted(p for p in work.glob("exports/*/*/model.*") if p.suffix in (".json", ".pdmodel"))


def worth_asking(models: list[Path], name: str, version: str) -> list[Path]:
    """A tool that reads no PIR gets one PIR export a release, lest those swamp the count.

    Only Paddle gets the samples of other data types, since only its kernels are modelled.
    """
    if name != "paddle":
        models = [m for m in models if not m.parent.name.endswith(("-float16", "-int32"))]
    reads_pir = "pir" in Profile.read(path_of(name, version)).facts["about", "formats"]
    return [m for m in models if reads_pir or m.suffix != ".json" or m.parent.name == "lenet"]


def label_of(model: Path) -> str:
    return f"{model.parent.parent.name}/{model.parent.name}"


def verdicts(work: Path, name: str, version: str, models: list[Path]) -> dict[str, str | None]:
    """For each export, None if the tool takes it, and otherwise the end of its log."""
    kept = work / f"{name}@{version}.json"
    known = json.loads(kept.read_text()) if kept.exists() else {}
    if missing := [model for model in models if label_of(model) not in known]:
        with judge(python_of(name, version), consumer_of(name, version)) as ask:
            for model in missing:
                verdict = ask(model)
                log = " ".join(verdict.log.split())[-200:]
                known[label_of(model)] = None if verdict.accepted else log
        kept.write_text(json.dumps(known))
    return known


def compare(args: argparse.Namespace, name: str, version: str, models: list[Path]) -> bool:
    target = f"{name}@{version}"
    refusals = verdicts(args.work, name, version, models)
    # The `pitfalls` suite has the default predictor, and what converted models compute.
    options = [
        "--target",
        target + ":plain" * (name == "paddle"),
        "--select",
        "target",
        "--no-listing",
    ]
    alarms, misses = [], []
    for model, report in reports(args.proglint, "check", models, *options).items():
        errors = [
            found["message"]
            for found in report["diagnostics"]
            if found["severity"] == "error"
            and (name == "paddle" or "pitfalls" not in found["data"])
        ]
        refusal = refusals[label_of(model)]
        if errors and refusal is None:
            alarms.append(f"  false alarm on {label_of(model)}: {errors[0]}")
        elif refusal is not None and not errors:
            misses.append(f"  missed {label_of(model)}: {refusal}")
    agreed = len(models) - len(alarms) - len(misses)
    refused = sum(refusals[label_of(model)] is not None for model in models)
    print(
        f"{target}: {agreed} of {len(models)} agree ({agreed / len(models):.1%}); it refuses "
        f"{refused}; {len(alarms)} false alarms, {len(misses)} missed",
        *(alarms + misses)[:SHOWN],
        sep="\n",
        flush=True,
    )
    wanted = PADDLE_AGREEMENT if name == "paddle" else CONVERTER_AGREEMENT
    return not alarms and agreed >= len(models) * wanted


def run(args: argparse.Namespace) -> int:
    models = exports(args.work)
    passed = [
        compare(args, name, version, worth_asking(models, name, version))
        for name, version in profiled_releases()
        if f"{name}@{version}".startswith(args.target)
    ]
    return 0 if passed and all(passed) else 1
