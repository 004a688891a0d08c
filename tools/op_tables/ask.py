"""Runs under a wheel's interpreter: `python -m tools.op_tables.ask legacy|pir|needs OUTPUT`."""

import importlib
import pickle
import sys
from pathlib import Path

# Importing legacy_ops compiles its probe, so only the module that was asked for is imported.
SOURCES = {
    "legacy": ("legacy_ops", "legacy_rows"),
    "pir": ("pir_ops", "pir_rows"),
    "needs": ("needs", "needs_table"),
}

if __name__ == "__main__":
    module, function = SOURCES[sys.argv[1]]
    answer = getattr(importlib.import_module(f"tools.op_tables.{module}"), function)()
    Path(sys.argv[2]).write_bytes(pickle.dumps(answer))
