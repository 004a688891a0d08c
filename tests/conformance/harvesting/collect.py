"""Run the tests of a checkout of Paddle with a hook on the executor. Needs Paddle."""

import contextlib
import importlib
import inspect
import json
import os
import re
import shutil
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import paddle
from paddle import base, pir_utils, static
from paddle.base import core, executor

from ..isolation import isolated
from .captures import EXECUTOR_RUN, is_pir, row_for, save, variety

CPU_SECONDS_A_FILE = 5
# Of one test file: programs that run and that fail, and tests in a row that add neither.
MOST_PROGRAMS = {False: 70, True: 12}
MOST_IDLE_TESTS = 25
MOST_BYTES = 150_000
RUNS_PROGRAMS = re.compile(r"OpTest|Executor|op_test")
LEAVES_PROCESS = re.compile(
    r"subprocess|socket|multiprocessing|download|datasets?\b|pretrained|paddle\.hub|os\.(system|kill)"
)
NEEDS_DEVICES = re.compile(
    r"(?<![cp])dist(?!ance|ribution|_op)|fleet|collective|parallel|[gx]pu|cuda"
)
HELPER_FOLDERS = ("", "legacy_test", "sequence", "rnn")


class Recorder:
    """Keeps the programs of one test file in `out`, and a line for each in NAME.jsonl."""

    def __init__(self, out: Path, name: str) -> None:
        self.out, self.name, self.test = out, name, ""
        self.seen: set[tuple[bool, frozenset[str]]] = set()
        self.kept: Counter[bool] = Counter()

    def offer(self, program: Any, feed: Any, fetches: Any, scope: Any, failed: bool) -> None:
        kind = (failed, variety(program, feed))
        if kind in self.seen or self.kept[failed] >= MOST_PROGRAMS[failed] or not fetches:
            return
        self.seen.add(kind)
        draft = Path("draft.json" if is_pir(program) else "draft.pdmodel")
        save(program, feed, fetches, draft)
        if draft.stat().st_size > MOST_BYTES:
            return
        row = row_for(draft, feed, scope)
        # Otherwise the file alone does not do what the test's program did.
        if row["cause"] == "unreadable" or (row["verdict"] == "fails") == failed:
            file = f"{self.name}.{self.kept.total()}{draft.suffix}"
            shutil.copy(draft, self.out / file)
            with (self.out / f"{self.name}.jsonl").open("a") as log:
                print(json.dumps(row | {"file": file, "test": self.test}), file=log)
            self.kept[failed] += 1

    def hook(self) -> None:
        def run(
            runner: Any, program: Any = None, feed: Any = None, fetch_list: Any = None, **rest: Any
        ) -> Any:
            fed, failed = dict(feed) if isinstance(feed, dict) else {}, True
            try:
                results = EXECUTOR_RUN(runner, program, feed, fetch_list, **rest)
                failed = False
                return results
            finally:
                with contextlib.suppress(Exception):
                    given = static.default_main_program() if program is None else program
                    if not rest.get("use_prune"):
                        scope = rest.get("scope") or static.global_scope()
                        fetches = runner._check_fetch_list(fetch_list)
                        self.offer(getattr(given, "_program", given), fed, fetches, scope, failed)

        executor.Executor.run = run


def run_without_comparing() -> None:
    """An OpTest then only runs its op, once in each format. Numerical gradients take minutes."""

    def run_op(test: Any, *_: Any, no_check_set: Any = None, **__: Any) -> None:
        with contextlib.suppress(Exception):
            test.infer_dtype_from_inputs_outputs(test.inputs, test.outputs)
            test._calc_output(paddle.CPUPlace(), no_check_set=no_check_set)
        if hasattr(test, "python_api"):
            with pir_utils.IrGuard():
                test._calc_pir_output(paddle.CPUPlace())

    def skip(*_: Any, **__: Any) -> None:
        pass

    op_test = importlib.import_module("op_test").OpTest
    op_test.check_output = op_test.check_output_with_place = run_op
    op_test.check_grad = op_test.check_grad_with_place = skip
    np.testing.assert_allclose = np.testing.assert_array_equal = skip
    checker = importlib.import_module("gradient_checker")
    for name in (each for each in dir(checker) if "grad_check" in each):
        setattr(checker, name, skip)


def cases_in(suite: Any) -> list[unittest.TestCase]:
    if isinstance(suite, unittest.TestCase):
        return [suite]
    return [case for part in suite for case in cases_in(part)]


def expects_failure(case: unittest.TestCase) -> bool:
    with contextlib.suppress(OSError, TypeError):
        return "Raises" in inspect.getsource(getattr(case, case._testMethodName))
    return False


def run_file(path: Path, recorder: Recorder, seed: int, scratch: str) -> None:
    os.chdir(scratch)
    tempfile.tempdir = os.environ["HOME"] = scratch
    sys.path.insert(0, str(path.parent))
    recorder.hook()
    paddle.enable_static()
    with pir_utils.OldIrGuard() if "deprecated" in path.parts else contextlib.nullcontext():
        module = importlib.import_module(path.stem)
        default_type = paddle.get_default_dtype()
        cases = cases_in(unittest.defaultTestLoader.loadTestsFromModule(module))
        cases = [each for each in cases if not re.search("dygraph|imperative|eager", each.id())]
        Random(f"{seed} {path.name}").shuffle(cases)
        cases.sort(key=expects_failure, reverse=True)
        idle = 0
        for case in cases:
            recorder.test, before = " ".join(case.id().split()), recorder.kept.total()
            paddle.enable_static()
            paddle.set_default_dtype(default_type)
            fresh = static.program_guard(static.Program(), static.Program())
            with contextlib.suppress(Exception), fresh, static.scope_guard(core.Scope()):
                type(case).setUpClass()
                with base.unique_name.guard():
                    case.run(unittest.TestResult())
            idle = idle + 1 if recorder.kept.total() == before else 0
            if idle == MOST_IDLE_TESTS:
                return


def collect(checkout: Path, folders: list[str], out: Path, seed: int) -> None:
    """A second call goes on after the last file that was finished."""
    tests = checkout.resolve() / "test"
    sys.path[:0] = [str(tests / folder) for folder in HELPER_FOLDERS]
    paddle.set_flags({"FLAGS_save_cf_stack_op": True})
    # Many tests import it, and each child would take a second to.
    importlib.import_module("scipy.stats")
    run_without_comparing()
    for path in sorted(each for folder in folders for each in (tests / folder).rglob("test_*.py")):
        text = path.read_text()
        name = "-".join(path.relative_to(tests).with_suffix("").parts)
        if not RUNS_PROGRAMS.search(text) or LEAVES_PROCESS.search(text):
            continue
        if NEEDS_DEVICES.search(name) or (out / f"{name}.done").exists():
            continue
        (out / f"{name}.jsonl").unlink(missing_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            recorder = Recorder(out.resolve(), name)
            isolated(run_file, path, recorder, seed, scratch, seconds=CPU_SECONDS_A_FILE)
        (out / f"{name}.done").touch()
