"""Have fleet write each rank's program under each of its strategies. Needs Paddle's GPU wheel.

Nothing is run and no peer is contacted, so no GPU is needed.
"""

import contextlib
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest import mock

import paddle
from google.protobuf.descriptor import FieldDescriptor
from paddle import nn, static
from paddle.base import core
from paddle.distributed import fleet
from paddle.distributed.fleet.meta_optimizers import common

from ..isolation import isolated

UNFUSED = {"fuse_all_reduce_ops": False}
AMP = {"amp": True}
PURE_FP16 = AMP | {"amp_configs": {"use_pure_fp16": True, "use_fp16_guard": False}}
MERGE = {"gradient_merge": True, "gradient_merge_configs": {"k_steps": 4}}
RECOMPUTE = {"recompute": True}
PIPELINE = {"pipeline": True, "pipeline_configs": {"accumulate_steps": 2, "micro_batch_size": 2}}
TENSOR = {"tensor_parallel": True, "tensor_parallel_configs": {"tensor_parallel_degree": 2}}


def sharding(**configs: Any) -> dict[str, Any]:
    defaults = {"sharding_degree": 2, "segment_broadcast_MB": 0.002}
    return {"sharding": True, "sharding_configs": defaults | configs}


def hybrid(**configs: Any) -> dict[str, Any]:
    return PIPELINE | sharding(**{"sharding_degree": 1, "pp_degree": 2, "dp_degree": 2} | configs)


@dataclass(frozen=True)
class Recipe:
    strategy: dict[str, Any] = field(default_factory=dict)
    ranks: int = 2
    optimizer: str = "Momentum"
    # Two halves of the network on two stages; a pair of layers split over two ranks.
    staged: bool = False
    split: bool = False
    sparse: bool = False


RECIPES = {
    "plain": Recipe(UNFUSED),
    "plain-adamw": Recipe(UNFUSED, optimizer="AdamW"),
    "plain-sparse": Recipe(UNFUSED, optimizer="SGD", sparse=True),
    "fused": Recipe(),
    "fused-small": Recipe({"fuse_grad_size_in_num": 3, "_calc_comm_same_stream": True}),
    "amp": Recipe(UNFUSED | AMP),
    "amp-fused": Recipe(AMP, optimizer="Adam"),
    "amp-pure": Recipe(PURE_FP16, optimizer="AdamW"),
    "fp16-allreduce": Recipe({"fp16_allreduce": True}),
    "recompute": Recipe(UNFUSED | RECOMPUTE),
    "recompute-amp": Recipe(RECOMPUTE | AMP),
    "merge": Recipe(UNFUSED | MERGE),
    "merge-fused": Recipe(MERGE),
    "merge-amp": Recipe(MERGE | AMP),
    "lars": Recipe({"lars": True}),
    "lamb": Recipe({"lamb": True}, optimizer="Adam"),
    "dgc": Recipe({"dgc": True}),
    "local-sgd": Recipe({"localsgd": True}),
    "sharding": Recipe(sharding()),
    "sharding-amp": Recipe(sharding() | AMP | RECOMPUTE, optimizer="AdamW"),
    "sharding-merge": Recipe(sharding(gradient_merge_acc_step=4)),
    "sharding-offload": Recipe(sharding(optimize_offload=True) | AMP, optimizer="Adam"),
    "sharding-dp": Recipe(sharding(dp_degree=2), ranks=4),
    "sharding-dp-merge": Recipe(sharding(dp_degree=2, gradient_merge_acc_step=4), ranks=4),
    "sharding-mp": Recipe(sharding(mp_degree=2), ranks=4, split=True),
    "tensor": Recipe(TENSOR, split=True),
    "tensor-dp": Recipe(TENSOR, ranks=4, split=True),
    "pipeline": Recipe(PIPELINE, staged=True),
    "pipeline-dp": Recipe(PIPELINE, ranks=4, staged=True),
    "hybrid": Recipe(hybrid() | UNFUSED, ranks=4, staged=True),
    "hybrid-amp": Recipe(hybrid() | AMP | {"fp16_allreduce": True}, ranks=4, staged=True),
    "hybrid-fused-merge": Recipe(hybrid() | AMP | {"fuse_grad_merge": True}, ranks=4, staged=True),
    "hybrid-cast": Recipe(hybrid(optimize_cast=True) | AMP, ranks=4, staged=True),
    "hybrid-sharded": Recipe(hybrid(sharding_degree=2, dp_degree=1), ranks=4, staged=True),
    "hybrid-optimizer": Recipe(hybrid(_dp_as_optimizer_sharding=True) | AMP, ranks=4, staged=True),
    "hybrid-optimizer-fused": Recipe(
        hybrid(_dp_as_optimizer_sharding=True) | AMP | {"fuse_grad_merge": True},
        ranks=4,
        staged=True,
    ),
}


def network(recipe: Recipe) -> tuple[Any, list[str]]:
    """The loss, and the checkpoints for recomputation."""

    def stage(name: str) -> contextlib.AbstractContextManager:
        return static.device_guard(f"gpu:{name}") if recipe.staged else contextlib.nullcontext()

    with stage("0"):
        words = static.data("words", [-1], "int64")
        label = static.data("label", [-1, 1], "int64")
        twice = nn.Linear(16, 16)
        first = twice(paddle.tanh(twice(nn.Embedding(50, 16, sparse=recipe.sparse)(words))))
        hidden = nn.LayerNorm(16)(first)
        if recipe.split:
            hidden = fleet.meta_parallel.ColumnParallelLinear(16, 32, gather_output=False)(hidden)
            hidden = fleet.meta_parallel.RowParallelLinear(32, 16, input_is_parallel=True)(hidden)
    with stage("1"):
        second = paddle.tanh(nn.Linear(16, 32)(hidden))
        loss = nn.functional.cross_entropy(nn.Linear(32, 4)(second), label)
    return loss, [first.name, second.name]


def write(recipe: Recipe, rank: int, model: Path) -> None:
    # The sharding optimizer leaves dumps in the current folder.
    os.chdir(model.parent)
    endpoints = [f"rank{each}.invalid:1" for each in range(recipe.ranks)]
    os.environ.update(
        PADDLE_TRAINER_ID=str(rank),
        PADDLE_TRAINERS_NUM=str(recipe.ranks),
        PADDLE_TRAINER_ENDPOINTS=",".join(endpoints),
        PADDLE_CURRENT_ENDPOINT=endpoints[rank],
    )
    paddle.enable_static()
    # Paddle's strategy reads a property that protobuf 7 has made private.
    if not hasattr(FieldDescriptor, "label"):
        FieldDescriptor.label = property(lambda described: described._label)
    strategy = fleet.DistributedStrategy()
    for name, value in recipe.strategy.items():
        setattr(strategy, name, value)
    # Rank 0 would wait for its peers, and a pipeline names a GPU as the place of its stage.
    with (
        mock.patch.object(common, "wait_server_ready"),
        mock.patch("socket.socket", None),
        mock.patch.object(core, "CUDAPlace", type("AbsentPlace", (int,), {})),
    ):
        fleet.init(is_collective=True, strategy=strategy)
        loss, checkpoints = network(recipe)
        if strategy.recompute:
            strategy.recompute_configs = {"checkpoints": checkpoints}
        clip = None if strategy.dgc or recipe.sparse else nn.ClipGradByGlobalNorm(1.0)
        optimizer = getattr(paddle.optimizer, recipe.optimizer)(0.1, grad_clip=clip)
        fleet.distributed_optimizer(optimizer, strategy).minimize(loss)
    main, startup = static.default_main_program(), static.default_startup_program()
    main = (main._pipeline_opt or {}).get("section_program", main)
    startup = (startup._pipeline_opt or {}).get("startup_program", startup)
    model.with_name("startup.pdmodel").write_bytes(startup.desc.serialize_to_string())
    model.write_bytes(main.desc.serialize_to_string())


def build_all(folder: Path) -> int:
    """Writes RECIPE/rankN/ with a program and its startup program. Returns the exit status."""
    status = 0
    for name, recipe in RECIPES.items():
        for rank in range(recipe.ranks):
            model = folder / name / f"rank{rank}" / "model.pdmodel"
            model.parent.mkdir(parents=True, exist_ok=True)
            if not model.exists() and (failure := isolated(write, recipe, rank, model)):
                print(f"cannot build rank {rank} of {name}: {failure}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(build_all(Path(sys.argv[1]).resolve()))
