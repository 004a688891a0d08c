"""Samples for the in-place pass, which lets a kernel write over a oneDNN result. Needs Paddle."""

from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.suspect import (
    ACTIVATIONS,
    Build,
    Layer,
    Suspect,
    after,
    conv,
    normed,
    parameter,
)
from tools.target_profiles.samples import data

UNARY = """acos acosh asin asinh atan atanh ceil cos cosh digamma erf erfinv expm1 floor lgamma log
log10 log1p log2 logit reciprocal round rsqrt sign sin sinh square tan tril triu trunc"""
ACTIVATION_NAMES = "celu elu hardtanh log_softmax selu silu softmax softsign thresholded_relu"
BINARY = "add divide maximum minimum multiply remainder subtract"

plain = partial(data, 2, 8, 8, 8)


def with_another(function: Any, x: Any) -> Any:
    return function(x, data(*x.shape))


# Which of these the pass makes in-place is measured.
WRITERS: dict[str, Layer] = {
    **{name: getattr(paddle, name) for name in UNARY.split()},
    **{name: getattr(fn, name) for name in ACTIVATION_NAMES.split()},
    **{name: partial(with_another, getattr(paddle, name)) for name in BINARY.split()},
    "pow": lambda x: x.pow(2),
    "cumsum": lambda x: x.cumsum(1),
    "cumprod": lambda x: paddle.cumprod(x, 1),
}

# Which of these run in oneDNN, and in which layout they leave their result, is measured too.
PRODUCERS: dict[str, Layer] = {
    **ACTIVATIONS,
    **{name: partial(with_another, getattr(paddle, name)) for name in BINARY.split()},
    "batch_norm_": normed,
    "cast": lambda x: paddle.cast(x, "float32"),
    "concat": lambda x: paddle.concat([x, x], 1),
    "conv2d": lambda x: nn.Conv2D(8, 8, 3, bias_attr=False)(x),
    "conv2d_transpose": lambda x: nn.Conv2DTranspose(8, 8, 3, bias_attr=False)(x),
    "conv3d": lambda x: nn.Conv3D(8, 8, 1, bias_attr=False)(x.unsqueeze(2)),
    "depthwise_conv2d": lambda x: nn.Conv2D(8, 8, 3, groups=8, bias_attr=False)(x),
    "elu": fn.elu,
    "exp": paddle.exp,
    "flatten": lambda x: x.flatten(2),
    "layer_norm": lambda x: nn.LayerNorm(8)(x),
    "log_softmax": fn.log_softmax,
    "matmul": lambda x: x @ parameter(8, 8),
    "max": lambda x: x.max(3, keepdim=True),
    "mean": lambda x: x.mean(3, keepdim=True),
    "min": lambda x: x.min(3, keepdim=True),
    "bilinear_interp": lambda x: fn.interpolate(x, [16, 16], mode="bilinear"),
    "nearest_interp": lambda x: fn.interpolate(x, [16, 16]),
    "pad3d": lambda x: fn.pad(x.unsqueeze(2), [1] * 6, data_format="NCDHW"),
    "pool2d": lambda x: fn.max_pool2d(x, 2),
    "prelu": lambda x: nn.PReLU()(x),
    "reshape": lambda x: x.reshape([2, 8, 64]),
    "round": paddle.round,
    "scale": lambda x: x * 2 + 1,
    "slice": lambda x: x[:, 1:3],
    "softmax": fn.softmax,
    "softplus": fn.softplus,
    "split": lambda x: paddle.split(x, [3, 5], 1)[0],
    "split_with_num": lambda x: paddle.split(x, 2, 1)[0],
    "sqrt": lambda x: paddle.sqrt(x.abs()),
    "stack": lambda x: paddle.stack([x, x]),
    "sum": lambda x: x.sum(3, keepdim=True),
    "transpose": lambda x: x.transpose([0, 2, 3, 1]),
}
# A `matmul` with a bias becomes `fc`, which gives a result of four axes another layout.
PRODUCER_LIMITS = {"matmul": "no-layer-of-four-axes"}


def read_again(writer: Layer, x: Any) -> Any:
    return [writer(x), paddle.maximum(x, x)]


def layout_probes(producer: Layer) -> dict[str, Build]:
    """The overwriting shows in the outputs just if the last result is oneDNN's, and plain."""
    overwritten = partial(read_again, paddle.sin)
    return {
        "of-plain": after(plain, producer, overwritten),
        "of-blocked": after(conv, producer, overwritten),
        "passed-on": after(conv, producer, fn.log_softmax, overwritten),
    }


OVERWRITES = Suspect(
    "overwritten-value",
    "{}",
    "is made to write over a oneDNN result that is read again",
    {
        op: [after(plain, fn.sigmoid, lambda x: x * 2 - 0.5, partial(read_again, writer))]
        for op, writer in WRITERS.items()
    },
    blamed="inplace_pass",
    rewrite="float64",
    analysis="overwrites",
)
