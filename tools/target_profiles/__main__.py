"""Writes lib/targets/profiles from the packages themselves, which it installs as needed."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from tools.target_profiles.converter_profile import converter_profile
from tools.target_profiles.installs import NAMES
from tools.target_profiles.paddle_profile import paddle_profile
from tools.target_profiles.pitfalls.measure import copy_pitfalls, measure_pitfalls
from tools.target_profiles.probes import Probes
from tools.target_profiles.profile import Profile, path_of, profiled_releases


def release(text: str) -> tuple[str, str]:
    name, _, version = text.partition("@")
    if name not in NAMES or not re.match(r"\d+\.\d+", version):
        raise argparse.ArgumentTypeError(f"want NAME@VERSION, with NAME among {', '.join(NAMES)}")
    return name, version


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.target_profiles", description=__doc__)
    parser.add_argument(
        "releases",
        nargs="*",
        type=release,
        metavar="NAME@VERSION",
        help="with the version as PyPI has it, such as paddle@3.3.1 (default: every profile)",
    )
    parser.add_argument(
        "--only", choices=("pitfalls", "support"), help="make these facts, and keep the others"
    )
    parser.add_argument(
        "--matching", default="", help="with --only pitfalls: a regular expression for their names"
    )
    args = parser.parse_args()
    if args.matching and args.only != "pitfalls":
        parser.error("--matching needs --only pitfalls")
    releases = args.releases or profiled_releases()
    with tempfile.TemporaryDirectory() as work:
        probes = Probes(Path(work))
        for name, version in releases:
            if args.only == "pitfalls":
                profile = Profile.read(path_of(name, version))
            elif name == "paddle":
                profile = paddle_profile(version)
            else:
                profile = converter_profile(name, version, probes)
            if args.only == "support":
                copy_pitfalls(Profile.read(path_of(name, version)), profile)
            else:
                measure_pitfalls(profile, name, version, Path(work), args.matching)
            profile.add("about", "release", [version])
            profile.write(path_of(name, version))
            print(f"wrote {path_of(name, version)}", file=sys.stderr)


if __name__ == "__main__":
    main()
