"""Joins what the CPU and GPU wheels say into one table of ProgramDesc ops."""

from dataclasses import replace

from tools.op_tables.known_facts import GPU_OPS_WITHOUT_PIR
from tools.op_tables.rows import Row

Rows = dict[str, Row]


def with_gpu_ops(cpu: Rows, gpu: Rows) -> Rows:
    gpu_only = {k: replace(row, gpu_only=True) for k, row in gpu.items() if k not in cpu}
    # Some ops are registered by every build, but have a kernel only on a GPU.
    gpu_kernels = {
        k: gpu[k]
        for k, row in cpu.items()
        if row.kernel == "unknown" and k in gpu and gpu[k].kernel == "signature"
    }
    return gpu_only | cpu | gpu_kernels


def with_inherited_gpu_ops(cpu: Rows, pir: Rows, older: Rows) -> Rows:
    """For a release with no GPU wheel: the GPU ops of `older` whose names remain."""
    names = {name.removeprefix("pd_op.").rstrip("_") for name in pir} | GPU_OPS_WITHOUT_PIR
    return {k: row for k, row in older.items() if row.gpu_only and k in names} | cpu
