"""The repository and the release that the tests install from."""

import platform
import shutil
from pathlib import Path

import pytest
from scratch import PROGLINT, ROOT, run, start_repository


@pytest.fixture(scope="session")
def version() -> str:
    return run(PROGLINT, "--version", cwd=ROOT).split()[1]


@pytest.fixture(scope="session")
def origin(tmp_path_factory: pytest.TempPathFactory, version: str) -> Path:
    """The working tree as a repository with the tag that the docs name."""
    folder = tmp_path_factory.mktemp("origin")
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    start_repository(folder)
    run("git", "add", ".", cwd=folder)
    run("git", "commit", "-qm", "release", cwd=folder)
    run("git", "tag", f"v{version}", cwd=folder)
    return folder


def released(name: str) -> Path:
    path = ROOT / "dist" / name
    return path if path.is_file() else pytest.skip(f"run tools/release to make {path}")


@pytest.fixture(scope="session")
def wheel(version: str) -> Path:
    return released(f"proglint-{version}-py3-none-manylinux_2_17_{platform.machine()}.whl")


@pytest.fixture(scope="session")
def archive() -> Path:
    return released(f"proglint-linux-{platform.machine()}.tar.gz")
