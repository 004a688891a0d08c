"""Build, run and inspect the programs of the probes, in either format. Needs Paddle."""

import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..inference.recording import as_desc, declare_results, translated
from ..inference.single_ops import Built, build_single_op
from ..programs.build import WRITES_PIR


def type_of(op: Any) -> str:
    return op.name() if WRITES_PIR else op.type


def operands(op: Any) -> list[Any]:
    """PIR's values, or a ProgramDesc's names."""
    return op.operands_source() if WRITES_PIR else op.input_arg_names


def blocks_of(op: Any) -> list[Any]:
    if WRITES_PIR:
        return list(op.blocks())
    names = [name for name in ("sub_block", "blocks") if op.has_attr(name)]
    if names == ["blocks"]:
        return op._blocks_attr("blocks")
    return [op._block_attr(name) for name in names]


def all_ops(block: Any = None) -> Iterator[Any]:
    """Of the default program unless a block is given, with those in nested blocks."""
    for op in (static.default_main_program().global_block() if block is None else block).ops:
        yield op
        for inner in blocks_of(op):
            yield from all_ops(inner)


def adopt(program: Any) -> list[Any]:
    """Makes it the default program, which also keeps its ops alive, and gives those."""
    (paddle.pir.core if WRITES_PIR else paddle.base.framework).switch_main_program(program)
    return list(all_ops())


def writer(value: Any) -> Any:
    if not WRITES_PIR:
        return [op for op in value.block.ops if value.name in op.output_arg_names][-1]
    op = value.get_defining_op()
    is_member = op.name() in ("builtin.split", "builtin.slice")
    return writer(op.operand_source(0)) if is_member else op


def top_ops(saved: dict[str, Any]) -> list[dict[str, Any]]:
    """Of a PIR program's JSON."""
    return saved["program"]["regions"][0]["blocks"][0]["ops"]


def sample(*dims: int, dtype: str = "float32") -> np.ndarray:
    return np.random.default_rng(dims).uniform(0.1, 0.9, dims).astype(dtype)


def equal(one: Any, other: Any) -> bool:
    return np.shape(one) == np.shape(other) and np.allclose(one, other, atol=1e-3)


def execute(results: list[Any], feed: dict[str, Any], program: Any = None) -> list[np.ndarray]:
    found = static.Executor(paddle.CPUPlace()).run(program, feed, results, return_numpy=False)
    return [np.array(each) for each in found]


def printed_by(function: Callable[..., Any], *args: Any) -> str:
    """Takes over standard output for good, as a probe's own process may."""
    with tempfile.TemporaryFile("w+") as log:
        os.dup2(log.fileno(), 1)
        function(*args)
        log.seek(0)
        return log.read()


@dataclass
class SingleOp:
    """A line in the notation of inference/single_ops.txt, which Paddle 3 translates into PIR."""

    built: Built
    program: Any
    results: list[Any]
    type: str

    @staticmethod
    def of(line: str) -> "SingleOp":
        with as_desc():
            built = build_single_op(line)
            if not WRITES_PIR:
                declare_results(built)
                return SingleOp(built, built.program, built.results, line.split()[0])
        program = translated(built, [each.name for each in built.results])
        fetches = [op for op in program.global_block().ops if op.name() == "pd_op.fetch"]
        results = [op.operand_source(0) for op in fetches]
        return SingleOp(built, program, results, writer(results[0]).name())

    @property
    def inputs(self) -> list[np.ndarray]:
        """In the order of the line, without those that it gives as integer constants."""
        return list(self.built.feed.values())

    def run(self, *replaced: np.ndarray) -> list[np.ndarray]:
        """The results, with other values for the first inputs if any are given."""
        feed = self.built.feed | dict(zip(self.built.feed, replaced, strict=False))
        return execute(self.results, feed, self.program)

    def run_in_scope(self, feed: dict[str, Any]) -> Any:
        """Puts `feed` straight into a scope, which keeps every variable. For a ProgramDesc."""
        scope = static.Scope()
        for var in self.program.list_vars():
            var.persistable = True
            tensor = scope.var(var.name).get_tensor()
            if var.name in feed:
                tensor.set(feed[var.name], paddle.CPUPlace())
        static.Executor(paddle.CPUPlace()).run(self.program, scope=scope)
        return scope
