"""Spoil each place of a PIR file in turn, and compare Paddle's reader with proglint's."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..linter import reports
from ..releases import PADDLE_3, ROOT, call_under

RECORDED = ROOT / "testdata/recorded"
WRONG_VALUES: list[Any] = [None, True, 1, "x", [], {}, [1]]
# Other spellings to try in place of a string.
RESPELLINGS: dict[str, list[str]] = {
    "0.t_f32": [
        "0.t_f8e4m3fn",
        "0.t_f8e5m2",
        "0.t_index",
        "0.t_undefined",
        "0.t_ui16",
        "1.t_f32",
        "NULL",
    ],
    "0.a_i32": [
        "0.a_index",
        "0.a_pointer",
        "0.a_int",
        "0.a_bool",
        "0.a_f32",
        "0.a_c64",
        "2.a_i32",
        "NULL",
    ],
    "0.a_str": ["0.a_tensorname", "1.a_layout", "1.a_dtype"],
    "1.a_dtype": ["1.a_layout"],
    "NCHW": [
        "nhwc",
        "AnyLayout",
        "Undefined(AnyLayout)",
        "MKLDNNLAYOUT",
        "ONEDNN",
        "NDHWC",
        "STRIDED",
        "NCL",
    ],
    "float32": ["Undefined(ALL_DTYPE)", "float", "uint16", "pstring", "float8_e4m3fn", "FLOAT32"],
    "INF": ["NaN", "NAN", "-INF"],
    "1.full": ["pd_op.full", "5.full"],
}

# A JSON pointer, and the new value as JSON or "-" to remove it.
Edit = tuple[str, str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--record", action="store_true", help="store the verdicts for the tests")


def edits(node: Any, pointer: str, role: str, seen: set[str]) -> Iterator[Edit]:
    """`role` tells places apart by the keys and tags above them, so that each is tried once."""
    if isinstance(node, dict):
        tag = str(node.get("#"))
        role = tag if tag == "p" or tag[1:4] in (".a_", ".t_") else role
        children = [(key, f"{role}/{key}") for key in node]
    else:
        is_tuple = role.endswith("/D") or role.startswith("p/")
        count = len(node) if isinstance(node, list) else 0
        children = [(index, f"{role}/{index if is_tuple else '*'}") for index in range(count)]
    for key, place in children:
        child, path = node[key], f"{pointer}/{key}"
        values = [] if place in seen else ["-", *map(json.dumps, WRONG_VALUES)]
        if isinstance(child, str) and child not in seen:
            values += map(json.dumps, RESPELLINGS.get(child, []))
            seen.add(child)
        seen.add(place)
        yield from ((path, value) for value in values)
        yield from edits(child, path, place, seen)


def edited(text: str, edit: Edit) -> str:
    parent = document = json.loads(text)
    *path, last = (int(key) if key.isdigit() else key for key in edit[0].split("/")[1:])
    for key in path:
        parent = parent[key]
    if edit[1] == "-":
        del parent[last]
    else:
        parent[last] = json.loads(edit[1])
    return json.dumps(document)


def run(args: argparse.Namespace) -> int:
    text = (RECORDED / "pir-reader.json").read_text()
    every = list(edits(json.loads(text), "", "", set()))
    args.work.mkdir(parents=True, exist_ok=True)
    files = [Path(args.work, f"{number}.json") for number in range(len(every))]
    for file, edit in zip(files, every, strict=True):
        file.write_text(edited(text, edit))
    loads = call_under(PADDLE_3, "reading:loads", files)
    if args.record:
        rows = (
            f"{p}\t{v}\t{'loads' if ok else 'refused'}\n"
            for (p, v), ok in zip(every, loads, strict=True)
        )
        (RECORDED / "pir-reader.tsv").write_text("".join(rows))
    found = reports(args.proglint, "check", files, "--no-listing", "--select", "file")
    wrong = 0
    for file, edit, ok in zip(files, every, loads, strict=True):
        messages = [each["message"] for each in found[file]["diagnostics"]]
        if ok == bool(messages):
            wrong += 1
            print(*edit, "Paddle loads it:" if ok else "Paddle refuses it", *messages)
    print(f"{len(every)} edits, of which Paddle refuses {loads.count(False)}; {wrong} disagree")
    return 1 if wrong else 0
