"""Probes of the ops that Paddle's training tools add and rewrite. Needs Paddle."""

from typing import Any

import paddle
from paddle import static
from paddle.base import framework
from paddle.distributed.passes import pass_utils

from .probe import BOTH, DESC, PIR, Answers, by_type, probe
from .subjects import SingleOp, all_ops, equal, type_of, writer

STEP = "Param=f[4] Grad=f[4] LearningRate=f[1]"


def network() -> tuple[Any, list[Any]]:
    """The loss and the weights."""
    weights = [static.create_parameter([4, 4], "float32") for _ in range(2)]
    hidden = paddle.tanh(paddle.matmul(static.data("x", [2, 3, 4]), weights[0]))
    return paddle.matmul(hidden, weights[1]).mean(), weights


@probe("Gradient", "built", BOTH, network)
def is_added_by_differentiation(build: Any) -> Answers:
    loss, weights = build()
    given = static.data("loss_gradient", [])
    forward = len(list(all_ops()))
    static.gradients(loss, weights, given)
    return by_type((type_of(op), at >= forward) for at, op in enumerate(all_ops()))


@probe("MayMakeGradient", "built", PIR, network)
def is_forward_and_gives_gradient(build: Any) -> Answers:
    """A pass for parallel training splits a product's gradient op. Reshapes are looked through."""
    loss, weights = build()
    forward = {op.name() for op in all_ops()}
    gradient = static.gradients(loss, weights)[0]
    reader = writer(paddle.assign(gradient))
    block = static.default_main_program().global_block()
    pass_utils._pir_split_matmul_grad_to_matmul(block, block.ops.index(writer(gradient)))
    maker = writer(reader.operand_source(0))
    while maker.name() == "pd_op.reshape":
        maker = writer(maker.operand_source(0))
    return {each: each == maker.name() for each in forward}


@probe("Optimizer", "run", BOTH, f"sgd {STEP} -> ParamOut=Param", "elementwise_add X=f[4] Y=f[4]")
@probe("Optimizer", "run", BOTH, f"adagrad {STEP} Moment=f[4] -> ParamOut=Param MomentOut=Moment")
def steps_against_gradient(line: str) -> Answers:
    op = SingleOp.of(line)
    parameter, gradient = (each.copy() for each in op.inputs[:2])
    down, still = (op.run(parameter.copy(), each)[0] for each in (gradient, 0 * gradient))
    return {op.type: (down < parameter).all() and equal(still, parameter)}


@probe("FusableOptimizer", "built", DESC, "SGD", "Momentum", "Adam", "AdamW", "Adagrad", "RMSProp")
def is_fused_into_one(name: str) -> Answers:
    """The gradients are fed, since the passes give up on a gradient op with no GPU kernel."""
    weights = network()[1]
    pairs = [(each, static.data(f"{each.name}@GRAD", each.shape)) for each in weights]
    getattr(paddle.optimizer, name)(0.1).apply_gradients(pairs)
    op_type = type_of(writer(weights[0]))
    main, startup = static.default_main_program(), static.default_startup_program()
    # These are the passes behind BuildStrategy.fuse_all_optimizer_ops.
    passes = ["fuse_adam_op_pass", "fuse_sgd_op_pass", "fuse_momentum_op_pass"]
    framework._apply_pass(main, startup, passes)
    return {op_type: [type_of(op) for op in all_ops()].count(op_type) == 1}


@probe("NeedsNoRole", "built", PIR, network)
def is_left_without_role(build: Any) -> Answers:
    """PIR's own ops are left out: they get a role here, but not from every tool."""
    with framework.pir_op_role_guard(0):
        loss = build()[0]
        static.nn.cond(loss > 0, lambda: loss + loss, lambda: loss * loss)
    ops = (op for op in all_ops() if op.name().startswith("pd_op."))
    return by_type((op.name(), not op.has_attr("op_role")) for op in ops)
