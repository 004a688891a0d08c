"""Run a function in a forked child, so that Paddle's crashes and hangs are ordinary results."""

import multiprocessing
import os
import re
import resource
import signal
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Literal, TypeVar

Result = TypeVar("Result")

MEMORY_CAP = 4 << 30
# The limit is on CPU time, which a busy machine does not stretch. Only a deadlock meets the clock.
CLOCK_SECONDS_PER_CPU_SECOND = 10


@dataclass(frozen=True)
class Failure:
    how: Literal["error", "crash", "hang"]
    message: str

    def __str__(self) -> str:
        return f"{self.how}: {self.message}"


def one_line(error: BaseException) -> str:
    """Paddle's message without its call stacks and source positions."""
    text = str(error).rpartition("Error Message Summary:")[2]
    if "In user code:" in text:
        text = re.split(r"\n\s*\n(?=\s*\w+Error: )", text)[-1]
    text = " ".join(re.sub(r"\(at \S+:\d+\)|-{5,}", "", text).split())
    return text if re.match(r"\(\w+\)|\w+Error:", text) else f"{type(error).__name__}: {text}"


def isolated(function: Callable[..., Result], *args: Any, seconds: int = 20) -> Result | Failure:
    """What `function` returns within `seconds` of CPU time, or how it failed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(sender, seconds, function, args))
    child.start()
    sender.close()
    try:
        if receiver.poll(seconds * CLOCK_SECONDS_PER_CPU_SECOND):
            return receiver.recv()
        return Failure("hang", "blocked without using the CPU")
    except EOFError:
        child.join()
        status = child.exitcode or 0
        if status == -signal.SIGXCPU:
            return Failure("hang", f"no end after {seconds} s of CPU time")
        return Failure("crash", signal.Signals(-status).name if status < 0 else f"exit {status}")
    finally:
        child.kill()
        child.join()
        receiver.close()


def _serve(sender: Connection, seconds: int, function: Callable[..., Any], args: tuple) -> None:
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    # Paddle's own handlers spend seconds on a stack trace.
    for fatal in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL):
        signal.signal(fatal, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    try:
        result = function(*args)
    except Exception as error:
        result = Failure("error", one_line(error))
    sender.send(result)
    os._exit(0)
