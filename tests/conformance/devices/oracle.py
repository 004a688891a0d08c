"""Ask Paddle for its dependency edges and its fusion groups. Needs Paddle 2.6."""

import os
import re
import tempfile
from pathlib import Path

import paddle
from paddle import static
from paddle.base import core, framework

Pair = tuple[int, int, int]


def ordered_pairs(model: Path) -> list[Pair]:
    """(block, first op, then op) for each control dependency that Paddle's graph gets."""
    graph = core.Graph(core.ProgramDesc(model.read_bytes()))
    pairs = set()
    for block in range(graph.sub_graph_size()):
        framework.IrGraph(graph.get_sub_graph(block)).resolve_hazard()
        nodes = graph.get_sub_graph(block).nodes()
        index = {id_: at for at, id_ in enumerate(sorted(n.id() for n in nodes if n.is_op()))}
        for node in nodes:
            if node.is_ctrl_var():
                pairs.add((block, index[node.inputs[0].id()], index[node.outputs[0].id()]))
    return sorted(pairs)


def fusion_groups(model: Path, mebibytes: float, pairs: int) -> list[list[str]]:
    """The parameters of each group. Takes over standard error, so call it in a child.

    The pass returns nothing, but at verbosity 10 it logs the groups after each of its steps.
    """
    paddle.enable_static()
    paddle.set_flags(
        {"FLAGS_fuse_parameter_memory_size": mebibytes, "FLAGS_fuse_parameter_groups_size": pairs}
    )
    program = static.Program.parse_from_string(model.read_bytes())
    startup = static.Program()
    with tempfile.TemporaryFile("w+") as log:
        os.dup2(log.fileno(), 2)
        framework._apply_pass(
            program, startup, "coalesce_grad_tensor_pass", {"nranks": 2}, {"nranks": "size_t"}
        )
        log.seek(0)
        lines = log.read().splitlines()
    groups: list[list[str]] = []
    for line in lines:
        if line.endswith("] group 0"):
            groups = []
        elif ", group size:" in line:
            groups.append(re.findall(r"\(([^()]+)\(\d+\), [^()]+\)", line))
    if groups or mebibytes != 0:
        return groups
    return fused_members(program) or fused_members(startup)


def fused_members(program: static.Program) -> list[list[str]]:
    """One sorted group of one type is not logged, but is the buffer that the pass inserts."""
    made = [op for op in program.global_block().ops if op.type == "coalesce_tensor"]
    return [op.input("Input") for op in made if "@FUSEDVAR@" in op.output("FusedOutput")[0]][:1]
