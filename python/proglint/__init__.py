"""Checks and converts PaddlePaddle models by running the `proglint` binary of this wheel."""

from proglint._binary import binary_path
from proglint._commands import check, fix, report
from proglint._results import CheckFailed, Finding, ProglintError

__all__ = [
    "CheckFailed",
    "Finding",
    "ProglintError",
    "binary_path",
    "check",
    "fix",
    "report",
]
