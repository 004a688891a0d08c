"""Generates lib/ops/tables from Paddle's wheels. See docs/op-tables.md."""
