"""Virtual environments for Paddle and other third-party tools, created on first use.

They live under $PROGLINT_ENVS, by default ~/.cache/proglint/envs. Each release needs its own,
because Paddle's wheels all install the same package.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path


def python_with(name: str, requirements: Sequence[str], base: str = sys.executable) -> Path:
    """The interpreter of environment `name`, with `requirements` installed in it."""
    folder = Path(os.environ.get("PROGLINT_ENVS", Path.home() / ".cache/proglint/envs")) / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = folder / "requirements.txt"
    wanted = "".join(f"{requirement}\n" for requirement in requirements)
    if not installed.exists() or installed.read_text() != wanted:
        print(f"installing {' '.join(requirements)} in {folder}", file=sys.stderr)
        subprocess.run([base, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *requirements], check=True)
        installed.write_text(wanted)
    return python


def paddle_python(version: str, gpu: bool = False) -> Path:
    """An interpreter with that release of Paddle. The GPU wheel imports without a GPU."""
    package = "paddlepaddle-gpu" if gpu else "paddlepaddle"
    return python_with(f"{package}-{version}", [f"{package}=={version}", "numpy<2", "setuptools"])
