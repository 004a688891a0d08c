"""Compare proglint with a running Paddle, which is installed in its own environment."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from . import suites
from .releases import ROOT, ConformanceError


def main() -> int:
    command = "python3 -m tests.conformance"
    chooser = argparse.ArgumentParser(prog=command, description=__doc__)
    chooser.add_argument("suite", choices=[m.name for m in pkgutil.iter_modules(suites.__path__)])
    name = chooser.parse_args(sys.argv[1:2]).suite
    suite = importlib.import_module(f"{suites.__name__}.{name}")

    parser = argparse.ArgumentParser(prog=f"{command} {name}", description=suite.__doc__)
    parser.add_argument(
        "--proglint",
        type=Path,
        default=ROOT / "build/proglint",
        help="the binary to test (default: build/proglint)",
    )
    parser.add_argument(
        "--work",
        type=Path,
        default=ROOT / "build/conformance" / name,
        help=f"where programs and Paddle's answers are kept (default: build/conformance/{name})",
    )
    suite.add_arguments(parser)
    args = parser.parse_args(sys.argv[2:])
    args.proglint, args.work = args.proglint.resolve(), args.work.resolve()
    try:
        return suite.run(args)
    except ConformanceError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
