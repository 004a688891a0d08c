"""Probes of the ops that run blocks, and of those that serve them. Needs Paddle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import paddle
from paddle import static

from .probe import BOTH, DESC, PIR, Answers, by_type, probe
from .subjects import all_ops, blocks_of, equal, execute, printed_by, sample, type_of

MARK = "the block runs"
# The value of `limit` and the rows of `x`, in each of two runs.
SETTINGS = ((0, 2), (3, 4))
Construct = Callable[[Any, Any], Any]


def body(x: Any) -> Any:
    return paddle.tanh(static.Print(x, message=MARK))


def loop(x: Any, limit: Any) -> Any:
    start = [paddle.zeros([1], "int64"), x]
    return static.nn.while_loop(lambda i, _: i < limit, lambda i, x: [i + 1, body(x)], start)[1]


def branch(x: Any, limit: Any) -> Any:
    return static.nn.cond(limit > 0, lambda: body(x), lambda: x * 2)


def call(x: Any, _: Any) -> Any:
    return static.nn.static_pylayer(body, [x])


def recurrence(x: Any, _: Any) -> Any:
    """Paddle 2.6 runs the op, but has no function left that builds it."""
    main = static.default_main_program()
    step = main._create_block()
    inner = body(step.create_var(name=x.name, shape=x.shape[1:], dtype=x.dtype))
    main._rollback()
    result = x.block.create_var(name=inner.name, shape=x.shape, dtype=x.dtype)
    scopes = x.block.create_var(type=paddle.base.core.VarDesc.VarType.STEP_SCOPES)
    x.block.append_op(
        type="recurrent",
        inputs={"inputs": [x], "initial_states": [], "parameters": []},
        outputs={"outputs": [result], "step_scopes": [scopes]},
        attrs={"has_states": False, "ex_states": [], "states": [], "sub_block": step},
    )
    return result


def build(construct: Construct, differentiable: bool = False) -> tuple[Any, Any, Any]:
    """The input, the result, and the first op that has a block."""
    x = static.data("x", [-1, 2])
    x.stop_gradient = not differentiable
    result = construct(x, static.data("limit", [1], "int64"))
    return x, result, next(op for op in all_ops() if blocks_of(op))


def feed(limit: int, rows: int) -> dict[str, np.ndarray]:
    return {"x": sample(rows, 2), "limit": np.int64([limit])}


def runs_block(counts: list[int], construct: Construct) -> Answers:
    _, result, owner = build(construct)
    seen = [printed_by(execute, [result], feed(*each)).count(MARK) for each in SETTINGS]
    return {type_of(owner): seen == counts}


COUNTS = {"Loop": [0, 3], "Branch": [0, 1], "CallsBlock": [1, 1], "Recurrent": [2, 4]}
for trait, counts in COUNTS.items():
    probe(trait, "run", BOTH, loop, branch, call)(partial(runs_block, counts))
    probe(trait, "run", DESC, recurrence)(partial(runs_block, counts))


@probe("TakesYields", "run", PIR, loop, branch, call)
def gives_what_its_block_ends_with(construct: Construct) -> Answers:
    """The last operand of the block's last op becomes sevens, and each op's result is looked at."""
    sevens = paddle.full([4, 2], 7.0)
    _, result, owner = build(construct)
    last = blocks_of(owner)[0].ops[-1]
    last.operand(last.num_operands() - 1).set_source(sevens)
    values = [result, paddle.tanh(result)]
    found = execute(values, feed(*SETTINGS[1]))
    return {
        value.get_defining_op().name(): equal(each, np.full([4, 2], 7))
        for value, each in zip(values, found, strict=True)
    }


@probe("Yield", "built", PIR, loop, branch, call)
def ends_a_block(construct: Construct) -> Answers:
    ops = blocks_of(build(construct)[2])[0].ops
    return by_type((op.name(), at == len(ops) - 1) for at, op in enumerate(ops))


def touches_stack(side: str, kind: str, construct: Construct) -> Answers:
    """A loop keeps values for its gradient on a stack, whose two ends have types of their own."""
    x, result, _ = build(construct, differentiable=True)
    static.gradients(result.mean(), x)
    return by_type(
        (op.name(), any(kind in str(each.type()) for each in getattr(op, side)()))
        for op in all_ops()
        if op.name().startswith("cf.")
    )


probe("MakesStack", "built", PIR, loop)(partial(touches_stack, "results", "stack"))
probe("Pushes", "built", PIR, loop)(partial(touches_stack, "operands_source", "inlet"))
probe("Pops", "built", PIR, loop)(partial(touches_stack, "operands_source", "outlet"))
