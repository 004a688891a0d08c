"""The ProgramDesc ops of the wheel that this interpreter has."""

from dataclasses import replace
from typing import Any

from paddle.base import core
from paddle.base.proto import framework_pb2

from tools.op_tables import known_facts
from tools.op_tables.counted_slots import mark_counted_slots
from tools.op_tables.gradients import add_gradient_slots
from tools.op_tables.rows import (
    ATTRIBUTE_TYPES,
    SHARED_ATTRIBUTES,
    Attribute,
    Row,
    Slot,
    slot_named,
)
from tools.op_tables.signatures import Signature, in_place_pairs, rivalries, signatures_of

FUNCTION_KERNELS = set(core._get_registered_phi_kernels("function"))
OLD_KERNELS = set(core._get_registered_phi_kernels("structure")) | {
    name
    for name, kernels in core._get_all_register_op_kernels("fluid").items()
    if any("library_type[PLAIN]" in kernel for kernel in kernels)
}


def declared_row(proto: Any) -> Row:
    def slot(entry: Any) -> Slot:
        optional = entry.dispensable or entry.intermediate or entry.extra
        return Slot(entry.name, optional, entry.duplicable)

    defaults = core.get_op_attrs_default_value(proto.type.encode())
    attributes = [
        Attribute(a.name, ATTRIBUTE_TYPES[a.type], a.name not in defaults, a.support_tensor)
        for a in proto.attrs
        if a.name not in SHARED_ATTRIBUTES
    ]
    inputs, outputs = list(map(slot, proto.inputs)), list(map(slot, proto.outputs))
    return Row(proto.type, "unknown", inputs=inputs, outputs=outputs, attributes=attributes)


def add_gradient_attributes(row: Row, forward: Row, found: list[Signature]) -> None:
    """Those of the forward op's that it reads. It gets no defaults, but for backend options."""
    row.attributes = list(known_facts.GRADIENT_ATTRIBUTES.get(row.type, []))
    if row.kernel != "signature":
        return
    defaults = core.get_op_extra_attrs(row.type)
    for attribute in forward.attributes:
        reads = [each.reads(attribute.name) for each in found]
        if any(reads) and attribute.name not in {known.name for known in row.attributes}:
            required = all(reads) and attribute.name not in defaults
            row.attributes.append(replace(attribute, required=required))


def add_kernel_inputs(row: Row, found: list[Signature], declared: bool) -> None:
    if row.type in OLD_KERNELS:
        if declared:
            row.kernel = "declared"
    elif found:
        row.kernel = "signature"
        for each in found:
            for name in each.tensors + [name for name in each.slots if each.receives(name)]:
                slot_named(row.inputs, name)
        for slot in row.inputs:
            slot.received = any(each.receives(slot.name) for each in found)
        row.rivalries = rivalries(found, [slot.name for slot in row.inputs])
    else:
        # With no kernel, an op walks its lists itself, and an empty one is harmless.
        for slot in row.inputs + row.outputs:
            slot.optional |= slot.is_list
    row.rivalries = sorted({*row.rivalries, *known_facts.kernel_rivalries(row)})


def add_no_need_buffer(row: Row) -> None:
    """Paddle's answer can depend on attributes, which throws here, or on the filled outputs."""
    if row.type in known_facts.CONDITIONAL_BUFFERS:
        return
    outputs = {slot.name: ["variable"] for slot in row.outputs}
    names = core.infer_no_need_buffer_slots(row.type, {}, outputs, {})
    if names != core.infer_no_need_buffer_slots(row.type, {}, {}, {}):
        raise RuntimeError(f"the no-need-buffer slots of {row.type} depend on its outputs")
    for name in sorted(names):
        slot_named(row.inputs, name).no_need_buffer = True


def legacy_rows() -> dict[str, Row]:
    core.init_default_kernel_signatures()
    protos = map(framework_pb2.OpProto.FromString, core.get_all_op_protos())
    forward = {proto.type: declared_row(proto) for proto in protos}
    gradients = {name: Row(name) for name in core.get_all_op_names() if name not in forward}
    for name in sorted(forward):
        add_gradient_slots(forward[name], gradients)
    rows = forward | gradients
    for row in rows.values():
        add_no_need_buffer(row)
        found = [each for each in signatures_of(row.type) if each.kernel in FUNCTION_KERNELS]
        add_kernel_inputs(row, found, declared=row.type in forward)
        if source := forward.get(row.type) or forward.get(row.type.removesuffix("_grad")):
            mark_counted_slots(row, source)
            if source is not row:
                add_gradient_attributes(row, source, found)
        row.in_place = in_place_pairs(row.type)
    return rows
