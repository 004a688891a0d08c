"""Ask Paddle what it frees. Needs Paddle."""

from paddle.base import core
from paddle.base.proto.framework_pb2 import ProgramDesc

Frees = list[list[list[str]]]


def ask(program: ProgramDesc, keep: list[str]) -> Frees:
    return core._get_eager_deletion_vars(core.ProgramDesc(program.SerializeToString()), keep)


def frees(program: ProgramDesc, keep: list[str]) -> Frees:
    """The sorted names freed after each op of each block, as the executor frees them.

    Paddle's function works out the skip lists of block 0's control-flow ops on copies that it then
    drops. It keeps those of other blocks, so the sub-blocks are asked about with block 0's ops
    moved into a block of their own.
    """
    moved = ProgramDesc()
    moved.CopyFrom(program)
    moved.blocks.add(idx=len(program.blocks), parent_idx=0, ops=program.blocks[0].ops)
    del moved.blocks[0].ops[:]
    blocks = ask(program, keep)[:1] + ask(moved, keep)[1:-1]
    return [[sorted(names) for names in block] for block in blocks]
