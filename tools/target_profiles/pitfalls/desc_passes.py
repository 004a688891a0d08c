"""ProgramDescs that the executor runs and a pass of the predictor trips over. Needs Paddle."""

from copy import deepcopy
from functools import partial
from typing import Any

import paddle
import paddle.nn.functional as fn
from paddle import nn

from tools.target_profiles.pitfalls.suspect import Suspect, conv, normed, parameter
from tools.target_profiles.samples import data, image


def first(ops: Any, op_type: str) -> Any:
    return next(op for op in ops if op.type == op_type)


def repeat(op_type: str, ops: Any) -> None:
    ops.insert(list(ops).index(first(ops, op_type)), deepcopy(first(ops, op_type)))


def drop_attribute(op_type: str, name: str, ops: Any) -> None:
    attributes = first(ops, op_type).attrs
    attributes.remove(next(one for one in attributes if one.name == name))


def set_flag(op_type: str, name: str, ops: Any) -> None:
    next(one for one in first(ops, op_type).attrs if one.name == name).b = True


def count_axis_from_end(ops: Any) -> None:
    """Of an operand with two axes."""
    next(one for one in first(ops, "split").attrs if one.name == "axis").i -= 2


def repeat_bias(ops: Any) -> None:
    names = next(
        one for one in first(ops, "layer_norm").inputs if one.parameter == "Bias"
    ).arguments
    names.append(names[0])


def fetch_only_second(ops: Any) -> None:
    """Every sample's last output is computed from a parameter alone."""
    first(ops, "fetch").inputs[0].arguments[0] = ops[-1].inputs[0].arguments[0]
    del ops[-1]


def scaled_and_kept(product: Any) -> Any:
    return [product * 2, paddle.sin(product)]


def reshaped_by_sizes() -> Any:
    x = data(2, 3, 4)
    return x.reshape([paddle.shape(x)[0], 12])


DESC_PASSES = [
    Suspect(
        "desc-pass-unread-constant",
        "fill_constant unread-in-top-block",
        "has a result that no op reads",
        [lambda: image() > 0, lambda: data(2, 4) + paddle.ones([4])],
        "squared_mat_sub_fuse_pass",
        edit=partial(repeat, "fill_constant"),
    ),
    Suspect(
        "desc-pass-shared-product",
        "matmul_v2 in-top-block origin(Y)=parameter several-readers >> scale bias=0",
        "scales a product that another op reads too",
        [
            lambda: scaled_and_kept(data(2, 4) @ parameter(4, 3)),
            lambda: scaled_and_kept(data(2, 5, 4) @ parameter(4, 3)),
        ],
        "matmul_v2_scale_fuse_pass",
    ),
    Suspect(
        "desc-pass-constant-output",
        "fetch only-writer constant-operand",
        "gives the only output, which no input affects",
        [lambda: data(2, 4) @ parameter(4, 3)],
        "constant_folding_pass",
        edit=fetch_only_second,
    ),
    Suspect(
        "desc-pass-trainable-statistics",
        "batch_norm in-top-block trainable_statistics=1 from(X)!=conv2d > relu",
        "follows a batch norm with `trainable_statistics`",
        [lambda: fn.relu(normed(image())), lambda: fn.relu(normed(conv(bias=True)))],
        "batch_norm_act_fuse_pass",
        edit=partial(set_flag, "batch_norm", "trainable_statistics"),
    ),
    Suspect(
        "desc-pass-default-scale",
        "matmul_v2|elementwise_add|elementwise_sub|elementwise_mul > scale in-top-block -scale",
        "leaves out `scale`, which a pass reads with no default",
        [lambda: nn.Linear(4, 3)(data(2, 4)), lambda: image() * image()],
        "operator_scale_onednn_fuse_pass",
        edit=partial(drop_attribute, "scale", "scale"),
    ),
    Suspect(
        "desc-split-negative-axis",
        "split in-top-block type(X)=float32 num=0 axis=-1",
        "has the axis -1, which oneDNN's kernel does not count from the end",
        [
            lambda: paddle.split(data(4, 12), [4, 6, 2], 1),
            lambda: paddle.split(data(3, 4), [1, 3], 1),
        ],
        edit=count_axis_from_end,
    ),
    Suspect(
        "desc-layer-norm-two-inputs",
        "layer_norm in-top-block type(X)=float32 several-in-slot",
        "has two variables in an input that takes one",
        [lambda: nn.LayerNorm(8)(image()), lambda: nn.LayerNorm(4)(data(2, 3, 4))],
        edit=repeat_bias,
    ),
    Suspect(
        "desc-pass-default-shape",
        "reshape2 in-top-block -shape",
        "leaves out `shape`, which a pass reads with no default",
        [reshaped_by_sizes],
        "shuffle_channel_mkldnn_detect_pass shuffle_channel_onednn_detect_pass",
        edit=partial(drop_attribute, "reshape2", "shape"),
    ),
]
