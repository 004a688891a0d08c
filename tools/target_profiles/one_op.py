"""A program of one op for every op of the installed Paddle 2, to see who knows its name.

`python -m tools.target_profiles.one_op SAMPLE OUT` puts each op in place of SAMPLE's `abs`.
"""

import contextlib
import shutil
import sys
from pathlib import Path
from typing import Any

from paddle.base import core
from paddle.base.framework import get_all_op_protos
from paddle.base.proto import framework_pb2 as pb


def with_op(template: bytes, proto: Any) -> bytes:
    program = pb.ProgramDesc.FromString(template)
    block = program.blocks[0]
    op = next(op for op in block.ops if op.type == "abs")
    source, result = op.inputs[0].arguments[0], op.outputs[0].arguments[0]
    declaration = next(var for var in block.vars if var.name == result)
    op.Clear()
    op.type = proto.type
    for slot in proto.inputs:
        op.inputs.add(parameter=slot.name, arguments=[] if slot.dispensable else [source])
    for number, slot in enumerate(proto.outputs):
        name = f"{result}.{number}" if number else result
        op.outputs.add(parameter=slot.name, arguments=[name])
        if number:
            block.vars.add(name=name, type=declaration.type)
    loaded = core.ProgramDesc(program.SerializeToString())
    position = list(block.ops).index(op)
    for name, value in core.get_op_attrs_default_value(proto.type.encode()).items():
        with contextlib.suppress(NotImplementedError):  # A list of scalars has no setter.
            loaded.block(0).op(position)._set_attr(name, value)
    return bytes(loaded.serialize_to_string())


def main(sample: Path, out: Path) -> None:
    template = (sample / "model.pdmodel").read_bytes()
    for proto in get_all_op_protos():
        shutil.copytree(sample, out / proto.type)
        (out / proto.type / "model.pdmodel").write_bytes(with_op(template, proto))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
