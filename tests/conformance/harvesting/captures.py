"""Save a program that is handed to the executor, and run the file by itself. Needs Paddle."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import base, static
from paddle.base import core, executor

from ..exports import numpy_dtype
from ..isolation import Failure, isolated, one_line

Shapes = dict[str, list[int] | None]
EXECUTOR_RUN = executor.Executor.run
# Failures that no file can show. A data loader keeps its queue in the scope of the test.
OF_DATA = re.compile(
    r"KeyError|The fed Variable|AssertOp must be true|Cholesky|not invertible|range of max - min"
    r"|blocking_queue_\d+ not in VariableScope"
)
# A fed list of at most so many integers may hold sizes or axes.
MOST_SIZES = 9
MOST_OPS_COMPARED = 12
LABELS = {"name", "op_callstack", "op_namescope", "origin_id", "struct_name", "sym_shape_str"}


def all_ops(program: Any) -> list[Any]:
    return [op for block in program.blocks for op in block.ops]


def is_pir(program: Any) -> bool:
    return isinstance(program, paddle.pir.Program)


def settings_of(program: Any, op: Any) -> str:
    attributes = op.attrs() if is_pir(program) else op.all_attrs()
    return str(sorted((name, str(each)) for name, each in attributes.items() if name not in LABELS))


def variety(program: Any, feed: dict[str, Any]) -> frozenset[str]:
    """Programs that agree in this are unlikely to get different verdicts."""
    types = {op.name() if is_pir(program) else op.type for op in all_ops(program)}
    types |= {settings_of(program, op) for op in all_ops(program)[:MOST_OPS_COMPARED]}
    arrays = map(np.asarray, feed.values())
    return frozenset(types | {f"{each.dtype} {each.ndim} {each.size == 0}" for each in arrays})


def save(program: Any, feed: dict[str, Any], fetches: list[Any], path: Path) -> None:
    """With the ops that the executor would add for the feeds and fetches."""
    if is_pir(program):
        mapping = paddle.pir.IrMapping()
        copy = program.clone(mapping)
        values = [each if isinstance(each, str) else mapping.look_up(each) for each in fetches]
        executor._add_pir_fetch_ops(copy, values, "fetch")
        core.serialize_pir_program(copy, str(path))
        return
    copy = executor._add_feed_fetch_ops(program, feed, fetches, "feed", "fetch")
    for op in all_ops(copy):
        op.desc.remove_attr("op_callstack")
    path.write_bytes(copy.desc.serialize_to_string())


@dataclass
class Saved:
    """A file's program, with the scope that has the values of its persistable variables."""

    program: Any
    scope: Any

    @staticmethod
    def load(path: Path, scope: Any) -> "Saved":
        if path.suffix == ".pdmodel":
            return Saved(base.Program.parse_from_string(path.read_bytes()), scope)
        core.deserialize_pir_program(str(path), program := paddle.pir.Program())
        return Saved(program, scope)

    def sources(self) -> list[Any]:
        block = self.program.global_block()
        if not is_pir(self.program):
            return [v for v in block.vars.values() if v.type == core.VarDesc.VarType.DENSE_TENSOR]
        types = ("pd_op.data", "pd_op.feed", "builtin.parameter")
        return [op.result(0) for op in block.ops if op.name() in types]

    def output_names(self) -> list[str]:
        ops = self.program.global_block().ops
        if not is_pir(self.program):
            return [op.input("X")[0] for op in ops if op.type == "fetch"]
        fetches = [op.attrs() for op in ops if op.name() == "pd_op.fetch"]
        return [each["name"] for each in sorted(fetches, key=lambda each: each["col"])]

    def stored(self) -> dict[str, np.ndarray]:
        found = {}
        for value in (each for each in self.sources() if each.persistable):
            with contextlib.suppress(Exception):
                if (tensor := self.scope.find_var(value.name).get_tensor())._is_initialized():
                    found[value.name] = np.array(tensor)
        return found

    def run(self, feed: dict[str, Any]) -> Shapes:
        scope, names = core.Scope(), self.output_names()
        for name, value in self.stored().items():
            scope.var(name).get_tensor().set(value, paddle.CPUPlace())
        runner = static.Executor(paddle.CPUPlace())
        found = EXECUTOR_RUN(
            runner, self.program, dict(feed), names, scope=scope, return_numpy=False
        )
        return {
            name: each.shape()
            if isinstance(each, core.DenseTensor) and each._is_initialized()
            else None
            for name, each in zip(names, found, strict=True)
        }

    def is_fed_as_declared(self, feed: dict[str, Any]) -> bool:
        """PIR's executor takes any tensor for an input, and either takes any for a parameter."""
        given = self.stored() | feed
        for value in self.sources():
            if value.name not in given:
                if value.persistable and is_pir(self.program):
                    return False
                continue
            array = np.asarray(given[value.name])
            sizes = zip(value.shape, array.shape, strict=False)
            if numpy_dtype(value.dtype) != array.dtype.name or len(value.shape) != array.ndim:
                return False
            if any(declared not in (-1, size) for declared, size in sizes):
                return False
        return True

    def cause_of(self, complaint: str, feed: dict[str, Any]) -> str:
        if OF_DATA.search(complaint) or not self.is_fed_as_declared(feed):
            return "data"
        return "program"

    def steady_outputs(self, feed: dict[str, Any], shapes: Shapes) -> set[str]:
        """Those that keep their shape when the reals are zeros, and when short lists grow by 1."""
        if any(isinstance(each, core.DenseTensor) and each.lod() for each in feed.values()):
            return set()
        arrays = {name: np.asarray(each) for name, each in feed.items()}
        sizes = {n for n, a in arrays.items() if a.dtype.kind == "i" and a.size <= MOST_SIZES}
        changes = [
            {name: np.zeros_like(arrays[name]) for name in arrays.keys() - sizes},
            {name: np.asarray(arrays[name] + 1) for name in sizes},
        ]
        others = isolated(lambda: [self.run(arrays | each) for each in changes if each], seconds=2)
        if isinstance(others, Failure):
            return set()
        return {name for name in shapes if all(each[name] == shapes[name] for each in others)}


def spelled(shapes: Shapes, steady: set[str]) -> str:
    known = {name: dims for name, dims in shapes.items() if dims is not None}
    words = (f"{n}={','.join(map(str, d))}{'?' * (n not in steady)}" for n, d in known.items())
    return ";".join(words) or "-"


def row_for(path: Path, feed: dict[str, Any], scope: Any) -> dict[str, str]:
    """The columns of INDEX.tsv that say what Paddle does with the file."""
    fed: Shapes = {name: list(np.asarray(each).shape) for name, each in feed.items()}
    row = {"verdict": "fails", "feeds": spelled(fed, set(fed)), "outputs": "-"}
    try:
        saved = Saved.load(path, scope)
    except Exception as error:
        return row | {"cause": "unreadable", "message": one_line(error)}
    try:
        shapes = saved.run(feed)
    except Exception as error:
        return row | {"cause": saved.cause_of(one_line(error), feed), "message": one_line(error)}
    outputs = spelled(shapes, saved.steady_outputs(feed, shapes))
    return row | {"verdict": "runs", "cause": "-", "outputs": outputs, "message": "-"}
