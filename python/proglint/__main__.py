"""`python -m proglint`, for when the folder of scripts is not on PATH."""

import os
import subprocess
import sys

from proglint import binary_path

if __name__ == "__main__":
    command = [str(binary_path()), *sys.argv[1:]]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
