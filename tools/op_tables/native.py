"""Reaches the parts of a wheel that have no Python binding, and survives Paddle's crashes."""

import ctypes
import os
import pickle
import signal
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import paddle

Result = TypeVar("Result")
WHEEL = Path(paddle.__file__).parent


def load_probe(source: str) -> ctypes.CDLL:
    """Compiles a C++ file, named from this folder, against the wheel's headers and loads it."""
    ctypes.CDLL(str(WHEEL / "base/libpaddle.so"), ctypes.RTLD_GLOBAL)
    includes = [f"-I{WHEEL / folder}" for folder in ("include", "include/third_party")]
    with tempfile.TemporaryDirectory() as folder:
        # Paddle's headers include glog's, which the wheels leave out and the probes do not use.
        Path(folder, "glog").mkdir()
        Path(folder, "glog/logging.h").write_text(
            "#include <iostream>\n#define VLOG(n) std::clog\n"
        )
        library = Path(folder, "probe.so")
        compiler = [os.environ.get("CXX", "c++"), "-std=c++17", "-shared", "-fPIC", "-w"]
        path = Path(__file__).parent / source
        subprocess.run([*compiler, *includes, f"-I{folder}", path, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def in_child(function: Callable[[], Result], seconds: int = 120) -> Result | None:
    """The result of `function` in a forked process; None if it throws, crashes or hangs."""
    with tempfile.TemporaryFile() as channel:
        child = os.fork()
        if child == 0:
            try:
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                for number in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE):
                    signal.signal(number, signal.SIG_DFL)
                signal.alarm(seconds)
                channel.write(pickle.dumps(function()))
                channel.flush()
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        channel.seek(0)
        data = channel.read()
    result: Result | None = pickle.loads(data) if data else None
    return result
