"""The PIR ops of the wheel that this interpreter has."""

import ctypes
from collections import defaultdict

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
        case ["input", name, kind, optional, shape_only, is_attribute]:
            row.inputs.append(Slot(name, optional == "1", "VectorType" in kind, shape_only == "1"))
            if is_attribute == "0":
                row.choosers.insert(0, name)
        case ["kernel", name]:
            row.kernel_name = name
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


def settle_choosers(row: Row, named: list[str], has_own_choice: bool) -> None:
    """Paddle goes by what the op's YAML names, and failing that by its last tensor."""
    declared = {each.name for each in row.inputs} | {each.name for each in row.attributes}
    if has_own_choice or not row.kernel_name or not declared.issuperset(named):
        row.choosers = []
        return
    optional = {each.name for each in row.inputs if each.optional}
    optional |= {each.name for each in row.attributes}
    candidates = list(dict.fromkeys(named + row.choosers))
    always = next((i for i, name in enumerate(candidates) if name not in optional), len(candidates))
    row.choosers = candidates[: always + 1]


def pir_rows() -> dict[str, Row]:
    paddle.pir.Program()  # Registers the dialects.
    probe = load_probe("pir_probe.cc")
    probe.declarations.restype = ctypes.c_char_p
    rows: dict[str, Row] = {}
    words: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line in probe.declarations().decode().splitlines():
        name, *fact = line.split("\t")[:-1]
        add_fact(rows.setdefault(name, Row(name)), fact)
        words[name, fact[0]] += fact[1:2]
    for name, row in rows.items():
        mark_received(row, set(words[name, "kernel-argument"]))
        settle_choosers(row, words[name, "kernel-type"], (name, "own-choice") in words)
    return rows
