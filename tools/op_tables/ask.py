"""Runs under a wheel's interpreter: `python -m tools.op_tables.ask legacy|pir OUTPUT`."""

import pickle
import sys
from pathlib import Path

if __name__ == "__main__":
    # Importing legacy_ops compiles its probe, so only the family that was asked for is imported.
    if sys.argv[1] == "pir":
        from tools.op_tables.pir_ops import pir_rows as rows
    else:
        from tools.op_tables.legacy_ops import legacy_rows as rows
    Path(sys.argv[2]).write_bytes(pickle.dumps(rows()))
