"""Turns calls into command lines, and the binary's JSON into results."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, Union

from proglint._binary import binary_path
from proglint._results import CheckFailed, Finding, ProglintError, findings_of


class Program(Protocol):
    """A `paddle.static.Program`, of Paddle 2 or 3."""

    def global_block(self) -> Any: ...


PathName = Union[str, "os.PathLike[str]"]
Model = Union[PathName, Program]


def check(
    model: Model | Sequence[Model],
    *,
    target: str | Sequence[str] | None = None,
    shape: Mapping[str, Sequence[int]] | None = None,
    budget: str | int | None = None,
    **options: Any,
) -> list[Finding]:
    """Runs `proglint check`. Returns the findings if it passes, and raises CheckFailed if not.

    Each further keyword is the flag of that name: `fail_on="warning"`, `no_weights=True`.
    """
    options.update(target=target, shape=shape, budget=budget, no_listing=True)
    with tempfile.TemporaryDirectory(prefix="proglint-") as folder:
        text = Path(folder, "findings.txt")
        reports = [*_values(options.pop("report", None)), f"text={text}"]
        passed, result, _ = _run("check", model, {**options, "report": reports})
        if not passed:
            raise CheckFailed(text.read_text(encoding="utf-8").rstrip(), findings_of(result))
    return findings_of(result)


def fix(model: PathName, output: PathName | None = None, **options: Any) -> dict[str, Any]:
    """Runs `proglint fix`, and returns its JSON report. If it raises, nothing was written."""
    return report("fix", model, output=output, **options)


def report(command: str, model: Model | Sequence[Model], **options: Any) -> dict[str, Any]:
    """Returns the JSON report of a command such as `memory`, or raises CheckFailed."""
    passed, result, messages = _run(command, model, options)
    if not passed:
        findings = findings_of(result)
        lines = [f"{one.path}: {one.severity}[{one.rule}]: {one.message}" for one in findings]
        raise CheckFailed("\n".join(lines) or messages or f"proglint {command} failed", findings)
    return result


def _run(
    command: str, model: Model | Sequence[Model], options: Mapping[str, Any]
) -> tuple[bool, dict[str, Any], str]:
    many = isinstance(model, Sequence) and not isinstance(model, str)
    models: Sequence[Any] = model if many else [model]  # type: ignore[assignment]
    with tempfile.TemporaryDirectory(prefix="proglint-") as folder:
        spare = Path(folder, "program-in-memory")
        paths = [_path_of(one, spare.with_suffix(f".{at}")) for at, one in enumerate(models)]
        if command == "check" and all(hasattr(one, "global_block") for one in models):
            # A program in memory has no weights file, and gets its fetch ops only when it is run.
            options = {"no_weights": "weights" not in options, "allow_no_outputs": True, **options}
        line = [
            str(binary_path()),
            command,
            *_flags(options),
            "--format=json",
            "--",
            *paths,
        ]
        done = subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    messages = done.stderr.decode("utf-8", "replace").strip()
    if done.returncode not in (0, 1):
        raise ProglintError(messages or f"proglint ended with the code {done.returncode}")
    if messages and done.returncode == 0:
        warnings.warn(messages, stacklevel=3)
    return done.returncode == 0, json.loads(done.stdout or "{}"), messages


def _path_of(model: Any, spare: Path) -> str:
    if not hasattr(model, "global_block"):
        return str(os.fspath(model))
    if hasattr(model, "desc"):
        spare.write_bytes(model.desc.serialize_to_string())
    else:
        import paddle

        # In dynamic mode, `save` would take it for a ProgramDesc.
        with paddle.pir_utils.IrGuard():
            paddle.save(model, str(spare))
    return str(spare)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        if given is True:
            yield flag
        else:
            yield from (f"{flag}={value}" for value in _values(given))


def _values(given: Any) -> list[str]:
    if given is None or given is False:
        return []
    if isinstance(given, Mapping):
        return [f"{name}={','.join(_values(value))}" for name, value in given.items()]
    return [str(one) for one in given] if isinstance(given, (list, tuple)) else [str(given)]
