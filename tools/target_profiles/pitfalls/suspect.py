"""What may be a pitfall, and the pieces that its samples are built from. Needs Paddle."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.samples import data, evaluated, image

Build = Callable[[], Any]
Layer = Callable[[Any], Any]


@dataclass
class Suspect:
    """It becomes a pitfall of each release in which all its samples go wrong."""

    name: str
    # In the notation of docs/target-profiles.md; PIR ops may leave out `pd_op.`.
    pattern: str
    # Follows the type of the pattern's last op.
    reason: str
    # Where the pattern has `{}`, the samples for each word that may stand there.
    samples: list[Build] | dict[str, list[Build]]
    # The pass to blame, under each name that it has had. A profile names it only if deleting it
    # cures every sample.
    blamed: str = ""
    # The adapter of `fix --target` that does away with it.
    rewrite: str = ""
    # A wider suspect, which makes this one needless where it holds.
    within: str = ""
    # The pattern only gives the candidates for this analysis of lib/targets/pitfalls.
    analysis: str = ""
    # Constant folding is at fault. The plain predictor has that too, but `:plain` also stands for
    # the executor, which runs such programs every day.
    spares_executor: bool = False
    # Changes the ops of each exported ProgramDesc into what Paddle's exporter does not write.
    edit: Callable[[Any], None] | None = None


def after(build: Build, *layers: Layer) -> Build:
    def built() -> Any:
        value = build()
        for layer in layers:
            value = layer(value)
        return value

    return built


def each(layers: Mapping[str, Layer], *builds: Build) -> dict[str, list[Build]]:
    return {op: [after(build, layer) for build in builds] for op, layer in layers.items()}


def typed(dtype: str, *shape: int) -> Any:
    """numpy cannot feed every type, so halves are cast from float32."""
    shape = shape or (2, 4, 8, 8)
    return data(*shape).astype(dtype) if dtype.endswith("16") else data(*shape, dtype=dtype)


double = partial(typed, "float64")
integers = partial(typed, "int64")


def parameter(*shape: int, dtype: str = "float32") -> Any:
    return paddle.create_parameter(shape, dtype)


def conv(bias: bool = False, **options: Any) -> Any:
    """Of shape [2, 8, 8, 8]."""
    return nn.Conv2D(4, 8, 3, padding=1, bias_attr=None if bias else False, **options)(image())


def normed(x: Any, **options: Any) -> Any:
    return evaluated(nn.BatchNorm2D(x.shape[1], **options))(x)


def listed(x: Any) -> Any:
    return paddle.concat([x, x])


def to_float(x: Any) -> Any:
    return x.astype("float32")


# What oneDNN can apply to the result of another op.
ACTIVATIONS: dict[str, Layer] = {
    "abs": paddle.abs,
    "clip": lambda x: paddle.clip(x, 0, 1),
    "gelu": fn.gelu,
    "hardsigmoid": fn.hardsigmoid,
    "hardswish": fn.hardswish,
    "leaky_relu": fn.leaky_relu,
    "mish": fn.mish,
    "relu": fn.relu,
    "relu6": fn.relu6,
    "sigmoid": fn.sigmoid,
    "sqrt": paddle.sqrt,
    "swish": fn.swish,
    "tanh": paddle.tanh,
}
