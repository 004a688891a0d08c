"""Load and run an export as a user would, on seeded inputs. Needs Paddle."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import paddle
from paddle import inference, static

Feed = dict[str, np.ndarray]
Outputs = list[np.ndarray]


def sample(name: str, shape: Sequence[int], dtype: str, seed: int = 0, size: int = 4) -> np.ndarray:
    """Data that depends only on the arguments; `size` stands in for each dynamic dimension.

    Integers are 0 or 1, which suits any index or label. Even seeds give mostly positive floats and
    odd seeds mostly negative ones, so that two runs take both sides of a test on the sign.
    """
    random = np.random.default_rng([zlib.crc32(name.encode()), seed])
    dims = [size if dim < 0 else dim for dim in shape]
    if np.dtype(dtype).kind in "biu":
        return np.asarray(random.integers(0, 2, dims), dtype)
    return np.asarray(random.uniform(-0.2, 1.0, dims) * (-1) ** seed, dtype)


def numpy_dtype(dtype: object) -> str:
    """NumPy's name for a data type of either format."""
    return paddle.base.data_feeder.convert_dtype(dtype)


class Export:
    """A `.pdmodel` or `.json` file with its `.pdiparams`, loaded into the static executor."""

    def __init__(self, model: Path) -> None:
        paddle.enable_static()
        self.executor = static.Executor(paddle.CPUPlace())
        self.program, self.input_names, self.fetches = static.load_inference_model(
            str(model.with_suffix("")), self.executor
        )

    def inputs(self) -> dict[str, tuple[list[int], str]]:
        """The declared shape and data type of each input."""
        block = self.program.global_block()
        if isinstance(self.program, paddle.base.framework.Program):
            values = [block.var(name) for name in self.input_names]
        else:
            values = [op.result(0) for op in block.ops if op.name() == "pd_op.data"]
        return {
            value.name: (list(value.shape), numpy_dtype(value.dtype))
            for value in values
            if value.name in self.input_names
        }

    def feed(self, seed: int = 0, size: int = 4) -> Feed:
        return {name: sample(name, *spec, seed, size) for name, spec in self.inputs().items()}

    def run(self, feed: Feed) -> Outputs:
        outputs = self.executor.run(self.program, feed=feed, fetch_list=self.fetches)
        return [np.array(output) for output in outputs]


def run_predictor(model: Path, feeds: Sequence[Feed], onednn: bool = True) -> list[Outputs]:
    """The outputs of Paddle Inference, with its default passes, for each feed."""
    return predict([model, model.with_suffix(".pdiparams")], feeds, onednn)


def predict(paths: list[Path], feeds: Sequence[Feed], onednn: bool = True) -> list[Outputs]:
    """The same from a program and its weights, or from a folder with one file a variable."""
    config = inference.Config(*map(str, paths))
    config.disable_glog_info()
    if not onednn:
        config.disable_mkldnn()
    predictor = inference.create_predictor(config)
    results = []
    for feed in feeds:
        for name in predictor.get_input_names():
            predictor.get_input_handle(name).copy_from_cpu(feed[name])
        predictor.run()
        names = predictor.get_output_names()
        results.append([predictor.get_output_handle(name).copy_to_cpu() for name in names])
    return results


def same_results(first: Sequence[Outputs], second: Sequence[Outputs]) -> bool:
    """Equal counts, shapes and types, and values equal up to rounding."""
    return [len(run) for run in first] == [len(run) for run in second] and all(
        a.shape == b.shape and a.dtype == b.dtype and np.allclose(a, b, rtol=1e-5, atol=1e-7)
        for one, other in zip(first, second, strict=True)
        for a, b in zip(one, other, strict=True)
    )
