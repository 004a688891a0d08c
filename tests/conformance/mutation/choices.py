"""The random choices that the mutations of both formats share."""

from collections.abc import Callable, Iterable, MutableSequence
from random import Random
from typing import Any, TypeVar

Item = TypeVar("Item")


class NotApplicable(Exception):
    """The program has nothing that this kind of mutation could edit."""


class Kinds(dict[str, Callable[..., str]]):
    """Mutations by name. Each edits its program in place and says what it did."""

    def add(self, mutation: Callable[..., str]) -> Callable[..., str]:
        self[mutation.__name__.replace("_", "-")] = mutation
        return mutation


def pick(random: Random, items: Iterable[Item]) -> Item:
    if choices := list(items):
        return random.choice(choices)
    raise NotApplicable


def pick_other(random: Random, items: Iterable[Item], current: Item) -> Item:
    return pick(random, (item for item in items if item != current))


def two_places(random: Random, items: MutableSequence[Any]) -> list[int]:
    if len(items) < 2:
        raise NotApplicable
    return random.sample(range(len(items)), 2)


def misspelt(random: Random, name: str) -> str:
    place = random.randrange(len(name))
    return name[:place] + "q" + name[place:]


def other_dims(random: Random, dims: list[int]) -> list[int]:
    """One dimension resized, made dynamic, added or dropped, or the order reversed."""
    place = random.randrange(len(dims) + 1)
    options = [[*dims[:place], random.choice([1, 2]), *dims[place:]], dims[::-1]]
    if place < len(dims):
        for middle in ([], [-1], [1], [abs(dims[place]) + 1], [abs(dims[place]) * 2]):
            options.append([*dims[:place], *middle, *dims[place + 1 :]])
    return pick_other(random, options, dims)


WORDS = [
    ["NCHW", "NHWC", "AnyLayout"],
    ["EXPLICIT", "SAME", "VALID"],
    ["max", "avg"],
    ["nearest", "bilinear"],
    ["upscale_in_train", "downgrade_in_infer"],
    ["LSTM", "GRU"],
]


def other_value(random: Random, value: Any) -> Any:
    """A different attribute value of the same type."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return pick_other(random, [value + 1, value - 1, value * 2, 0, -1, 7], value)
    if isinstance(value, float):
        return pick_other(random, [value + 1, value / 2, -value, 0.0], value)
    if isinstance(value, str):
        alike = next((words for words in WORDS if value in words), [])
        return pick_other(random, [*alike, "other", ""], value)
    place = pick(random, range(len(value)))
    changed = [*value[:place], other_value(random, value[place]), *value[place + 1 :]]
    return random.choice([changed, changed, value[:-1], [*value, value[-1]]])


# Ops that take the same slots, by their names in either format.
ALIKE_OPS = [
    ["relu", "tanh", "sigmoid", "sin", "exp", "abs", "square", "sqrt", "gelu", "softmax"],
    ["elementwise_add", "elementwise_sub", "elementwise_mul", "elementwise_max", "matmul_v2"],
    ["add", "subtract", "multiply", "divide", "maximum", "matmul"],
    ["less_than", "less_equal", "greater_than", "equal", "logical_and"],
    ["reduce_mean", "reduce_sum", "reduce_max"],
    ["conv2d", "depthwise_conv2d", "conv2d_transpose"],
    ["relu_grad", "tanh_grad", "sigmoid_grad", "sin_grad", "square_grad"],
    ["concat", "stack"],
]


def ops_like(op_type: str) -> list[str]:
    return [other for ops in ALIKE_OPS if op_type in ops for other in ops if other != op_type]
