"""One function for each tool that takes an export. Each runs in that tool's own environment."""

import importlib.metadata
import importlib.util
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

# Given a program and a scratch folder; raises or dies if the tool refuses the program.
Consumer = Callable[..., object]


def weights_of(model: Path) -> str:
    return str(model.with_suffix(".pdiparams"))


def feeds_of(model: Path) -> dict[str, Any]:
    import numpy

    inputs = json.loads(model.with_name("inputs.json").read_text())
    return {
        name: numpy.ones([4 if size < 0 else size for size in shape], dtype)
        for name, (shape, dtype) in inputs.items()
    }


def paddle_inference() -> Consumer:
    from paddle import inference

    def run(model: Path, _: Path) -> object:
        config = inference.Config(str(model), weights_of(model))
        config.switch_ir_optim(False)
        # oneDNN is on by default in Paddle 3, and fails on some of a release's own exports.
        if hasattr(config, "disable_mkldnn"):
            config.disable_mkldnn()
        predictor = inference.create_predictor(config)
        feeds = feeds_of(model)
        for name in predictor.get_input_names():
            predictor.get_input_handle(name).copy_from_cpu(feeds[name])
        return predictor.run()

    return run


def paddle2onnx_extension() -> Any:
    """Version 1 imports Paddle only in its Python wrapper, which this leaves out."""
    name = "paddle2onnx_cpp2py_export"
    package = importlib.metadata.distribution("paddle2onnx").locate_file("paddle2onnx")
    spec = importlib.util.spec_from_file_location(name, next(Path(str(package)).glob(f"{name}*")))
    assert spec is not None
    return importlib.util.module_from_spec(spec)


def nonempty(onnx: object) -> object:
    if not onnx:
        raise RuntimeError("paddle2onnx wrote nothing")
    return onnx


def paddle2onnx_1() -> Consumer:
    export = paddle2onnx_extension().export
    # The command's defaults: opset 7 and upwards, with the checker and experimental ops.
    options: list[object] = [7, True, True, True, True, True, {}, "onnxruntime", ""]
    return lambda model, scratch: nonempty(
        export(str(model), weights_of(model), *options, str(scratch / "weights"), False)
    )


def paddle2onnx_2() -> Consumer:
    import paddle2onnx

    # The default optimiser installs packages as it runs.
    return lambda model, _: nonempty(
        paddle2onnx.export(str(model), weights_of(model), optimize_tool=None)
    )


def paddlelite() -> Consumer:
    from paddlelite.lite import Opt

    def convert(model: Path, scratch: Path) -> None:
        optimiser = Opt()
        optimiser.set_model_file(str(model))
        optimiser.set_param_file(weights_of(model))
        optimiser.set_valid_places("arm")
        optimiser.set_optimize_out(str(scratch / "model"))
        optimiser.run()

    return convert


def openvino() -> Consumer:
    if importlib.util.find_spec("openvino_telemetry"):
        raise SystemExit("uninstall openvino-telemetry: with it, an import sends an event")
    from openvino.frontend import FrontEndManager

    frontend = FrontEndManager().load_by_framework("paddle")
    return lambda model, _: frontend.convert(frontend.load(str(model)))


CONSUMERS: dict[str, Callable[[], Consumer]] = {
    make.__name__: make
    for make in (
        paddle_inference,
        paddle2onnx_1,
        paddle2onnx_2,
        paddlelite,
        openvino,
    )
}
