"""Uses of ops that a converter may take, and turn into something else. Needs Paddle."""

from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.kernels import pooled, resized
from tools.target_profiles.pitfalls.suspect import Build, Suspect, after
from tools.target_profiles.samples import data, image


def put(accumulate: bool, mask: bool = False) -> Any:
    x = image() + 1
    indices = (x > 1,) if mask else (paddle.arange(2), paddle.arange(2) + 1)
    return paddle.index_put(x, indices, data(1), accumulate)


def with_layer_norm(x: Any) -> Any:
    """It makes paddle2onnx choose a later opset, as most real models do."""
    return nn.LayerNorm(8)(x)


def assigned(index: Any, value: Build) -> Any:
    return paddle.static.setitem(image() + 1, index, value())


def list_in_loop() -> Any:
    def step(i: Any, steps: Any) -> list[Any]:
        return [i + 1, paddle.tensor.array_write(x * i.astype("float32"), i, steps)]

    x, start = data(2, 4), [paddle.zeros([1], "int64"), paddle.tensor.create_array("float32")]
    steps = paddle.static.nn.while_loop(lambda i, _: i < 3, step, start)[1]
    return paddle.tensor.manipulation.tensor_array_to_tensor(steps, 0, True)[0]


# A tool that gets this wrong is not set up to run anything.
CONTROL = Suspect("control", "", "", [lambda: fn.relu(image())])

# The name, the pattern in PIR and in a ProgramDesc, the reason, and the samples.
USES: list[tuple[str, str, str, str, list[Build]]] = [
    (
        "leaky-relu",
        "leaky_relu",
        "leaky_relu",
        "loses its negative slope",
        [lambda: fn.leaky_relu(image(), 0.3), lambda: fn.leaky_relu(image())],
    ),
    (
        "group-norm",
        "group_norm",
        "group_norm",
        "loses its `epsilon`",
        [lambda: nn.GroupNorm(2, 4)(image() * 0.003), lambda: nn.GroupNorm(2, 4, 0.5)(image())],
    ),
    (
        "softplus",
        "softplus beta!=1",
        "softplus beta!=1",
        "has a `beta`",
        [lambda: fn.softplus(image(), 3)],
    ),
    (
        "pad-value",
        "pad3d mode=constant pad_value!=0",
        "pad3d mode=constant value!=0",
        "pads with a value other than 0",
        [lambda: fn.pad(image(), [1, 1, 1, 1], value=2.0)],
    ),
    (
        "index-put-mask",
        "index_put|index_put_ accumulate=0 type(indices)=bool",
        "index_put accumulate=0 type(indices)=bool",
        "is indexed by a mask",
        [partial(put, False, True)],
    ),
    (
        "index-put",
        "index_put|index_put_ accumulate=0 type(indices)=int64",
        "index_put accumulate=0 type(indices)=int64",
        "is indexed by tensors",
        [partial(put, False), after(partial(put, False), with_layer_norm)],
    ),
    (
        "index-put-accumulate",
        "index_put|index_put_ accumulate=1",
        "index_put accumulate=1",
        "accumulates",
        [partial(put, True), after(partial(put, True), with_layer_norm)],
    ),
    (
        "set-value",
        "set_value|set_value_",
        "set_value origin(ValueTensor)=none values!=0",
        "assigns a number to a slice",
        [partial(assigned, index, lambda: 2.0) for index in (0, (slice(None), slice(1, 3)))],
    ),
    (
        "set-value-tensor",
        "set_value_with_tensor|set_value_with_tensor_",
        "set_value origin(ValueTensor)!=none",
        "assigns a tensor to a slice",
        [
            partial(assigned, 0, lambda: data(4, 8, 8)),
            partial(assigned, (slice(None), slice(1, 3)), lambda: data(2, 2, 8, 8)),
        ],
    ),
    (
        "list-in-loop",
        "array_write_ in-loop",
        "write_to_array in-loop",
        "fills a list in a loop",
        [list_in_loop],
    ),
    (
        "bilinear-corners",
        "bilinear_interp align_corners=1 resizes",
        "bilinear_interp_v2 align_corners=1 resizes",
        "has `align_corners`",
        [partial(resized, "bilinear", size=[size] * 2, align_corners=True) for size in (4, 16)],
    ),
    (
        "bilinear-align-mode",
        "bilinear_interp align_corners=0 align_mode=1 resizes",
        "bilinear_interp_v2 align_corners=0 align_mode=1 resizes",
        "has `align_mode` 1",
        [partial(resized, "bilinear", size=[size] * 2, align_mode=1) for size in (4, 16)],
    ),
    (
        "bicubic",
        "bicubic_interp align_corners=0 resizes",
        "bicubic_interp_v2 align_corners=0 resizes",
        "is converted to another interpolation",
        [partial(resized, "bicubic", size=[size] * 2) for size in (5, 16)],
    ),
    (
        "nearest-fraction",
        "nearest_interp resizes-unevenly",
        "nearest_interp_v2 align_corners=0 resizes-unevenly",
        "scales by no whole number",
        [partial(resized, "nearest", size=[13, 11]), partial(resized, "nearest", size=[3, 3])],
    ),
    (
        "adaptive-pool",
        "pool2d adaptive=1 pooling_type=avg pools-unevenly",
        "pool2d adaptive=1 pooling_type=avg pools-unevenly",
        "pools adaptively to a size that does not divide its input's",
        [lambda: fn.adaptive_avg_pool2d(image(), 3), lambda: fn.adaptive_avg_pool2d(image(), 5)],
    ),
    (
        "pool-inclusive-ceil",
        "pool2d pooling_type=avg adaptive=0 ceil_mode=1 exclusive=0 paddings=0 adds-window",
        "pool2d pooling_type=avg adaptive=0 ceil_mode=1 exclusive=0 paddings=0 adds-window",
        "averages a partial window, with `ceil_mode` and without `exclusive`",
        [partial(pooled, 7, 2, exclusive=False), partial(pooled, 8, 3, 2, exclusive=False)],
    ),
    (
        "cumsum-flat",
        "cumsum flatten=1 rank(x)>1",
        "cumsum flatten=1 rank(X)>1",
        "runs over all axes",
        [lambda: paddle.cumsum(data(3, 4))],
    ),
    (
        "float-floor-divide",
        "floor_divide type(x)=float32",
        "elementwise_floordiv type(X)=float32",
        "divides real numbers",
        [lambda: paddle.floor_divide(image().abs() * 5, image().abs() + 1)],
    ),
    (
        "scale-bias-first",
        "scale bias_after_scale=0 bias!=0 value(scale)!=1",
        "scale bias_after_scale=0 bias!=0 scale!=1",
        "adds its bias before it scales",
        [lambda: paddle.scale(image(), 3.0, 1.0, False)],
    ),
]

PIR = [Suspect(name, pattern, reason, samples) for name, pattern, _, reason, samples in USES]
DESC = [Suspect(f"desc-{name}", pattern, why, samples) for name, _, pattern, why, samples in USES]
