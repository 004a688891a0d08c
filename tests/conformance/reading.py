"""Whether Paddle's reader takes a PIR file. Needs Paddle."""

from pathlib import Path

import paddle

from .isolation import Failure, isolated

FILES_PER_CHILD = 16
# Destroying a program that was read in part can crash, which is not the question here.
KEPT: list[object] = []


def load(file: Path) -> bool:
    try:
        KEPT.append(paddle.static.Program())
        paddle.base.core.deserialize_pir_program(str(file), KEPT[-1])
    except Exception:
        return False
    return True


def in_one_child(files: list[Path]) -> list[bool]:
    """After a crash, each half gets a child of its own."""
    found = isolated(lambda: [load(file) for file in files])
    if not isinstance(found, Failure):
        return found
    half = len(files) // 2
    return in_one_child(files[:half]) + in_one_child(files[half:]) if half else [False]


def loads(files: list[Path]) -> list[bool]:
    paddle.enable_static()
    starts = range(0, len(files), FILES_PER_CHILD)
    return [ok for at in starts for ok in in_one_child(files[at : at + FILES_PER_CHILD])]
