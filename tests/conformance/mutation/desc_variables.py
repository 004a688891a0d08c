"""Mutations of a ProgramDesc's declarations. Needs Paddle, for the message classes."""

from copy import deepcopy
from random import Random
from typing import Any

from paddle.base.proto.framework_pb2 import BlockDesc, ProgramDesc, VarType

from .choices import Kinds, other_dims, pick, pick_other
from .desc_edits import places

KINDS = Kinds()
DTYPES = [VarType.FP32, VarType.FP64, VarType.FP16, VarType.INT32, VarType.INT64, VarType.BOOL]


def pick_tensor(random: Random, program: ProgramDesc) -> tuple[BlockDesc, Any, str]:
    """Inputs are few and matter most, so they are three times as likely as the others."""
    tensors = [(b, v) for b in program.blocks for v in b.vars if v.type.HasField("lod_tensor")]
    block, variable = pick(random, tensors + [t for t in tensors if t[1].need_check_feed] * 2)
    role = "input" if variable.need_check_feed else "temporary"
    role = "persistable" if variable.persistable else role
    return block, variable, f"block {block.idx} {role} {variable.name}"


@KINDS.add
def drop_declaration(random: Random, program: ProgramDesc) -> str:
    block, variable = pick(random, ((b, v) for b in program.blocks for v in b.vars))
    description = f"block {block.idx}: declaration of {variable.name} dropped"
    block.vars.remove(variable)
    return description


@KINDS.add
def duplicate_declaration(random: Random, program: ProgramDesc) -> str:
    block, variable, name = pick_tensor(random, program)
    copy = deepcopy(variable)
    copy.persistable ^= random.random() < 0.3
    block.vars.append(copy)
    return f"{name} declared again, persistable {copy.persistable}"


@KINDS.add
def move_declaration(random: Random, program: ProgramDesc) -> str:
    block, variable, name = pick_tensor(random, program)
    target = pick_other(random, range(len(program.blocks)), block.idx)
    program.blocks[target].vars.append(variable)
    block.vars.remove(variable)
    return f"{name} moved to block {target}"


@KINDS.add
def reorder_declarations(random: Random, program: ProgramDesc) -> str:
    block = pick(random, program.blocks)
    shuffled = random.sample([deepcopy(variable) for variable in block.vars], len(block.vars))
    del block.vars[:]
    block.vars.extend(shuffled)
    return f"block {block.idx}: declarations shuffled"


@KINDS.add
def rename_variable(random: Random, program: ProgramDesc) -> str:
    """Consistent, so it matters only through the order of the weights and gradient names."""
    _, variable, name = pick_tensor(random, program)
    old, new = variable.name, random.choice([variable.name + "_new", "a_" + variable.name])
    for declared in (each for block in program.blocks for each in block.vars if each.name == old):
        declared.name = new
    for at in places(program):
        for slot in (*at.op.inputs, *at.op.outputs):
            slot.arguments[:] = [new if each == old else each for each in slot.arguments]
    return f"{name} renamed to {new} in declarations and slots"


@KINDS.add
def persistable(random: Random, program: ProgramDesc) -> str:
    _, variable, name = pick_tensor(random, program)
    variable.persistable = not variable.persistable
    return f"{name}: persistable -> {variable.persistable}"


@KINDS.add
def dims(random: Random, program: ProgramDesc) -> str:
    _, variable, name = pick_tensor(random, program)
    tensor = variable.type.lod_tensor.tensor
    old = list(tensor.dims)
    tensor.dims[:] = other_dims(random, old)
    return f"{name}: dims {old} -> {list(tensor.dims)}"


@KINDS.add
def dtype(random: Random, program: ProgramDesc) -> str:
    _, variable, name = pick_tensor(random, program)
    tensor = variable.type.lod_tensor.tensor
    old, tensor.data_type = tensor.data_type, pick_other(random, DTYPES, tensor.data_type)
    return f"{name}: {VarType.Type.Name(old)} -> {VarType.Type.Name(tensor.data_type)}"
