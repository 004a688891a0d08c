"""Train for a step as proglint advises, and read the peak of Paddle's allocator. Needs Paddle."""

import hashlib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn, static
from paddle.base import core, framework
from paddle.distributed.fleet.utils import recompute
from paddle.distributed.passes import new_pass

from ..isolation import Failure, isolated
from .networks import network
from .subjects import Subject

IS_PIR = not paddle.__version__.startswith("2.")
CPU_SECONDS = 120
PIR_STEPS = 3
FORWARD, BACKWARD = 0, 1


def recompute_layers(model: nn.Layer, paths: list[str]) -> None:
    """Finds each layer as a reader does: `Block_1` is the second Block that its parent calls."""
    calls: list[tuple[str, Counter[str]]] = [("/", Counter())]

    def wrapped(kind: str, forward: Callable[..., Any]) -> Callable[..., Any]:
        def call(*inputs: Any, **options: Any) -> Any:
            parent, seen = calls[-1]
            path = f"{parent}{kind}_{seen[kind]}/" if seen[kind] else f"{parent}{kind}/"
            seen[kind] += 1
            calls.append((path, Counter()))
            chosen = path in paths
            result = (
                recompute(forward, *inputs, **options) if chosen else forward(*inputs, **options)
            )
            calls.pop()
            return result

        return call

    for layer in model.sublayers(include_self=True):
        layer.forward = wrapped(type(layer).__name__, layer.forward)


def recompute_groups(main: static.Program, groups: list[str]) -> None:
    """Marks the ops of each "first-last" as `recompute` marks those that a function makes."""
    ops = main.global_block().ops
    for number, group in enumerate(groups):
        first, last = map(int, group.split("-"))
        for op in ops[first : last + 1]:
            op.set_int_attr("fwd_recompute_id", number)


def objective(output: paddle.Tensor) -> paddle.Tensor:
    return paddle.square(output - 1).mean()


def programs(
    subject: Subject, advised: list[str], mixed: bool = False
) -> tuple[static.Program, static.Program]:
    """The main and the startup program. `advised` are checkpoints, or PIR's segments."""
    paddle.enable_static()
    paddle.seed(1)
    main, startup = static.Program(), static.Program()
    with static.program_guard(main, startup):
        x = static.data("x", [-1, *subject.shape[1:]], "float32")
        model, optimizer = network(subject.name), paddle.optimizer.Momentum(0.1)
        if advised and IS_PIR:
            recompute_layers(model, advised)
            with framework.pir_op_role_guard(FORWARD):
                loss = objective(model(x))
            with framework.pir_op_role_guard(BACKWARD):
                optimizer.minimize(loss)
            recompute_groups(main, [each for each in advised if not each.startswith("/")])
            rewrite = new_pass("auto_parallel_recompute_pir", {"refined_ops_patterns": []})
            rewrite.apply([main], [startup])
            return main, startup
        if advised:
            optimizer = paddle.incubate.optimizer.RecomputeOptimizer(optimizer)
            optimizer._set_checkpoints(advised)
        if mixed:
            optimizer = static.amp.decorate(optimizer, level="O2")
        optimizer.minimize(objective(model(x)))
    return main, startup


def save(subject: Subject, path: Path, mixed: bool = False) -> None:
    main, _ = programs(subject, [], mixed)
    if IS_PIR:
        paddle.save(main, str(path))
        return
    for op in main.global_block().ops:
        op.desc.remove_attr("op_callstack")
    path.write_bytes(main.desc.serialize_to_string())


def batch_of(subject: Subject) -> np.ndarray:
    return np.random.default_rng(1).random(subject.shape, "float32")


def peak_bytes() -> int:
    return core.host_memory_stat_peak_value("Allocated", 0)


def digest(weights: list[Any]) -> str:
    return hashlib.sha256(b"".join(np.array(each).tobytes() for each in weights)).hexdigest()


def static_step(subject: Subject, advised: list[str]) -> tuple[int, str]:
    """The allocator's peak, and a digest of the trained weights."""
    main, startup = programs(subject, advised)
    executor = static.Executor(paddle.CPUPlace())
    executor.run(startup)
    peaks = []
    # Paddle 3 frees on a thread of its own, which lags on a busy machine.
    for _ in range(PIR_STEPS if IS_PIR else 1):
        if IS_PIR:
            core.host_memory_stat_reset_peak_value("Allocated", 0)
        executor.run(main, feed={"x": batch_of(subject)})
        peaks.append(peak_bytes())
    weights = [each for each in main.global_block().all_parameters() if len(each.shape) > 1]
    scope, names = static.global_scope(), sorted(each.name for each in weights)
    return min(peaks), digest([scope.find_var(name).get_tensor() for name in names])


def dynamic_step(subject: Subject, advised: list[str]) -> tuple[int, str]:
    paddle.seed(1)
    model = network(subject.name)
    optimizer = paddle.optimizer.Momentum(0.1, parameters=model.parameters())
    recompute_layers(model, advised)
    objective(model(paddle.to_tensor(batch_of(subject), stop_gradient=False))).backward()
    optimizer.step()
    return peak_bytes(), digest([each for each in model.parameters() if len(each.shape) > 1])


def each_isolated(function: str, jobs: list[tuple[Any, ...]]) -> list[Any]:
    """Each job has a process of its own, so that names and the allocator's peak start afresh."""
    results = [isolated(globals()[function], *job, seconds=CPU_SECONDS) for job in jobs]
    for job, result in zip(jobs, results, strict=True):
        if isinstance(result, Failure):
            raise RuntimeError(f"{function}{job}: {result}")
    return results
