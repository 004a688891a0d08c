"""Probes of PIR's own ops, and of tensor arrays. Needs Paddle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle
from paddle import static
from paddle.base import core

from .probe import BOTH, PIR, Answers, by_type, probe, succeeds
from .subjects import SingleOp, adopt, all_ops, execute, sample, top_ops, type_of, writer

# Translated, they have ops that join a list and take one member.
JOIN = "concat X=f[2]+f[3]"
PART = "split X=f[5] -> Out*2 | sections=[2,3]"


def with_lists() -> Any:
    """Builds a program with each of PIR's own ops that Python can add, and gives its result."""
    joined = paddle.concat([static.data("x", [2]), static.create_parameter([3], "float32")])
    first, second = paddle.split(joined, [1, 4])
    paddle._pir_ops.set_persistable_value(paddle.tanh(first), "kept")
    return paddle.exp(second)


def ops_of(source: Any) -> list[Any]:
    if isinstance(source, str):
        return adopt(SingleOp.of(source).program)
    source()
    return list(all_ops())


def shapes(values: list[Any]) -> list[Any]:
    """A list's shape is a tuple of its members' shapes."""
    lists = [each.type().as_vec_type() for each in values]
    return [
        tuple(member.shape for member in members.as_list()) if members else value.shape
        for value, members in zip(values, lists, strict=True)
    ]


def about_lists(trait: str, test: Callable[[list[Any], list[Any]], bool]) -> None:
    """`test` is given the shapes of an op's operands and results."""

    @probe(trait, "built", PIR, with_lists, JOIN, PART)
    def question(source: Any) -> Answers:
        return by_type(
            (op.name(), test(shapes(op.operands_source()), shapes(op.results())))
            for op in ops_of(source)
        )


about_lists("MakesList", lambda given, made: made == [tuple(given)])
about_lists("SplitsList", lambda given, made: given == [tuple(made)])
about_lists(
    "TakesMember",
    lambda given, made: (
        len(given) == len(made) == 1 and isinstance(given[0], tuple) and made[0] in given[0]
    ),
)


@probe("Builtin", "built", PIR, with_lists, PART)
def is_saved_in_first_dialect(source: Any) -> Answers:
    ops = ops_of(source)
    core.serialize_pir_program(static.default_main_program(), "./model.json")
    saved = top_ops(json.loads(Path("model.json").read_text()))
    return by_type(
        (op.name(), each["#"].split(".")[0] in ("0", "p"))
        for op, each in zip(ops, saved, strict=True)
    )


@probe("Glue", "built", PIR, JOIN, PART, "reshape2 X=f[2,3] -> Out | shape=[6]", "scale X=f[2]")
def is_added_by_translation(line: str) -> Answers:
    op = SingleOp.of(line)
    types = {each.name() for each in all_ops(op.program.global_block())}
    return {each: each != op.type for each in types - {"pd_op.data", "pd_op.fetch"}}


@probe("NoInstruction", "run", PIR, with_lists)
def is_missing_from_profile(build: Callable[[], Any]) -> Answers:
    result = build()
    types = {op.name() for op in all_ops()}
    execute([], {}, static.default_startup_program())
    with paddle.profiler.Profiler(on_trace_ready=lambda done: done.export("trace.json")):
        execute([result], {"x": sample(2)})
    events = json.loads(Path("trace.json").read_text())["traceEvents"]
    # The executor may run an op in place.
    timed = {each.get("name", "").split("[")[0].rstrip("_") for each in events}
    return {each: each not in timed for each in types}


def write_at(array: Any, index: int) -> Any:
    return paddle.tensor.array_write(paddle.ones([2]), paddle.full([1], index, "int64"), array)


def array_of(count: int) -> Any:
    array = paddle.tensor.create_array("float32")
    for at in range(count):
        write_at(array, at)
    return array


@probe("MakesArray", "run", PIR, lambda: array_of(0))
@probe("MakesArray", "run", PIR, lambda: paddle._pir_ops.create_array_like(array_of(1), 0.0))
def gives_empty_array(make: Callable[[], Any]) -> Answers:
    array = make()
    return {type_of(writer(array)): execute([paddle.tensor.array_length(array)], {})[0] == 0}


@probe("ReturnsArray", "run", PIR, lambda array: write_at(array, 0))
@probe("ReturnsArray", "run", PIR, lambda array: paddle._pir_ops.slice_array(array, [0], [1]))
def result_grows_with_operand(apply: Callable[[Any], Any]) -> Answers:
    array = array_of(1)
    apply(array)
    op = list(all_ops())[-1]
    write_at(array, 1)
    return {op.name(): execute([paddle.tensor.array_length(op.result(0))], {})[0] == 2}


def first_element(array: Any) -> Any:
    return paddle.tensor.array_read(array, paddle.zeros([1], "int64"))


def joined_elements(array: Any) -> Any:
    return paddle.tensor.manipulation.tensor_array_to_tensor(array, 0)[0]


@probe("NeedsElements", "run", BOTH, paddle.tensor.array_length, first_element, joined_elements)
def fails_on_empty_array(read: Callable[[Any], Any]) -> Answers:
    def run(count: int) -> str:
        with static.program_guard(static.Program()):
            result = read(array_of(count))
            execute([result], {})
            return type_of(writer(result))

    return {run(1): not succeeds(run, 0)}


@probe("JoinsArray", "run", BOTH, first_element, joined_elements)
def result_grows_with_array(read: Callable[[Any], Any]) -> Answers:
    results = [read(array_of(count)) for count in (1, 3)]
    of_one, of_three = execute(results, {})
    return {type_of(writer(results[0])): of_three.size == 3 * of_one.size}
