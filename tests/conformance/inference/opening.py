"""Rewrite a program so that its declarations give no result's size away. Needs no Paddle."""

import json
from collections.abc import Callable, Iterator
from typing import Any

Dims = list[int]
Field = tuple[int, int, int | bytes]
VARINT, LENGTH = 0, 2
FIXED_WIDTHS = {1: 8, 5: 4}


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def varint(value: int) -> bytes:
    value &= (1 << 64) - 1
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def fields(message: bytes) -> Iterator[Field]:
    """The number, wire type and value of each field of a protobuf message."""
    at = 0
    while at < len(message):
        tag, at = read_varint(message, at)
        if tag & 7 == VARINT:
            value, at = read_varint(message, at)
            yield tag >> 3, VARINT, value
            continue
        size, at = read_varint(message, at) if tag & 7 == LENGTH else (FIXED_WIDTHS[tag & 7], at)
        yield tag >> 3, tag & 7, message[at : at + size]
        at += size


def encoded(number: int, kind: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | kind) + (varint(len(value)) if kind == LENGTH else b"") + value


def children(message: bytes, number: int) -> list[bytes]:
    return [v for n, _, v in fields(message) if n == number and isinstance(v, bytes)]


def edited(message: bytes, path: list[int], edit: Callable[[bytes], bytes]) -> bytes:
    """With `edit` applied to every message that the field numbers of `path` lead to."""
    if not path:
        return edit(message)
    return b"".join(
        encoded(n, kind, edited(v, path[1:], edit) if n == path[0] and isinstance(v, bytes) else v)
        for n, kind, v in fields(message)
    )


def open_desc(program: bytes, feeds: dict[str, Dims]) -> bytes:
    def open_variable(variable: bytes) -> bytes:
        name = children(variable, 1)[0].decode()
        if name not in feeds and (3, VARINT, 1) in fields(variable):
            return variable

        def resize(tensor: bytes) -> bytes:
            dims = feeds.get(name, [-1 for number, _, _ in fields(tensor) if number == 2])
            kept = [field for field in fields(tensor) if field[0] != 2]
            return b"".join(encoded(*field) for field in kept + [(2, VARINT, d) for d in dims])

        for path in ([2, 2], [2, 3, 1], [2, 4, 1]):  # Selected rows, a dense tensor, an array.
            variable = edited(variable, path, resize)
        return variable

    return edited(program, [1, 3], open_variable)


def open_types(node: Any) -> None:
    if isinstance(node, dict) and node.get("#") in ("0.t_dtensor", "1.t_dense_tensor_array"):
        node["D"][1] = [-1] * len(node["D"][1])
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            open_types(child)


def open_pir(program: bytes, feeds: dict[str, Dims]) -> tuple[bytes, dict[str, str]]:
    """Also gives, by each fetch op's name, the value whose memory it reads."""
    tree, fetched = json.loads(program), {}
    homes: dict[int, int] = {}
    for op in tree["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] == "p":
            continue
        attributes = {each["N"]: each["AT"] for each in op["A"]}
        name = attributes.get("name", {}).get("D")
        if op["#"] == "1.fetch":
            fetched[name] = f"%{homes.get(op['I'][0]['%'], op['I'][0]['%'])}"
        elif op["#"].endswith("_") and op["I"] and op["O"]:
            changed = op["I"][1 if op["#"] == "1.assign_out_" else 0]["%"]
            homes[op["O"][0]["%"]] = homes.get(changed, changed)
        if op["#"] not in ("1.data", "1.feed"):
            open_types(op)
        elif name in feeds and op["O"][0]["TT"]["#"] == "0.t_dtensor":
            op["O"][0]["TT"]["D"][1] = feeds[name]
    return json.dumps(tree, separators=(",", ":")).encode(), fetched
