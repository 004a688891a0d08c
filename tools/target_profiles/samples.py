"""Small networks that between them use most ops of real exports. Needs Paddle.

A sample's name may go on, after spaces, with the uses that it is an example of:

    attribute=   the value that the export gives this attribute
    attribute:   the type that the export gives it
    dynamic      adaptive pooling of an input whose size is not fixed
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn
from paddle.vision import ops as vision

Samples = dict[str, Callable[[], Any]]

PIR_FLAG = "FLAGS_enable_pir_api"
UNARY = """abs acos acosh argmax argmin argsort asin asinh assign atan atanh ceil clone cos cosh
cumsum digamma erf erfinv exp expm1 flatten floor isfinite isinf isnan lgamma log log10 log1p log2
logit logsumexp max min neg nonzero numel ones_like prod reciprocal round rsqrt shape sign sin
sinh sort sqrt square squeeze std sum tan tanh tril triu trunc unbind unique unstack var
zeros_like"""
ACTIVATIONS = """celu elu gelu hardshrink hardsigmoid hardswish hardtanh leaky_relu log_sigmoid
log_softmax mish normalize relu relu6 selu sigmoid silu softmax softshrink softsign swish
tanhshrink thresholded_relu"""
BINARY = """add atan2 dist divide equal fmax greater_equal greater_than less_equal less_than matmul
maximum minimum multiply not_equal pow remainder subtract"""
LOGICAL = "logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor"


# The inputs of the sample that is being built, each with its shape and type.
inputs: list[tuple[Any, tuple[int, ...], str]] = []


def data(*shape: int, dtype: str = "float32") -> Any:
    value = paddle.static.data(f"input_{len(inputs)}", shape, dtype)
    inputs.append((value, shape, dtype))
    return value


image = partial(data, 2, 4, 8, 8)
volume = partial(data, 2, 4, 4, 4, 4)
any_size = partial(data, -1, 4, -1, -1)
sequence = partial(data, 2, 5, 4)
index = partial(data, 2, dtype="int64")


def applied(function: Callable[..., Any], count: int, dtype: str = "float32") -> Any:
    return function(*(data(2, 4, 4, dtype=dtype) for _ in range(count)))


def by_name(module: Any, names: str, count: int, dtype: str = "float32") -> Samples:
    return {name: partial(applied, getattr(module, name), count, dtype) for name in names.split()}


def evaluated(layer: Any) -> Any:
    layer.eval()
    return layer


def branches() -> Any:
    x = image()
    return paddle.static.nn.cond(data(1) > 0, lambda: x + 1, lambda: x * 2)


def loop() -> Any:
    start = [paddle.zeros([1], "int64"), image()]
    return paddle.static.nn.while_loop(lambda i, _: i < 3, lambda i, x: [i + 1, x * 2], start)[1]


def tensor_array() -> Any:
    start = paddle.zeros([1], "int64")
    array = paddle.tensor.array_write(image(), start)
    return paddle.tensor.array_read(array, start), paddle.tensor.array_length(array)


def boxes() -> tuple[Any, Any]:
    return data(3, 4), paddle.full([2], 1, "int32") + paddle.arange(2, dtype="int32")


LAYERS: Samples = {
    "conv2d": lambda: nn.Conv2D(4, 4, 3)(image()),
    "conv2d_same": lambda: nn.Conv2D(4, 4, 3, padding="SAME")(any_size()),
    "conv2d data_format=": lambda: nn.Conv2D(8, 4, 3, data_format="NHWC")(image()),
    "depthwise": lambda: nn.Conv2D(4, 4, 3, groups=4)(image()),
    "depthwise data_format=": lambda: nn.Conv2D(8, 8, 3, groups=8, data_format="NHWC")(image()),
    "conv1d": lambda: nn.Conv1D(5, 4, 3)(sequence()),
    "conv3d": lambda: nn.Conv3D(4, 4, 3)(volume()),
    "deconv": lambda: nn.Conv2DTranspose(4, 4, 3)(image()),
    "deconv data_format=": lambda: nn.Conv2DTranspose(8, 4, 3, data_format="NHWC")(image()),
    "depthwise_deconv": lambda: nn.Conv2DTranspose(4, 4, 3, groups=4)(image()),
    "deformable": lambda: vision.DeformConv2D(4, 4, 3)(
        image(), data(2, 18, 6, 6), data(2, 9, 6, 6)
    ),
    "max_pool": lambda: fn.max_pool2d(image(), 2),
    "avg_pool": lambda: fn.avg_pool2d(image(), 2),
    "pool data_format=": lambda: fn.max_pool2d(image(), 2, data_format="NHWC"),
    "global_pool": lambda: fn.adaptive_avg_pool2d(any_size(), 1),
    "adaptive_pool": lambda: fn.adaptive_avg_pool2d(image(), 2),
    "adaptive_pool dynamic": lambda: fn.adaptive_avg_pool2d(any_size(), 2),
    "adaptive_max_pool": lambda: fn.adaptive_max_pool2d(image(), 2),
    "adaptive_max_pool dynamic": lambda: fn.adaptive_max_pool2d(any_size(), 2),
    "pool3d": lambda: fn.max_pool3d(volume(), 2),
    "adaptive_pool3d": lambda: fn.adaptive_avg_pool3d(volume(), 2),
    "adaptive_pool3d dynamic": lambda: fn.adaptive_avg_pool3d(data(-1, 4, -1, -1, -1), 2),
    "batch_norm": lambda: evaluated(nn.BatchNorm2D(4))(image()),
    "group_norm": lambda: nn.GroupNorm(2, 4)(image()),
    "instance_norm": lambda: nn.InstanceNorm2D(4)(image()),
    "layer_norm": lambda: nn.LayerNorm(4)(sequence()),
    "linear": lambda: nn.Linear(4, 3)(sequence()),
    "embedding": lambda: nn.Embedding(5, 4)(index()),
    "prelu": lambda: nn.PReLU()(image()),
    "prelu_channels": lambda: nn.PReLU(4)(image()),
    "softplus beta:": lambda: fn.softplus(image()),
    "dropout": lambda: fn.dropout(image(), training=False),
    "dropout_downscale": lambda: fn.dropout(image(), training=False, mode="downscale_in_infer"),
    "lstm": lambda: evaluated(nn.LSTM(4, 3))(sequence())[0],
    "gru mode=": lambda: evaluated(nn.GRU(4, 3))(sequence())[0],
    "simple_rnn mode=": lambda: evaluated(nn.SimpleRNN(4, 3))(sequence())[0],
    "encoder": lambda: evaluated(nn.TransformerEncoderLayer(4, 2, 8))(sequence()),
    "lenet": lambda: paddle.vision.models.LeNet()(data(-1, 1, 28, 28)),
    "nearest": lambda: fn.interpolate(image(), size=[4, 4]),
    "nearest scale:": lambda: fn.interpolate(image(), scale_factor=2),
    "nearest data_layout= data_format=": lambda: fn.interpolate(
        image(), size=[4, 4], data_format="NHWC"
    ),
    "bilinear": lambda: fn.interpolate(image(), size=[4, 4], mode="bilinear"),
    "bilinear scale:": lambda: fn.interpolate(image(), scale_factor=2, mode="bilinear"),
    "bicubic": lambda: fn.interpolate(image(), size=[4, 4], mode="bicubic"),
    "bicubic scale:": lambda: fn.interpolate(image(), scale_factor=2, mode="bicubic"),
    "pad": lambda: fn.pad(image(), [1, 1, 1, 1]),
    "pad_all": lambda: fn.pad(image(), [1] * 8),
    "pad_reflect mode=": lambda: fn.pad(image(), [1, 1, 1, 1], mode="reflect"),
    "pad_circular mode=": lambda: fn.pad(image(), [1, 1, 1, 1], mode="circular"),
    "pad data_format=": lambda: fn.pad(image(), [1, 1, 1, 1], data_format="NHWC"),
    "pixel_shuffle": lambda: fn.pixel_shuffle(image(), 2),
    "grid_sample": lambda: fn.grid_sample(image(), data(2, 3, 3, 2)),
    "unfold": lambda: fn.unfold(image(), 3),
    "temporal_shift": lambda: fn.temporal_shift(image(), 2),
    "one_hot": lambda: fn.one_hot(index(), 4),
    "cross_entropy": lambda: fn.softmax_with_cross_entropy(data(2, 4), data(2, 1, dtype="int64")),
    "roi_align": lambda: vision.roi_align(image(), *boxes(), 2),
    "prior_box": lambda: vision.prior_box(image(), data(2, 3, 16, 16), [2.0]),
    "yolo_box": lambda: vision.yolo_box(
        data(2, 14, 4, 4), data(2, 2, dtype="int32"), [1, 2, 3, 4], 2, 0.01, 8
    ),
    "matrix_nms": lambda: vision.matrix_nms(data(1, 3, 4), data(1, 2, 3), 0.1, 0.1, 3, 3)[0],
    "branches": branches,
    "loop": loop,
    "tensor_array": tensor_array,
}

TENSORS: Samples = {
    "scale": lambda: image() * 2 + 1,
    "power": lambda: paddle.pow(image(), 2.0),
    "clip": lambda: paddle.clip(image(), 0.2, 0.7),
    "cast": lambda: image().astype("int32"),
    "full": lambda: image() + paddle.full([8], 2.0),
    "full_like": lambda: paddle.full_like(any_size(), 2.0),
    "arange": lambda: index() + paddle.arange(2),
    "linspace": lambda: data(4) + paddle.linspace(0, 1, 4),
    "eye": lambda: data(4, 4) + paddle.eye(4),
    "uniform": lambda: data(4) + paddle.rand([4]),
    "gaussian": lambda: data(4) + paddle.randn([4]),
    "reshape": lambda: image().reshape([2, -1]),
    "reshape_like": lambda: data(-1, 4).reshape([paddle.shape(data(-1, 2))[0], -1]),
    "transpose": lambda: image().transpose([0, 2, 3, 1]),
    "unsqueeze": lambda: image().unsqueeze(1),
    "concat": lambda: paddle.concat([image(), image()], 1),
    "stack": lambda: paddle.stack([image(), image()]),
    "add_n": lambda: paddle.add_n([image(), image()]),
    "split": lambda: paddle.split(image(), 2, 1),
    "split_sections": lambda: paddle.split(image(), [1, 3], 1),
    "slice": lambda: image()[:, 1:3],
    "subscript": lambda: image()[0],
    "strided_slice": lambda: paddle.strided_slice(image(), [2], [0], [8], [2]),
    "expand": lambda: paddle.expand(data(1, 4), [3, 4]),
    "expand_as": lambda: paddle.expand_as(data(1, 4), data(3, 4)),
    "tile": lambda: paddle.tile(data(1, 4), [3, 1]),
    "flip": lambda: paddle.flip(image(), [1]),
    "roll": lambda: paddle.roll(image(), 1, 1),
    "gather": lambda: paddle.gather(image(), index()),
    "gather_nd": lambda: paddle.gather_nd(image(), data(2, 1, dtype="int64")),
    "scatter": lambda: paddle.scatter(data(4, 4), index(), data(2, 4)),
    "index_select": lambda: paddle.index_select(image(), index()),
    "take_along_axis": lambda: paddle.take_along_axis(data(2, 4), data(2, 4, dtype="int64"), 1),
    "repeat_interleave": lambda: paddle.repeat_interleave(image(), 2, 1),
    "where": lambda: paddle.where(image() > 0.5, image(), image()),
    "masked_select": lambda: paddle.masked_select(image(), image() > 0.5),
    "meshgrid": lambda: paddle.meshgrid(data(2), data(3)),
    "topk": lambda: paddle.topk(image(), 2),
    "argmax_axis": lambda: paddle.argmax(image(), 1),
    "mean dim=": lambda: image().mean(),
    "mean_axis": lambda: image().mean([2, 3]),
    "sum_axis": lambda: image().sum(1, keepdim=True),
    "max_axis": lambda: image().max(1),
    "all dim:": lambda: paddle.all(image() > 0.5, 1),
    "any dim:": lambda: paddle.any(image() > 0.5, 1),
    "logical_not": lambda: paddle.logical_not(image() > 0.5),
    "floor_divide": lambda: paddle.floor_divide(index(), index()),
    "bmm": lambda: paddle.bmm(data(2, 4, 4), data(2, 4, 4)),
    "dot": lambda: paddle.dot(data(4), data(4)),
    "einsum": lambda: paddle.einsum("ij,jk->ik", data(2, 4), data(4, 3)),
    "norm": lambda: paddle.linalg.norm(image(), 2, 1),
    "half_relu": lambda: fn.relu(image().astype("float16")).astype("float32"),
    "half_matmul": lambda: paddle.matmul(*[image().astype("float16")] * 2).astype("float32"),
    "integer_sum": lambda: index().sum(),
    "double_exp": lambda: paddle.exp(image().astype("float64")),
}


def raw(op: str, slots: dict[str, Any], outputs: str = "Out", **attributes: Any) -> Any:
    """An op that today's API no longer builds. Only for a ProgramDesc."""
    block = paddle.static.default_main_program().current_block()
    results = {name: block.create_var(dtype="float32") for name in outputs.split()}
    block.append_op(type=op, inputs=slots, outputs=results, attrs=attributes)
    return next(iter(results.values()))


def weight(*shape: int) -> Any:
    return paddle.create_parameter(shape, "float32", default_initializer=nn.initializer.Constant(1))


def resized(op: str, method: str) -> Any:
    return raw(op, {"X": image()}, out_h=4, out_w=4, interp_method=method)


# Ops whose attributes have had more than one spelling.
RESPELLED: Samples = {
    "constant values:": lambda: data(2) + paddle.assign([1.0, 2.0]).astype("float32"),
    "int_constant values:": lambda: index() + paddle.assign([1, 2]).astype("int64"),
    "set_value values:": lambda: paddle.static.setitem(image() + 1, 0, 1.0),
    "set_int_value values:": lambda: paddle.static.setitem(index() + 1, 0, 1),
}

RETIRED: Samples = {
    "mul": lambda: raw("mul", {"X": data(2, 4), "Y": weight(4, 3)}),
    "matmul_v1": lambda: raw("matmul", {"X": data(2, 4), "Y": weight(4, 3)}),
    "flatten2": lambda: raw("flatten2", {"X": image()}, "Out XShape"),
    "nearest_v1 scale:": lambda: resized("nearest_interp", "nearest"),
    "bilinear_v1 scale:": lambda: resized("bilinear_interp", "bilinear"),
    "lookup_table": lambda: raw(
        "lookup_table", {"W": weight(5, 4), "Ids": data(2, 1, dtype="int64")}
    ),
    "affine_channel": lambda: raw(
        "affine_channel", {"X": image(), "Scale": weight(4), "Bias": weight(4)}, data_layout="NCHW"
    ),
    "batch_size_like": lambda: raw(
        "fill_constant_batch_size_like", {"Input": data(-1, 4)}, shape=[-1, 3]
    ),
}


def classifier(name: str, **options: float) -> Any:
    return evaluated(getattr(paddle.vision.models, name)(**options))(data(-1, 3, 64, 64))


# The next two tables are for checking the profiles, and have no part in making them.
TYPED: Samples = {
    f"{name}-{dtype}": build
    for dtype in ("float16", "int32")
    for module, names, count in (
        (paddle, "abs argmax ceil cumsum exp max sqrt sum tanh", 1),
        (fn, "gelu relu silu softmax", 1),
        (paddle, "add divide equal matmul pow remainder", 2),
    )
    for name, build in by_name(module, names, count, dtype).items()
}

NETWORKS: Samples = {
    "mobilenet_v1": partial(classifier, "mobilenet_v1", scale=0.25),
    "mobilenet_v2": partial(classifier, "mobilenet_v2", scale=0.25),
    "mobilenet_v3": partial(classifier, "mobilenet_v3_small", scale=0.5),
    "shufflenet": partial(classifier, "shufflenet_v2_x0_25"),
    "shufflenet_swish": partial(classifier, "shufflenet_v2_swish"),
    "squeezenet": partial(classifier, "squeezenet1_1"),
    "transformer": lambda: evaluated(nn.Transformer(4, 2, 1, 1, 8))(sequence(), sequence()),
}

SAMPLES: Samples = {
    **by_name(paddle, UNARY, 1),
    **by_name(fn, ACTIVATIONS, 1),
    **by_name(paddle, BINARY, 2),
    **by_name(paddle, LOGICAL, 2, "bool"),
    **LAYERS,
    **TENSORS,
    **RESPELLED,
    **({} if paddle.get_flags(PIR_FLAG)[PIR_FLAG] else RETIRED),
}
