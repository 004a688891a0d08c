"""Joins what the CPU and GPU wheels say into one table for each release and format."""

from dataclasses import replace

from tools.op_tables.known_facts import GPU_OPS_WITHOUT_PIR
from tools.op_tables.rows import Row

Rows = dict[str, Row]


def tables(cpu_26: Rows, gpu_26: Rows, cpu_33: Rows, pir_33: Rows) -> dict[str, Rows]:
    gpu_only = {k: replace(row, gpu_only=True) for k, row in gpu_26.items() if k not in cpu_26}
    names_33 = {name.removeprefix("pd_op.").rstrip("_") for name in pir_33} | GPU_OPS_WITHOUT_PIR
    still_there = {k: row for k, row in gpu_only.items() if k in names_33}
    # Some ops are registered by every build, but have a kernel only on a GPU.
    gpu_kernels = {
        k: gpu_26[k]
        for k, row in cpu_26.items()
        if row.kernel == "unknown" and k in gpu_26 and gpu_26[k].kernel == "signature"
    }
    return {
        "paddle-2.6.tsv": gpu_only | cpu_26 | gpu_kernels,
        "paddle-3.3.tsv": still_there | cpu_33,
        "pir-3.3.tsv": pir_33,
    }
