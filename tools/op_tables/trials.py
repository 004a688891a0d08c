"""Runs a specimen with one thing taken away or spoilt, and says how Paddle took it."""

import os
import re
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, Literal

import paddle
from paddle.base import core
from paddle.base.proto import framework_pb2 as pb

from tools.op_tables.native import in_child
from tools.op_tables.specimens import TENSOR_ARRAY, Specimen

# `lacks` is a crash, or an error about something that is absent; `fails` is any other error.
Outcome = Literal["runs", "fails", "lacks"]
Edit = Callable[[Any], None]
ABSENCE = re.compile(r"null|NotFound|No (In|Out)put|not found|OutOfRange|should hold", re.I)


def without_slot(side: str, name: str) -> Edit:
    def edit(block: Any) -> None:
        slots = getattr(block.ops[0], side)
        slots.remove(next(slot for slot in slots if slot.parameter == name))

    return edit


def with_empty_slot(side: str, name: str) -> Edit:
    def edit(block: Any) -> None:
        del next(s for s in getattr(block.ops[0], side) if s.parameter == name).arguments[:]

    return edit


def with_hole(name: str) -> Edit:
    def edit(block: Any) -> None:
        next(s for s in block.ops[0].inputs if s.parameter == name).arguments.append("@EMPTY@")

    return edit


def as_array(name: str) -> Edit:
    def edit(block: Any) -> None:
        slot = next(slot for slot in block.ops[0].outputs if slot.parameter == name)
        old = next(var for var in block.vars if var.name == slot.arguments[0])
        new = block.vars.add(name="array", persistable=True)
        new.type.type = TENSOR_ARRAY
        new.type.tensor_array.tensor.CopyFrom(old.type.ListFields()[1][1].tensor)
        slot.arguments[0] = new.name

    return edit


def with_attribute(name: str, **value: Any) -> Edit:
    """With no value, without it."""

    def edit(block: Any) -> None:
        attributes = block.ops[0].attrs
        for old in [each for each in attributes if each.name == name]:
            attributes.remove(old)
        if value:
            attributes.add(name=name, **value)

    return edit


def run(specimen: Specimen, edits: Sequence[Edit]) -> Outcome:
    program = pb.ProgramDesc.FromString(specimen.program)
    for edit in edits:
        edit(program.blocks[0])
    scope = core.Scope()
    for name, value in specimen.inputs.items():
        scope.var(name).get_tensor().set(value, paddle.CPUPlace())
    try:
        loaded = paddle.static.Program.parse_from_string(program.SerializeToString())
        paddle.static.Executor(paddle.CPUPlace()).run(loaded, scope=scope)
    except Exception as error:
        cause = str(error).strip().rpartition("\n\n")[2]
        return "lacks" if ABSENCE.search(cause) else "fails"
    return "runs"


def outcomes(specimen: Specimen, trials: Sequence[Sequence[Edit]]) -> list[Outcome]:
    """One child runs them all, and another takes over after each crash."""
    found: list[Any] = []
    while len(found) < len(trials):
        with tempfile.TemporaryFile() as log:

            def run_rest(channel: int = log.fileno(), done: int = len(found)) -> None:
                for edits in trials[done:]:
                    os.write(channel, f"{run(specimen, edits)} ".encode())

            in_child(run_rest)
            log.seek(0)
            found += log.read().decode().split()
        if len(found) < len(trials):
            found.append("lacks")
    return found
