"""Mutations of a ProgramDesc's attributes. Needs Paddle, for the message classes."""

from collections.abc import Callable
from random import Random
from typing import Any

from paddle.base.proto import framework_pb2 as proto
from paddle.base.proto.framework_pb2 import ProgramDesc

from .choices import Kinds, misspelt, other_value, pick, pick_other
from .desc_edits import Place, places

KINDS = Kinds()

SCALARS = {proto.INT: "i", proto.LONG: "l", proto.FLOAT: "f", proto.BOOLEAN: "b", proto.STRING: "s"}
LISTS = {proto.INTS: "ints", proto.LONGS: "longs", proto.FLOATS: "floats", proto.STRINGS: "strings"}
FIELDS = SCALARS | LISTS
ELEMENTS = {"i": int, "l": int, "f": float, "b": bool, "s": str}
ELEMENTS |= {"ints": int, "longs": int, "floats": float, "strings": str}
# Every op has these, so that a uniform choice would seldom reach any other.
BOOKKEEPING = {
    "op_role",
    "op_role_var",
    "op_namescope",
    "op_callstack",
    "op_device",
    "with_quant_attr",
}


def pick_attribute(
    random: Random, program: ProgramDesc, wanted: Callable[[Any], bool]
) -> tuple[Place, Any]:
    """An op first and then one of its attributes, so that ops with many do not take over."""
    at = pick(random, (at for at in places(program) if any(map(wanted, at.op.attrs))))
    return at, pick(random, filter(wanted, at.op.attrs))


def is_plain(attribute: Any) -> bool:
    return attribute.type in FIELDS and attribute.name not in BOOKKEEPING


def value_of(attribute: Any) -> Any:
    value = getattr(attribute, FIELDS[attribute.type])
    return list(value) if attribute.type in LISTS else value


def assign(at: Place, attribute: Any, kind: int, value: Any) -> str:
    old = f"{proto.AttrType.Name(attribute.type)} {value_of(attribute)!r}"
    attribute.CopyFrom(proto.OpDesc.Attr(name=attribute.name, type=kind, **{FIELDS[kind]: value}))
    return f"{at}: {attribute.name} {old} -> {proto.AttrType.Name(kind)} {value!r}"


@KINDS.add
def drop_attribute(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(random, program, lambda each: each.name not in BOOKKEEPING)
    value = repr(value_of(attribute)) if attribute.type in FIELDS else "..."
    description = f"{at}: {attribute.name} = {value} dropped"
    at.op.attrs.remove(attribute)
    return description


@KINDS.add
def revalue_attribute(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(random, program, is_plain)
    return assign(at, attribute, attribute.type, other_value(random, value_of(attribute)))


@KINDS.add
def retype_attribute(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(random, program, is_plain)
    values = value_of(attribute) if attribute.type in LISTS else [value_of(attribute)]
    kind = pick_other(random, FIELDS, attribute.type)
    convert = ELEMENTS[FIELDS[kind]]
    values = [convert(0 if isinstance(value, str) else value) for value in values]
    return assign(at, attribute, kind, values if kind in LISTS else (values or [convert(0)])[0])


@KINDS.add
def stray_attribute(random: Random, program: ProgramDesc) -> str:
    at = pick(random, places(program))
    at.op.attrs.add(name="stray", type=proto.INT, i=1)
    return f"{at}: new attribute stray"


@KINDS.add
def column(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(random, program, lambda each: each.name == "col")
    return assign(at, attribute, proto.INT, pick_other(random, range(-1, 4), attribute.i))


@KINDS.add
def op_role(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(random, program, lambda each: each.name == "op_role")
    role = pick_other(random, [None, 0, 1, 2, 3, 16, 64, 256, 257, 4096], attribute.i)
    if role is None:
        at.op.attrs.remove(attribute)
        return f"{at}: op_role dropped"
    return assign(at, attribute, proto.INT, role)


@KINDS.add
def op_role_var(random: Random, program: ProgramDesc) -> str:
    at, attribute = pick_attribute(
        random, program, lambda each: each.name == "op_role_var" and len(each.strings) > 0
    )
    first, *rest = attribute.strings
    names = random.choice([rest, [], [misspelt(random, first), *rest]])
    return assign(at, attribute, proto.STRINGS, names)
