"""Finds the binary that was installed with this package."""

import functools
from importlib import metadata
from pathlib import Path

from proglint._results import ProglintError


@functools.lru_cache(maxsize=None)
def binary_path() -> Path:
    """The `proglint` of this wheel, whichever other one is on PATH."""
    for file in metadata.files("proglint") or []:
        if file.stem == "proglint" and file.parent.name in ("bin", "Scripts"):
            # `pip install --target` puts it beside the package, and records another place.
            beside = Path(__file__).parents[1] / file.parent.name / file.name
            return beside if beside.is_file() else Path(str(file.locate())).resolve()
    raise ProglintError("the proglint binary is not installed; install the package again")
