"""The PIR programs to convert, each with the input shapes to run it at."""

import csv
import json
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..releases import ROOT

SHARED = ROOT.parent / "shared"
Shapes = dict[str, list[int]]
Json = dict[str, Any]


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    source: Path
    sizes: tuple[Shapes, ...]

    @property
    def is_model(self) -> bool:
        return self.group == "exports"


def ops_of(owner: Json) -> Iterator[Json]:
    for region in owner.get("regions", []):
        for block in region["blocks"]:
            for op in block["ops"]:
                yield op
                yield from ops_of(op)


def read_ops(program: Path) -> list[Json]:
    return list(ops_of(json.loads(program.read_bytes())["program"]))


def attributes_of(op: Json, key: str = "A") -> Json:
    return {entry["N"]: entry["AT"].get("D") for entry in op.get(key, [])}


def is_stored(op: Json) -> bool:
    if op["#"] == "p":
        return bool(op["OA"][0])
    flags = attributes_of(op, "OA").get("persistable") or [{"D": False}]
    return op["#"] == "1.data" and flags[0]["D"]


def inputs_of(ops: list[Json]) -> dict[str, tuple[list[int], str]]:
    found = [attributes_of(op) for op in ops if op["#"] == "1.data" and not is_stored(op)]
    return {each["name"]: (each["shape"], each["dtype"]) for each in found}


def op_names(ops: list[Json]) -> set[str]:
    return {op["#"][2:].rstrip("_") for op in ops if op["#"].startswith("1.")}


def two_sizes(program: Path, given: str, side: int, step: int) -> tuple[Shapes, ...]:
    """`given` is "x=1,3;y=2", and `side` stands in for the rest. Then each dynamic size grows."""
    pairs = (part.rpartition("=") for part in given.split(";") if "=" in part)
    known = {name: [int(n) for n in dims.split(",") if n] for name, _, dims in pairs}
    small, large = {}, {}
    for name, (dims, _) in inputs_of(read_ops(program)).items():
        guess = [n if n >= 0 else side if axis else 2 for axis, n in enumerate(dims)]
        small[name] = known.get(name, guess)
        growth = [0 if n >= 0 else step if axis else 1 for axis, n in enumerate(dims)]
        large[name] = [n + more for n, more in zip(small[name], growth, strict=False)]
    return (small,) if small == large else (small, large)


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_forward(program: Path) -> bool:
    return not any("_grad" in name for name in op_names(read_ops(program)))


def exports() -> Iterator[Case]:
    for row in rows_of(SHARED / "exports/RUNS.tsv"):
        program = SHARED / "exports" / row["case"] / "inference.json"
        yield Case("exports", row["case"], program, two_sizes(program, row["small"], 64, 32))
    for pattern, side, step in (("corpus/pir-*/*.json", 64, 32), ("cases/ok-pir-*/*.json", 8, 3)):
        for program in filter(is_forward, sorted(SHARED.glob(pattern))):
            yield Case("exports", program.parent.name, program, two_sizes(program, "", side, step))


def harvest(work: Path) -> Iterator[Case]:
    if not (work / "programs").exists():
        with tarfile.open(SHARED / "harvest/programs.tar.xz") as archive:
            archive.extractall(work, filter="data")
    for row in rows_of(SHARED / "harvest/INDEX.tsv"):
        program = work / "programs" / row["file"]
        if program.suffix == ".json" and row["verdict"] == "runs" and is_forward(program):
            yield Case("harvest", program.stem, program, two_sizes(program, row["feeds"], 4, 1))


def in_folder(group: str, folder: Path) -> Iterator[Case]:
    for program in filter(is_forward, sorted(folder.glob("*.json"))):
        yield Case(group, program.stem, program, two_sizes(program, "", 7, 5))
