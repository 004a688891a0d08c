"""Build the programs of single_ops.txt as ProgramDescs. Needs Paddle."""

import ast
import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import paddle
from paddle import base, static

TYPES = {
    "f": "float32",
    "d": "float64",
    "h": "float16",
    "i": "int32",
    "l": "int64",
    "b": "bool",
    "s": "int8",
    "u": "uint8",
    "c": "complex64",
}
TENSOR = re.compile(r"(\w)\[([\d,]*)\](?::([^/]*))?(?:/(.*))?")


@dataclass
class Built:
    program: Any
    feed: dict[str, Any] = field(default_factory=dict)
    results: list[Any] = field(default_factory=list)
    # The attributes that the line gives, if it is one of single_ops.txt.
    given: set[str] | None = None
    # The variables that hold strings, or a vocabulary.
    texts: dict[str, list[str] | dict[str, int]] = field(default_factory=dict)


def numbers(text: str | None) -> list[int]:
    return [int(each) for each in (text or "").split(",") if each]


def make_input(built: Built, text: str) -> Any:
    match = TENSOR.fullmatch(text)
    assert match, text
    dtype, dims, elements, lod = TYPES[match[1]], *map(numbers, match.groups()[1:])
    block = built.program.global_block()
    name = f"v{len(block.vars)}"
    random = np.random.default_rng(len(block.vars)).uniform(0.1, 0.9, dims)
    array = np.reshape(elements or random, dims).astype(dtype)
    if elements and not lod and dtype in ("int32", "int64"):
        # A constant, so that sizes can follow from it.
        return paddle.assign(array, block.create_var(name=name, shape=dims, dtype=dtype))
    built.feed[name] = base.create_lod_tensor(array, [lod], paddle.CPUPlace()) if lod else array
    return block.create_var(
        name=name, shape=dims, dtype=dtype, lod_level=int(bool(lod)), is_data=True
    )


def attributes_in(line: str) -> dict[str, Any]:
    settings = (each.split("=") for each in line.partition(" | ")[2].split())
    return {name: ast.literal_eval(value) for name, value in settings}


def build_single_op(line: str) -> Built:
    slots = line.lstrip("~^").partition(" | ")[0]
    given, _, wanted = slots.partition(" -> ")
    op_type, *operands = given.split()
    attributes = attributes_in(line)
    built = Built(static.Program(), given=set(attributes))
    block = built.program.global_block()
    with static.program_guard(built.program):
        inputs = {
            slot: [make_input(built, each) for each in tensors.split("+")]
            for slot, tensors in (operand.split("=") for operand in operands)
        }
    proto = base.framework.OpProtoHolder.instance().get_op_proto(op_type)
    outputs = {}
    for output in wanted.split() or [each.name for each in proto.outputs]:
        slot, mark, rest = re.split(r"([*=]|$)", output, maxsplit=1)
        count = int(rest) if mark == "*" else 1
        fresh = (block.create_var(name=f"v{len(block.vars)}") for _ in range(count))
        outputs[slot] = inputs[rest] if mark == "=" else list(fresh)
        built.results += outputs[slot]
    # Attributes are set afterwards, as an edit would, so that it is the run that refuses them.
    op = block.desc.append_op()
    op.set_type(op_type)
    for slot in proto.inputs:
        op.set_input(slot.name, [each.name for each in inputs.pop(slot.name, [])])
    for slot in proto.outputs:
        op.set_output(slot.name, [each.name for each in outputs.pop(slot.name, [])])
    assert not inputs and not outputs, f"{op_type} lacks the slots {[*inputs, *outputs]}"
    block._sync_with_cpp()
    for name, value in attributes.items():
        # Paddle's general setter makes integers of bools that the op does not declare as such.
        if isinstance(value, bool):
            op._set_bool_attr(name, value)
        elif isinstance(value, list) and value and isinstance(value[0], bool):
            op._set_bools_attr(name, value)
        else:
            block.ops[-1]._update_desc_attr(name, value)
    return built
