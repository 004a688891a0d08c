"""Chains of PIR ops that a pass of the predictor may fuse wrongly. Needs Paddle."""

from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.suspect import (
    ACTIVATIONS,
    Build,
    Suspect,
    after,
    conv,
    double,
    each,
    integers,
    listed,
    normed,
    parameter,
    typed,
)
from tools.target_profiles.samples import data, image, volume

NOT_FOR_ONEDNN = "float64|int32|int64|bool"
CONV = "conv2d|depthwise_conv2d"
BIAS = "add origin(other)=parameter"
MAYBE_BIAS_AND_NORM = "add? origin(other)=parameter > batch_norm_|batch_norm?"
MAYBE_RESIDUAL = "add? shape(other)=@previous"
ARITHMETIC = f"add|subtract|multiply type(x)={NOT_FOR_ONEDNN}"
FACTOR = "scale bias=0 value(scale)!=1"
RESHAPE = "reshape value(shape)!=0"
UNSQUEEZE = "unsqueeze origin(axis)=constant"
SQUEEZE = "squeeze origin(axis)=constant shape(axis)!=0 rank(out)!=@x"
# Leaky ReLU after a convolution is a pitfall of its own.
OTHER_ACTIVATIONS = {op: layer for op, layer in ACTIVATIONS.items() if op != "leaky_relu"}


def transposed(dtype: str = "float32") -> Any:
    return typed(dtype, 2, 3, 4).transpose([1, 0, 2])


def of_other_types(build: Any) -> list[Build]:
    return [partial(build, dtype) for dtype in NOT_FOR_ONEDNN.split("|")]


def double_conv(bias: bool = False) -> Any:
    weights = partial(parameter, dtype="float64")
    return fn.conv2d(double(), weights(4, 4, 3, 3), weights(4) if bias else None)


def double_product() -> Any:
    return double(2, 4) @ double(4, 4)


def fused(name: str, pattern: str, reason: str, samples: Any, blamed: str) -> Suspect:
    return Suspect(name, pattern, reason, samples, blamed, rewrite="barrier")


LEAKY = [
    fused(
        "leaky-relu-after-conv",
        f"{CONV} > {MAYBE_BIAS_AND_NORM} > {MAYBE_RESIDUAL} > leaky_relu",
        "follows a convolution",
        [
            after(build, fn.leaky_relu)
            for build in (
                conv,
                lambda: conv(bias=True),
                lambda: conv(groups=4),
                lambda: normed(conv()),
                lambda: data(2, 8, 8, 8) + normed(conv(bias=True)),
            )
        ],
        "conv_activation_onednn_fuse_pass conv_activation_mkldnn_fuse_pass",
    ),
    fused(
        "leaky-relu-after-convs",
        f"{CONV} > {MAYBE_BIAS_AND_NORM} > builtin.combine > concat > leaky_relu",
        "follows a `concat` of convolutions",
        [lambda: fn.leaky_relu(paddle.concat([conv(), conv()], 1))],
        "conv_concat_activation_onednn_fuse_pass conv_concat_activation_mkldnn_fuse_pass",
    ),
    fused(
        "leaky-relu-after-matmul",
        "matmul > add origin(other)=computed > leaky_relu",
        "follows a `matmul` and an `add`",
        [lambda: fn.leaky_relu(data(2, 4) @ parameter(4, 4) + data(2, 4))],
        "matmul_activation_fuse_pass",
    ),
]

# The passes do not look at the data type, and oneDNN has no kernel for the fused op.
OTHER_TYPES = [
    fused(
        "activation-after-arithmetic",
        f"{ARITHMETIC} > {{}}",
        "is dropped after arithmetic on integers or float64",
        each(ACTIVATIONS, lambda: double() * 9 - double()),
        "elementwise_act_onednn_fuse_pass",
    ),
    fused(
        "scale-after-arithmetic",
        f"add|subtract|multiply|divide type(x)={NOT_FOR_ONEDNN} > {FACTOR}",
        "is dropped after arithmetic on integers or float64",
        [
            lambda: (integers() + integers()) * 3,
            lambda: -(integers() - integers()),
            lambda: typed("int32") * typed("int32") * 2,
            lambda: double() / double() * 2,
        ],
        "operator_scale_onednn_fuse_pass",
    ),
    fused(
        "unsqueeze-after-multiply",
        f"multiply type(x)={NOT_FOR_ONEDNN} > {UNSQUEEZE}",
        "is dropped after a `multiply` of integers, booleans or float64",
        of_other_types(lambda dtype: (typed(dtype) * typed(dtype)).unsqueeze(1)),
        "operator_unsqueeze_onednn_fuse_pass",
    ),
    fused(
        "reshape-after-transpose",
        f"transpose type(x)={NOT_FOR_ONEDNN} > {RESHAPE}",
        "follows a `transpose` of integers, booleans or float64",
        of_other_types(lambda dtype: transposed(dtype).reshape([-1, 4])),
        "operator_reshape_onednn_fuse_pass",
    ),
    fused(
        "unsqueeze-after-transpose",
        f"transpose type(x)={NOT_FOR_ONEDNN} > {UNSQUEEZE}",
        "follows a `transpose` of integers, booleans or float64",
        of_other_types(lambda dtype: transposed(dtype).unsqueeze(1)),
        "operator_unsqueeze_onednn_fuse_pass",
    ),
    fused(
        "transpose-after-squeeze",
        f"{SQUEEZE} type(x)={NOT_FOR_ONEDNN} > transpose",
        "follows a `squeeze` of integers, booleans or float64",
        of_other_types(lambda dtype: typed(dtype, 2, 1, 3).squeeze(1).transpose([1, 0])),
        "squeeze_transpose_onednn_fuse_pass",
    ),
    fused(
        "float64-conv-activation",
        "conv2d type(input)=float64 > {}",
        "follows a convolution in float64",
        each(OTHER_ACTIVATIONS, double_conv),
        "conv_activation_onednn_fuse_pass conv_activation_mkldnn_fuse_pass",
    ),
    fused(
        "float64-conv-bias",
        f"conv2d type(input)=float64 > {BIAS}",
        "adds the bias of a convolution in float64",
        [lambda: double_conv(bias=True)],
        "conv2d_bias_fuse_pass",
    ),
    fused(
        "float64-matmul-activation",
        "matmul type(x)=float64 > {}",
        "follows a `matmul` in float64",
        each(ACTIVATIONS, double_product),
        "matmul_activation_fuse_pass",
    ),
    fused(
        "float64-matmul-add",
        "matmul type(x)=float64 > add origin(other)=computed",
        "follows a `matmul` in float64",
        [lambda: double_product() + double(2, 4)],
        "matmul_elementwise_add_fuse_pass",
    ),
    fused(
        "float64-matmul-scale",
        f"matmul type(x)=float64 > {FACTOR}",
        "follows a `matmul` in float64",
        [lambda: double_product() * 3],
        "operator_scale_onednn_fuse_pass",
    ),
    fused(
        "float64-scale-matmul",
        f"{FACTOR} type(x)=float64 > matmul",
        "follows a `scale` in float64",
        [lambda: (double(2, 4) * 3) @ double(4, 4)],
        "scale_matmul_fuse_pass",
    ),
]

# The fused op declares its result with the shape of before the second op, which a list checks.
STALE_SHAPES = [
    fused(
        "listed-transpose-reshape",
        # Other passes come first for attention's `transpose`, and for a shuffle of channels.
        f"transpose type(x)=float32 from(x)!=pd_op.matmul rank(x)!=5 > {RESHAPE} rank(out)!=@x"
        " >> builtin.combine",
        "takes a `transpose` that is reshaped",
        [
            after(lambda: transposed().reshape([-1, 4]), listed),
            after(lambda: conv().transpose([0, 2, 3, 1]).reshape([2, -1, 4]), listed),
        ],
        "operator_reshape_onednn_fuse_pass",
    ),
    fused(
        "listed-unsqueeze",
        f"transpose|multiply type(x)=float32 > {UNSQUEEZE} >> builtin.combine",
        "takes a `transpose` or `multiply` that is unsqueezed",
        [
            after(lambda: transposed().unsqueeze(1), listed),
            after(lambda: (image() * image()).unsqueeze(-1), listed),
        ],
        "operator_unsqueeze_onednn_fuse_pass",
    ),
    fused(
        "listed-squeeze-transpose",
        f"{SQUEEZE} type(x)=float32 > transpose >> builtin.combine",
        "takes a `squeeze` that is transposed",
        [after(lambda: data(2, 1, 3, 4).squeeze(1).transpose([1, 0, 2]), listed)],
        "squeeze_transpose_onednn_fuse_pass",
    ),
]

BROADCASTS = [
    fused(
        "matmul-broadcast",
        "matmul > add origin(other)=computed widens-operand",
        "broadcasts the result of a `matmul`",
        [
            lambda: data(1, 4) @ data(4, 4) + data(3, 4),
            lambda: data(2, 3, 4) + data(3, 4) @ parameter(4, 4),
        ],
        "matmul_elementwise_add_fuse_pass",
    ),
    fused(
        "conv-flat-bias",
        "conv2d data_format=NCHW > add from(other)=builtin.parameter rank(other)=1",
        "adds a parameter of one axis to a convolution",
        [lambda: conv() + parameter(8), lambda: conv() + parameter(1)],
        "conv2d_bias_fuse_pass",
    ),
    fused(
        "grouped-deconv-norm",
        "conv2d_transpose groups>1 data_format=NCHW > batch_norm_|batch_norm",
        "follows a grouped `conv2d_transpose`",
        [
            lambda: normed(nn.Conv2DTranspose(4, 4, 3, groups=2, bias_attr=False)(image())),
            lambda: normed(nn.Conv2DTranspose(4, 8, 3, groups=2, bias_attr=False)(image())),
        ],
        "conv2d_transpose_bn_fuse_pass",
    ),
    # No rewrite: kept from its bias, the convolution runs and gives other results.
    Suspect(
        "channels-last-conv3d-bias",
        f"conv3d data_format=NDHWC|NHWC > {BIAS}",
        "adds the bias of a `conv3d` with its channels last",
        [lambda: nn.Conv3D(4, 6, 3, data_format="NDHWC")(volume())],
        "conv3d_bias_fuse_pass",
        rewrite="float64",
    ),
]

FUSIONS = LEAKY + OTHER_TYPES + STALE_SHAPES + BROADCASTS
