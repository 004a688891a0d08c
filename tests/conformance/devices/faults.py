"""Seed faults in the exchange of gradients of fleet's programs. Needs Paddle."""

from collections.abc import Iterator
from pathlib import Path

from paddle.base.proto.framework_pb2 import BlockDesc, OpDesc, ProgramDesc


def attribute(op: OpDesc, name: str) -> OpDesc.Attr:
    return next((each for each in op.attrs if each.name == name), OpDesc.Attr())


def names(slots: list[OpDesc.Var]) -> set[str]:
    return {name for slot in slots for name in slot.arguments}


def reduces_gradient(op: OpDesc) -> bool:
    return (
        op.type in ("c_allreduce_sum", "c_reduce_sum")
        and not attribute(op, "use_model_parallel").b
        and any("@GRAD" in name for name in names(op.inputs))
    )


def with_ops(program: ProgramDesc, block: BlockDesc, ops: list[OpDesc]) -> bytes:
    changed = ProgramDesc()
    changed.CopyFrom(program)
    del changed.blocks[block.idx].ops[:]
    changed.blocks[block.idx].ops.extend(ops)
    return changed.SerializeToString()


def faults(model: Path) -> Iterator[tuple[str, str, bytes]]:
    """(rule, name, program): each reduction deleted, or moved before its last gradient op."""
    program = ProgramDesc.FromString(model.read_bytes())
    for block in program.blocks:
        ops = list(block.ops)
        chosen = [at for at, op in enumerate(ops) if reduces_gradient(op)]
        for at in chosen:
            others = ops[:at] + ops[at + 1 :]
            # With its only reduction gone, a program is a sound one for a single device.
            if len(chosen) > 1:
                deleted = with_ops(program, block, others)
                yield "unsynchronized-gradient", f"deleted-{block.idx}-{at}", deleted
            covered = names(ops[at].inputs)
            for op in ops[:at]:
                if op.type == "coalesce_tensor" and covered & names(op.outputs):
                    covered |= names(op.outputs)
            producers = [
                position
                for position, op in enumerate(ops[:at])
                if (op.type.endswith("_grad") or op.type == "sum") and covered & names(op.outputs)
            ]
            if producers:
                others.insert(producers[-1], ops[at])
                moved = with_ops(program, block, others)
                yield "early-allreduce", f"moved-{block.idx}-{at}", moved
