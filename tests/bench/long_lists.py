"""PIR programs in which one list, value or op is as large as the program, for timing growth."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from tests.bench.generated import pir_of

Node = dict[str, Any]


def tensor(*dims: int, element: str = "f32") -> Node:
    return {"#": "0.t_dtensor", "D": [{"#": f"0.t_{element}"}, dims, "NCHW", [], 0]}


MATRIX = tensor(2, 8)
IMAGE = tensor(1, 1, 1, 1)


def list_of(count: int) -> Node:
    return {"#": "0.t_vec", "D": [MATRIX] * count}


class Export:
    def __init__(self) -> None:
        self.ops: list[Node] = []
        self.values = 0
        self.outputs = 0
        self.input = self.data("x", MATRIX, "float32")

    def add(self, tag: str, operands: Sequence[int], *types: Node, **attributes: Any) -> int:
        """Returns the first result. An attribute is its tag and its value."""
        first = self.values + 1
        self.values += len(types)
        self.ops.append(
            {
                "#": tag,
                "A": [{"AT": {"#": t, "D": v}, "N": name} for name, (t, v) in attributes.items()],
                "I": [{"%": operand} for operand in operands],
                "O": [{"%": first + i, "TT": one} for i, one in enumerate(types)],
                "OA": [],
            }
        )
        return first

    def data(self, name: str, declared: Node, dtype: str) -> int:
        shape = ("1.a_intarray", declared["D"][1])
        return self.add(
            "1.data",
            [],
            declared,
            name=("0.a_str", name),
            shape=shape,
            dtype=("1.a_dtype", dtype),
            place=("1.a_place", [0, 0, ""]),
        )

    def number(self, value: int) -> int:
        return self.add(
            "1.full",
            [],
            tensor(1, element="i32"),
            shape=("1.a_intarray", [1]),
            value=("0.a_f64", value),
            dtype=("1.a_dtype", "int32"),
            place=("1.a_place", [1, 0, ""]),
        )

    def relus(self, count: int) -> list[int]:
        return [self.add("1.relu", [self.input], MATRIX) for _ in range(count)]

    def combine(self, members: Sequence[int]) -> int:
        return self.add("0.combine", members, list_of(len(members)))

    def fetch(self, value: int, declared: Node = MATRIX) -> None:
        name = ("0.a_str", f"y{self.outputs}")
        self.add("1.fetch", [value], declared, name=name, col=("0.a_i32", self.outputs))
        self.outputs += 1

    def fetch_sum(self, values: Sequence[int]) -> None:
        self.fetch(self.add("1.add_n", [self.combine(values)], MATRIX))


def sliced(export: Export, size: int) -> None:
    whole = export.combine([export.input] * size)
    parts = [export.add("0.slice", [whole], MATRIX, index=("0.a_i32", i)) for i in range(size)]
    export.fetch_sum(parts)


def reread(export: Export, size: int) -> None:
    whole = export.combine(export.relus(size // 2))
    export.fetch([export.add("1.add_n", [whole], MATRIX) for _ in range(size // 2)][-1])


def reread_and_used(export: Export, size: int) -> None:
    whole = export.combine(export.relus(size // 2))
    export.fetch_sum([export.add("1.add_n", [whole], MATRIX) for _ in range(size // 2)])


def rejoined(export: Export, size: int) -> None:
    whole = export.combine(export.relus(size // 3))
    joined = tensor(2, 8 * (size // 3))
    results = [export.add("1.concat", [whole, export.number(1)], joined) for _ in range(size // 3)]
    export.fetch(results[-1], joined)


def reordered(export: Export, size: int) -> None:
    """oneDNN gives each member another layout, which each reader has to undo."""
    image = export.add("1.conv2d", [export.data(name, IMAGE, "float32") for name in "ab"], IMAGE)
    members = [export.add("1.relu", [image], IMAGE) for _ in range(size // 2)]
    whole = export.add("0.combine", members, {"#": "0.t_vec", "D": [IMAGE] * len(members)})
    export.fetch([export.add("1.add_n", [whole], IMAGE) for _ in members][-1], IMAGE)


def updated(export: Export, size: int) -> None:
    whole = export.combine(export.relus(size // 2))
    for _ in range(size // 2):
        export.add("1.merged_momentum_", [*[whole] * 4, 0], *[list_of(1)] * 3)


def split(export: Export, size: int) -> None:
    first = export.add("0.split", [export.combine(export.relus(size))], *[MATRIX] * size)
    export.fetch_sum(range(first, first + size))


def many_ports(export: Export, size: int) -> None:
    for number in range(size // 2):
        export.fetch(export.data(f"x{number}", MATRIX, "float32"))


def in_place(export: Export, size: int) -> None:
    value = export.relus(1)[0]
    for _ in range(size):
        value = export.add("1.relu_", [value], MATRIX)
    export.fetch(value)


SHAPES: dict[str, Callable[[Export, int], None]] = {
    shape.__name__: shape
    for shape in (
        sliced,
        reread,
        reread_and_used,
        rejoined,
        reordered,
        updated,
        split,
        many_ports,
        in_place,
    )
}


def long_list_program(shape: str, size: int) -> bytes:
    export = Export()
    SHAPES[shape](export, size)
    return pir_of(json.dumps(op, separators=(",", ":")) for op in export.ops)
