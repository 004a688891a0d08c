"""Run an export once in the CPU predictor, and see what it holds. Needs Paddle."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from paddle import inference

from ..exports import numpy_dtype
from ..isolation import Failure, isolated

CPU_SECONDS = 120
Inputs = dict[str, tuple[list[int], str]]


def sample(name: str, inputs: Inputs) -> np.ndarray:
    """Data that a detector or a language model takes for real."""
    shape, dtype = inputs[name]
    image = max((dims for dims, _ in inputs.values()), key=len)
    if name in ("im_shape", "scale_factor"):
        return np.full(shape, image[-2:] if name == "im_shape" else 1, dtype)
    random = np.random.default_rng(len(name))
    if np.dtype(dtype).kind != "f":
        return random.integers(0, 2, shape).astype(dtype)
    return (random.standard_normal(shape, "float32") / 2).astype(dtype)


def configured(model: Path, plain: bool) -> inference.Config:
    weights = model.with_suffix(".pdiparams")
    config = inference.Config(str(model), str(weights) if weights.exists() else "")
    config.disable_glog_info()
    if plain:
        config.switch_ir_optim(False)
        config.disable_mkldnn()
    return config


def run_once(predictor: Any, feed: dict[str, np.ndarray]) -> None:
    for name in predictor.get_input_names():
        predictor.get_input_handle(name).copy_from_cpu(feed[name])
    predictor.run()


def status_bytes(field: str) -> int:
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def growth(model: Path, inputs: Inputs, plain: bool) -> int:
    """The peak resident bytes after one run, less those before the predictor was made.

    It needs a process of its own: a forked one pages Paddle's code in again.
    """
    feed = {name: sample(name, inputs) for name in inputs}
    config = configured(model, plain)
    before = status_bytes("VmRSS")
    run_once(inference.create_predictor(config), feed)
    return status_bytes("VmHWM") - before


def written_tensors(model: Path, inputs: Inputs) -> list[tuple[str, list[int]]]:
    """Each data type and shape that an op writes in a plain run."""
    seen = set()

    def note(op: str, name: str, tensor: Any) -> None:
        seen.add((numpy_dtype(tensor.dtype), tuple(tensor.shape)))

    predictor = inference.create_predictor(configured(model, plain=True))
    predictor.register_output_hook(note)
    run_once(predictor, {name: sample(name, inputs) for name in inputs})
    return [(dtype, list(shape)) for dtype, shape in sorted(seen) if min(shape, default=1) > 0]


def watch(jobs: list[tuple[Path, Inputs]]) -> list[list[tuple[str, list[int]]] | str]:
    """For each job, the tensors or the reason why Paddle fails."""
    results = [isolated(written_tensors, *job, seconds=CPU_SECONDS) for job in jobs]
    return [str(each) if isinstance(each, Failure) else each for each in results]
