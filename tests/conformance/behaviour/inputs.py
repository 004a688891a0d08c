"""Probes of what an op needs of its inputs: each spoils one, and runs the op. Needs Paddle."""

from typing import Any

import numpy as np
import paddle
from paddle.base import core

from ..isolation import Failure, isolated
from .probe import DESC, Answers, probe, succeeds
from .subjects import SingleOp, equal

NORM = (
    "batch_norm X=f[3,2] Scale=f[2] Bias=f[2] Variance=f[2] Mean=f[2]"
    " -> Y MeanOut=Mean VarianceOut=Variance SavedMean SavedVariance ReserveSpace"
)
COALESCE = (
    "coalesce_tensor Input=f[2] -> Output=Input FusedOutput"
    " | dtype=5 concated_shapes=[2] concated_ranks=[1]"
)
LEAST_SQUARES = "lstsq X=f[2,3] Y=f[2,1] -> Residuals Solution Rank SingularValues | driver='gelsd'"


def first_result(op: SingleOp, feed: dict[str, Any]) -> np.ndarray | None:
    tensor = op.run_in_scope(feed).find_var(op.results[0].name).get_tensor()
    return np.array(tensor) if tensor._is_initialized() else None


def with_last_input(op: SingleOp, value: np.ndarray | None) -> Any:
    """The first result or a Failure. With no value, the input holds nothing."""
    *others, last = op.built.feed
    feed = {name: op.built.feed[name] for name in others}
    first_result(op, op.built.feed)  # It has to run as it is given.
    return isolated(first_result, op, feed if value is None else feed | {last: value})


def runs_without_last_input(op: SingleOp) -> bool:
    return not isinstance(with_last_input(op, None), Failure)


@probe("ToleratesEmptyInput", "run", DESC, "nop X=f[2] -> Out=X", "depend X=f[2] Dep=f[2] -> Out=X")
@probe(
    "ToleratesEmptyInput", "run", DESC, COALESCE, "scale X=f[2]", "elementwise_add X=f[2] Y=f[2]"
)
def runs_on_nothing(line: str) -> Answers:
    op = SingleOp.of(line)
    return {op.type: runs_without_last_input(op)}


@probe("SkipsEmptyInput", "run", DESC, "sum X=f[2]+f[2]", "stack X=f[2]+f[2]")
@probe("SkipsEmptyInput", "run", DESC, "elementwise_add X=f[2] Y=f[2]")
def gives_the_other_input(line: str) -> Answers:
    op = SingleOp.of(line)
    result = with_last_input(op, None)
    return {op.type: not isinstance(result, Failure) and equal(result, op.inputs[0])}


@probe("ConditionalInputs", "run", DESC, "dropout X=f[2,2] Seed=i[1]")
@probe("ConditionalInputs", "run", DESC, "dequantize_linear X=f[2] ZeroPoint=f[2] Scale=f[2] -> Y")
def needs_input_in_one_mode(line: str) -> Answers:
    ops = [SingleOp.of(f"{line} | is_test={flag}") for flag in (False, True)]
    return {ops[0].type: len(set(map(runs_without_last_input, ops))) == 2}


@probe("ReadsLeadingElements", "run", DESC, f"{NORM} | is_test=True")
@probe("ReadsLeadingElements", "run", DESC, "layer_norm X=f[3,2] Bias=f[2]")
@probe("ReadsLeadingElements", "run", DESC, "elementwise_add X=f[3,2] Y=f[2]")
def ignores_further_elements(line: str) -> Answers:
    op = SingleOp.of(line)
    result = with_last_input(op, np.append(op.inputs[-1], np.float32([5, 6, 7])))
    same = not isinstance(result, Failure) and equal(result, first_result(op, op.built.feed))
    return {op.type: same}


@probe("FillsEveryOutput", "run", DESC, LEAST_SQUARES)
@probe("FillsEveryOutput", "run", DESC, "reshape2 X=f[2,3] -> XShape Out | shape=[6]")
@probe("FillsEveryOutput", "run", DESC, "transpose2 X=f[2,3] -> XShape Out | axis=[1,0]")
def has_readable_empty_output(line: str) -> Answers:
    op = SingleOp.of(line)
    name = op.results[0].name
    assert 0 in op.run_in_scope(op.built.feed).find_var(name).get_tensor().shape()
    block = op.program.global_block()
    block.append_op(type="scale", inputs={"X": name}, outputs={"Out": block.create_var()})
    return {op.type: succeeds(first_result, op, op.built.feed)}


@probe("NeedsNoDeclarations", "run", DESC, "fetch_barrier X=f[2]", "scale X=f[2]", "sum X=f[2]")
def runs_with_unknown_name(line: str) -> Answers:
    """In the old executor. The default one refuses an undeclared name in every op."""
    op = SingleOp.of(line)
    scope, place = op.run_in_scope(op.built.feed), core.Place()
    place.set_place(paddle.CPUPlace())

    def run() -> None:
        core.Executor(place).run(op.program.desc, scope, 0, True, True, [])

    run()
    op.program.global_block().ops[-1].desc.set_input("X", ["undeclared"])
    op.program.desc.flush()
    return {op.type: succeeds(run)}


@probe("MayLeaveInputUnread", "run", DESC, NORM, "fill_any_like X=f[2]", "fill_zeros_like X=f[2]")
@probe("MayLeaveInputUnread", "run", DESC, "scale X=f[2]", "layer_norm X=f[3,2]")
def passes_unused_input_check(line: str) -> Answers:
    """Only an op that is run on its own is checked, and not one that the executor runs."""
    op = SingleOp.of(line)
    scope = op.run_in_scope(op.built.feed)
    scope.var("stray").get_tensor().set(np.ones(2, "float32"), paddle.CPUPlace())
    desc = op.program.global_block().ops[-1].desc
    desc.set_input("Stray", ["stray"])

    def run(checked: bool) -> None:
        core.globals()["FLAGS_enable_unused_var_check"] = checked
        core.Operator.create(desc.serialize_to_string()).run(scope, paddle.CPUPlace())

    run(False)
    return {op.type: succeeds(run, True)}
