"""Call a function in the interpreter that has a given release of Paddle."""

import importlib
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tools.environments import paddle_python

ROOT = Path(__file__).resolve().parents[2]
PADDLE_2 = "2.6.2"
PADDLE_3 = "3.3.1"

# One thread and a fixed hash seed make runs repeatable, and make it safe to fork after the import.
REPEATABLE = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "FLAGS_new_executor_serial_run": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONWARNINGS": "ignore",
    "GLOG_minloglevel": "2",
}


class ConformanceError(Exception):
    """The comparison could not be made, as opposed to a disagreement."""


def call_under(
    release: str,
    function: str,
    *args: Any,
    environment: dict[str, str] | None = None,
    wrapper: tuple[str, ...] = (),
) -> Any:
    """The result of `function`, written "module:name" relative to this package.

    Arguments and result are pickled, so the result should hold nothing of Paddle's or NumPy's.
    """
    return call_with(
        paddle_python(release), function, *args, environment=environment, wrapper=wrapper
    )


def call_with(
    python: Path,
    function: str,
    *args: Any,
    environment: dict[str, str] | None = None,
    wrapper: tuple[str, ...] = (),
) -> Any:
    """The same in any interpreter."""
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder) / "call"
        exchange.write_bytes(pickle.dumps((function, args)))
        status = subprocess.run(
            [*wrapper, python, "-m", __name__, exchange],
            cwd=ROOT,
            env=os.environ | REPEATABLE | (environment or {}),
            stdout=sys.stderr,
        ).returncode
        if status != 0:
            raise ConformanceError(f"{function} ended with status {status} under {python}")
        return pickle.loads(exchange.read_bytes())


def _answer(exchange: Path) -> None:
    function, args = pickle.loads(exchange.read_bytes())
    module, name = function.split(":")
    result = getattr(importlib.import_module(f"{__package__}.{module}"), name)(*args)
    exchange.write_bytes(pickle.dumps(result))


if __name__ == "__main__":
    _answer(Path(sys.argv[1]))
