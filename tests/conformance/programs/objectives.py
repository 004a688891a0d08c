"""Training programs: each function lays out a loss and returns it with its optimizer."""

import paddle
from paddle import nn, optimizer, static
from paddle.nn import functional

from . import networks

Objective = tuple[paddle.Tensor, optimizer.Optimizer]


def rows() -> paddle.Tensor:
    return static.data("x", [-1, 6], "float32")


def classification(logits: paddle.Tensor) -> paddle.Tensor:
    return functional.cross_entropy(logits, static.data("label", [-1, 1], "int64"))


def repeat(body, state: paddle.Tensor) -> paddle.Tensor:
    """Three rounds of `state = body(step, state)` in a while op."""
    limit = paddle.full([1], 3, "int64")
    return static.nn.while_loop(
        lambda step, _: step < limit,
        lambda step, value: [step + 1, body(step, value)],
        [paddle.zeros([1], "int64"), state],
    )[1]


def mlp() -> Objective:
    predicted = nn.Sequential(nn.Linear(6, 8), nn.ReLU(), nn.Linear(8, 2))(rows())
    target = static.data("target", [-1, 2], "float32")
    return functional.mse_loss(predicted, target), optimizer.SGD(0.1)


def cnn() -> Objective:
    logits = networks.Cnn()(static.data("image", [-1, 2, 8, 8], "float32"))
    return classification(logits), optimizer.Momentum(0.1, weight_decay=0.01)


def embedding() -> Objective:
    embedded = nn.Embedding(10, 8)(static.data("tokens", [-1, 7], "int64"))
    logits = nn.Linear(8, 4)(nn.LayerNorm(8)(embedded).mean(axis=1))
    return classification(logits), optimizer.Adam(0.01, grad_clip=nn.ClipGradByGlobalNorm(0.1))


def branch() -> Objective:
    x, left, right = rows(), nn.Linear(6, 4), nn.Linear(6, 4)
    hidden = paddle.tanh(nn.Linear(6, 6)(x))
    logits = static.nn.cond(x.mean() > 0, lambda: left(hidden), lambda: paddle.sin(right(hidden)))
    return classification(logits), optimizer.SGD(0.1)


def loop() -> Objective:
    cell = nn.Linear(6, 6)
    state = repeat(lambda _, value: paddle.tanh(cell(value)), nn.Linear(6, 6)(rows()))
    return paddle.square(state).mean(), optimizer.SGD(0.1)


OBJECTIVES = {
    "train-mlp": mlp,
    "train-cnn": cnn,
    "train-embedding": embedding,
    "train-branch": branch,
    "train-loop": loop,
}


def loop_in_loop() -> Objective:
    cell = nn.Linear(6, 6)
    state = repeat(
        lambda _, outer: repeat(lambda _, inner: paddle.tanh(cell(inner)), outer * 2), cell(rows())
    )
    return state.mean(), optimizer.SGD(0.1)


def branch_in_loop() -> Objective:
    cell = nn.Linear(6, 6)

    def body(step, value):
        return static.nn.cond(step == 1, lambda: paddle.tanh(cell(value)), lambda: value * value)

    return repeat(body, cell(rows())).mean(), optimizer.SGD(0.1)


def custom_gradient() -> Objective:
    hidden = nn.Linear(6, 6)(rows())
    result = static.nn.static_pylayer(
        lambda value: paddle.exp(value * 2), [hidden], lambda gradient: paddle.tanh(gradient) * 3
    )
    return result.mean(), optimizer.SGD(0.1)


# Only analysed, never run.
NESTED_OBJECTIVES = {
    "train-loop-in-loop": loop_in_loop,
    "train-branch-in-loop": branch_in_loop,
    "train-pylayer": custom_gradient,
}
