"""Compare `memory`'s resident figures and upper bounds with Paddle's CPU predictor."""

import argparse
import csv
import json
import operator
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..linter import run_json
from ..releases import PADDLE_2, PADDLE_3, ROOT, ConformanceError, call_under
from ..sizes.subjects import Shapes, find_subjects, shape_flags

RECORDED = ROOT / "testdata/recorded/memory"
MIB = 1 << 20
TOLERANCES = {"plain": 0.2, "default": 0.3}
LOWEST_RATIO = 0.75
BATCH = 8
# A user's process has none of the settings that make other suites repeatable.
AS_DEPLOYED = {"FLAGS_new_executor_serial_run": "0"}
LIMITS = ("prlimit", f"--data={8 << 30}", "--cpu=180", "--core=0")


@dataclass(frozen=True)
class Export:
    model: Path
    shapes: Shapes
    flags: list[str]

    @property
    def release(self) -> str:
        return PADDLE_3 if self.model.suffix == ".json" else PADDLE_2

    @property
    def arguments(self) -> list[str]:
        return [*shape_flags(self.shapes), *self.flags]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--programs", type=Path, help="exports to take in place of its own")
    parser.add_argument("--sizes", type=Path, help="a table of their `case` and `large` shapes")
    parser.add_argument("--only", action="append", help="take only names with this in them")
    parser.add_argument("--record", action="store_true", help="run small networks for the tests")


def own_exports(args: argparse.Namespace) -> list[Export]:
    group = "small" if args.record else "zoo"
    return [
        Export(*built)
        for release in (PADDLE_3, PADDLE_2)
        for only in args.only or [""]
        for built in call_under(release, "resident.networks:build", group, args.work, only)
    ]


def listed_shapes(table: Path) -> dict[str, Shapes]:
    with table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    pairs = {row["case"]: [part.split("=") for part in row["large"].split(";")] for row in rows}
    return {case: {n: json.loads(f"[{dims}]") for n, dims in each} for case, each in pairs.items()}


def published_exports(args: argparse.Namespace) -> list[Export]:
    """Copies with made-up weights. Without a table of sizes, a dynamic batch is BATCH."""
    listed = listed_shapes(args.sizes) if args.sizes else {}
    exports = []
    for only in args.only or [""]:
        for each in find_subjects(args.proglint, args.programs.resolve(), only):
            if each.report["kind"] != "inference" or each.report["format"] == "pbtxt":
                continue
            batched = run_json(args.proglint, "memory", each.path, f"--batch={BATCH}")["files"][0]
            shapes = {
                port["name"]: port["shape"][:1] + each.shapes[port["name"]][1:]
                for port in batched["inputs"]
            }
            name = "model.json" if each.report["format"] == "pir" else "model.pdmodel"
            model = args.work / each.path.parent.name / name
            exports.append((each.path, Export(model, listed.get(each.name, shapes), [])))
    for release in {export.release for _, export in exports}:
        sources = [source for source, export in exports if export.release == release]
        call_under(release, "fixing.made_up_weights:complete", sources, args.work, 40_000_000)
    return [export for _, export in exports]


def growth(export: Export, inputs: dict[str, Any], mode: str) -> int | None:
    try:
        return call_under(
            export.release,
            "resident.measure:growth",
            export.model,
            inputs,
            mode == "plain",
            environment=AS_DEPLOYED,
            wrapper=LIMITS,
        )
    except ConformanceError:
        return None


def paddle_answer(export: Export, report: dict[str, Any]) -> dict[str, Any]:
    kept = export.model.with_name("measured.answer")
    if kept.exists() and (answer := json.loads(kept.read_text()))["arguments"] == export.arguments:
        return answer
    inputs = {each["name"]: (each["shape"], each["dtype"]) for each in report["inputs"]}
    answer = {"arguments": export.arguments, "tensors": []}
    answer |= {mode: growth(export, inputs, mode) for mode in TOLERANCES}
    if answer["plain"] and report["bounded"]:
        [tensors] = call_under(export.release, "resident.measure:watch", [(export.model, inputs)])
        if isinstance(tensors, str):
            raise ConformanceError(f"cannot watch {export.model}: {tensors}")
        answer["tensors"] = tensors
    kept.write_text(json.dumps(answer))
    return answer


def excesses(report: dict[str, Any], written: list[tuple[str, list[int]]]) -> list[str]:
    """Paddle's tensors that fit into none of the report's.

    The order of the dimensions is free, since the predictor transposes some tensors on its own.
    """
    return [
        f"{dtype}{shape}"
        for dtype, shape in written
        if not any(
            each["dtype"] == dtype
            and len(each["shape"]) == len(shape)
            and all(map(operator.le, sorted(shape), sorted(each["shape"])))
            for each in report["tensors"]
        )
    ]


def record(exports: list[Export], answers: list[dict[str, Any]]) -> None:
    shutil.rmtree(RECORDED, ignore_errors=True)
    RECORDED.mkdir(parents=True)
    lines = []
    for export, answer in zip(exports, answers, strict=True):
        name = export.model.parent.name + export.model.suffix
        shutil.copyfile(export.model, RECORDED / name)
        lines.append(json.dumps({"program": name} | answer) + "\n")
    (RECORDED / "answers.jsonl").write_text("".join(lines))


def run(args: argparse.Namespace) -> int:
    exports = published_exports(args) if args.programs else own_exports(args)
    answers, ran, bounded, exceeded = [], 0, 0, 0
    ratios: dict[str, list[float]] = {"plain": [], "default": [], "larger": []}
    for export in exports:
        report = run_json(args.proglint, "memory", export.model, *export.arguments)["files"][0]
        answers.append(answer := paddle_answer(export, report))
        grew = {mode: answer[mode] for mode in TOLERANCES if answer[mode]}
        line = f"{export.model.parent.name}:" + ("" if grew else " Paddle cannot run it")
        ran += bool(grew)
        if grew and report["upper_bound_bytes"] is not None:
            bounded += 1
            for mode, real in grew.items():
                ratios[mode].append((ours := report[f"resident_{mode}_bytes"]) / real)
                line += f" {mode} {ours / MIB:.0f} MiB, Paddle {real / MIB:.0f};"
            ratios["larger"].append(report["resident_bytes"] / max(grew.values()))
            if found := excesses(report, answer["tensors"]):
                exceeded += 1
                line += f" above the bounds: {', '.join(found)}"
        elif grew:
            line += " no upper bound"
        print(line, flush=True)
    if not bounded:
        raise ConformanceError("no export runs and has an upper bound")
    if args.record:
        record(exports, answers)
        return 1 if exceeded else 0
    passed = bounded >= 0.95 * ran and not exceeded and min(ratios["larger"]) >= LOWEST_RATIO
    for mode, tolerance in TOLERANCES.items():
        near = sum(abs(ratio - 1) <= tolerance for ratio in ratios[mode])
        print(f"{mode}: {near} of {len(ratios[mode])} are within {tolerance:.0%}")
        passed = passed and near >= 0.9 * len(ratios[mode])
    print(f"resident_bytes is at least {min(ratios['larger']):.2f} of the larger growth")
    print(f"{bounded} of {ran} that run have an upper bound, and Paddle exceeds {exceeded}")
    return 0 if passed else 1
