"""Write each rank of a job plan as a program, and run those files on gloo. Needs Paddle."""

import multiprocessing
import pickle
import zlib
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import static
from paddle.base import core
from paddle.base.proto import framework_pb2

from ..isolation import Failure
from .gloo import Groups, run_job
from .job_plans import PARAMETERS, REDUCTIONS, Call, Job, Rank

STEPS = 2
# Of a tensor with very few elements, gloo lets one rank reduce all, whatever the others ask for.
CLASSES = 12
# A job that hangs uses no CPU.
JOBS_AT_ONCE = 4


def network(rank: Rank) -> dict[str, Any]:
    shapes = [(4, rank.width), (rank.width,), *[(rank.width, CLASSES), (CLASSES,)] * 2]
    named = {
        name: static.create_parameter(shape, rank.dtype, name=name)
        for name, shape in zip(PARAMETERS, shapes, strict=True)
    }
    x = static.data("x", [rank.batch, 4], rank.dtype)
    hidden = paddle.tanh(x @ named["trunk.w"] + named["trunk.b"])
    left, right = (hidden @ named[f"{head}.w"] + named[f"{head}.b"] for head in ("left", "right"))
    outputs = {"left": left, "right": right, "hidden": hidden}
    outputs |= {"low": left.min(0), "high": right.max(0)}
    named |= {name: paddle.assign(value) for name, value in outputs.items()}
    return named | {"loss": (left.square() + right.tanh()).mean()}


def add_pir_call(call: Call, tensor: Any, size: int) -> Any:
    if call.kind == "all_gather":
        return paddle._C_ops.all_gather(tensor, call.ring, size)
    setting = call.partner if call.kind == "broadcast" else REDUCTIONS.index(call.reduction)
    getattr(paddle._C_ops, f"{call.kind}_")(tensor, call.ring, setting)
    return tensor


def add_desc_call(call: Call, tensor: Any, size: int, relayed: bool) -> Any:
    """Spelt as the CPU executor runs it, or if `relayed`, as fleet writes it."""
    block = static.default_main_program().global_block()
    result = tensor
    if call.kind in ("all_gather", "recv"):
        shape = [tensor.shape[0] * (size if call.kind == "all_gather" else 1), *tensor.shape[1:]]
        result = block.create_var(dtype=tensor.dtype, shape=shape)
    reduction = REDUCTIONS.index(call.reduction)
    kind, attrs = {
        "all_reduce": ("all_reduce", {"reduce_type": reduction}),
        "reduce": ("reduce", {"reduce_type": reduction, "root_id": call.partner}),
        "broadcast": ("broadcast", {"root": call.partner}),
        "all_gather": ("all_gather", {"nranks": size}),
        "send": ("send_v2", {"peer": call.partner}),
        "recv": (
            "recv_v2",
            {"peer": call.partner, "out_shape": tensor.shape, "dtype": tensor.dtype},
        ),
    }[call.kind]
    x, out = "x", "out"
    if call.kind in ("send", "recv") or (relayed and call.kind == "all_reduce"):
        x, out, attrs = "X", "Out", attrs | {"use_calc_stream": True}
        kind = f"c_allreduce_{call.reduction}" if call.kind == "all_reduce" else kind
    block.append_op(
        type=kind,
        inputs={} if call.kind == "recv" else {x: tensor},
        outputs={} if call.kind == "send" else {out: result},
        attrs=attrs | {"ring_id": call.ring},
    )
    return result


def add_relayed_call(call: Call, tensor: Any, group: Any) -> Any:
    @paddle.base.dygraph.guard(paddle.CPUPlace())
    def relay(given: Any) -> np.ndarray:
        value = core.eager.Tensor(np.array(given), paddle.CPUPlace())
        ways = (core.ReduceOp.SUM, core.ReduceOp.MAX, core.ReduceOp.MIN, core.ReduceOp.PRODUCT)
        setting = ways[REDUCTIONS.index(call.reduction)] if "reduce" in call.kind else call.partner
        getattr(group, call.kind)(value, setting, True).wait()
        return value.numpy()

    block = static.default_main_program().global_block()
    fresh = call.kind == "recv"
    result = block.create_var(dtype=tensor.dtype, shape=tensor.shape) if fresh else tensor
    static.nn.py_func(relay, tensor, result)
    return result


def build(rank: Rank, add_call: Callable[[Call, Any], Any]) -> tuple[Any, dict[str, Any]]:
    """The program, and its results by a name that does not depend on the order of the calls."""
    main = static.Program()
    with static.program_guard(main, static.Program()), paddle.utils.unique_name.guard():
        named = network(rank)
        pairs = static.append_backward(named["loss"]) if rank.updated else []
        named |= {f"{parameter.name}@GRAD": gradient for parameter, gradient in pairs}
        results = {}
        for call in rank.calls:
            result = add_call(call, named[call.tensor])
            if "@" not in call.tensor and call.kind != "send":
                results[f"{call.ring} {call.tensor}"] = result
        if updated := [pair for pair in pairs if pair[0].name in rank.updated]:
            paddle.optimizer.SGD(0.5).apply_gradients(updated)
    return main, results


def sample(name: str, shape: list[int], dtype: str) -> np.ndarray:
    return np.random.default_rng(zlib.crc32(name.encode())).uniform(-1, 1, shape).astype(dtype)


def train(program: Any, results: dict[str, Any], rank: Rank, number: int) -> dict[str, list]:
    """All rows of a batch are equal, so that its size does not change a mean."""
    scope = static.global_scope()
    for parameter in program.global_block().all_parameters():
        value = sample(parameter.name, list(parameter.shape), rank.dtype)
        scope.var(parameter.name).get_tensor().set(value, paddle.CPUPlace())
    scope.var("learning_rate_0").get_tensor().set(np.array(0.5, rank.dtype), paddle.CPUPlace())
    feed = {"x": sample(f"x{number}", [1, 4], rank.dtype).repeat(rank.batch, 0)}
    executor = static.Executor(paddle.CPUPlace())
    for _ in range(STEPS):
        fetched = executor.run(program, feed=feed, fetch_list=list(results.values()))
    found = dict(zip(results, fetched, strict=True))
    found |= {name: np.array(scope.var(name).get_tensor()) for name in PARAMETERS}
    return {name: np.asarray(value).ravel().tolist() for name, value in found.items()}


def spelt_for_cpu(encoded: bytes) -> bytes:
    """On a CPU, `c_allreduce_sum` wants the gloo of parameter servers, and `all_reduce` a group."""
    program = framework_pb2.ProgramDesc.FromString(encoded)
    for op in program.blocks[0].ops:
        if op.type == "c_allreduce_sum":
            op.type, op.inputs[0].parameter, op.outputs[0].parameter = "all_reduce", "x", "out"
            op.attrs.add(name="reduce_type", type=framework_pb2.INT, i=0)
    return program.SerializeToString()


def prepare(job: Job, folder: Path, number: int, groups: dict[int, Any]) -> Callable[[], Any]:
    rank, size = job.ranks[number], len(job.ranks)
    if rank is None:
        return dict
    paddle.enable_static()
    paddle.set_flags({"FLAGS_new_executor_sequential_run": True})
    if job.pir:
        program, results = build(rank, partial(add_pir_call, size=size))
        file = folder / f"rank{number}.json"
        if file.exists():
            core.deserialize_pir_program(str(file), program := static.Program())
        else:
            core.serialize_pir_program(program, str(file))
        return partial(train, program, results, rank, number)
    program, results = build(rank, partial(add_desc_call, size=size, relayed=bool(job.rings)))
    file = folder / f"rank{number}.pdmodel"
    if file.exists():
        edited = static.Program.parse_from_string(spelt_for_cpu(file.read_bytes()))
        edited._copy_param_info_from(program)
        program = edited
    else:
        file.write_bytes(program.desc.serialize_to_string())
    if job.rings:
        by_ring = {ring: groups.get(index) for index, (ring, _) in enumerate(job.rings)}
        program, results = build(rank, lambda c, t: add_relayed_call(c, t, by_ring[c.ring]))
    return partial(train, program, {key: var.name for key, var in results.items()}, rank, number)


def outcome(job: Job, work: Path) -> list[Any] | Failure:
    """Writes the programs that are not in the job's folder yet."""
    folder = work / job.name
    kept = work / f"{job.name}.pickle"
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        groups: Groups = job.rings or [(0, range(len(job.ranks)))]
        found = run_job(len(job.ranks), groups, partial(prepare, job, folder))
        kept.write_bytes(pickle.dumps(found))
    return pickle.loads(kept.read_bytes())


def outcomes(jobs: list[Job], work: Path) -> list[list[Any] | Failure]:
    with ProcessPoolExecutor(JOBS_AT_ONCE, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(partial(outcome, work=work), jobs))
