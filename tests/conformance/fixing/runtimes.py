"""Run an export and its fixed copies in each of Paddle's runtimes. Needs Paddle."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import paddle
from paddle import static

from ..exports import Export, Feed, Outputs, predict, same_results
from ..isolation import Failure, isolated
from .made_up_weights import stored_values

SEEDS = (0, 1)
# For each dynamic dimension but the batch. Convolutional networks need the larger ones.
SIZES = (4, 32, 64)
SECONDS = 60


def has_old_layout(model: Path) -> bool:
    return model.suffix not in (".pdmodel", ".json")


class AnyExport(Export):
    """Also loads Paddle 1.x's folder with one file a variable."""

    def __init__(self, model: Path) -> None:
        if not has_old_layout(model):
            super().__init__(model)
            return
        paddle.enable_static()
        self.executor = static.Executor(paddle.CPUPlace())
        self.program, self.input_names, self.fetches = static.load_inference_model(
            str(model.parent), self.executor, model_filename=model.name, params_filename=None
        )


def make_feeds(model: Path, size: int) -> list[Feed]:
    export = AnyExport(model)
    shapes = export.inputs()
    feeds = [export.feed(seed, size) for seed in SEEDS]
    if size > SIZES[0]:
        batched = [name for name, (dims, _) in shapes.items() if dims and dims[0] < 0]
        feeds = [feed | {name: feed[name][:1] for name in batched} for feed in feeds]
    return feeds


def in_executor(model: Path, feeds: Sequence[Feed]) -> list[Outputs]:
    paddle.seed(1)
    export = AnyExport(model)
    return [export.run({name: feed[name] for name in export.input_names}) for feed in feeds]


def in_predictor(model: Path, feeds: Sequence[Feed]) -> list[Outputs]:
    paddle.seed(1)
    weights = model.with_suffix(".pdiparams")
    paths = [model.parent] if has_old_layout(model) else [model, weights]
    return predict(paths, feeds)


def as_layer(model: Path, feeds: Sequence[Feed]) -> list[Outputs]:
    """The one reader of `.pdiparams.info`."""
    names = AnyExport(model).input_names
    paddle.disable_static()
    paddle.seed(1)
    layer = paddle.jit.load(str(model.with_suffix("")))
    layer.eval()
    results = [layer(*(paddle.to_tensor(feed[name]) for name in names)) for feed in feeds]
    return [[np.array(one) for one in paddle.utils.flatten(result)] for result in results]


def identical(first: Sequence[Outputs], second: Sequence[Outputs]) -> bool:
    def bits(runs: Sequence[Outputs]) -> list:
        return [[(one.shape, one.dtype, one.tobytes()) for one in run] for run in runs]

    return bits(first) == bits(second)


def judge(runtime: Callable, before: list[Outputs], fixed: Path, feeds: Sequence[Feed]) -> str:
    after = isolated(runtime, fixed, feeds, seconds=SECONDS)
    if isinstance(after, Failure):
        return f"fails: {after}"
    if identical(before, after):
        return "identical"
    return "rounded" if same_results(before, after) else "differs"


def first_run(model: Path) -> tuple[list[Feed], list[Outputs]] | None:
    for size in SIZES:
        feeds = isolated(make_feeds, model, size, seconds=SECONDS)
        if isinstance(feeds, Failure):
            return None
        outputs = isolated(in_executor, model, feeds, seconds=SECONDS)
        if not isinstance(outputs, Failure):
            return feeds, outputs
    return None


def loads(model: Path) -> bool:
    return isolated(lambda: bool(AnyExport(model)), seconds=SECONDS) is True


def compare(model: Path, copies: Mapping[str, Path], renames: Mapping[str, str]) -> dict[str, str]:
    """The verdict for each "copy in runtime" that takes the original.

    No renames means that the weights do not match, so that the outputs are anything at all.
    """
    ran = first_run(model) if renames else None
    if ran is None:
        return {f"{k} in loader": "loads" if loads(v) else "fails" for k, v in copies.items()}
    feeds, outputs = ran
    renamed = [feed | {renames[k]: v for k, v in feed.items() if k in renames} for feed in feeds]
    runtimes = {"executor": in_executor, "predictor": in_predictor}
    if model.with_suffix(".pdiparams.info").exists():
        runtimes["jit.load"] = as_layer
    verdicts = {}
    for name, runtime in runtimes.items():
        before = outputs if name == "executor" else isolated(runtime, model, feeds, seconds=SECONDS)
        if isinstance(before, Failure):
            continue
        for copy, fixed in copies.items():
            verdict = judge(runtime, before, fixed, renamed)
            if verdict != "identical" and judge(runtime, before, model, feeds) != "identical":
                verdict = verdict if verdict.startswith("fails") else "unrepeatable"
            verdicts[f"{copy} in {name}"] = verdict
    return verdicts


def names_to_rename(model: Path) -> list[str] | None:
    """An input, the outputs and the first parameter; None if Paddle does not load the export."""

    def ask() -> list[str]:
        export = AnyExport(model)
        outputs = [] if model.suffix == ".json" else [each.name for each in export.fetches]
        return export.input_names[:1] + outputs + sorted(stored_values(model))[:1]

    names = isolated(ask, seconds=SECONDS)
    return None if isinstance(names, Failure) else names


def for_each(function: str, jobs: Sequence[tuple]) -> list:
    return [globals()[function](*job) for job in jobs]
