"""Inputs that make_program cannot write: PIR, and files just past each limit of docs/limits.md."""

import json
import math
import os
import struct
from collections.abc import Callable, Iterable
from pathlib import Path

TENSOR = {"#": "0.t_dtensor", "D": [{"#": "0.t_f32"}, [-1, 64], "NCHW", [], 0]}
PIR_START = '{"base_code":{"magic":"pir","trainable":false,"version":4},"program":'
MOST_OPS, MOST_VARIABLES, MOST_BLOCKS = 5_000_000, 20_000_000, 200_000


def pir_op(tag: str, number: int, **attributes: tuple[str, object]) -> str:
    op = {
        "#": tag,
        "A": [{"AT": {"#": kind, "D": value}, "N": n} for n, (kind, value) in attributes.items()],
        "I": [{"%": number - 1}] if number > 1 else [],
        "O": [{"%": number, "TT": TENSOR}],
        "OA": [],
    }
    return json.dumps(op, separators=(",", ":"))


def pir_of(ops: Iterable[str]) -> bytes:
    blocks = '{"regions":[{"#":"region_0","blocks":[{"#":"block_0","args":[],"ops":['
    return (PIR_START + blocks + ",".join(ops) + "]}]}]}}").encode()


def pir_chain(count: int) -> bytes:
    data = pir_op(
        "1.data",
        1,
        name=("0.a_str", "x"),
        shape=("1.a_intarray", [-1, 64]),
        dtype=("1.a_dtype", "float32"),
        place=("1.a_place", [0, 0, ""]),
    )
    fetch = pir_op("1.fetch", count, name=("0.a_str", "y"), col=("0.a_i32", 0))
    middle = (pir_op("1.softmax", n, axis=("0.a_i32", -1)) for n in range(2, count))
    return pir_of([data, *middle, fetch])


def top_block(content: bytes = b"") -> bytes:
    body = b"\x08\x00\x10\xff\xff\xff\xff\x0f" + content
    size = [len(body) >> shift & 127 | 128 for shift in range(0, len(body).bit_length(), 7)]
    size[-1] &= 127
    return b"\n" + bytes(size) + body


def two_gibibytes(path: Path) -> None:
    path.write_bytes(top_block())
    os.truncate(path, 2**31)


def holding(make: Callable[[], bytes]) -> Callable[[Path], object]:
    return lambda path: path.write_bytes(make())


PAST_THE_LIMITS: dict[str, Callable[[Path], object]] = {
    "2 GiB": two_gibibytes,
    "ops, binary": holding(lambda: top_block(b"\x22\x00" * (MOST_OPS + 1))),
    "ops, text": holding(lambda: b"blocks { idx: 0 " + b"ops {} " * (MOST_OPS + 1) + b"}"),
    "ops, PIR": holding(lambda: pir_of(["{}"] * (MOST_OPS + 1))),
    "variables, binary": holding(lambda: top_block(b"\x1a\x00" * (MOST_VARIABLES + 1))),
    "blocks, binary": holding(lambda: top_block() * (MOST_BLOCKS + 1)),
    "nesting, PIR": holding(lambda: PIR_START.encode() + b"[" * 10_000_000),
}


def varint(number: int) -> bytes:
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def write_pir_weights(program: Path, weights: Path) -> None:
    """For a program whose parameters are all float32."""
    ops = json.loads(program.read_bytes())["program"]["regions"][0]["blocks"][0]["ops"]
    shapes = {op["A"][3]: op["O"]["TT"]["D"][1] for op in ops if op["#"] == "p"}
    with weights.open("wb") as file:
        for _, dims in sorted(shapes.items()):
            description = b"\x08\x05" + b"".join(b"\x10" + varint(size) for size in dims)
            file.write(struct.pack("<IQIi", 0, 0, 0, len(description)) + description)
            file.write(struct.pack("<f", 0.5) * math.prod(dims))
