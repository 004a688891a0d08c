"""Give seeded weights to published exports that come without any. Needs Paddle."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import paddle
from paddle import static
from paddle.base import core

from ..exports import numpy_dtype, sample
from ..isolation import Failure, isolated

# The releases spell its name differently.
DENSE_TENSOR = 7
MOST_ELEMENTS = 12_000_000


def stored_values(model: Path) -> dict[str, tuple[list[int], str]]:
    if model.suffix == ".json":
        program = static.Program()
        core.deserialize_pir_program(str(model), program)
        ops = [op for op in program.global_block().ops if op.name() == "builtin.parameter"]
        values = [op.result(0) for op in ops]
    else:
        program = static.Program.parse_from_string(model.read_bytes())
        values = [v for v in program.list_vars() if int(v.type) == DENSE_TENSOR]
    return {v.name: (list(v.shape), numpy_dtype(v.dtype)) for v in values if v.persistable}


def made_up(name: str, shape: list[int], dtype: str) -> np.ndarray:
    """Positive, since it may be a variance, and small enough that no sum overflows."""
    value = sample(name, shape, dtype)
    if value.dtype.kind != "f":
        return value
    if len(shape) < 2:
        return np.asarray(np.abs(value) + 0.1, dtype)
    return np.asarray((value - 0.4) * 3 / np.sqrt(np.prod(value.shape[1:])), dtype)


def write_weights(model: Path, most_elements: int) -> None:
    paddle.enable_static()
    stored = stored_values(model)
    if sum(int(np.prod(np.abs(shape))) for shape, _ in stored.values()) > most_elements:
        raise ValueError("too large")
    with model.with_suffix(".pdiparams").open("wb") as file:
        for name in sorted(stored):
            tensor = static.global_scope().var(name).get_tensor()
            tensor.set(made_up(name, *stored[name]), paddle.CPUPlace())
            save = getattr(core, "save_dense_tensor_to_memory", None)
            file.write((save or core.save_lod_tensor_to_memory)(tensor))


def complete(
    programs: Sequence[Path], folder: Path, most_elements: int = MOST_ELEMENTS
) -> list[Path]:
    """The exports that could be made, each in a folder of its own."""
    made = []
    for program in programs:
        name = "model.json" if program.suffix == ".json" else "model.pdmodel"
        model = folder / program.parent.name / name
        if not model.exists():
            model.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(program, model)
            if isinstance(isolated(write_weights, model, most_elements, seconds=60), Failure):
                model.with_suffix(".pdiparams").unlink(missing_ok=True)
        if model.with_suffix(".pdiparams").exists():
            made.append(model)
    return made
