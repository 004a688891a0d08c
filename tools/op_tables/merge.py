"""Joins what the CPU and GPU wheels say into one table for each release and format."""

from dataclasses import replace

from tools.op_tables.rows import Row

Rows = dict[str, Row]


def tables(cpu_26: Rows, gpu_26: Rows, cpu_33: Rows, pir_33: Rows) -> dict[str, Rows]:
    gpu_only = {k: replace(row, gpu_only=True) for k, row in gpu_26.items() if k not in cpu_26}
    still_there = {k: row for k, row in gpu_only.items() if f"pd_op.{k}" in pir_33}
    return {
        "paddle-2.6.tsv": gpu_only | cpu_26,
        "paddle-3.3.tsv": still_there | cpu_33,
        "pir-3.3.tsv": pir_33,
    }
