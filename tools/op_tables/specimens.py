"""Single ProgramDesc ops that are known to run, with their inputs, cut from small programs."""

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import paddle
from paddle import nn, optimizer
from paddle.base.proto import framework_pb2 as pb
from paddle.nn import functional as fn

from tools.op_tables.native import in_child
from tools.target_profiles import samples

MOST_OF_A_TYPE = 4
# The releases have different names for these two kinds of variable.
DENSE_TENSOR, TENSOR_ARRAY = 7, 13
OPTIMIZERS = "SGD Momentum Adam AdamW Adagrad Adamax Adadelta RMSProp Lamb"
# Layers in training mode, and without the parameters that they can do without.
VARIANTS: samples.Samples = {
    "batch_norm": lambda: nn.BatchNorm2D(4)(samples.image()),
    "dropout": lambda: fn.dropout(samples.image()),
    "lstm": lambda: nn.LSTM(4, 3)(samples.sequence())[0],
    "bare_layer_norm": lambda: fn.layer_norm(samples.sequence(), 4),
    "bare_group_norm": lambda: nn.GroupNorm(2, 4, 1e-5, False, False)(samples.image()),
    "bare_instance_norm": lambda: fn.instance_norm(samples.image()),
    "cross_entropy": lambda: fn.cross_entropy(samples.data(2, 4), samples.index()),
    "mse": lambda: fn.mse_loss(samples.data(2, 4), samples.data(2, 4)),
    "bce": lambda: fn.binary_cross_entropy_with_logits(samples.data(2, 4), samples.data(2, 4)),
    "clipped": lambda: nn.clip._squared_l2_norm(samples.image()),
}


@dataclass
class Specimen:
    """`program` is a ProgramDesc of the one op and its variables, all persistable."""

    program: bytes
    inputs: dict[str, np.ndarray]

    @property
    def op(self) -> Any:
        return pb.ProgramDesc.FromString(self.program).blocks[0].ops[0]

    def variety(self) -> tuple[object, ...]:
        """Specimens that agree in this are unlikely to need different things."""
        op = self.op
        filled = [slot.parameter for slot in (*op.inputs, *op.outputs) if slot.arguments]
        switches = [(a.name, a.b, a.s) for a in op.attrs if not a.name.startswith("op_")]
        return (*filled, *switches)


def stored(name: str) -> np.ndarray:
    tensor = paddle.static.global_scope().find_var(name).get_tensor()
    # An XShape has sizes, of which the first is 0, and no data.
    return np.array(tensor) if tensor._is_initialized() else np.zeros(tensor.shape(), "float32")


def cut_up(main: Any) -> Iterator[Specimen]:
    whole = pb.ProgramDesc.FromString(main.desc.serialize_to_string())
    declared = {var.name: var for var in whole.blocks[0].vars}
    for op in whole.blocks[0].ops:
        read = {name for slot in op.inputs for name in slot.arguments}
        named = sorted(read | {name for slot in op.outputs for name in slot.arguments})
        variables = [declared.get(name) for name in named]
        if not all(var and var.type.type == DENSE_TENSOR for var in variables):
            continue
        program = pb.ProgramDesc()
        program.blocks.add(idx=0, parent_idx=-1, ops=[op], vars=variables)
        yield Specimen(program.SerializeToString(), {name: stored(name) for name in read})


def specimens_of(build: Callable[[], Any], trainer: str = "") -> list[Specimen]:
    main, startup = paddle.static.Program(), paddle.static.Program()
    with paddle.static.program_guard(main, startup):
        result = build()
        result = result[0] if isinstance(result, list | tuple) else result
        for variable in main.list_vars():
            if int(variable.type) == DENSE_TENSOR and not variable.persistable:
                variable.stop_gradient = variable.dtype != paddle.float32
        if trainer:
            getattr(optimizer, trainer)(0.1).minimize(result.mean())
        elif result.dtype == paddle.float32:
            with contextlib.suppress(Exception):  # Not every op has a gradient.
                paddle.static.gradients([result], [value for value, _, _ in samples.inputs])
    for variable in main.list_vars():
        variable.persistable = True
    feed = {
        value.name: np.full([8 if size < 0 else size for size in shape], 0.6).astype(dtype)
        for value, shape, dtype in samples.inputs
    }
    executor = paddle.static.Executor(paddle.CPUPlace())
    executor.run(startup)
    executor.run(main, feed)
    return list(cut_up(main))


def specimens() -> dict[str, list[Specimen]]:
    """By op type."""
    paddle.enable_static()
    jobs = [partial(specimens_of, each) for each in (*VARIANTS.values(), *samples.SAMPLES.values())]
    jobs += [partial(specimens_of, samples.LAYERS["linear"], name) for name in OPTIMIZERS.split()]
    found: dict[str, dict[tuple[object, ...], Specimen]] = defaultdict(dict)
    for job in jobs:
        for specimen in in_child(job, seconds=60) or []:
            found[specimen.op.type].setdefault(specimen.variety(), specimen)
    return {
        # Those that fill the fewest slots show best what an op can do without.
        name: [alike[key] for key in sorted(alike, key=len)[:MOST_OF_A_TYPE]]
        for name, alike in found.items()
    }
