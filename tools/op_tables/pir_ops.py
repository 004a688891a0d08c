"""The PIR ops of the wheel that this interpreter has."""

import ctypes

import paddle

from tools.op_tables.known_facts import is_patched_in, is_read_outside_kernel, kernel_rivalries
from tools.op_tables.native import load_probe
from tools.op_tables.rows import Attribute, Row, Slot

ATTRIBUTE_TYPES = {
    "Bool": "bool",
    "Int32": "int",
    "Int64": "long",
    "Float": "float",
    "Double": "float64",
    "Str": "string",
    "Scalar": "scalar",
    "IntArray": "int_array",
    "DataType": "dtype",
    "Place": "place",
}


def attribute_type(declared: str) -> str:
    """`pir::ArrayAttribute<pir::Int32Attribute>` is `ints`."""
    element = declared.rpartition("::")[2].rstrip(">").removesuffix("Attribute")
    if element not in ATTRIBUTE_TYPES:
        return "unknown"
    return ATTRIBUTE_TYPES[element] + "s" * declared.startswith("pir::ArrayAttribute<")


def mark_received(row: Row, arguments: set[str]) -> None:
    """Says nothing of an op that runs other ops, or whose kernel has names of its own."""
    declared = {slot.name for slot in row.inputs} | {each.name for each in row.attributes}
    if not arguments or arguments - declared:
        return
    row.kernel = "signature"
    written = {source for source, _ in row.in_place + row.views}
    for slot in row.inputs:
        slot.received = slot.name in arguments or slot.name in written
    row.rivalries = kernel_rivalries(row)


def add_fact(row: Row, fact: list[str]) -> None:
    match fact:
        case ["described"]:
            row.kernel = "unknown"
        case ["side-effect"]:
            row.side_effect = True
        case ["input", name, kind, optional, shape_only]:
            row.inputs.append(Slot(name, optional == "1", "VectorType" in kind, shape_only == "1"))
        case ["output", name, kind, optional]:
            row.outputs.append(Slot(name, optional == "1", "VectorType" in kind))
        case ["attribute", name, kind, _]:
            required = is_read_outside_kernel(row.type, name)
            row.attributes.append(Attribute(name, attribute_type(kind), required=required))
        case ["kernel-argument", name] if (
            row.type.startswith("pd_op.") and row.type != "pd_op.feed"
        ):
            # A PIR file is loaded unchecked, and fails only when a kernel's argument is missing.
            for attribute in row.attributes:
                attribute.required |= attribute.name == name and not is_patched_in(row.type, name)
        case ["in-place", source, result]:
            row.in_place.append((source, result))
        case ["view", source, result]:
            row.views.append((source, result))


def pir_rows() -> dict[str, Row]:
    paddle.pir.Program()  # Registers the dialects.
    probe = load_probe("pir_probe.cc")
    probe.declarations.restype = ctypes.c_char_p
    rows: dict[str, Row] = {}
    arguments: dict[str, set[str]] = {}
    for line in probe.declarations().decode().splitlines():
        name, *fact = line.split("\t")[:-1]
        add_fact(rows.setdefault(name, Row(name)), fact)
        if fact[0] == "kernel-argument":
            arguments.setdefault(name, set()).add(fact[1])
    for name, names in arguments.items():
        mark_received(rows[name], names)
    return rows
