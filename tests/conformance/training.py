"""Load and run a training program, which has no feed ops and no weights file. Needs Paddle."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import paddle
from paddle import static
from paddle.base import core

from .exports import Feed, numpy_dtype, sample

STATE_FILE = "state.npz"


def fits(shape: tuple[int, ...], declared: tuple[int, ...]) -> bool:
    pairs = zip(shape, declared, strict=False)
    return len(shape) == len(declared) and all(dim in (size, -1) for size, dim in pairs)


class Training:
    def __init__(self, model: Path) -> None:
        paddle.enable_static()
        self.executor = static.Executor(paddle.CPUPlace())
        if model.suffix == ".json":
            self.program = static.Program()
            core.deserialize_pir_program(str(model), self.program)
            sources = ("pd_op.data", "builtin.parameter")
            ops = [op for op in self.program.global_block().ops if op.name() in sources]
            self.stored = [op.result(0) for op in ops if op.result(0).persistable]
            self.fed = [op.result(0) for op in ops if not op.result(0).persistable]
            self.fed = [v for v in self.fed if v.get_defining_op().name() == "pd_op.data"]
        else:
            self.program = static.Program.parse_from_string(model.read_bytes())
            dense = [
                v for v in self.program.list_vars() if v.type == core.VarDesc.VarType.LOD_TENSOR
            ]
            self.stored = [v for v in dense if v.persistable]
            self.fed = [v for v in dense if v.desc.need_check_feed()]

    def inputs(self) -> dict[str, tuple[list[int], str]]:
        return {v.name: (list(v.shape), numpy_dtype(v.dtype)) for v in self.fed}

    def start(self, state: Mapping[str, np.ndarray]) -> None:
        """Stands in for a startup program that agrees with this program's declarations."""
        for variable in self.stored:
            shape, dtype = tuple(variable.shape), numpy_dtype(variable.dtype)
            value = state.get(variable.name)
            if value is None or value.dtype != dtype or not fits(value.shape, shape):
                value = np.asarray(np.abs(sample(variable.name, shape, dtype)))
                # A few random integers can all be 0, which any type reads as a fresh state.
                value = value if value.any() else np.ones_like(value)
            static.global_scope().var(variable.name).get_tensor().set(value, paddle.CPUPlace())

    def step(self, feed: Feed) -> None:
        self.executor.run(self.program, feed=feed)

    def state(self) -> dict[str, np.ndarray]:
        """The persistable tensors that hold a value."""
        found = {v.name: static.global_scope().find_var(v.name) for v in self.stored}
        tensors = {name: variable.get_tensor() for name, variable in found.items() if variable}
        return {name: np.array(t) for name, t in tensors.items() if t._is_initialized()}
