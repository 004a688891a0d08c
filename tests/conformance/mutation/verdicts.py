"""What Paddle does with a mutant, compared with the program that it came from. Needs Paddle."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import paddle

from ..exports import Export, Feed, Outputs, run_predictor, same_results, sample
from ..isolation import Failure, isolated
from ..training import STATE_FILE, Training
from .records import BATCH_SIZES, WITHOUT_ONEDNN

CPU_SECONDS = 4

Inputs = dict[str, tuple[list[int], str]]


@dataclass
class Run:
    inputs: Inputs
    feeds: list[Feed]
    results: list[Outputs]


def feeds_for(inputs: Inputs, original: Inputs) -> list[Feed]:
    """What a caller would feed who reads the mutant's declarations and knows the original's."""
    shapes = {}
    fixed_batch = None
    for name, (shape, _) in inputs.items():
        before = original.get(name, (shape,))[0]
        if len(before) != len(shape):
            before = shape
        if shape and before[0] < 0 <= shape[0]:
            fixed_batch = shape[0]
        shapes[name] = [old if new < 0 else new for old, new in zip(before, shape, strict=True)]
    return [
        {
            name: sample(name, shapes[name], inputs[name][1], seed, fixed_batch or batch)
            for name in inputs
        }
        for seed, batch in enumerate(BATCH_SIZES)
    ]


def infer(model: Path, original: Inputs) -> Run:
    paddle.seed(1)
    export = Export(model)
    feeds = feeds_for(export.inputs(), original)
    return Run(export.inputs(), feeds, [export.run(feed) for feed in feeds])


def train(model: Path, original: Inputs, state_file: Path) -> Run:
    """The results are the original's persistable tensors after the last step."""
    paddle.seed(1)
    state = dict(np.load(state_file))
    training = Training(model)
    training.start(state)
    feeds = feeds_for(training.inputs(), original)
    for feed in feeds:
        training.step(feed)
    final = training.state()
    return Run(training.inputs(), feeds, [[final.get(name, state[name]) for name in state]])


class Original:
    """An unmutated program and its results, which must be repeatable."""

    def __init__(self, model: Path) -> None:
        self.state_file = model.with_name(STATE_FILE)
        self.trains = self.state_file.exists()
        self.inputs: Inputs = {}
        run = self._execute(model)
        if isinstance(run, Failure):
            raise RuntimeError(f"Paddle fails on the unmutated {model}: {run}")
        self.inputs, self.executed = run.inputs, run.results
        self.onednn = not any(model.match(name) for name in WITHOUT_ONEDNN)
        self.predicted = (
            None if self.trains else isolated(run_predictor, model, run.feeds, self.onednn)
        )
        if isinstance(self.predicted, Failure):
            raise RuntimeError(f"the predictor fails on the unmutated {model}: {self.predicted}")
        if (again := self.judge(model))[0] != "unchanged":
            raise RuntimeError(f"the unmutated {model} does not repeat its results: {again}")

    def _execute(self, model: Path) -> Run | Failure:
        if self.trains:
            return isolated(train, model, self.inputs, self.state_file, seconds=CPU_SECONDS)
        return isolated(infer, model, self.inputs, seconds=CPU_SECONDS)

    def judge(self, mutant: Path) -> tuple[str, str]:
        """`fails`, `changed` or `unchanged`, whichever is worse of the runners, and the detail."""
        run = self._execute(mutant)
        if isinstance(run, Failure):
            return "fails", f"executor {run}"
        differing = [] if same_results(run.results, self.executed) else ["executor"]
        if self.predicted is not None:
            predicted = isolated(run_predictor, mutant, run.feeds, self.onednn, seconds=CPU_SECONDS)
            if isinstance(predicted, Failure):
                return "fails", f"predictor {predicted}"
            if not same_results(predicted, self.predicted):
                differing.append("predictor")
        if differing:
            return "changed", f"other results from the {' and the '.join(differing)}"
        return "unchanged", "runs with the same results"
