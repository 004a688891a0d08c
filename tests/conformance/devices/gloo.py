"""Run a function as each rank of a job, over gloo, on a loopback that nothing else can reach.

Each job gets a network namespace of its own. Start the process with `unshare -rn`, which gives it
the right to make those.
"""

import ctypes
import fcntl
import multiprocessing
import os
import signal
import socket
import struct
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any

from paddle.base import core

from ..isolation import Failure, isolated, one_line

NEW_NETWORK = 0x40000000
SET_INTERFACE_FLAGS, INTERFACE_IS_UP = 0x8914, 1
SECONDS_TO_START, SECONDS_TO_RUN = 90, 12
FIRST_PORT = 20000

# Each has the number under which Paddle keeps it, and its ranks.
Groups = Sequence[tuple[int, Sequence[int]]]
# Given its rank and its groups by their position, a rank gets ready and returns its step.
Prepare = Callable[[int, dict[int, Any]], Callable[[], Any]]


def leave_network() -> None:
    if ctypes.CDLL(None, use_errno=True).unshare(NEW_NETWORK) != 0:
        raise OSError(ctypes.get_errno(), "cannot make a network namespace")
    with socket.socket() as handle:
        fcntl.ioctl(handle, SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", INTERFACE_IS_UP))


def serve(pipe: Connection, rank: int, size: int, groups: Groups, prepare: Prepare) -> None:
    signal.alarm(SECONDS_TO_START + SECONDS_TO_RUN)
    os.environ.update(
        GLOO_SOCKET_IFNAME="lo",
        PADDLE_MASTER=f"127.0.0.1:{FIRST_PORT}",
        PADDLE_TRAINER_ID=str(rank),
        PADDLE_TRAINERS_NUM=str(size),
    )
    try:
        ports = range(FIRST_PORT + 1, FIRST_PORT + 1 + len(groups))
        stores = [core.TCPStore("127.0.0.1", port, rank == 0, 1, 900) for port in ports]
        pipe.send("listening")
        own = {
            index: core.ProcessGroupGloo.create(
                stores[index], ranks.index(rank), len(ranks), number
            )
            for index, (number, ranks) in enumerate(groups)
            if rank in ranks
        }
        step = prepare(rank, own)
        pipe.send("ready")
        pipe.send(step())
    except Exception as error:
        pipe.send(Failure("error", one_line(error)))
    # A rank that left would make the others fail where they should hang.
    signal.pause()


def gather(pipes: list[Connection], seconds: float) -> list[Any] | Failure:
    answers: dict[Connection, Any] = {}
    deadline = time.monotonic() + seconds
    while waiting := [pipe for pipe in pipes if pipe not in answers]:
        if not wait(waiting, deadline - time.monotonic()):
            return Failure("hang", f"no end after {seconds} s")
        for pipe in filter(Connection.poll, waiting):
            try:
                answers[pipe] = pipe.recv()
            except EOFError:
                return Failure("crash", f"rank {pipes.index(pipe)}")
            if isinstance(answers[pipe], Failure):
                return answers[pipe]
    return [answers[pipe] for pipe in pipes]


def lead(size: int, groups: Groups, prepare: Prepare) -> tuple[list[Any] | Failure]:
    leave_network()
    context = multiprocessing.get_context("fork")
    pipes, ranks = [], []
    try:
        for rank in range(size):
            ours, theirs = context.Pipe(duplex=False)
            ranks.append(context.Process(target=serve, args=(theirs, rank, size, groups, prepare)))
            ranks[-1].start()
            theirs.close()
            pipes.append(ours)
            if isinstance(failure := gather([ours], SECONDS_TO_START), Failure):
                raise RuntimeError(failure)
        if isinstance(failure := gather(pipes, SECONDS_TO_START), Failure):
            raise RuntimeError(failure)
        return (gather(pipes, SECONDS_TO_RUN),)
    finally:
        for process in ranks:
            process.kill()
            process.join()


def run_job(size: int, groups: Groups, prepare: Prepare) -> list[Any] | Failure:
    """What each rank's step returns, or how the job failed. Raises if it could not start."""
    outcome = isolated(lead, size, groups, prepare)
    if isinstance(outcome, Failure):
        raise RuntimeError(f"the job did not start: {outcome}")
    return outcome[0]
