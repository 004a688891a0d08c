"""Run both sides. The original's inputs and outputs wait in `expected.pickle`. Needs Paddle."""

import pickle
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import inference, static
from paddle.base import core

from ..isolation import Failure, isolated, one_line
from . import data
from .cases import Case, attributes_of, inputs_of, read_ops
from .data import Feed, Outputs
from .ways import Way

BATCH = 24
SECONDS = 120
REPEATS = 4


def predictor_for(program: Path, plain: bool) -> Callable[[Feed], Outputs]:
    weights = program.with_suffix(".pdiparams")
    config = inference.Config(str(program), str(weights) if weights.exists() else "")
    config.disable_glog_info()
    if plain:
        config.switch_ir_optim(False)
        config.disable_mkldnn()
    predictor = inference.create_predictor(config)

    def run(feed: Feed) -> Outputs:
        for name in predictor.get_input_names():
            predictor.get_input_handle(name).copy_from_cpu(feed[name])
        predictor.run()
        return [predictor.get_output_handle(n).copy_to_cpu() for n in predictor.get_output_names()]

    return run


def executor_for(program: Path, original: Path) -> Callable[[Feed], Outputs]:
    """The predictor takes only some data types, and in Paddle 2 no program without weights."""
    ops = read_ops(original)
    fetches = sorted((a["col"], a["name"]) for a in map(attributes_of, ops_called("1.fetch", ops)))
    if program.suffix == ".json":
        core.deserialize_pir_program(str(program), loaded := static.Program())
    else:
        loaded = static.Program.parse_from_string(program.read_bytes())
    weights = data.weights_of(ops)

    def run(feed: Feed) -> Outputs:
        scope = core.Scope()
        for name, (_, values) in weights.items():
            scope.var(name).get_tensor().set(values, paddle.CPUPlace())
        copies = {name: values.copy() for name, values in feed.items()}
        names = [name for _, name in fetches]
        found = static.Executor(paddle.CPUPlace()).run(loaded, copies, names, scope=scope)
        return [
            np.array(part) for one in found for part in (one if isinstance(one, list) else [one])
        ]

    return run


def ops_called(tag: str, ops: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [op for op in ops if op["#"] == tag]


def feeds_for(case: Case) -> list[Feed]:
    inputs = inputs_of(read_ops(case.source))
    if case.is_model:
        return [
            {n: data.model_input(n, size, t) for n, (_, t) in inputs.items()} for size in case.sizes
        ]
    styles = data.STYLES if inputs else data.STYLES[:1]
    return [
        {name: data.op_input(name, size[name], dtype, style) for name, (_, dtype) in inputs.items()}
        for number, style in enumerate(styles)
        for size in (case.sizes[number % len(case.sizes)],)
    ]


def record(case: Case, folder: Path) -> str:
    """Why the original does not run; empty if it does."""
    program = folder / "model.json"
    shutil.copyfile(case.source, program)
    data.write_weights(program)
    run = predictor_for(program, plain=True) if case.is_model else executor_for(program, program)
    undefined = bool({"1.empty", "1.empty_like"} & {op["#"] for op in read_ops(program)})
    runs, complaint = [], ""
    for feed in feeds_for(case):
        try:
            paddle.seed(1)
            outputs = run(feed)
            paddle.seed(2)
            # A few draws from a few choices can agree by chance.
            others = (data.mismatch(outputs, run(feed)) for _ in range(REPEATS))
            repeats = case.is_model or not (undefined or any(others))
            runs.append((feed, outputs, repeats))
        except Exception as error:
            complaint = one_line(error)
    (folder / "expected.pickle").write_bytes(pickle.dumps(runs))
    return "" if runs else complaint


def compare(case: Case, folder: Path, program: Path, way: Way) -> str:
    in_predictor = case.is_model and program.with_suffix(".pdiparams").exists()
    run = predictor_for(program, way.plain) if in_predictor else executor_for(program, case.source)
    return data.judge(run, folder, case, way)


def for_each(function: str, jobs: Sequence[tuple]) -> list[str]:
    """Forking costs more than a small program does, so only a batch that crashes is split."""
    paddle.enable_static()

    def attempt(job: tuple) -> str:
        try:
            return str(globals()[function](*job))
        except Exception as error:
            return f"fails: {one_line(error)}"

    def answers(batch: Sequence[tuple]) -> list[str]:
        found = isolated(lambda: [attempt(job) for job in batch], seconds=SECONDS)
        if not isinstance(found, Failure):
            return found
        half = len(batch) // 2
        return answers(batch[:half]) + answers(batch[half:]) if half else [f"fails: {found}"]

    step = 1 if any(job[0].is_model for job in jobs) else BATCH
    return [one for at in range(0, len(jobs), step) for one in answers(jobs[at : at + step])]
