"""One example of each op that this Paddle can create, and of its gradient ops. Needs Paddle."""

from paddle.base import core, framework
from paddle.base.proto import framework_pb2 as proto
from paddle.base.proto.framework_pb2 import OpDesc, ProgramDesc

from ..isolation import Failure, isolated
from .oracle import ask

BLOCK_TYPES = (proto.BLOCK, proto.BLOCKS)


def program_of(op: OpDesc) -> ProgramDesc:
    return ProgramDesc(blocks=[proto.BlockDesc(idx=0, parent_idx=-1, ops=[op])])


def example(schema: proto.OpProto) -> OpDesc:
    """Every slot is filled, and an attribute with no default is left at its type's zero."""
    op = OpDesc(type=schema.type)
    for slots, declared in ((op.inputs, schema.inputs), (op.outputs, schema.outputs)):
        for slot in declared:
            slots.add(parameter=slot.name, arguments=[slot.name] * (2 if slot.duplicable else 1))
    defaults = core.get_op_attrs_default_value(schema.type.encode())
    for attribute in schema.attrs:
        if attribute.name not in defaults and not attribute.generated:
            op.attrs.add(name=attribute.name, type=attribute.type)
    return op


def accepted(op: OpDesc) -> bytes:
    ask(program_of(op), [])
    return op.SerializeToString()


def gradients(op: OpDesc) -> list[bytes]:
    program = core.ProgramDesc(program_of(op).SerializeToString())
    forward = program.block(0).op(0)
    forward.check_attrs()
    made = core.get_grad_op_desc(forward, set(), [])[0]
    return [accepted(OpDesc.FromString(each.serialize_to_string())) for each in made]


def templates() -> list[OpDesc]:
    found = []
    for schema in sorted(framework.get_all_op_protos(), key=lambda schema: schema.type):
        if any(attribute.type in BLOCK_TYPES for attribute in schema.attrs):
            continue
        op = example(schema)
        if not isinstance(forward := isolated(accepted, op), Failure):
            backward = isolated(gradients, op)
            found += [forward] if isinstance(backward, Failure) else [forward, *backward]
    return [OpDesc.FromString(data) for data in found]
