"""One ProgramDesc for each op that `fix --target` can write with others. Needs Paddle 2."""

from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.base.proto import framework_pb2

from ..isolation import one_line
from . import data

IMAGE = [2, 4, 3, 5]
UNARY = (
    *("brelu", "fill_zeros_like", "mish", "reciprocal", "relu6", "rsqrt", "share_data", "silu"),
    *("softsign", "square", "swish", "tanh_shrink"),
)
# The op, the shapes of its inputs, and its attributes.
SAMPLES: list[tuple[str, dict[str, list[int]], dict[str, Any]]] = [
    *((op, {"X": IMAGE}, {}) for op in UNARY),
    ("affine_channel", {"X": IMAGE, "Scale": [4], "Bias": [4]}, {"data_layout": "NCHW"}),
    ("affine_channel", {"X": IMAGE, "Scale": [5], "Bias": [5]}, {"data_layout": "NHWC"}),
    ("bmm", {"X": [2, 3, 4], "Y": [2, 4, 5]}, {}),
    ("brelu", {"X": IMAGE}, {"t_min": -0.5, "t_max": 1.0}),
    ("channel_shuffle", {"X": [2, 6, 3, 5]}, {"groups": 2}),
    ("shuffle_channel", {"X": [2, 6, 3, 5]}, {"group": 3}),
    ("expand_as_v2", {"X": [3, 1], "Y": IMAGE}, {"target_shape": IMAGE}),
    *((op, {"X": IMAGE}, {"axis": axis}) for op in ("flatten", "flatten2") for axis in (1, 2, 3)),
    ("mish", {"X": IMAGE}, {"threshold": 1.0}),
    ("mul", {"X": IMAGE, "Y": [60, 2]}, {}),
    ("mul", {"X": IMAGE, "Y": [5, 2]}, {"x_num_col_dims": 3}),
    ("mul", {"X": IMAGE, "Y": [15, 2]}, {"x_num_col_dims": 2}),
    ("prelu", {"X": IMAGE, "Alpha": [1]}, {"mode": "all"}),
    ("prelu", {"X": IMAGE, "Alpha": [4]}, {"mode": "channel"}),
    ("prelu", {"X": IMAGE, "Alpha": [5]}, {"mode": "channel", "data_format": "NHWC"}),
    ("reshape", {"X": IMAGE}, {"shape": [0, -1, 5]}),
    ("squeeze", {"X": [2, 1, 3, 1]}, {"axes": [1]}),
    ("squeeze", {"X": [2, 1, 3, 1]}, {"axes": []}),
    ("transpose", {"X": IMAGE}, {"axis": [0, 2, 3, 1]}),
    ("unsqueeze", {"X": IMAGE}, {"axes": [1, -1]}),
]


# Paddle 2.6 has these only with a 2 after their names, and one more output.
RETIRED = ("flatten", "squeeze", "unsqueeze")


def retyped(encoded: bytes, old: str, new: str) -> bytes:
    program = framework_pb2.ProgramDesc.FromString(encoded)
    for op in (op for op in program.blocks[0].ops if op.type == old):
        op.type = new
        op.outputs.pop()
    return program.SerializeToString()


def export_all(folder: Path) -> dict[Path, tuple[str, Path]]:
    """For each file its op, and the same program in a form that Paddle 2.6 runs."""
    paddle.enable_static()
    ops = {}
    for number, (op, inputs, attributes) in enumerate(SAMPLES):
        program = static.Program()
        with static.program_guard(program):
            block = program.global_block()
            fed = {slot: static.data(slot, dims) for slot, dims in inputs.items()}
            runnable = f"{op}2" if op in RETIRED else op
            slots = ["Out", *["XShape"] * (op in RETIRED or op == "flatten2")]
            outputs = {slot: block.create_var(name=slot, dtype="float32") for slot in slots}
            block.append_op(type=runnable, inputs=fed, outputs=outputs, attrs=attributes)
            static.io.prepend_feed_ops(program, list(fed))
            static.io.append_fetch_ops(program, ["Out"])
        encoded = program.desc.serialize_to_string()
        file, reference = (folder / f"{op}-{number}{mark}.pdmodel" for mark in ("", "-reference"))
        reference.write_bytes(encoded)
        file.write_bytes(retyped(encoded, runnable, op) if op in RETIRED else encoded)
        ops[file] = op, reference
    return ops


def outputs_of(file: Path, style: str) -> list[np.ndarray]:
    program = static.Program.parse_from_string(file.read_bytes())
    block = program.global_block()
    names = [op.output("Out")[0] for op in block.ops if op.type == "feed"]
    # Adding 0 leaves no negative zero, for which the rewritten `rsqrt` gives the other infinity.
    feed = {n: data.op_input(n, list(block.var(n).shape), "float32", style) + 0 for n in names}
    return list(static.Executor(paddle.CPUPlace()).run(program, feed, ["Out"]))


def differences(pairs: list[tuple[Path, Path]]) -> list[str]:
    """For each original and its rewritten form; empty where they give the same."""
    paddle.enable_static()

    def difference(before: Path, after: Path) -> str:
        try:
            found = (
                data.mismatch(outputs_of(before, s), outputs_of(after, s)) for s in data.STYLES
            )
            return next(filter(None, found), "")
        except Exception as error:
            return one_line(error)

    return [difference(*pair) for pair in pairs]
