"""What single ops are seen to compute, and whether they draw or work in place. Needs Paddle."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.nn import functional

from ..isolation import Failure, isolated
from ..programs.build import WRITES_PIR

Recipe = Callable[[Any, Any], Any]
# The op's type, whether two runs differ, whether an input is another afterwards, and the traits
# that its result bears out.
Observation = tuple[str, bool, bool, list[str]]

RECIPES_PER_CHILD = 25
HELPERS = ("data", "parameter", "full", "full_int_array", "fill_constant", "combine", "split")
OPTIMIZERS = "SGD Momentum Adam AdamW Adagrad Adamax Adadelta RMSProp Lamb"
# These return memory that they never filled, or draw only for other inputs. With floats for axes,
# the last two crash on some runs and not on others.
MISLEADING = {"empty_like", "lstsq", "rrelu", "top_p_sampling", "squeeze_", "unsqueeze_"}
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
    lambda x, y: paddle.reshape(x, [4, 9]),
    lambda x, y: paddle.unsqueeze(x, 0),
    lambda x, y: paddle.transpose(x, [1, 0]),
    lambda x, y: paddle.expand(x, [2, *SIZE]),
    lambda x, y: paddle.tile(x, [2, 1]),
    lambda x, y: paddle.slice(x, [0], [1], [3]),
    lambda x, y: paddle.strided_slice(x, [0], [0], [6], [2]),
    lambda x, y: paddle.concat([x, x]),
    lambda x, y: paddle.stack([x, x]),
    lambda x, y: paddle.cumsum(x, 0),
    lambda x, y: paddle.arange(0, 9, 1),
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


def traits_shown(result: Any, x: Any, y: Any) -> list[str]:
    """Those of lib/ops/traits.inc that say something about the values of the first result."""
    flat = result.ravel()
    if result.dtype.kind not in "bif" or not flat.size:
        return []

    def equals(*candidates: Any) -> bool:
        return any(
            each.size == flat.size and np.allclose(each.ravel(), flat) for each in candidates
        )

    shown = {
        "Addition": equals(x + y),
        "Subtraction": equals(x - y),
        "MatrixProduct": equals(x @ y, x @ y.T),
        "RunningSum": equals(np.cumsum(x), np.cumsum(x, 0)),
        "CountsUp": equals(np.arange(flat.size)) and flat.size > 1,
        "Compares": result.dtype == bool,
        "FillsWithValue": len(set(flat)) == 1 and flat.size > 1,
        "Reshapes": equals(x),
        "KeepsElements": set(flat) == set(x.ravel()),
        "PicksElements": set(flat) <= set(x.ravel()),
    }
    return [name for name, holds in shown.items() if holds]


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
    shown = traits_shown(np.array(fetched[0]), *start.values()) if fetched else []
    return types[-1], runs[0] != runs[1], writes, shown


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
