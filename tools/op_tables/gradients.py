"""Gradient ops declare no slots, so these are read off the ops that Paddle's makers produce."""

from functools import partial
from typing import Any

from paddle.base import core
from paddle.base.proto import framework_pb2

from tools.op_tables.native import in_child
from tools.op_tables.rows import Row, slot_named

BLANKS = {
    "int": 0,
    "long": 0,
    "float": 0.0,
    "string": "",
    "bool": False,
    "ints": [1],
    "longs": [1],
}


def filled_op(block: Any, row: Row, attributes: dict[str, object], copies: int) -> Any:
    op = block.append_op()
    op.set_type(row.type)
    for slots, fill, side in (
        (row.inputs, op.set_input, "in"),
        (row.outputs, op.set_output, "out"),
    ):
        for slot in slots:
            names = [f"{side}.{slot.name}.{n}" for n in range(copies if slot.is_list else 1)]
            for name in names:
                block.var(name.encode()).set_dtype(core.VarDesc.VarType.FP32)
            fill(slot.name, names)
    for name, value in attributes.items():
        op._set_attr(name, value)
    return op


def attribute_settings(row: Row) -> list[dict[str, object]]:
    """The defaults, then each with one flag flipped: makers choose their slots by flags."""
    base: dict[str, object] = {a.name: BLANKS[a.type] for a in row.attributes if a.type in BLANKS}
    defaults = core.get_op_extra_attrs(row.type) | core.get_op_attrs_default_value(
        row.type.encode()
    )
    base |= {
        k: v for k, v in defaults.items() if isinstance(v, int | float | str | list) and v != []
    }
    return [base] + [base | {k: not v} for k, v in base.items() if isinstance(v, bool)]


def derived_ops(row: Row, copies: int) -> list[bytes]:
    """The gradient ops of every order that follow from a forward op."""
    program = core.ProgramDesc()
    block = program.block(0)
    ops = [filled_op(block, row, each, copies) for each in attribute_settings(row)]
    made = []
    for _order in range(3):
        ops = [gradient for op in ops for gradient in gradients_in(block, op)]
        made += [op.serialize_to_string() for op in ops]
    return made


def gradients_in(block: Any, op: Any) -> list[Any]:
    if not core.has_non_empty_grad_op_maker(op.type()):
        return []
    try:
        gradients = core.get_grad_op_desc(op, set(), [])[0]
    except (RuntimeError, ValueError):
        return []
    placed = []
    for gradient in gradients:
        if gradient.type() not in FORWARD:
            placed.append(block.append_op())
            placed[-1].copy_from(gradient)
            for name in gradient.input_arg_names() + gradient.output_arg_names():
                block.var(name.encode()).set_dtype(core.VarDesc.VarType.FP32)
    return placed


FORWARD = {framework_pb2.OpProto.FromString(data).type for data in core.get_all_op_protos()}


def add_gradient_slots(forward: Row, rows: dict[str, Row]) -> None:
    """Every slot is optional: a maker leaves out the gradients that nobody asked for."""
    if not core.has_non_empty_grad_op_maker(forward.type):
        return
    made = in_child(partial(derived_ops, forward, 2)) or in_child(partial(derived_ops, forward, 1))
    for op in map(framework_pb2.OpDesc.FromString, made or []):
        if row := rows.get(op.type):
            row.kernel = "unknown"
            for slots, entries in ((row.inputs, op.inputs), (row.outputs, op.outputs)):
                for entry in entries:
                    slot_named(slots, entry.parameter).is_list |= len(entry.arguments) > 1
