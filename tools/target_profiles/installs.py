"""The environment of each target, and running this package's modules in one."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tools.environments import paddle_python, python_with
from tools.target_profiles.judge import QUIET, ROOT
from tools.target_profiles.profile import numbers

LAST_PADDLE_2 = "2.6.2"
# Exports the PIR samples, and is what paddle2onnx 2 runs on.
PADDLE_3 = "3.3.1"
ONNX_RUNTIME = "onnxruntime==1.23.2"
NAMES = ("paddle", "paddle2onnx", "paddlelite", "openvino")


def python_of(name: str, version: str) -> Path:
    environment, pin = f"{name}-{version}", f"{name}=={version}"
    if name == "paddle":
        # The GPU wheel has the CPU kernels too, and is the one that is still to be had for 2.5.
        return paddle_python(version, gpu=numbers(version) < (2, 6))
    if name == "openvino":
        # Leaves out openvino-telemetry, with which an import sends an event.
        return python_with(environment, ["--no-deps", pin, "numpy"])
    if name == "paddlelite":
        return python_with(environment, [pin, "numpy<2"], base="python3.10")
    if numbers(version) < (2,):
        return python_with(environment, ["--no-deps", pin, ONNX_RUNTIME, "numpy"])
    runtime = [f"paddlepaddle=={PADDLE_3}", "numpy<2", "setuptools", "packaging", ONNX_RUNTIME]
    return python_with(environment, [pin, *runtime])


def consumer_of(name: str, version: str) -> str:
    """The key of consumers.CONSUMERS."""
    special = {"paddle": "paddle_inference", "paddle2onnx": f"paddle2onnx_{numbers(version)[0]}"}
    return special.get(name, name)


def run_module(python: Path, module: str, *arguments: str | Path, pir: bool = True) -> None:
    flags = {} if pir else {"FLAGS_enable_pir_api": "0"}
    command = [python, "-m", f"{__package__}.{module}", *arguments]
    subprocess.run(command, cwd=ROOT, env=os.environ | QUIET | flags, check=True)


def ask_module(python: Path, module: str, *arguments: str | Path) -> Any:
    """The JSON that the module writes to its last argument."""
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        run_module(python, module, *arguments, answer)
        return json.loads(answer.read_text())
