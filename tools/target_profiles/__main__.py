"""Writes lib/targets/profiles from the packages themselves, which it installs as needed."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from tools.target_profiles.converter_profile import converter_profile
from tools.target_profiles.installs import NAMES
from tools.target_profiles.paddle_profile import paddle_profile
from tools.target_profiles.pitfalls.measure import measure_pitfalls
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
        "--pitfalls", action="store_true", help="measure only those, and keep the other facts"
    )
    args = parser.parse_args()
    releases = args.releases or profiled_releases()
    with tempfile.TemporaryDirectory() as work:
        probes = Probes(Path(work))
        for name, version in releases:
            if args.pitfalls:
                profile = Profile.read(path_of(name, version))
            elif name == "paddle":
                profile = paddle_profile(version)
            else:
                profile = converter_profile(name, version, probes)
            measure_pitfalls(profile, name, version, Path(work))
            profile.add("about", "release", [version])
            profile.write(path_of(name, version))
            print(f"wrote {path_of(name, version)}", file=sys.stderr)


if __name__ == "__main__":
    main()
