"""Mutations of a ProgramDesc's ops, slots and blocks. Needs Paddle, for the message classes."""

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from paddle.base.proto.framework_pb2 import BlockDesc, OpDesc, ProgramDesc

from .choices import Kinds, misspelt, ops_like, pick, pick_other, two_places

KINDS = Kinds()


class Place(NamedTuple):
    block: BlockDesc
    index: int
    op: OpDesc

    def __str__(self) -> str:
        return f"block {self.block.idx} op {self.index} {self.op.type}"


def places(program: ProgramDesc) -> Iterator[Place]:
    return (Place(block, *entry) for block in program.blocks for entry in enumerate(block.ops))


def pick_argument(random: Random, program: ProgramDesc, side: str) -> tuple[Place, Any, int]:
    filled = ((at, s) for at in places(program) for s in getattr(at.op, side) if s.arguments)
    at, slot = pick(random, filled)
    return at, slot, random.randrange(len(slot.arguments))


def tensors_in_sight(program: ProgramDesc, block: BlockDesc) -> list[Any]:
    declared = [*block.vars, *(program.blocks[0].vars if block.idx else [])]
    return [variable for variable in declared if variable.type.HasField("lod_tensor")]


def replace_argument(at: Place, slot: Any, index: int, name: str) -> str:
    old, slot.arguments[index] = slot.arguments[index], name
    return f"{at}: {slot.parameter}[{index}] {old} -> {name}"


def rewire(random: Random, program: ProgramDesc, side: str) -> str:
    at, slot, index = pick_argument(random, program, side)
    names = [variable.name for variable in tensors_in_sight(program, at.block)]
    return replace_argument(at, slot, index, pick_other(random, names, slot.arguments[index]))


def drop(random: Random, program: ProgramDesc, side: str) -> str:
    at, slot, index = pick_argument(random, program, side)
    if random.random() < 0.5:
        return f"{at}: {slot.arguments.pop(index)} dropped from {slot.parameter}"
    description = f"{at}: slot {slot.parameter} dropped"
    getattr(at.op, side).remove(slot)
    return description


def move(ops: Any, source: int, target: int) -> None:
    moved = deepcopy(ops[source])
    del ops[source]
    ops.insert(target, moved)


@KINDS.add
def delete_op(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    description = f"{at} deleted"
    del at.block.ops[at.index]
    return description


@KINDS.add
def duplicate_op(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    at.block.ops.insert(at.index + 1, deepcopy(at.op))
    return f"{at} repeated"


@KINDS.add
def swap_ops(random: Random, program: ProgramDesc) -> str:
    at = pick(random, (at for at in places(program) if at.index))
    description = f"{at} swapped with the {at.block.ops[at.index - 1].type} before it"
    move(at.block.ops, at.index, at.index - 1)
    return description


@KINDS.add
def move_op(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    target = pick_other(random, range(len(at.block.ops)), at.index)
    description = f"{at} moved to {target}"
    move(at.block.ops, at.index, target)
    return description


@KINDS.add
def replace_op(random: Random, program: ProgramDesc) -> str:
    at = pick(random, (at for at in places(program) if ops_like(at.op.type)))
    description = str(at)
    at.op.type = pick(random, ops_like(at.op.type))
    return f"{description} -> {at.op.type}"


@KINDS.add
def unrelated_op(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    description = str(at)
    other = pick_other(random, (each.op.type for each in places(program)), at.op.type)
    at.op.type = random.choice([other, other, misspelt(random, at.op.type)])
    return f"{description} -> {at.op.type}"


@KINDS.add
def rewire_input(random: Random, program: ProgramDesc) -> str:
    return rewire(random, program, "inputs")


@KINDS.add
def rewire_output(random: Random, program: ProgramDesc) -> str:
    return rewire(random, program, "outputs")


@KINDS.add
def swap_inputs(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    arguments = [(slot, index) for slot in at.op.inputs for index in range(len(slot.arguments))]
    (one, i), (other, j) = (arguments[place] for place in two_places(random, arguments))
    one.arguments[i], other.arguments[j] = other.arguments[j], one.arguments[i]
    return f"{at}: {one.parameter}[{i}] swapped with {other.parameter}[{j}]"


@KINDS.add
def rename_argument(random: Random, program: ProgramDesc) -> str:
    at, slot, index = pick_argument(random, program, random.choice(["inputs", "outputs"]))
    return replace_argument(at, slot, index, misspelt(random, slot.arguments[index]))


@KINDS.add
def drop_input(random: Random, program: ProgramDesc) -> str:
    return drop(random, program, "inputs")


@KINDS.add
def drop_output(random: Random, program: ProgramDesc) -> str:
    return drop(random, program, "outputs")


@KINDS.add
def extra_input(random: Random, program: ProgramDesc) -> str:
    at, slot, index = pick_argument(random, program, "inputs")
    slot.arguments.append(slot.arguments[index])
    return f"{at}: {slot.arguments[index]} repeated in {slot.parameter}"


@KINDS.add
def stray_slot(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    name = pick(random, tensors_in_sight(program, at.block)).name
    at.op.inputs.add(parameter="Stray", arguments=[name])
    return f"{at}: new input slot Stray holds {name}"


@KINDS.add
def block_reference(random: Random, program: ProgramDesc) -> str:
    links = [
        (f"{at}: {attribute.name}", attribute, "block_idx")
        for at in places(program)
        for attribute in at.op.attrs
        if attribute.HasField("block_idx")
    ]
    for block in program.blocks[1:]:
        for field in ("parent_idx", "forward_block_idx"):
            links.append((f"block {block.idx}: {field}", block, field))
    description, message, field = pick(random, links)
    old = getattr(message, field)
    setattr(message, field, pick_other(random, range(-1, len(program.blocks) + 1), old))
    return f"{description} {old} -> {getattr(message, field)}"
