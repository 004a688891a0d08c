"""Ask every probe of the running release. Needs Paddle, and `unshare -rn` for the jobs."""

import importlib
import os
import tempfile

import paddle

from ..isolation import Failure, isolated
from .probe import PROBES, Answers, Probe

TOPICS = "effects training interface control_flow lists devices inputs values kernels predictor"

# The trait, the op type, whether the op showed the trait, and the kind of evidence.
Answer = tuple[str, str, bool, str]


def ask(probe: Probe, folder: str) -> Answers:
    os.chdir(folder)
    return {op_type: bool(shows) for op_type, shows in probe.question(probe.case).items()}


def answers(traits: list[str]) -> tuple[list[Answer], list[str]]:
    """About `traits`, or about all if it is empty. Also gives the probes that broke down."""
    paddle.enable_static()
    for topic in TOPICS.split():
        importlib.import_module(f"{__package__}.{topic}")
    found, broken = [], []
    for probe in PROBES:
        if paddle.__version__ not in probe.releases or (traits and probe.trait not in traits):
            continue
        with tempfile.TemporaryDirectory() as folder:
            answered = isolated(ask, probe, folder)
        if isinstance(answered, Failure):
            case = getattr(probe.case, "__name__", probe.case)
            broken.append(f"{probe.trait} in {paddle.__version__}, {case}: {answered}")
        else:
            found += [(probe.trait, *answer, probe.evidence) for answer in answered.items()]
    return found, broken
