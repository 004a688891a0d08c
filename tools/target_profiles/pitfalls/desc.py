"""What the predictor may get wrong in a ProgramDesc, which has passes of its own. Needs Paddle."""

from functools import partial

import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.kernels import CUT_WINDOWS, EMPTY_WINDOWS, resized
from tools.target_profiles.pitfalls.suspect import ACTIVATIONS, Suspect, conv, double, each, normed
from tools.target_profiles.samples import any_size, data, image

AVERAGE = "pool2d type(X)=float32 pooling_type=avg adaptive=0 global_pooling=0"
SAME_IN_BOTH_FORMATS = ("abs", "clip", "gelu", "relu", "sigmoid", "sqrt", "tanh")

DESC = [
    Suspect(
        "desc-nearest-fraction",
        "nearest_interp_v2 type(X)=float32 align_corners=0 resizes-unevenly",
        "scales by a factor that is not a whole number, where oneDNN picks other elements",
        [
            partial(resized, "nearest", size=[13, 11]),
            lambda: fn.interpolate(any_size(), scale_factor=0.5),
        ],
        rewrite="float64",
    ),
    Suspect(
        "desc-divide-smaller",
        "elementwise_div type(X)=float32 widens-operand shape(Y)=@out",
        "broadcasts its dividend, which oneDNN mistakes for the divisor",
        [lambda: data(4) / data(2, 3, 4), lambda: data(1, 4) / data(3, 4)],
        rewrite="float64",
    ),
    Suspect(
        "desc-activation-after-arithmetic",
        "elementwise_add|elementwise_sub|elementwise_mul type(X)=float64|int32|int64 > {}",
        "follows arithmetic on integers or float64",
        each({op: ACTIVATIONS[op] for op in SAME_IN_BOTH_FORMATS}, lambda: double() - double()),
        "elementwise_act_onednn_fuse_pass",
        rewrite="barrier",
    ),
    Suspect(
        "desc-layer-norm-no-bias",
        "layer_norm type(X)=float32 origin(Scale)!=none origin(Bias)=none",
        "has a scale and no bias",
        [lambda: nn.LayerNorm(8, bias_attr=False)(image())],
        rewrite="float64",
    ),
    Suspect(
        "desc-layer-norm-no-scale",
        "layer_norm type(X)=float32 origin(Scale)=none origin(Bias)!=none",
        "has a bias and no scale",
        [lambda: nn.LayerNorm(8, weight_attr=False)(image())],
        rewrite="float64",
    ),
    Suspect(
        "desc-batch-norm-no-scale",
        "batch_norm in-top-block type(X)=float32 origin(Scale)=none",
        "has no scale",
        [lambda: normed(image(), weight_attr=False), lambda: normed(conv(), weight_attr=False)],
    ),
    Suspect(
        "desc-batch-norm-no-bias",
        "batch_norm in-top-block type(X)=float32 origin(Scale)!=none origin(Bias)=none",
        "has no bias",
        [lambda: normed(image(), bias_attr=False), lambda: normed(conv(), bias_attr=False)],
    ),
    Suspect(
        "desc-pool-inclusive-ceil",
        f"{AVERAGE} exclusive=0 cuts-window",
        "averages a window that `ceil_mode` or uneven padding cuts short, without `exclusive`",
        CUT_WINDOWS,
        rewrite="float64",
    ),
    Suspect(
        "desc-pool-empty-window",
        f"{AVERAGE} ceil_mode=1 exclusive=1 pads-whole-window",
        "needs a whole window of padding for `ceil_mode`",
        EMPTY_WINDOWS,
        rewrite="float64",
    ),
    Suspect(
        "desc-softplus-threshold",
        "softplus type(X)=float32 threshold<5",
        "has a `threshold`, which oneDNN ignores",
        [lambda: fn.softplus(image(), 3, 1)],
        rewrite="float64",
    ),
    Suspect(
        "desc-negative-permutation",
        "transpose2 type(X)=float32 axis<0",
        "has a negative axis",
        [lambda: image().transpose([0, -1, 1, 2])],
        rewrite="float64",
    ),
    Suspect(
        "desc-matmul-broadcast",
        "matmul_v2 > elementwise_add origin(other)=computed widens-operand",
        "broadcasts the result of a `matmul_v2`",
        [lambda: data(1, 4) @ data(4, 4) + data(3, 4)],
        "matmul_elementwise_add_onednn_fuse_pass",
        rewrite="barrier",
    ),
]
