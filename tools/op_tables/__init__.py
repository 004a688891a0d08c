"""Generates lib/ops/releases from Paddle's wheels. See docs/op-tables.md."""
