"""What single ops are seen to do: draw random numbers, or write over an input. Needs Paddle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.nn import functional

from .isolation import Failure, isolated
from .programs.build import WRITES_PIR

Recipe = Callable[[Any, Any], Any]
# The op's type, whether two runs differ, and whether an input is another afterwards.
Observation = tuple[str, bool, bool]

RECIPES_PER_CHILD = 25
HELPERS = ("data", "parameter", "full", "full_int_array", "fill_constant", "combine", "split")
OPTIMIZERS = "SGD Momentum Adam AdamW Adagrad Adamax Adadelta RMSProp Lamb"
# These return memory that they never filled, or draw only for other inputs.
MISLEADING = {"empty_like", "lstsq", "rrelu", "top_p_sampling"}
SIZE = [6, 6]
SPECIAL: list[Recipe] = [
    lambda x, y: paddle.rand(SIZE),
    lambda x, y: paddle.randn(SIZE),
    lambda x, y: paddle.randint(0, 99, SIZE),
    lambda x, y: paddle.randperm(30),
    lambda x, y: paddle.bernoulli(x),
    lambda x, y: paddle.poisson(x),
    lambda x, y: paddle.multinomial(x, 3),
    lambda x, y: paddle.standard_gamma(x),
]


def optimized(name: str, x: Any, _: Any) -> None:
    getattr(paddle.optimizer, name)(0.1).minimize(x.mean())


def called(function: Callable[..., Any], count: int, *inputs: Any) -> Any:
    return function(*inputs[:count])


def recipes() -> list[Recipe]:
    """Every function on tensors, with one and with two. Most of the calls are refused."""
    names = set(paddle.tensor.tensor_method_func) - MISLEADING
    functions = [getattr(paddle.tensor, name, None) for name in sorted(names)]
    functions += [
        getattr(functional, name) for name in sorted(set(functional.__all__) - MISLEADING)
    ]
    if WRITES_PIR:
        in_place = sorted(name for name in names if name.endswith("_"))
        functions += [getattr(paddle._C_ops, name, None) for name in in_place]
    calls = [partial(called, each, count) for each in functions if each for count in (1, 2)]
    return [*SPECIAL, *(partial(optimized, name) for name in OPTIMIZERS.split()), *calls]


def observe(recipe: Recipe) -> Observation | None:
    main, startup = static.Program(), static.Program()
    with static.program_guard(main, startup):
        between = paddle.nn.initializer.Constant(0.5)
        x, y = (paddle.create_parameter(SIZE, "float32", default_initializer=between) for _ in "xy")
        names = [x.name, y.name]
        result = recipe(x, y)
    types = [op.name() if WRITES_PIR else op.type for op in main.global_block().ops]
    types = [each for each in types if each.rpartition(".")[2] not in HELPERS]
    if result is not None and len(types) != 1:
        return None
    executor = static.Executor(paddle.CPUPlace())
    executor.run(startup)
    random = np.random.default_rng(1)
    start = {name: random.uniform(0.1, 0.9, SIZE).astype("float32") for name in names}
    tensors = {name: static.global_scope().find_var(name).get_tensor() for name in names}
    runs = []
    for _ in range(2):
        for name in names:
            tensors[name].set(start[name], paddle.CPUPlace())
        fetched = executor.run(main, fetch_list=[] if result is None else [result])
        runs.append([np.array(each).tobytes() for each in fetched])
    writes = any(not np.array_equal(np.array(tensors[name]), start[name]) for name in names)
    if result is None:
        types = [each for each in types if each.rpartition(".")[2] not in ("scale", "scale_")]
    return types[-1], runs[0] != runs[1], writes


def observe_each(chunk: list[Recipe]) -> list[Observation]:
    found = []
    for recipe in chunk:
        try:
            found.append(observe(recipe))
        except Exception:  # The function takes other arguments.
            continue
    return [each for each in found if each]


def in_one_child(chunk: list[Recipe]) -> list[Observation]:
    """After a crash, each half gets a child of its own."""
    found = isolated(observe_each, chunk)
    if not isinstance(found, Failure):
        return found
    half = len(chunk) // 2
    return in_one_child(chunk[:half]) + in_one_child(chunk[half:]) if half else []


def observations() -> list[Observation]:
    paddle.enable_static()
    every = recipes()
    starts = range(0, len(every), RECIPES_PER_CHILD)
    return [each for at in starts for each in in_one_child(every[at : at + RECIPES_PER_CHILD])]
