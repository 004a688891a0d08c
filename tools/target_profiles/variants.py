"""Copies of the ProgramDesc samples that each differ in one way. Needs Paddle 3, for its types.

`python -m tools.target_profiles.variants SAMPLES OUT ANSWER`. The answer has, for each sample, the
attributes of its ops and its variants as [fact, subject, word, program].
"""

import itertools
import json
import shutil
import struct
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from paddle.base.proto import framework_pb2 as pb

from tools.target_profiles.spelling import ATTRIBUTE_TYPES, DATA_TYPE_CODES

# The fact, subject and word to record if the edit makes a tool fail; then the edit.
Variant = tuple[str, str, str, Callable[[Any], object]]

VALUE_FIELDS = {"int": "i", "long": "l", "bool": "b", "string": "s", "float": "f"}
LIST_FIELDS = ("ints", "longs", "floats", "float64s", "strings", "bools", "scalars")
# The types that the same attribute has had in other releases.
OTHER_TYPES = {"ints": ["longs", "int"], "longs": ["ints"], "floats": ["float"]}
IGNORED = ("op_", "with_quant_attr")
PLAIN_SAMPLE = "relu"
STAMPS = (1_008_005, 2_000_000)


def ops_of(program: Any, kind: str = "") -> list[Any]:
    return [op for block in program.blocks for op in block.ops if kind in ("", op.type)]


def values_of(attribute: Any) -> list[Any]:
    kind = ATTRIBUTE_TYPES[attribute.type]
    if kind in LIST_FIELDS:
        return list(getattr(attribute, kind)) if kind != "scalars" else []
    return [getattr(attribute, VALUE_FIELDS[kind])] if kind in VALUE_FIELDS else []


def replace(kind: str, name: str, new_type: str | None, program: Any) -> None:
    """Takes the attribute from each op of that kind, and gives it back as `new_type` if any."""
    for op in ops_of(program, kind):
        for old in [attribute for attribute in op.attrs if attribute.name == name]:
            values = values_of(old)
            op.attrs.remove(old)
            if new_type:
                value = values if new_type in LIST_FIELDS else next(iter(values), 0)
                field = VALUE_FIELDS.get(new_type, new_type)
                op.attrs.add(name=name, type=ATTRIBUTE_TYPES.index(new_type), **{field: value})


def use_onednn(kind: str, program: Any) -> None:
    replace(kind, "use_mkldnn", None, program)
    for op in ops_of(program, kind):
        op.attrs.add(name="use_mkldnn", type=pb.BOOLEAN, b=True)


def in_place_pair(program: Any, op: Any) -> tuple[str, str] | None:
    """The op's input and its output, if one could take the other's place."""
    slots = {slot.parameter: list(slot.arguments) for slot in [*op.inputs, *op.outputs]}
    types = {var.name: var.type for block in program.blocks for var in block.vars}
    match slots.get("X"), slots.get("Out", slots.get("Y")):
        case [source], [result] if source != result and types[source] == types[result]:
            return source, result
    return None


def write_in_place(source: str, result: str, program: Any) -> None:
    for op in ops_of(program):
        for slot in [*op.inputs, *op.outputs]:
            slot.arguments[:] = [source if name == result else name for name in slot.arguments]


def op_variants(program: Any) -> Iterator[Variant]:
    for kind in sorted({op.type for op in ops_of(program)} - {"feed", "fetch"}):
        op = ops_of(program, kind)[0]
        yield "refuses", kind, "use_mkldnn=1", partial(use_onednn, kind)
        if pair := in_place_pair(program, op):
            yield "refuses", kind, "in-place", partial(write_in_place, *pair)
        for attribute in op.attrs:
            name = attribute.name
            if name.startswith(IGNORED):
                continue
            yield "refuses", kind, f"-{name}", partial(replace, kind, name, None)
            for other in OTHER_TYPES.get(ATTRIBUTE_TYPES[attribute.type], []):
                yield "refuses", kind, f"{name}:{other}", partial(replace, kind, name, other)


def add_attribute(code: int, program: Any) -> None:
    attribute = ops_of(program, "relu")[0].attrs.add(name="unread", type=code)
    source = ops_of(program, "feed")[0].outputs[0].arguments[0]
    if code == pb.VAR:
        attribute.var_name = source
    elif code == pb.VARS:
        attribute.vars_name.append(source)
    elif code == pb.SCALAR:
        attribute.scalar.type = pb.Scalar.LONG


def add_variable(code: int, program: Any) -> None:
    variable = program.blocks[0].vars.add(name="unread")
    variable.type.type = pb.VarType.DENSE_TENSOR
    variable.type.dense_tensor.tensor.data_type = code


def add_selected_rows(program: Any) -> bytes:
    """Returns the record to append to the weights, which are in order of name."""
    variable = program.blocks[0].vars.add(name="~rows", persistable=True)
    variable.type.type = pb.VarType.SELECTED_ROWS
    tensor = variable.type.selected_rows
    tensor.data_type, tensor.dims[:] = pb.VarType.FP32, [1, 1]
    described = bytes(tensor.SerializeToString())
    return struct.pack("<IQqqIi", 0, 1, 0, 1, 0, len(described)) + described + bytes(4)


def fetch_into_array(program: Any) -> None:
    holder = next(var for var in program.blocks[0].vars if var.name == "fetch")
    holder.type.type, holder.persistable = pb.VarType.DENSE_TENSOR_ARRAY, False


def leave_parameter_unread(program: Any) -> None:
    block = program.blocks[0]
    tainted = {var.name for var in block.vars if var.persistable} - {"feed", "fetch"}
    for op in list(block.ops):
        if any(tainted.intersection(slot.arguments) for slot in op.inputs):
            tainted.update(name for slot in op.outputs for name in slot.arguments)
            block.ops.remove(op)


def stamp(version: int, program: Any) -> None:
    program.version.version = version


def file_variants() -> Iterator[Variant]:
    for code, name in enumerate(ATTRIBUTE_TYPES):
        if code > pb.LONGS:
            yield "lacks", "attribute-type", name, partial(add_attribute, code)
    for name, code in DATA_TYPE_CODES.items():
        yield "lacks", "data-type", name, partial(add_variable, code)
    yield "lacks", "parameter", "selected-rows", add_selected_rows
    yield "lacks", "parameter", "none-read", leave_parameter_unread
    yield "lacks", "fetch", "tensor-array", fetch_into_array
    for version in STAMPS:
        yield "lacks", "exporter", str(version // 1_000_000), partial(stamp, version)


def write_variant(sample: Path, edit: Callable[[Any], object], target: Path) -> None:
    program = pb.ProgramDesc.FromString((sample / "model.pdmodel").read_bytes())
    record = edit(program)
    target.write_bytes(program.SerializeToString())
    shutil.copyfile(sample / "model.pdiparams", target.with_suffix(".pdiparams"))
    if isinstance(record, bytes):
        with target.with_suffix(".pdiparams").open("ab") as weights:
            weights.write(record)


def main(samples: Path, out: Path, answer: Path) -> None:
    out.mkdir()
    paths = (out / f"{number}.pdmodel" for number in itertools.count())
    described = {}
    for model in sorted(samples.glob("*/*/model.pdmodel")):
        program = pb.ProgramDesc.FromString(model.read_bytes())
        variants = []
        extra = file_variants() if model.parent.name == PLAIN_SAMPLE else ()
        for (*key, edit), path in zip([*op_variants(program), *extra], paths, strict=False):
            write_variant(model.parent, edit, path)
            variants.append([*key, str(path)])
        ops = [
            [op.type, {a.name: [ATTRIBUTE_TYPES[a.type], values_of(a)] for a in op.attrs}]
            for op in ops_of(program)
        ]
        described[str(model)] = {"ops": ops, "variants": variants}
    answer.write_text(json.dumps(described))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
