"""Build the programs whose op neither a recipe nor a line can reach. Needs Paddle 3."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import base, static

from tools.op_tables.native import load_probe

from .single_ops import Built

Json = dict[str, Any]


def with_inputs(*arrays: np.ndarray) -> tuple[Built, list[Any]]:
    """In the default program."""
    feed = {f"input{at}": array for at, array in enumerate(arrays)}
    values = [static.data(name, array.shape, array.dtype) for name, array in feed.items()]
    return Built(static.default_main_program(), feed), values


def floats(*dims: int) -> np.ndarray:
    return np.ones(dims, "float32")


# Ops that Python cannot add. Each takes the place of a like op in a saved program.


def rewritten(built: Built, edit: Callable[[list[Json]], None]) -> Built:
    """With the results of the last op as its own."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        base.core.serialize_pir_program(built.program, str(path))
        tree = json.loads(path.read_text())
        edit(tree["program"]["regions"][0]["blocks"][0]["ops"])
        path.write_text(json.dumps(tree))
        base.core.deserialize_pir_program(str(path), program := static.Program())
    return Built(program, built.feed, program.global_block().ops[-1].results())


def shape_broadcast() -> Built:
    built, (x, y) = with_inputs(floats(2, 1, 4), floats(3, 1))
    paddle.shape(x) + paddle.shape(y)[:1]

    def edit(ops: list[Json]) -> None:
        shapes = [op["O"][0] for op in ops if op["#"] == "1.shape64"]
        ops[:] = [op for op in ops if op["#"] in ("1.data", "1.shape64", "1.add")]
        ops[-1] |= {"#": "1.shape_broadcast", "I": [{"%": each["%"]} for each in shapes]}

    built = rewritten(built, edit)
    # A tensor of that shape shows the sizes themselves.
    with static.program_guard(built.program):
        built.results.append(
            paddle._pir_ops.full_with_tensor(paddle.ones([]), built.results[0], paddle.float32)
        )
    return built


def shadow_feed_tensors() -> Built:
    built, values = with_inputs(floats(2), floats(3))
    paddle.meshgrid(values)

    def edit(ops: list[Json]) -> None:
        on_cpu = {"N": "dst_place_type", "AT": {"#": "0.a_i32", "D": 0}}
        joined, passed, parted = ops[-3:]
        passed |= {"#": "1.shadow_feed_tensors", "A": [on_cpu]}
        passed["O"][0]["TT"] = joined["O"][0]["TT"]
        for result, member in zip(parted["O"], joined["O"][0]["TT"]["D"], strict=True):
            result["TT"] = member

    return rewritten(built, edit)


def has_elements() -> Built:
    paddle.set_flags({"FLAGS_save_cf_stack_op": True})
    built, _ = with_inputs(np.ones(1, "bool"))

    def edit(ops: list[Json]) -> None:
        kinds = enumerate(("stack", "inlet", "outlet"), 2)
        ends = [{"%": number, "TT": {"#": f"2.t_{kind}"}} for number, kind in kinds]
        flag = ops[0]["O"][0] | {"%": 5}
        ops.append({"#": "2.stack_create", "A": [], "I": [], "O": ends, "OA": []})
        ops.append({"#": "2.has_elements", "A": [], "I": [{"%": 2}], "O": [flag], "OA": []})

    return rewritten(built, edit)


# Ops whose kernel needs a GPU, and which declare their results only in PIR.


def borrow_kernels(name: str) -> None:
    load_probe(str(Path(__file__).with_name("borrowed_kernels.cc"))).borrowKernels(name.encode())


def flash_attn() -> Built:
    borrow_kernels("flash_attn")
    built, values = with_inputs(floats(2, 5, 3, 8), floats(2, 7, 3, 8), floats(2, 7, 3, 4))
    made = paddle._pir_ops.flash_attn(*values, None, None, 0.0, False, False, True, "")
    return Built(built.program, built.feed, made[:1])


def rms_norm() -> Built:
    borrow_kernels("rms_norm")
    built, values = with_inputs(floats(2, 5, 3, 4), floats(3, 4))
    return Built(built.program, built.feed, paddle._pir_ops.rms_norm(*values, [3, 4], 1e-5))


def number_count() -> Built:
    """Paddle declares the operand's size, whatever `upper_range` is, so that size is left open."""
    made = paddle._pir_ops.number_count(static.data("input0", [-1], "int64"), 4)
    return Built(static.default_main_program(), {"input0": np.zeros(5, "int64")}, [made])


def assign_pos() -> Built:
    """Paddle declares its type, and a size that means nothing."""
    built, values = with_inputs(*(np.ones(size, "int64") for size in (5, 4, 1)))
    return Built(built.program, built.feed, [paddle._pir_ops.assign_pos(*values)])


# Ops of a ProgramDesc whose inputs are no plain tensors.


def last_op(built: Built, op_type: str, inputs: Json, outputs: str, **attributes: Any) -> Built:
    block = built.program.global_block()
    results = {slot: block.create_var(name=slot) for slot in outputs.split()}
    block.append_op(type=op_type, inputs=inputs, outputs=results, attrs=attributes)
    built.results = list(results.values())
    return built


def beam_search_decode() -> Built:
    """One step, for two sentences with a candidate each."""
    built, arrays = Built(static.default_main_program()), {}
    for slot, dtype in (("Ids", "int64"), ("Scores", "float32")):
        step = static.data(slot, [2, 1], dtype, lod_level=2)
        arrays[slot] = paddle.tensor.array_write(step, paddle.zeros([1], "int64"))
        lengths = [[1, 1], [1, 1]]
        built.feed[slot] = base.create_lod_tensor(
            np.ones([2, 1], dtype), lengths, paddle.CPUPlace()
        )
    outputs = "SentenceIds SentenceScores"
    return last_op(built, "beam_search_decode", arrays, outputs, beam_size=1, end_id=0)


def faster_tokenizer() -> Built:
    built = Built(static.default_main_program())
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "one", "two"]
    built.texts = {"Vocab": {word: at for at, word in enumerate(words)}, "Text": ["one two", "two"]}
    block, kinds = built.program.global_block(), base.core.VarDesc.VarType
    inputs = {
        name: block.create_var(name=name, type=kind, persistable=True)
        for name, kind in (("Vocab", kinds.VOCAB), ("Text", kinds.STRINGS))
    }
    return last_op(built, "faster_tokenizer", inputs, "InputIds SegmentIds")


RUN_AS_PIR = (shape_broadcast, shadow_feed_tensors, has_elements)
DECLARED_IN_PIR = (flash_attn, rms_norm, number_count, assign_pos)
RUN_AS_DESC = (beam_search_decode, faster_tokenizer)
