"""Which slots refuse a second variable. Only running the op tells: some take the first."""

import re
from functools import partial

import numpy as np
from paddle.base import core

from tools.op_tables.gradients import attribute_settings, filled_op
from tools.op_tables.native import in_child
from tools.op_tables.rows import Row, Slot

REFUSAL = re.compile("only one variable|more than one inputs|should hold one element")
# Most ops count before they look at a tensor; the others get far enough with one of these.
SHAPES = [(1, 1), (1,), (1, 1, 1, 1)]
# Ops with these attributes reach for files or other processes, and are not run.
OUTSIDE_WORLD = {"file_path", "filename", "ring_id", "ring_ids", "peer", "endpoints", "endpoint"}


def failure(row: Row, forward: Row, doubled: Slot, shape: tuple[int, ...]) -> str:
    program = core.ProgramDesc()
    block = program.block(0)
    op = filled_op(block, row, attribute_settings(forward)[0], 1)
    for slot in row.inputs:
        if slot is doubled:
            op.set_input(slot.name, op.input(slot.name) * 2)
        elif slot.optional and row is forward:
            op.set_input(slot.name, [])
    scope = core.Scope()
    for name in op.input_arg_names():
        block.var(name.encode()).set_persistable(True)
        scope.var(name).get_tensor().set(np.ones(shape, "float32"), core.CPUPlace())
    place = core.Place()
    place.set_place(core.CPUPlace())
    try:
        core.Executor(place).run(program, scope, 0, True, True, [])
    except Exception as error:
        return str(error)
    return ""


def is_counted(row: Row, forward: Row, slot: Slot) -> bool:
    return any(REFUSAL.search(failure(row, forward, slot, shape)) for shape in SHAPES)


def mark_counted_slots(row: Row, forward: Row) -> None:
    """`forward` is the op whose attributes `row` takes: itself, unless it is a gradient op."""
    runs = row.kernel == "signature" and not OUTSIDE_WORLD & {a.name for a in forward.attributes}
    for slot in row.inputs:
        if slot.is_list:
            continue
        if runs:
            slot.counted = bool(in_child(partial(is_counted, row, forward, slot), seconds=20))
        else:
            # Without a signature, an op fetches each input by a call that counts.
            slot.counted = row is forward and row.kernel != "signature"
