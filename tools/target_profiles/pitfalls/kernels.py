"""Single PIR ops that a kernel, or constant folding, may get wrong. Needs Paddle."""

from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.suspect import (
    Build,
    Suspect,
    after,
    each,
    listed,
    normed,
    parameter,
    to_float,
    typed,
)
from tools.target_profiles.samples import any_size, data, image

FOLDING = "constant_folding_pass"
PLACEMENT = "onednn_placement_pass"
RESIZE_MODES = {"nearest_interp": "nearest", "bilinear_interp": "bilinear"}


def in_onednn(name: str, pattern: str, reason: str, samples: Any, within: str = "") -> Suspect:
    """oneDNN has no kernels for float64, so the ordinary kernel takes over there."""
    return Suspect(name, pattern, reason, samples, PLACEMENT, "float64", within)


def resized(mode: str, **options: Any) -> Any:
    return fn.interpolate(image(), mode=mode, **options)


def pooled(size: int, *window: int, **options: bool) -> Any:
    return fn.avg_pool2d(data(1, 2, size, size), *window, ceil_mode=True, **options)


def padded_pool(size: int, window: int, padding: Any, **options: bool) -> Any:
    return fn.avg_pool2d(data(1, 2, size, size), window, 2, padding, **options)


CUT_WINDOWS: list[Build] = [
    partial(pooled, 7, 2, exclusive=False),
    partial(pooled, 8, 3, 2, exclusive=False),
    partial(pooled, 8, 3, 2, 1, exclusive=False),
    partial(padded_pool, 7, 2, "SAME", exclusive=False),
    partial(padded_pool, 8, 3, [0, 1, 0, 1], exclusive=False),
]
EMPTY_WINDOWS: list[Build] = [
    partial(pooled, 7, 2, 2, 1),
    partial(pooled, 8, 3, 3, 1),
    partial(padded_pool, 7, 2, "SAME", ceil_mode=True),
]


def dequantized_weight() -> Any:
    weight, numbers = parameter(4, 4), [parameter(1) for _ in range(4)]
    attributes = (-1, 8, -128, 127, 0, True, False)
    return data(2, 4) @ paddle._C_ops.dequantize_linear(weight, *numbers, *attributes)[0]


def branch_on(source: Build) -> Any:
    x = data(2)
    return paddle.static.nn.cond(source().mean() > 0, x.sin, x.cos)


def loop_with_constant_counter() -> Any:
    """As nn.RNN builds its loop."""
    counter, end, x = paddle.full([], 0, "int64"), data(dtype="int64") + 2, data(2)
    more, steps = counter < end, paddle.tensor.create_array("float32")
    with paddle.static.nn.control_flow.While(more).block():
        paddle.tensor.array_write(paddle.sin(x), counter, steps)
        paddle.increment(counter)
        paddle.assign(counter < end, more)
    return paddle.tensor.manipulation.tensor_array_to_tensor(steps, 0, True)[0]


def out_of_branch() -> Any:
    x = data(8, 4)
    return paddle.static.nn.cond(data(1) > 0, lambda: fn.relu(x), x.tanh)


def out_of_loop() -> Any:
    start = [data(1, dtype="int64") * 0, data(8, 4).sin()]
    return paddle.static.nn.while_loop(
        lambda step, _: step < 1, lambda step, x: [step + 1, fn.relu(x)], start
    )[1]


def stored(element: Any) -> Any:
    """As `to_static` appends to a list. `array_write` would cast the element first."""
    array = paddle.tensor.create_array("float32")
    paddle._pir_ops.array_write_(array, element, paddle.zeros([1], "int64"))
    return array


def sliced_out(array: Any) -> Any:
    return paddle._pir_ops.slice_array_dense(array, [0])


def read_out(array: Any) -> Any:
    return paddle.tensor.array_read(array, paddle.zeros([1], "int64"))


RESIZES = [
    in_onednn(
        "resize",
        "{} type(x)=float32|float16|bfloat16",
        "is given to oneDNN, which cannot read its `scale`",
        {
            op: [
                partial(resized, mode, size=[16, 16]),
                partial(resized, mode, scale_factor=2),
                after(partial(typed, "float16"), partial(fn.interpolate, size=[4, 4], mode=mode)),
            ]
            for op, mode in RESIZE_MODES.items()
        },
    ),
    in_onednn(
        "bilinear-corners",
        "bilinear_interp type(x)=float32 align_corners=1 resizes",
        "has `align_corners`, which oneDNN ignores",
        [partial(resized, "bilinear", size=[size] * 2, align_corners=True) for size in (4, 16)],
        within="resize",
    ),
    in_onednn(
        "bilinear-align-mode",
        "bilinear_interp type(x)=float32 align_corners=0 align_mode=1 resizes",
        "has `align_mode` 1, which oneDNN ignores",
        [partial(resized, "bilinear", size=[size] * 2, align_mode=1) for size in (4, 16)],
        within="resize",
    ),
    in_onednn(
        "nearest-fraction",
        "nearest_interp type(x)=float32 resizes-unevenly",
        "scales by a factor that is not a whole number, where oneDNN picks other elements",
        [
            partial(resized, "nearest", size=[13, 11]),
            lambda: fn.interpolate(any_size(), scale_factor=0.5),
        ],
        within="resize",
    ),
]

ATTRIBUTES = [
    in_onednn(
        "divide-smaller",
        "divide type(x)=float32 widens-operand shape(y)=@out",
        "broadcasts its dividend, which oneDNN mistakes for the divisor",
        [lambda: data(4) / data(2, 3, 4), lambda: data() / data(2, 3)],
    ),
    in_onednn(
        "layer-norm-axes",
        "layer_norm type(x)=float32 several-axes",
        "normalises more than the last axis",
        [lambda: nn.LayerNorm([8, 8])(image()), lambda: fn.layer_norm(image(), [4, 8, 8])],
    ),
    in_onednn(
        "layer-norm-no-bias",
        "layer_norm type(x)=float32 origin(scale)!=none origin(bias)=none",
        "has a scale and no bias",
        [lambda: nn.LayerNorm(8, bias_attr=False)(image())],
    ),
    in_onednn(
        "layer-norm-no-scale",
        "layer_norm type(x)=float32 origin(scale)=none origin(bias)!=none",
        "has a bias and no scale",
        [lambda: nn.LayerNorm(8, weight_attr=False)(image())],
    ),
    Suspect(
        "batch-norm-no-scale",
        "batch_norm_|batch_norm type(x)=float32 origin(scale)=none",
        "has no scale",
        [lambda: normed(image(), weight_attr=False)],
        PLACEMENT,
        rewrite="operands",
    ),
    Suspect(
        "batch-norm-no-bias",
        "batch_norm_|batch_norm type(x)=float32 origin(scale)!=none origin(bias)=none",
        "has no bias",
        [lambda: normed(image(), bias_attr=False)],
        PLACEMENT,
        rewrite="operands",
    ),
    in_onednn(
        "pad",
        "pad type(x)=float32",
        "is given to oneDNN",
        [
            lambda: fn.pad(image(), [0, 0, 0, 0, 1, 2, 1, 0]),
            lambda: fn.pad(data(3, 4), [0, 1, 1, 2], value=2.0),
            lambda: fn.pad(data(2, 3, 4), [0, 0, 0, 1, 1, 2]),
        ],
    ),
    in_onednn(
        "pad-negative",
        "pad3d type(x)=float32 mode=constant value(paddings)<0",
        "has a negative padding",
        [lambda: fn.pad(image(), [-1, 2, 1, 0])],
    ),
    in_onednn(
        "pad-channels-last",
        "pad3d type(x)=float32 mode=constant data_format=NDHWC from(x)=pd_op.unsqueeze",
        "pads an image with its channels last",
        [
            lambda: fn.pad(image(), [1, 1, 1, 1], data_format="NHWC"),
            lambda: fn.pad(data(2, 4, 4), [1, 1], data_format="NLC"),
        ],
    ),
    in_onednn(
        "pool-inclusive-ceil",
        "pool2d type(x)=float32 pooling_type=avg adaptive=0 global_pooling=0 exclusive=0"
        " cuts-window",
        "averages a window that `ceil_mode` or uneven padding cuts short, without `exclusive`",
        CUT_WINDOWS,
    ),
    in_onednn(
        "pool-empty-window",
        "pool2d type(x)=float32 pooling_type=avg adaptive=0 global_pooling=0 ceil_mode=1"
        " exclusive=1 pads-whole-window",
        "needs a whole window of padding for `ceil_mode`",
        EMPTY_WINDOWS,
    ),
    in_onednn(
        "prelu-channels-last",
        "prelu type(x)=float32 rank(x)=4 data_format=NHWC from(x)=pd_op.data",
        "has its channels last",
        [lambda: nn.PReLU(4, data_format="NHWC")(data(2, 6, 5, 4))],
    ),
    in_onednn(
        "softplus-threshold",
        "softplus type(x)=float32 threshold<5",
        "has a `threshold`, which oneDNN ignores",
        [lambda: fn.softplus(image() * 4 + 1, 1, 4), lambda: fn.softplus(image(), 3, 1)],
    ),
    in_onednn(
        "negative-permutation",
        "transpose type(x)=float32 perm<0",
        "has a negative axis in `perm`",
        [lambda: image().transpose([0, -1, 1, 2]), lambda: data(2, 3).transpose([-1, -2])],
    ),
    in_onednn(
        "scalar-slice",
        "slice type(input)=float32 origin(input)=computed rank(out)=0 >> unsqueeze"
        " >> builtin.combine",
        "takes a `slice` of one element, in which oneDNN keeps an extra axis",
        [lambda: listed(data(2, 3)[1, 2].unsqueeze(0))],
    ),
    in_onednn(
        "scalar-view",
        "{} type(x)=float32 rank(x)=0 origin(x)=computed",
        "is given a tensor with no axes",
        each({"flatten": paddle.flatten, "squeeze": paddle.squeeze}, data),
    ),
    Suspect(
        "stored-layout",
        "array_write_ from(x)=pd_op.if|pd_op.while",
        "stores a oneDNN result of a branch or a loop without its layout",
        [
            after(source, stored, take, use)
            for source in (out_of_branch, out_of_loop)
            for take, use in ((sliced_out, fn.relu), (read_out, lambda x: x))
        ],
        PLACEMENT,
        rewrite="cast",
        analysis="loses-layout",
    ),
]

FOLDED = [
    Suspect(
        "folded-dequantize",
        "dequantize_linear origin(x)=parameter origin(scale)=parameter origin(in_state)=parameter",
        "is folded into constants, though it leaves three of its results empty",
        [dequantized_weight],
        FOLDING,
        rewrite="operands",
    ),
    Suspect(
        "folded-branch",
        "if in-top-block constant-operand",
        "has a condition that no input affects, and is folded like an op with no regions",
        [partial(branch_on, lambda: parameter(2)), partial(branch_on, lambda: paddle.ones([2]))],
        FOLDING,
        rewrite="operands",
        spares_executor=True,
    ),
    Suspect(
        "folded-counter",
        "increment_ origin(x)=constant changes-outer-value",
        "advances the counter of a `while`, which is folded into a constant",
        [loop_with_constant_counter],
        FOLDING,
        spares_executor=True,
        rewrite="operands",
    ),
]

bfloat16 = partial(typed, "bfloat16")

# Registered for the type, as far as the names of kernels tell.
HALVES = [
    Suspect(
        "bfloat16-deconv",
        "conv2d_transpose type(x)=bfloat16",
        "has only a oneDNN kernel for bfloat16",
        [lambda: to_float(fn.conv2d_transpose(bfloat16(), bfloat16(4, 4, 3, 3)))],
        rewrite="float32",
    ),
    Suspect(
        "bfloat16-conv",
        "conv2d type(input)=bfloat16 type(filter)=float32",
        "has none for bfloat16 with a filter of float32",
        [lambda: to_float(fn.conv2d(bfloat16(), parameter(4, 4, 3, 3)))],
        rewrite="float32",
    ),
]

KERNELS = RESIZES + ATTRIBUTES + FOLDED + HALVES
