"""Exports the ops that oneDNN has kernels for, over their attributes, types and neighbours.

`python -m tools.target_profiles.pitfalls.sweep OUT`. The conformance suite `pitfalls` runs these
in the default predictor; what it reports as missed is where to look for a new suspect.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.export import GROUPS, described, exported, use_varied_weights
from tools.target_profiles.pitfalls.overwrites import PRODUCERS, plain, read_again
from tools.target_profiles.pitfalls.suspect import (
    ACTIVATIONS,
    Build,
    Layer,
    after,
    conv,
    listed,
    normed,
    parameter,
    typed,
)
from tools.target_profiles.samples import data, image

Networks = Iterator[tuple[str, Build]]

SOURCES: dict[str, Build] = {
    "conv": partial(conv, bias=True),
    "conv-norm": lambda: normed(conv()),
    "conv-residual": lambda: conv() + plain(),
    "conv-broadcast": lambda: conv() + data(2, 8, 1, 1),
    "convs": lambda: paddle.concat([conv(), conv()], 1),
    "deconv": lambda: nn.Conv2DTranspose(4, 4, 3)(image()),
    "linear": lambda: nn.Linear(8, 4)(data(2, 4, 8)),
    "linear-4d": lambda: nn.Linear(8, 4)(image()),
    "matmul-add": lambda: data(2, 4, 8) @ data(2, 8, 4) + data(2, 4, 4),
    "add": lambda: image() + image(),
    "add-int": lambda: typed("int64") - typed("int64"),
    "multiply-double": lambda: typed("float64") * typed("float64"),
    "divide-double": lambda: typed("float64") / typed("float64"),
    "transpose": lambda: image().transpose([0, 2, 3, 1]),
    "transpose-int": lambda: typed("int64").transpose([0, 2, 3, 1]),
}
FOLLOWERS: dict[str, Layer] = {
    **{name: ACTIVATIONS[name] for name in ("clip", "leaky_relu", "swish")},
    "factor": lambda x: x * 3,
    "offset": lambda x: x + 1,
    "unsqueeze": lambda x: listed(x.unsqueeze(1)),
    "reshape": lambda x: listed(x.reshape([2, -1])),
    "reshape-copied": lambda x: listed(x.reshape([0, -1])),
    "read-again": partial(read_again, paddle.square),
}
CONV_OPTIONS: list[dict[str, Any]] = [
    {"padding": "SAME", "stride": 2},
    {"padding": [0, 1, 1, 2]},
    {"dilation": 2},
    {"groups": 2},
    {"groups": 4},
    {"data_format": "NHWC"},
]
BROADCASTS = [((4,), (2, 3, 4)), ((2, 1, 4), (1, 3, 1)), ((), (2, 3)), ((2, 3), (3,))]


def neighbours() -> Networks:
    for (source, build), (follower, layer) in product(SOURCES.items(), FOLLOWERS.items()):
        yield f"{source} {follower}", after(build, layer)
    for op, layer in PRODUCERS.items():
        yield f"{op} read-again", after(plain, layer, partial(read_again, paddle.square))


def convolved(layer: Any, options: dict[str, Any]) -> Any:
    result = layer(4, 4, 3, bias_attr=False, **options)(data(2, 4, 8, 4))
    return result if "data_format" in options else normed(result)


def combined(op: str, left: tuple[int, ...], right: tuple[int, ...]) -> Any:
    return getattr(paddle, op)(data(*left), data(*right))


def attributes() -> Networks:
    for layer, options in product((nn.Conv2D, nn.Conv2DTranspose), CONV_OPTIONS):
        yield f"{layer.__name__} {options}", partial(convolved, layer, options)
    pools = {"max": fn.max_pool2d, "avg": fn.avg_pool2d}
    pools["inclusive"] = partial(fn.avg_pool2d, exclusive=False)
    for (kind, pool), ceil, size, padding in product(
        pools.items(), (False, True), (2, 3), (0, 1, "SAME")
    ):
        pooling = partial(pool, kernel_size=size, stride=2, padding=padding, ceil_mode=ceil)
        yield f"{kind} {ceil} {size} {padding}", after(partial(data, 2, 4, 8, 7), pooling)
    for mode, factor in product(("nearest", "bilinear", "bicubic"), (0.5, 1.7, 2)):
        yield (
            f"{mode} {factor}",
            after(image, partial(fn.interpolate, scale_factor=factor, mode=mode)),
        )
    for mode, layout in product(("constant", "reflect", "replicate"), ("NCHW", "NHWC")):
        padded = partial(fn.pad, pad=[1, 2, 1, 0], mode=mode, data_format=layout)
        yield f"pad {mode} {layout}", after(image, padded)
    for op, shapes in product(("add", "subtract", "multiply", "divide"), BROADCASTS):
        yield f"{op} {shapes}", partial(combined, op, *shapes)
    for op, axis in product(("sum", "mean", "max"), (None, 1, [2, 3])):
        yield f"{op} {axis}", after(conv, partial(getattr(paddle, op), axis=axis))
    yield "linear broadcast", lambda: data(2, 1, 4) @ parameter(4, 4) + parameter(4) + data(2, 3, 4)


def main(out: Path) -> None:
    paddle.enable_static()
    use_varied_weights()
    for name, build in (*neighbours(), *attributes()):
        exported(build, out / name)
    # One sample of each suspect, to hold its pattern to the program that it stands for.
    for suspect in GROUPS["predictor-pir"]:
        samples = suspect.samples
        suspect.samples = (next(iter(samples.values())) if isinstance(samples, dict) else samples)[
            :1
        ]
        described(suspect, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
