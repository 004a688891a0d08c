"""What a command returns or raises."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One entry of `diagnostics` in the JSON report. `fields` is the whole entry."""

    path: str
    rule: str
    severity: str
    message: str
    help: str | None
    layer: str | None
    fixable: bool
    fields: dict[str, Any] = field(repr=False, hash=False)


def findings_of(report: dict[str, Any]) -> list[Finding]:
    return [
        Finding(
            path=entry.get("path") or file["path"],
            rule=entry["rule"],
            severity=entry["severity"],
            message=entry["message"],
            help=entry["help"],
            layer=entry["layer"],
            fixable=entry["fixable"],
            fields=entry,
        )
        for file in report.get("files", [])
        for entry in file.get("diagnostics", [])
    ]


class ProglintError(Exception):
    """The command could not do its work, as with a path that is missing or a wrong option."""


class CheckFailed(ProglintError):
    """The command ran, and the model did not pass."""

    def __init__(self, message: str, findings: list[Finding] | None = None) -> None:
        super().__init__(message)
        self.findings = findings or []
