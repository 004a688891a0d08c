"""Probes of what the CPU predictor's passes do to an op. Needs Paddle."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import inference, static

from ..isolation import Failure, isolated
from .probe import DESC, PIR, Answers, probe, succeeds
from .subjects import equal, execute, sample, top_ops, writer


def export(x: Any, result: Any) -> None:
    executor = static.Executor(paddle.CPUPlace())
    paddle.seed(1)
    executor.run(static.default_startup_program())
    static.save_inference_model("./model", [x], [result], executor)


def predict(model: str) -> np.ndarray:
    predictor = inference.create_predictor(inference.Config(model, "./model.pdiparams"))
    predictor.get_input_handle("x").copy_from_cpu(sample(2, 4))
    predictor.run()
    return predictor.get_output_handle(predictor.get_output_names()[0]).copy_to_cpu()


def int_array(_: Any) -> Any:
    return paddle._pir_ops.full_int_array([2] * 4, paddle.int64, paddle.CPUPlace())


@probe("Constant", "run", PIR, lambda x: paddle.full([4], 2, "int64"), int_array)
@probe("Constant", "run", PIR, lambda x: paddle.randint(2, 3, [4]), lambda x: x.argmax(0))
def is_read_as_declared(make: Callable[[Any], Any]) -> Answers:
    """Its integers are declared as floats, which leaves the executor's result as it was."""
    x, floats = static.data("x", [2, 4]), paddle.zeros([4], "float64")
    value = make(x)
    # This reader depends on the input, so it is not folded, and takes whatever type it is given.
    spread = value.reshape(paddle.shape(x)[1:])
    result = (x + spread.cast("float32")) @ static.create_parameter([4, 4], "float32")
    export(x, result)
    honest = predict("./model.json")
    value.set_type(floats.type())
    export(x, result)
    assert equal(execute([result], {"x": sample(2, 4)})[0], honest)
    found = isolated(predict, "./model.json")
    return {writer(value).name(): isinstance(found, Failure) or not equal(found, honest)}


@probe("AbsorbsConstants", "run", PIR, lambda x: x.scale(2.0), lambda x: x.clip(0.1, 0.5))
@probe("AbsorbsConstants", "run", PIR, lambda x: x.tile([2, 1]), lambda x: x.cumsum(0))
def is_fused_with_a_product(apply: Callable[[Any], Any]) -> Answers:
    x = static.data("x", [2, 4])
    value = apply(x @ static.create_parameter([4, 4], "float32"))
    export(x, paddle.sin(value))
    config = inference.Config("./model.json", "./model.pdiparams")
    config.enable_save_optim_model(True)
    inference.create_predictor(config)
    ops = top_ops(json.loads(Path("_optimized.json").read_text()))
    left = {op["#"].rpartition(".")[2].rstrip("_") for op in ops}
    return {writer(value).name(): writer(value).name().removeprefix("pd_op.") not in left}


@probe("RawTransposeFlags", "run", DESC, ("matmul_v2", "trans_x"), ("matmul_v2", "trans_y"))
@probe("RawTransposeFlags", "run", DESC, ("argsort", "descending"))
def needs_flag_only_in_predictor(case: tuple[str, str]) -> Answers:
    op_type, flag = case
    x = static.data("x", [2, 4])
    weight, bias = (static.create_parameter(shape, "float32") for shape in ([4, 4], [4]))
    export(x, paddle.sort(x @ weight + bias))
    assert succeeds(predict, "./model.pdmodel")
    model = Path("model.pdmodel")
    saved = paddle.base.proto.framework_pb2.ProgramDesc.FromString(model.read_bytes())
    edited = next(op for op in saved.blocks[0].ops if op.type == op_type)
    edited.attrs.remove(next(each for each in edited.attrs if each.name == flag))
    model.write_bytes(saved.SerializeToString())
    program, _, results = static.load_inference_model("./model", static.Executor(paddle.CPUPlace()))
    execute(results, {"x": sample(2, 4)}, program)
    return {op_type: not succeeds(predict, "./model.pdmodel")}
