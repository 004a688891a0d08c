"""Shows where two builds give different JSON, for every command on every program of some folders.

Usage: python3 -m tools.compare_builds OLD_BINARY NEW_BINARY FOLDER...

It exits with 1 if anything differs. A change that is meant to keep all results prints nothing.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

# These take many programs at once.
BATCH_COMMANDS = [
    ["check"],
    ["check", "--no-listing", "--target", "paddle@2.6", "--target", "paddlelite@2.13"],
    ["summary"],
    ["memory"],
    ["parallel"],
]
MOST_SHOWN = 3


def report(binary: Path, arguments: Sequence[str]) -> Any:
    command = [str(binary), *arguments, "--format", "json", "--isolated"]
    result = subprocess.run(command, capture_output=True, check=False)
    return json.loads(result.stdout) if result.stdout else {"exit_code": result.returncode}


def by_path(document: Any) -> dict[str, Any]:
    return {entry["path"]: entry for entry in document.get("files", [])}


def shown(value: Any) -> str:
    if isinstance(value, dict) and "rule" in value:
        value = f"{value['rule']}: {value.get('message') or value.get('reason')}"
    return json.dumps(value)[:160]


def differences(old: Any, new: Any, where: str, ignored: set[str]) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted((old.keys() | new.keys()) - ignored):
            yield from differences(old.get(key), new.get(key), f"{where}.{key}", ignored)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (one, other) in enumerate(zip(old, new, strict=True)):
            yield from differences(one, other, f"{where}[{index}]", ignored)
    elif isinstance(old, list) and isinstance(new, list):
        before, after = set(map(shown, old)), set(map(shown, new))
        yield f"{where}: without {sorted(before - after)[:2]}, with {sorted(after - before)[:2]}"
    elif old != new:
        yield f"{where}: {shown(old)} became {shown(new)}"


def single_commands(programs: dict[str, Any]) -> Iterator[list[str]]:
    """Each program is compared with the one before it, which is often a near copy."""
    previous = None
    for path, entry in programs.items():
        if not entry.get("format"):
            continue
        yield ["fix", path, "--dry-run"]
        yield ["diff", previous or path, path]
        previous = path
        ops = (op for block in entry.get("blocks", []) for op in block["ops"])
        freed = next((op["frees"][0] for op in ops if op["frees"]), None)
        if freed:
            yield ["why", path, freed]


def answers(old: Path, new: Path, folders: list[str]) -> Iterator[tuple[str, Any, Any]]:
    programs: dict[str, Any] = {}
    for command in BATCH_COMMANDS:
        before, after = (by_path(report(binary, command + folders)) for binary in (old, new))
        programs = programs or before
        for path in sorted(before.keys() | after.keys()):
            yield " ".join([*command, path]), before.get(path), after.get(path)
    for command in single_commands(programs):
        yield " ".join(command), report(old, command), report(new, command)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--ignore", action="append", default=[], help="a key to leave out")
    arguments = parser.parse_args()
    compared = differing = 0
    for command, before, after in answers(arguments.old, arguments.new, arguments.folders):
        found = list(differences(before, after, "", set(arguments.ignore)))
        compared += 1
        differing += bool(found)
        for line in found[:MOST_SHOWN]:
            print(f"{command}: {line}")
    print(f"{differing} of {compared} reports differ", file=sys.stderr)
    return 1 if differing or not compared else 0


if __name__ == "__main__":
    sys.exit(main())
