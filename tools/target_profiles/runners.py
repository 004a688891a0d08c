"""Consumers that run a model and compare its outputs with Paddle's own. Each needs numpy."""

import json
import signal
from pathlib import Path
from typing import Any

from tools.target_profiles.consumers import (
    Consumer,
    openvino,
    paddle2onnx_1,
    paddle2onnx_2,
    weights_of,
)

DIFFERS = "the outputs differ"
CONVERTED = "the converter wrote a model"
# The samples run in milliseconds, so this much processor time is a loop that never ends.
HANG_SECONDS = 3
FOLDING = "constant_folding_pass"


def seeded_feeds(model: Path) -> dict[str, Any]:
    """Short lists of integers are indices or sizes, and hold ones."""
    import numpy

    random = numpy.random.default_rng(0)
    feeds = {}
    for name, (dims, dtype) in json.loads(model.with_name("inputs.json").read_text()).items():
        shape = [size if size >= 0 else 8 if axis else 2 for axis, size in enumerate(dims)]
        if "float" in dtype:
            values = random.standard_normal(shape)
        elif dtype == "bool":
            values = random.integers(0, 2, shape)
        else:
            values = random.integers(1, 9, shape) if numpy.prod(shape) > 4 else numpy.ones(shape)
        feeds[name] = numpy.array(values, dtype)
    return feeds


def compare(model: Path, outputs: list[Any], same_shape: bool = True) -> None:
    import numpy

    stored = model.with_name("expected.npz")
    if not stored.exists():
        return
    for wanted, found in zip(numpy.load(stored).values(), outputs, strict=True):
        found = numpy.asarray(found, "float64")
        fits = wanted.shape == found.shape if same_shape else wanted.size == found.size
        if not fits or not numpy.allclose(found.ravel(), wanted.ravel(), 1e-3, 1e-4, True):
            raise AssertionError(DIFFERS)


def predictor() -> Consumer:
    """Takes `plain`, `onednn` (to switch it off), passes to delete, or `reference` to record."""
    import numpy
    from paddle import inference

    def run(model: Path, _: Path, *settings: str) -> None:
        signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        chosen = {"plain", FOLDING} if settings == ("reference",) else set(settings)
        config = inference.Config(str(model), weights_of(model))
        config.disable_glog_info()
        if "plain" in chosen:
            config.switch_ir_optim(False)
        if chosen & {"plain", "onednn"}:
            config.disable_mkldnn()
        for name in chosen - {"plain", "onednn"}:
            config.delete_pass(name)
        made = inference.create_predictor(config)
        feeds = seeded_feeds(model)
        for name in made.get_input_names():
            made.get_input_handle(name).copy_from_cpu(feeds[name])
        made.run()
        outputs = [made.get_output_handle(name).copy_to_cpu() for name in made.get_output_names()]
        if settings == ("reference",):
            numpy.savez(model.with_name("expected.npz"), *outputs)
        else:
            compare(model, outputs)

    return run


def through_onnx(convert: Consumer) -> Consumer:
    import onnxruntime

    onnxruntime.disable_telemetry_events()

    def run(model: Path, scratch: Path) -> None:
        onnx = convert(model, scratch)
        print(CONVERTED, flush=True)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(onnx, options)
        feeds = seeded_feeds(model)
        outputs = session.run(None, {one.name: feeds[one.name] for one in session.get_inputs()})
        compare(model, outputs, same_shape=False)

    return run


def run_paddle2onnx_1() -> Consumer:
    return through_onnx(paddle2onnx_1())


def run_paddle2onnx_2() -> Consumer:
    return through_onnx(paddle2onnx_2())


def run_openvino() -> Consumer:
    convert = openvino()
    from openvino import Core

    def run(model: Path, scratch: Path) -> None:
        converted = convert(model, scratch)
        print(CONVERTED, flush=True)
        options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
        compiled = Core().compile_model(converted, "CPU", options)
        feeds = seeded_feeds(model)
        results = compiled({one.any_name: feeds[one.any_name] for one in compiled.inputs})
        compare(model, list(results.values()), same_shape=False)

    return run


def run_paddlelite() -> Consumer:
    from paddlelite import lite

    def run(model: Path, scratch: Path) -> None:
        optimiser = lite.Opt()
        optimiser.set_model_file(str(model))
        optimiser.set_param_file(weights_of(model))
        optimiser.set_valid_places("x86")
        optimiser.set_optimize_out(str(scratch / "model"))
        optimiser.run()
        print(CONVERTED, flush=True)
        config = lite.MobileConfig()
        config.set_model_from_file(str(scratch / "model.nb"))
        made = lite.create_paddle_predictor(config)
        feeds = seeded_feeds(model)
        for name in made.get_input_names():
            made.get_input_by_name(name).from_numpy(feeds[name])
        made.run()
        count = len(made.get_output_names())
        compare(model, [made.get_output(i).numpy() for i in range(count)], same_shape=False)

    return run


RUNNERS = {
    make.__name__: make
    for make in (predictor, run_paddle2onnx_1, run_paddle2onnx_2, run_openvino, run_paddlelite)
}
