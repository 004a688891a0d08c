"""Run a program with made-up weights, and look at what Paddle allocates. Needs Paddle."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.base import core

from ..exports import numpy_dtype
from ..isolation import Failure, isolated

CPU_SECONDS = 120
KEPT_SCOPES: list[Any] = []
Shapes = dict[str, list[int]]


def filled(shape: list[int], dtype: object, scale: float) -> Any:
    """Integers are 1 and floats are small and positive, so that nothing divides by zero."""
    kind = np.dtype(numpy_dtype(dtype))
    tensor = core.LoDTensor() if hasattr(core, "LoDTensor") else core.DenseTensor()
    tensor.set(np.full(shape, scale if kind.kind == "f" else 1, kind), paddle.CPUPlace())
    return tensor


def add_parameter(name: str, shape: list[int], dtype: object) -> None:
    dims = [abs(dim) for dim in shape]
    value = filled(dims, dtype, 1 / max(1, math.prod(dims[1:])))
    static.global_scope().var(name).get_tensor()._share_data_with(value)


class DescRun:
    """Runs in file order, in the executor whose frees proglint lists."""

    def __init__(self, path: Path, shapes: Shapes) -> None:
        self.program = static.Program.parse_from_string(path.read_bytes())
        self.shapes = shapes
        self.names = {}
        for var in self.program.list_vars():
            if var.type != core.VarDesc.VarType.LOD_TENSOR:
                continue
            if var.persistable:
                add_parameter(var.name, list(var.shape), var.dtype)
            elif var.block.idx == 0:
                self.names[var.name] = var.name

    def keep_everything(self) -> None:
        paddle.set_flags({"FLAGS_eager_delete_tensor_gb": -1.0})

    def scope(self) -> Any:
        return static.global_scope()

    def run(self) -> None:
        block, scope = self.program.global_block(), static.global_scope()
        for op in block.ops:
            if op.type == "feed":
                var = block.var(op.output("Out")[0])
                tensor = filled(self.shapes[var.name], var.dtype, 1)
                if var.lod_level == 1:
                    tensor.set_recursive_sequence_lengths([self.shapes[var.name][:1]])
                core.set_feed_variable(scope, tensor, op.input("X")[0], op.attr("col"))
        place = core.Place()
        place.set_place(paddle.CPUPlace())
        core.Executor(place).run(self.program.desc, scope, 0, False, True, [])


class PirRun:
    def __init__(self, path: Path, shapes: Shapes) -> None:
        self.program = static.Program()
        core.deserialize_pir_program(str(path), self.program)
        self.shapes = shapes
        self.executor = static.Executor(paddle.CPUPlace())
        self.names, self.results, self.inputs, self.fetches = {}, {}, [], []
        stored = json.loads(path.read_text())["program"]["regions"][0]["blocks"][0]["ops"]
        for op, written in zip(self.program.global_block().ops, stored, strict=True):
            if op.name() == "pd_op.fetch":
                self.fetches.append(op.operand_source(0))
            elif op.name() == "pd_op.data" and not op.result(0).persistable:
                self.inputs.append(op.result(0))
            elif op.name() in ("builtin.parameter", "pd_op.data"):
                add_parameter(op.result(0).name, op.result(0).shape, op.result(0).dtype)
            else:
                for value, result in zip(op.results(), written["O"], strict=True):
                    if value.initialized() and value.is_dense_tensor_type():
                        self.results[f"%{result['%']}"] = value

    def keep_everything(self) -> None:
        paddle.set_flags({"FLAGS_eager_delete_tensor_gb": -1.0, "FLAGS_pir_apply_inplace_pass": 0})
        with static.program_guard(self.program):
            for number, value in self.results.items():
                self.names[number] = f"kept_{number[1:]}"
                paddle._pir_ops.set_persistable_value(value, self.names[number])

    def scope(self) -> Any:
        """The executor's own. Python would delete it a second time, so it is never let go."""
        KEPT_SCOPES.extend(static.global_scope()._kids())
        return KEPT_SCOPES[0]

    def run(self) -> None:
        feed = {each.name: filled(self.shapes[each.name], each.dtype, 1) for each in self.inputs}
        self.executor.run(self.program, feed=feed, fetch_list=self.fetches, return_numpy=False)


def prepare(path: Path, shapes: Shapes) -> DescRun | PirRun:
    paddle.enable_static()
    return (PirRun if path.suffix == ".json" else DescRun)(path, shapes)


def tensor_sizes(path: Path, shapes: Shapes) -> dict[str, dict[str, Any]]:
    """The shape and bytes of each tensor of the top block; 0 bytes if it has no data."""
    program = prepare(path, shapes)
    program.keep_everything()
    program.run()
    scope, sizes = program.scope(), {}
    for name, kept_as in program.names.items():
        if (var := scope.find_var(kept_as)) is None:
            continue
        tensor = var.get_tensor()
        dims = list(tensor.shape())
        width = np.dtype(numpy_dtype(tensor._dtype())).itemsize if tensor._is_initialized() else 0
        sizes[name] = {"shape": dims, "bytes": math.prod(dims) * width}
    return sizes


def measured_peak(path: Path, shapes: Shapes) -> int:
    """The most that Paddle's allocator holds during a run, besides the parameters."""
    program = prepare(path, shapes)
    paddle.set_flags({"FLAGS_eager_delete_tensor_gb": 0.0})
    before = core.host_memory_stat_current_value("Allocated", 0)
    program.run()
    return core.host_memory_stat_peak_value("Allocated", 0) - before


def observe(jobs: list[tuple[Path, Shapes, Path]]) -> None:
    for path, shapes, answer in jobs:
        sizes = isolated(tensor_sizes, path, shapes, seconds=CPU_SECONDS)
        if isinstance(sizes, Failure):
            answer.write_text(json.dumps({"refused": str(sizes)}))
            continue
        peak = isolated(measured_peak, path, shapes, seconds=CPU_SECONDS)
        peak = None if isinstance(peak, Failure) else peak
        answer.write_text(json.dumps({"sizes": sizes, "peak": peak}))
