"""Probes of the ops through which values enter and leave a program. Needs Paddle."""

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import static

from ..programs.build import WRITES_PIR
from .probe import BOTH, DESC, PIR, Answers, by_type, probe
from .subjects import adopt, all_ops, equal, execute, operands, sample, type_of, writer


def export() -> tuple[list[Any], Any, list[str]]:
    """The ops of a saved and reloaded model, its one result, and the names of its two ports."""
    x = static.data("x", [2, 4])
    result = paddle.tanh(x @ static.create_parameter([4, 4], "float32"))
    executor = static.Executor(paddle.CPUPlace())
    executor.run(static.default_startup_program())
    static.save_inference_model("./model", [x], [result], executor)
    predictor = paddle.inference.create_predictor(
        paddle.inference.Config(f"model.{'json' if WRITES_PIR else 'pdmodel'}", "model.pdiparams")
    )
    program, _, results = static.load_inference_model("./model", executor)
    ports = predictor.get_input_names() + predictor.get_output_names()
    return adopt(program), results[0], ports


def result_names(op: Any) -> list[str]:
    if not WRITES_PIR:
        return op.output_arg_names
    return [each.name for each in op.results() if each.has_name]


@probe("Feed", "built", BOTH, export)
def gives_the_input(build: Any) -> Answers:
    ops, _, ports = build()
    return by_type((type_of(op), ports[0] in result_names(op)) for op in ops)


@probe("Fetch", "built", BOTH, export)
def takes_the_output(build: Any) -> Answers:
    ops, result, _ = build()
    is_result = result.is_same if WRITES_PIR else lambda name: name == result.name
    return by_type((type_of(op), any(map(is_result, operands(op)))) for op in ops)


@probe("Named", "built", PIR, export)
def names_a_port(build: Any) -> Answers:
    ops, _, ports = build()
    return by_type((op.name(), op.attrs().get("name") in ports) for op in ops)


@probe("Parameter", "run", PIR, lambda: static.create_parameter([4], "float32", name="w"))
@probe("Parameter", "run", PIR, lambda: paddle.ones([4]), lambda: static.data("w", [4]))
def is_filled_by_startup(make: Callable[[], Any]) -> Answers:
    value = make()
    execute([], {}, static.default_startup_program())
    stored = static.global_scope().find_var("w")
    shows = stored is not None and equal(execute([value], {})[0], np.array(stored.get_tensor()))
    return {type_of(writer(value)): shows}


@probe("SetsParameter", "run", PIR, "w")
def is_needed_to_store(name: str) -> Answers:
    """Of the startup program's ops, the first after which the scope has the parameter."""
    static.create_parameter([4], "float32", name=name)
    startup = static.default_startup_program()
    answers, stored_before = [], False
    for count, op in enumerate(startup.global_block().ops, 1):
        start, scope = startup.clone(), static.Scope()
        for later in reversed(start.global_block().ops[count:]):
            later.erase()
        static.Executor(paddle.CPUPlace()).run(start, scope=scope)
        stored = scope.find_var(name) is not None
        answers.append((op.name(), stored and not stored_before))
        stored_before = stored
    return by_type(answers)


@probe(
    "HandsOn", "run", PIR, lambda value, name: paddle._pir_ops.set_persistable_value(value, name)
)
@probe("HandsOn", "run", PIR, lambda value, name: static.Print(value, message=name))
def leaves_value_in_scope(keep: Callable[[Any, str], Any]) -> Answers:
    value = paddle.full([4], 3.0)
    value.persistable = True
    keep(value, "kept")
    op_type = type_of(list(all_ops())[-1])
    execute([], {})
    kept = static.global_scope().find_var("kept")
    return {op_type: kept is not None and equal(np.array(kept.get_tensor()), np.full(4, 3))}


@probe("Reader", "run", DESC, sample(2, 4))
def gives_the_batch(batch: np.ndarray) -> Answers:
    x = static.data("x", batch.shape)
    loader = paddle.base.io.DataLoader.from_generator([x], capacity=2, iterable=False)
    loader.set_batch_generator(lambda: iter([[batch]]), paddle.CPUPlace())
    values = [x, paddle.tanh(x)]
    loader.start()
    found = execute(values, {})
    return {type_of(writer(v)): equal(each, batch) for v, each in zip(values, found, strict=True)}
