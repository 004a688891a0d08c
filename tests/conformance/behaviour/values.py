"""Probes of what an op computes, against NumPy. Needs Paddle."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .probe import BOTH, DESC, Answers, probe
from .subjects import SingleOp, equal

# Given the op, its first result and its inputs, whether the result is as the trait says.
Test = Callable[..., Any]


def computes(trait: str, test: Test, *lines: str, releases: tuple[str, ...] = BOTH) -> None:
    @probe(trait, "run", releases, *lines)
    def question(line: str) -> Answers:
        op = SingleOp.of(line)
        return {op.type: test(op, op.run()[0], *op.inputs)}


def correlation(image: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return np.tensordot(sliding_window_view(image, kernel.shape), kernel, kernel.ndim)


def convolves(_: SingleOp, out: Any, image: Any, kernel: Any) -> bool:
    return equal(out[0, 0], correlation(image[0, 0], kernel[0, 0]))


def spreads(_: SingleOp, out: Any, image: Any, kernel: Any) -> bool:
    padded = np.pad(image[0, 0], kernel.shape[-1] - 1)
    return equal(out[0, 0], correlation(padded, np.flip(kernel[0, 0])))


def is_standard(out: np.ndarray, kept_axis: int) -> bool:
    rows = np.moveaxis(out, kept_axis, 0).reshape(out.shape[kept_axis], -1)
    return np.allclose(rows.mean(1), 0, atol=1e-3) and np.allclose(rows.std(1), 1, atol=1e-2)


def drops(_: SingleOp, out: Any, x: Any) -> bool:
    return 0 < np.count_nonzero(out) < out.size and equal(out[out != 0], x[out != 0])


def compares(_: SingleOp, out: Any, x: Any, y: Any) -> bool:
    orders = (x < y, x <= y, x == y, x != y, x >= y, x > y, np.array_equal(x, y))
    return out.dtype == bool and any(equal(out, each) for each in orders)


def keeps_best_box(_: SingleOp, out: Any, boxes: Any, scores: Any) -> bool:
    """The boxes coincide, so one is left for each class, with its label and its score."""
    return equal(sorted(out[:, :2].tolist()), list(enumerate(scores.max(-1).flat)))


def selects(op: SingleOp, out: Any, *inputs: Any) -> bool:
    return all(equal(op.run(*inputs[:2], np.int32([at]))[0], inputs[at]) for at in (0, 1))


def passes_on(op: SingleOp, out: Any, *inputs: Any) -> bool:
    return all(map(equal, op.run()[:2], inputs))


WINDOWS = (
    "conv2d Input=f[1,1,4,4] Filter=f[1,1,2,2]",
    "depthwise_conv2d Input=f[1,1,4,4] Filter=f[1,1,2,2]",
    "conv3d Input=f[1,1,3,4,4] Filter=f[1,1,2,2,2]",
    "conv2d_transpose Input=f[1,1,4,4] Filter=f[1,1,2,2]",
    "depthwise_conv2d_transpose Input=f[1,1,4,4] Filter=f[1,1,2,2]",
    "conv3d_transpose Input=f[1,1,3,4,4] Filter=f[1,1,2,2,2]",
)
NORMS = (
    "batch_norm X=f[3,2,2,2] Scale=f[2]:1,1 Bias=f[2]:0,0 Mean=f[2] Variance=f[2]"
    " -> Y MeanOut=Mean VarianceOut=Variance SavedMean SavedVariance ReserveSpace",
    "layer_norm X=f[3,2,2,2]",
    "group_norm X=f[3,2,2,2] | groups=1",
    "instance_norm X=f[3,2,2,2]",
)
ARITHMETIC = [
    f"{name} X=f[3,3] Y=f[3,3]"
    for name in ("elementwise_add", "elementwise_sub", "elementwise_mul", "matmul_v2")
]
COMPARISONS = [
    f"{name} X=f[4]:1,2,3,0 Y=f[4]:2,2,2,2"
    for name in ("equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal")
]
BOXES = "BBoxes=f[1,2,4]:0,0,4,4,0,0,4,4 Scores=f[1,3,2]"
LIMITS = "score_threshold=0.01 nms_top_k=9 keep_top_k=9 background_label=-1"
RESHAPE = "reshape2 X=f[2,3] -> Out | shape=[3,2]"
TRANSPOSE = "transpose2 X=f[2,3] -> Out | axis=[1,0]"
SLICE = "slice Input=f[2,3] | axes=[1] starts=[0] ends=[2]"
TILE = "tile X=f[2,3] | repeat_times=[2,1]"
SCALE = "scale X=f[2,3] | scale=2.0"
FILL_LIKE = "fill_any_like X=f[2,3] | value=2.0"
RANGE = "range Start=f[1]:2 End=f[1]:7 Step=f[1]:1"

computes("Convolution", convolves, *WINDOWS)
computes("TransposedConvolution", spreads, *WINDOWS)
computes("SampleNorm", lambda _, out, *inputs: is_standard(out, 0), *NORMS)
computes("BatchNorm", lambda _, out, *x: is_standard(out, 1) and not is_standard(out, 0), *NORMS)
computes("Addition", lambda _, out, x, y: equal(out, x + y), *ARITHMETIC)
computes("Subtraction", lambda _, out, x, y: equal(out, x - y), *ARITHMETIC)
computes("MatrixProduct", lambda _, out, x, y: equal(out, x @ y), *ARITHMETIC)
computes("Compares", compares, *COMPARISONS, "logical_and X=f[4]:1,2,3,0 Y=f[4]:2,2,2,2")
computes("Dropout", drops, "dropout X=f[64]", "bernoulli X=f[64]", "relu X=f[64]")
computes(
    "RunningSum",
    lambda _, out, x: equal(out, np.cumsum(x)),
    *("cumsum X=f[5]", "cumprod X=f[5] | dim=0", "logcumsumexp X=f[5]"),
)
computes(
    "CountsUp",
    lambda _, out, start, end, *rest: equal(out, np.arange(start[0], end[0])),
    *(RANGE, "linspace Start=f[1]:2 Stop=f[1]:7 Num=i[1]:5 | dtype=5"),
)
computes(
    "FillsWithValue",
    lambda _, out, *inputs: set(out.flat) == {2},
    *("fill_constant | shape=[3] value=2.0 dtype=5", FILL_LIKE, SCALE),
)
computes(
    "Reshapes",
    lambda _, out, x: equal(out, x.reshape(3, 2)),
    *(RESHAPE, TRANSPOSE, "unsqueeze2 X=f[2,3] -> Out | axes=[0]"),
)
computes("KeepsElements", lambda _, out, x: set(out.flat) == set(x.flat), RESHAPE, TILE, SLICE)
computes(
    "PicksElements",
    lambda _, out, x: set(out.flat) <= set(x.flat),
    *(RESHAPE, TRANSPOSE, TILE, SLICE, SCALE, "reduce_max X=f[2,3]", "reduce_sum X=f[2,3]"),
)
computes(
    "SuppressesBoxes",
    keeps_best_box,
    f"multiclass_nms3 {BOXES} | {LIMITS}",
    f"matrix_nms {BOXES} | {LIMITS} post_threshold=0.01",
    "box_coder PriorBox=f[2,4]:0,0,4,4,0,0,4,4 TargetBox=f[3,4]",
)
computes(
    "EmbeddingLookup",
    lambda _, out, table: equal(out, table[[[2, 0], [1, 1], [0, 2]]]),
    "lookup_table_v2 W=f[3,4] Ids=l[3,2]:2,0,1,1,0,2",
    "index_sample X=f[3,4] Index=l[3,2]:2,0,1,1,0,2",
)
computes(
    "Dequantizes",
    lambda _, out, x, *rest: out.dtype == np.float32 and equal(out, x / 127 * 2),
    "dequantize_linear X=s[3]:5,-9,127 Scale=f[1]:2 ZeroPoint=f[1]:0 -> Y | quant_axis=-1",
    "scale X=s[3]:5,-9,127 | scale=0.015748",
    releases=DESC,
)
computes(
    "Selects",
    selects,
    *("select_input X=f[1,2]+f[1,2] Mask=i[1]", "concat X=f[1,2]+f[1,2] AxisTensor=i[1]"),
    releases=DESC,
)
computes(
    "PassesOn",
    passes_on,
    "check_finite_and_unscale X=f[2]+f[3] Scale=f[1]:1 -> Out*2 FoundInfinite",
    "meshgrid X=f[2]+f[3] -> Out*2",
)
# A gradient has a direction, and what describes it has none.
computes(
    "Measures",
    lambda op, out, x: equal(op.run(-x)[0], out),
    *("squared_l2_norm X=f[2,3]", "p_norm X=f[2,3]", "shape Input=f[2,3]", "size Input=f[2,3]"),
    *(FILL_LIKE, SCALE, "reduce_sum X=f[2,3]"),
)
# Nothing of the input is lost when the result is written over.
computes(
    "Placeholder",
    lambda op, out, x: equal(op.run(x + 1)[0], out),
    *(FILL_LIKE, "fill_zeros_like X=f[2,3]", "assign X=f[2,3]", SCALE),
    releases=DESC,
)
