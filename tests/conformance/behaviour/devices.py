"""Probes of the ops of a job. Needs Paddle, and `unshare -rn`.

Few of them have a CPU kernel. For the others, the function that builds the op is run over gloo in
dynamic mode, or the programs that Paddle builds or its registry are read.
"""

import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import paddle
from paddle import distributed, nn, static
from paddle.base import core, framework
from paddle.distributed.communication.group import Group
from paddle.distributed.fleet.layers.mpu import mp_ops

from ..devices import fleet_programs
from ..devices.gloo import run_job
from ..isolation import Failure
from .probe import BOTH, DESC, Answers, probe
from .subjects import SingleOp, all_ops, equal, sample, type_of

RING = 7
SECONDS_LATE = 3
KERNELS = (
    f"all_reduce x=f[12] | ring_id={RING} reduce_type=0",
    f"reduce x=f[12] | ring_id={RING} reduce_type=0 root_id=0",
    f"all_gather x=f[12] | ring_id={RING} nranks=2",
    f"broadcast x=f[12] | ring_id={RING} root=1",
    "scale X=f[12]",
)
Call = Callable[[Any, Any], Any]


def job(size: int, step: Callable[[int, Any], Any]) -> list[Any]:
    """What `step` returns for each rank, given that and the process group."""
    results = run_job(size, [(RING, range(size))], lambda rank, own: partial(step, rank, own[0]))
    assert not isinstance(results, Failure), results
    return results


def first_rank_gets(test: Callable[..., bool], line: str) -> Answers:
    op, values = SingleOp.of(line), sample(2, 12)
    return {op.type: test(job(2, lambda rank, _: op.run(values[rank])[0])[0], *values)}


RESULTS: dict[str, Callable[..., bool]] = {
    "Communicates": lambda out, own, other: not equal(out, own),
    "Reduces": lambda out, own, other: equal(out, own + other) or equal(out, [*own, *other]),
    "Broadcasts": lambda out, own, other: equal(out, other),
}
for trait, test in RESULTS.items():
    probe(trait, "run", BOTH, *KERNELS)(partial(first_rank_gets, test))


def op_built_by(call: Call) -> str:
    call(static.data("x", [12]), None)
    return type_of(list(all_ops())[-1])


def ends_before_last_rank(call: Call, size: int) -> bool:
    """Whether rank 0 ends the call in dynamic mode while the last rank has not begun it."""
    done = multiprocessing.get_context("fork").Event()

    def step(rank: int, process_group: Any) -> bool:
        paddle.disable_static()
        early = rank == size - 1 and done.wait(SECONDS_LATE)
        call(paddle.to_tensor(sample(12)), Group(rank, RING, list(range(size)), process_group))
        if rank == 0:
            done.set()
        return early

    return job(size, step)[-1]


def all_reduce(x: Any, group: Any) -> None:
    distributed.all_reduce(x, group=group)


def identity(x: Any, group: Any) -> None:
    mp_ops._c_identity(x, group=group, skip_c_identity_dynamic=True)


def send(x: Any, group: Any) -> None:
    """From rank 0 to rank 1."""
    if group is None or group.rank == 0:
        distributed.send(x, 1, group=group)
    elif group.rank == 1:
        distributed.recv(x, 0, group=group)


def receive(x: Any, group: Any) -> None:
    if group is None or group.rank == 0:
        distributed.recv(x, 1, group=group)
    elif group.rank == 1:
        distributed.send(x, 0, group=group)


@probe("WaitsForNobody", "dynamic", DESC, identity, all_reduce, receive)
def ends_alone(call: Call) -> Answers:
    alone = ends_before_last_rank(call, 2)
    return {op_built_by(call): alone}


@probe("PointToPoint", "dynamic", DESC, send, receive, all_reduce, identity)
def needs_one_peer(call: Call) -> Answers:
    shows = ends_before_last_rank(call, 3) and not ends_before_last_rank(call, 2)
    return {op_built_by(call): shows}


@probe("SyncedNorm", "built", DESC, "sync_batch_norm_pass")
@probe("TiesDevices", "built", DESC, "sync_batch_norm_pass")
def comes_of_synchronizing(name: str) -> Answers:
    """The pass is behind BuildStrategy.sync_batch_norm."""
    nn.InstanceNorm2D(3)(nn.BatchNorm2D(3)(static.data("x", [2, 3, 4, 4])))
    before = {op.type for op in all_ops()}
    graph = core.Graph(static.default_main_program().desc)
    core.get_pass(name).apply(graph)
    after = {node.op().type() for node in graph.nodes() if node.is_op()}
    return {each: each not in before for each in before | after}


@probe("BringsShard", "built", DESC, "sharding")
def fills_parameter_of_other_rank(recipe: str) -> Answers:
    """Of the ops on a ring, the first to write a parameter that this rank does not update."""
    # The CPU wheel has neither NCCL's set-up ops, nor the flag that says how to write them.
    with (
        mock.patch.object(fleet_programs.common.CollectiveHelper, "_init_communicator"),
        mock.patch.object(paddle, "get_flags", lambda name: {name: False}),
    ):
        fleet_programs.write(fleet_programs.RECIPES[recipe], 1, Path("model.pdmodel").resolve())
    ops = list(all_ops())
    updated = {name for op in ops if "Param" in op.input_names for name in op.input("Param")}
    foreign = {
        name for op in ops if op.has_attr("op_role_var") for name in op.attr("op_role_var")[::2]
    } - updated
    on_ring = [op for op in ops if op.has_attr("ring_id")]
    first_writers = {
        name: op.type
        for op in reversed(on_ring)
        for name in op.output_arg_names
        if name.partition("@BroadCast")[0] in foreign
    }
    return {op.type: op.type in first_writers.values() for op in on_ring}


def registered(trait: str, test: Callable[[Any], bool], op_types: str) -> None:
    @probe(trait, "registry", DESC, *op_types.split())
    def question(op_type: str) -> Answers:
        return {op_type: test(framework.OpProtoHolder.instance().get_op_proto(op_type))}


def takes(proto: Any, name: str) -> bool:
    own = [each.name for each in (*proto.inputs, *proto.attrs)]
    return name in own or name in core.get_op_extra_attrs(proto.type)


def is_model_parallel(proto: Any) -> bool:
    return core.get_op_attrs_default_value(proto.type.encode()).get("use_model_parallel", False)


registered("TiesDevices", lambda op: takes(op, "ring_ids"), "distributed_fused_lamb lamb")
registered(
    "ExchangesGradients",
    lambda op: takes(op, "Grad") and takes(op, "nranks"),
    "distributed_fused_lamb dgc_momentum lamb momentum c_allgather",
)
registered(
    "RemoteTable",
    lambda op: takes(op, "W") and takes(op, "epmap"),
    "lookup_table lookup_table_v2 c_embedding gather",
)
registered(
    "SplitsLayer", is_model_parallel, "c_identity c_split c_concat c_allreduce_sum c_allgather"
)
# Each rank holds experts of its own. Only the op's description says that it serves them.
registered(
    "OwnWeights",
    lambda op: any("expert" in each.comment for each in op.inputs) or "expert" in op.comment,
    "global_scatter global_gather c_scatter c_allgather",
)
