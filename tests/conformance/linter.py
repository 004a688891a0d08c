"""Run proglint and read its JSON."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .releases import ConformanceError

PATHS_PER_CALL = 200


def run_json(proglint: Path, *arguments: str | Path) -> dict[str, Any]:
    """The report of `proglint ARGUMENTS --format json`, with or without findings."""
    if not proglint.is_file():
        raise ConformanceError(f"{proglint} does not exist: build it, or pass --proglint")
    done = subprocess.run([proglint, *arguments, "--format", "json"], capture_output=True)
    if done.returncode not in (0, 1) or not done.stdout:
        command = " ".join(map(str, arguments))
        reason = done.stderr.decode(errors="replace").strip()
        raise ConformanceError(f"proglint {command} ended with status {done.returncode}: {reason}")
    return json.loads(done.stdout)


def reports(
    proglint: Path, command: str, paths: Sequence[Path], *options: str
) -> dict[Path, dict[str, Any]]:
    """The entry of `files` for each path. If proglint fails, the error names the one at fault."""
    found = {}
    for start in range(0, len(paths), PATHS_PER_CALL):
        batch = paths[start : start + PATHS_PER_CALL]
        try:
            entries = run_json(proglint, command, *batch, *options)["files"]
        except ConformanceError:
            entries = [run_json(proglint, command, path, *options)["files"][0] for path in batch]
        found |= {Path(entry["path"]).resolve(): entry for entry in entries}
    return {path: found[path.resolve()] for path in paths}
