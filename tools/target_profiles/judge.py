"""A process that imports one tool once, then tries each program it is sent in a forked child."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tools.target_profiles.consumers import CONSUMERS, Consumer
from tools.target_profiles.runners import RUNNERS

ROOT = Path(__file__).resolve().parents[2]
SECONDS = 120
# One thread makes it safe to fork after the import.
QUIET = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "ignore",
    "GLOG_minloglevel": "2",
}


@dataclass(frozen=True)
class Verdict:
    accepted: bool
    log: str
    # What ended the process, or 0.
    signal: int = 0


# Takes a program, and any words for the consumer.
Judge = Callable[..., Verdict]


@contextlib.contextmanager
def judge(python: Path, consumer: str) -> Iterator[Judge]:
    """A function that gives a program to one of CONSUMERS or RUNNERS, under that interpreter."""
    with subprocess.Popen(
        [python, "-m", __name__, consumer],
        cwd=ROOT,
        env=os.environ | QUIET,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def ask(model: Path, *words: str) -> Verdict:
            assert process.stdin and process.stdout
            print(json.dumps([str(model.resolve()), *words]), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise RuntimeError(f"{consumer} did not start under {python}")
            return Verdict(*json.loads(answer))

        yield ask


def consume_and_exit(consume: Consumer, model: Path, scratch: Path, words: list[str]) -> None:
    status = 1
    try:
        log = os.open(scratch / "log", os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
        # Paddle's own handlers spend seconds on a stack trace.
        for fatal in (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE):
            signal.signal(fatal, signal.SIG_DFL)
        signal.alarm(SECONDS)
        tempfile.tempdir = str(scratch)
        consume(model, scratch, *words)
        status = 0
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", flush=True)
    finally:
        os._exit(status)


def serve(consumer: str) -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    consume = (CONSUMERS | RUNNERS)[consumer]()
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as scratch:
            child = os.fork()
            if child == 0:
                model, *words = json.loads(line)
                consume_and_exit(consume, Path(model), Path(scratch), words)
            status = os.waitpid(child, 0)[1]
            log = Path(scratch, "log").read_text(errors="replace")
        print(json.dumps([status == 0, log, os.WTERMSIG(status)]), file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
