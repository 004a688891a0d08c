"""Probes of how the executor chooses an op's kernel. Needs Paddle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle
from paddle import static
from paddle.base import core

from ..isolation import Failure, isolated
from .probe import BOTH, DESC, PIR, Answers, probe, succeeds
from .subjects import SingleOp, equal, execute, sample, top_ops, writer

UNARY = (
    "flatten squeeze sum mean max min amax amin prod all any assign ones_like shape numel"
    " is_empty tanh"
)
BINARY = (
    "add subtract multiply divide floor_divide remainder pow maximum minimum matmul kron dot"
    " equal not_equal less_than less_equal greater_than greater_equal"
)


def has_cpu_kernel(line: str, data_type: str) -> bool:
    kernels = core._get_all_register_op_kernels()[line.split()[0]]
    return any(data_type in each and "cpu" in each.lower() for each in kernels)


@probe("AnyDataType", "run", DESC, "nop X=b[2] -> Out=X", "relu X=b[2]", "tanh X=b[2]")
def runs_with_no_kernel_for_the_type(line: str) -> Answers:
    assert not has_cpu_kernel(line, "bool")
    op = SingleOp.of(line)
    return {op.type: succeeds(op.run)}


@probe("NoCpuFloat16", "run", BOTH, "reduce_sum X=h[2]", "concat X=h[2]+h[2]", "sum X=h[2]+h[2]")
def refuses_its_float16_kernel(line: str) -> Answers:
    assert has_cpu_kernel(line, "::float16")
    op = SingleOp.of(line)
    return {op.type: not succeeds(op.run)}


@probe("GoesByHeldType", "run", PIR, *(getattr(paddle, name) for name in UNARY.split()))
@probe("GoesByHeldType", "run", PIR, lambda x: x.reshape([4]), lambda x: x.unsqueeze(0))
@probe("GoesByHeldType", "run", PIR, lambda x: x.transpose([1, 0]), lambda x: x.scale(2.0))
@probe("GoesByHeldType", "run", PIR, lambda x: x.cumsum(0), static.Print)
def survives_a_wrong_declaration(apply: Callable[[Any], Any]) -> Answers:
    x = static.data("x", [2, 2])
    # These two survive with no other type than bool.
    held = x.cast("bool" if apply in (paddle.all, paddle.any) else "float64")
    result, feed = apply(held), {"x": sample(2, 2)}
    honest = isolated(execute, [result], feed)
    assert not isinstance(honest, Failure), honest
    held.set_type(x.type())
    found = isolated(execute, [result], feed)
    return {writer(result).name(): not isinstance(found, Failure) and equal(found[0], honest[0])}


@probe("ConvertsOperands", "run", PIR, *BINARY.split())
def takes_operands_of_two_types(name: str) -> Answers:
    """Python would add a cast, so the first operand is swapped once the op is built."""
    narrow = static.data("narrow", [4])
    x, y = (static.data(each, [4], "float64") for each in "xy")
    result = getattr(paddle, name)(x, y)
    values = sample(2, 4, dtype="float64")
    feed = {"narrow": values[0].astype("float32"), "x": values[0], "y": values[1]}
    honest = isolated(execute, [result], feed)
    assert not isinstance(honest, Failure), honest
    writer(result).operand(0).set_source(narrow)
    found = isolated(execute, [result], feed)
    same = not isinstance(found, Failure) and equal(found[0], honest[0])
    return {writer(result).name(): same and found[0].dtype == honest[0].dtype}


@probe("IgnoresExtraOperands", "run", PIR, paddle.ones_like, paddle.tanh, lambda x: x.scale(2.0))
@probe("IgnoresExtraOperands", "run", PIR, lambda x: static.gradients(x.reshape([4]), x)[0])
def runs_with_one_operand_more(apply: Callable[[Any], Any]) -> Answers:
    x = static.data("x", [2, 2])
    x.stop_gradient = False
    op_type = writer(apply(x)).name()
    core.serialize_pir_program(static.default_main_program(), "./model.json")
    tree = json.loads(Path("model.json").read_text())

    def run() -> None:
        Path("model.json").write_text(json.dumps(tree))
        core.deserialize_pir_program("./model.json", loaded := static.Program())
        execute([loaded.global_block().ops[-1].result(0)], {"x": sample(2, 2)}, loaded)

    run()
    given = top_ops(tree)[-1]["I"]
    given.append(given[0])
    return {op_type: succeeds(run)}
