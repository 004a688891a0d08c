"""Probes of what an op does beside giving results, and of where those lie. Needs Paddle."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static

from .probe import BOTH, DESC, PIR, Answers, probe
from .subjects import SingleOp, equal, execute, printed_by, sample, type_of, writer

SCALE = "scale X=f[4] | scale=2.0"
SGD = "sgd Param=f[4] Grad=f[4] LearningRate=f[1] -> ParamOut=Param"
COALESCE = "coalesce_tensor Input=f[4]+f[4] -> Output=Input FusedOutput | dtype=5 copy_data=True"
PRINT = "print In=f[4] | message='' first_n=-1 summarize=4"
SPLIT = "split X=f[4] -> Out*2 | num=2"


def tensor_in(scope: Any, name: str) -> Any:
    return scope.find_var(name).get_tensor()


def lies_in(part: Any, whole: Any) -> bool:
    return 0 <= part._ptr() - whole._ptr() < np.array(whole).nbytes


@probe("SelfContained", "run", DESC, SCALE, SPLIT, SGD, PRINT, "save X=f[4] | file_path='./saved'")
def leaves_no_trace(line: str) -> Answers:
    op, scopes = SingleOp.of(line), []
    printed = printed_by(lambda: scopes.append(op.run_in_scope(op.built.feed)))
    kept = all(equal(np.array(tensor_in(scopes[0], k)), v) for k, v in op.built.feed.items())
    return {op.type: kept and not printed and not any(Path().iterdir())}


@probe("Random", "run", BOTH, SCALE, "bernoulli X=f[64]", "dropout X=f[64]", "randperm | n=64")
def follows_the_shared_seed(line: str) -> Answers:
    op = SingleOp.of(line)

    def drawn(seed: int) -> np.ndarray:
        paddle.seed(seed)
        return op.run()[0]

    return {op.type: equal(drawn(1), drawn(1)) and not equal(drawn(1), drawn(2))}


@probe("SharesMemory", "run", DESC, "share_data X=f[4]", "share_buffer X=f[4] -> Out XOut=X")
@probe("SharesMemory", "run", DESC, COALESCE, "assign X=f[4]", SCALE)
def shares_with_input(line: str) -> Answers:
    op = SingleOp.of(line)
    scope = op.run_in_scope(op.built.feed)
    results = [tensor_in(scope, each.name) for each in op.results if each.name not in op.built.feed]
    return {op.type: lies_in(tensor_in(scope, next(iter(op.built.feed))), results[0])}


@probe("Fuses", "run", DESC, COALESCE, "split X=f[6] -> Out*3 | num=3")
def fills_one_buffer(line: str) -> Answers:
    op = SingleOp.of(line)
    scope = op.run_in_scope(op.built.feed)
    *members, last = (tensor_in(scope, each.name) for each in op.results)
    return {op.type: all(lies_in(each, last) for each in members)}


def changed_elements(change: Callable[[Any], Any]) -> tuple[str, int]:
    """The op that `change` returns a result of, and how many of its operand's four it alters."""
    whole = static.data("x", [4]) * 1.0
    op_type = type_of(writer(change(whole)))
    return op_type, np.count_nonzero(execute([whole + 0.0], {"x": sample(4)})[0] != sample(4))


@probe("InPlace", "run", PIR, "exp", "exp_", "sqrt", "sqrt_")
def overwrites_operand(name: str) -> Answers:
    op_type, count = changed_elements(getattr(paddle._C_ops, name))
    return {op_type: count > 0}


@probe("ViewsPart", "run", PIR, lambda x: paddle._C_ops.view_slice(x, 1, 3))
@probe("ViewsPart", "run", PIR, lambda x: paddle.slice(x, [0], [1], [3]), paddle.assign)
def writes_through_to_a_part(take: Callable[[Any], Any]) -> Answers:
    def overwrite_part(whole: Any) -> Any:
        paddle._C_ops.exp_(part := take(whole))
        return part

    op_type, count = changed_elements(overwrite_part)
    return {op_type: count == 2}


@probe("CallsPython", "run", DESC, lambda call, x, out: static.py_func(call, x, out))
@probe("CallsPython", "run", DESC, lambda call, x, out: paddle.assign(call(x), out))
def calls_at_each_run(apply: Callable[..., Any]) -> Answers:
    calls = []
    x = static.data("x", [4])
    out = x.block.create_var(shape=[4], dtype="float32")
    apply(lambda given: calls.append(1) or given, x, out)
    calls.clear()
    for _ in range(3):
        execute([out], {"x": sample(4)})
    return {type_of(writer(out)): len(calls) == 3}
