"""Write the networks and the training programs to files, one folder each. Needs Paddle."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import paddle
from paddle import nn, static

from ..isolation import Failure, isolated
from ..training import STATE_FILE, Training
from .networks import NETWORKS
from .objectives import OBJECTIVES, Objective

WRITES_PIR = not paddle.__version__.startswith("2.")
MODEL_FILE = "model.json" if WRITES_PIR else "model.pdmodel"


def export(network: type[nn.Layer], model: Path) -> None:
    paddle.seed(1)
    layer = network()
    # Biases start at zero, which would hide every edit that loses one.
    for parameter in layer.parameters():
        if len(parameter.shape) == 1:
            parameter.set_value(parameter + paddle.uniform(parameter.shape, min=0.05, max=0.3))
    layer.eval()
    traced = paddle.jit.to_static(layer, input_spec=list(layer.inputs), full_graph=True)
    paddle.jit.save(traced, str(model.with_suffix("")))


def training_program(objective: Callable[[], Objective], model: Path) -> None:
    """Saves the main program, and beside it what the startup program leaves in the scope."""
    paddle.enable_static()
    paddle.seed(1)
    main, startup = static.Program(), static.Program()
    with static.program_guard(main, startup):
        loss, optimizer = objective()
        optimizer.minimize(loss)
    if WRITES_PIR:
        paddle.set_flags({"FLAGS_save_cf_stack_op": True})
        paddle.save(main, str(model))
    else:
        model.write_bytes(main.desc.serialize_to_string())
    static.Executor(paddle.CPUPlace()).run(startup)
    np.savez(model.with_name(STATE_FILE), **Training(model).state())


def build(recipe: Callable[..., None], source: object, folder: Path) -> Path:
    """Each program is built in a child of its own, so that its variable names start afresh."""
    model = folder / MODEL_FILE
    if not model.exists():
        folder.mkdir(parents=True, exist_ok=True)
        if isinstance(failure := isolated(recipe, source, model, seconds=60), Failure):
            model.unlink(missing_ok=True)
            raise RuntimeError(f"cannot build {folder.name}: {failure}")
    return model


def build_all(folder: Path) -> dict[str, Path]:
    exports = {name: build(export, source, folder / name) for name, source in NETWORKS.items()}
    return exports | {
        name: build(training_program, source, folder / name) for name, source in OBJECTIVES.items()
    }
