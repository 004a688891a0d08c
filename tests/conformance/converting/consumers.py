"""Run a converted model in Paddle Lite or OpenVINO. Each function needs that tool's environment."""

import importlib.util
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ..isolation import isolated
from . import data
from .cases import Case
from .data import Feed, Outputs
from .ways import Way

SECONDS = 120


def paddlelite(program: Path) -> Callable[[Feed], Outputs]:
    """`opt` must take the model for a phone too, though only what it makes for x86 runs here."""
    from paddlelite import lite

    for place in ("arm", "x86"):
        optimiser = lite.Opt()
        optimiser.set_model_file(str(program))
        optimiser.set_param_file(str(program.with_suffix(".pdiparams")))
        optimiser.set_valid_places(place)
        optimiser.set_optimize_out(str(program.with_name(place)))
        optimiser.run()

    def run(feed: Feed) -> Outputs:
        config = lite.MobileConfig()
        config.set_model_from_file(str(program.with_name("x86.nb")))
        predictor = lite.create_paddle_predictor(config)
        for number, name in enumerate(predictor.get_input_names()):
            predictor.get_input(number).from_numpy(feed[name])
        predictor.run()
        count = len(predictor.get_output_names())
        return [np.array(predictor.get_output(number).numpy()) for number in range(count)]

    return run


def openvino(program: Path) -> Callable[[Feed], Outputs]:
    if importlib.util.find_spec("openvino_telemetry"):
        raise SystemExit("uninstall openvino-telemetry: with it, an import sends an event")
    from openvino import Core

    options = {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1}
    model = Core().compile_model(str(program), "CPU", options)
    return lambda feed: list(model(feed).to_tuple())


def for_each(runtime: str, jobs: Sequence[tuple[Case, Path, Path, Way]]) -> list[str]:
    def attempt(case: Case, folder: Path, program: Path, way: Way) -> str:
        return data.judge(globals()[runtime](program), folder, case, way)

    answers = (isolated(attempt, *job, seconds=SECONDS) for job in jobs)
    return [answer if isinstance(answer, str) else f"fails: {answer}" for answer in answers]
