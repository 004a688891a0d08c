"""Runs clang-tidy on all of our C++ that the given build compiles: `tidy.py BUILD`.

It must be Clang's build with PROGLINT_BATCHES, so that its precompiled headers and its batches
serve here too. A batch that fails is tried again file by file, which gives the true findings.
Each source is also parsed alone, since a batch can hide a missing include.
"""

import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TIDY = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy"]


def included_sources(unity_file: Path) -> list[str]:
    return re.findall(r'#include "(.*)"', unity_file.read_text())


def parses_alone(entry: dict[str, Any]) -> bool:
    source = Path(entry["file"])
    if source.parent.name != "Unity":
        return True
    command = [*shlex.split(entry["command"])[:-4], "-fsyntax-only", "-w"]
    # The first of a batch has nothing before it.
    later = included_sources(source)[1:]
    return not later or subprocess.call([*command, *later]) == 0


def tidy_batch(entry: dict[str, Any]) -> bool:
    source = Path(entry["file"])
    flags = ["--", *shlex.split(entry["command"])[1:-4], "-Wno-error"]
    if source.parent.name != "Unity":
        return subprocess.call([*TIDY, source, *flags]) == 0
    # Some checks look only at the main file, so the sources are joined and not included.
    names = included_sources(source)
    joined = source.with_suffix(".joined.cpp")
    joined.write_text("".join(Path(name).read_text() for name in names))
    folders = itertools.chain.from_iterable(("-iquote", str(Path(n).parent)) for n in names)
    together = [*TIDY, "--checks=-readability-duplicate-include", str(joined), *flags, *folders]
    if subprocess.run(together, capture_output=True).returncode == 0:
        return True
    return subprocess.call([*TIDY, *names, *flags]) == 0


def tidy(build: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    generated = re.compile(r"\.cc$|cmake_pch|proglint_(proto|fmt)\.dir")
    ours = [entry for entry in entries if not generated.search(entry["file"])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = [*pool.map(tidy_batch, ours), *pool.map(parses_alone, ours)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(tidy(Path(sys.argv[1])))
