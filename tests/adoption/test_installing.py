"""pip installs, outside the checkout, from each kind of source."""

import hashlib
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest
from scratch import BROKEN, PROGLINT, ROOT, SOUND, run

EXPORT = ROOT / "testdata/samples/loop.json"


def pip_install(folder: Path, *what: str | Path, code: int = 0, **env: str) -> str:
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=folder)
    pip = (sys.executable, "-m", "pip", "--python", "env/bin/python", "install")
    return run(*pip, *what, cwd=folder, code=code, **env)


def assert_checks_and_converts(folder: Path) -> None:
    (folder / "broken.pdmodel").write_bytes(BROKEN)
    assert "unknown-op" in run("env/bin/proglint", "check", "broken.pdmodel", cwd=folder, code=1)
    module = ("env/bin/python", "-m", "proglint")
    run(*module, "check", "broken.pdmodel", cwd=folder, code=1)
    run(*module, "fix", EXPORT, "--no-weights", "-o", "out/model.pdmodel", cwd=folder)
    listing = run(*module, "check", "out", "--target", "paddle@2.6", "--no-weights", cwd=folder)
    assert re.search(r"\d+  while ", listing)


def test_the_wheel_stands_alone(wheel: Path, tmp_path: Path) -> None:
    pip_install(tmp_path, "--no-index", wheel)
    assert_checks_and_converts(tmp_path)
    share = tmp_path / "env/share"
    assert "NEEDED" not in run("readelf", "-d", "env/bin/proglint", cwd=tmp_path)
    assert (share / "man/man1/proglint.1").read_text().startswith(".TH PROGLINT 1")
    assert (share / "zsh/site-functions/_proglint").read_text().startswith("#compdef")
    assert "Google" in (share / "doc/proglint/licences/libprotobuf-dev.txt").read_text()
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if name.endswith(".h")]


def test_the_package_finds_its_binary_in_a_target_folder(wheel: Path, tmp_path: Path) -> None:
    pip_install(tmp_path, "--no-index", "--target", "site", wheel)
    (tmp_path / "m.pdmodel").write_bytes(SOUND)
    run("env/bin/python", "-m", "proglint", "check", "m.pdmodel", cwd=tmp_path, PYTHONPATH="site")


def test_a_git_url_installs_a_given_release(origin: Path, wheel: Path, tmp_path: Path) -> None:
    pinned = f"{wheel}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}"
    pip_install(tmp_path, f"git+{origin.as_uri()}", PROGLINT_RELEASE=pinned, CXX="false")
    assert_checks_and_converts(tmp_path)


@pytest.mark.skipif(not os.environ.get("ADOPTION_COMPILES"), reason="set ADOPTION_COMPILES=1")
def test_a_git_url_compiles_with_no_release(origin: Path, tmp_path: Path) -> None:
    pip_install(tmp_path, f"git+{origin.as_uri()}")
    assert_checks_and_converts(tmp_path)


def test_a_bare_binary_can_be_the_release(tmp_path: Path) -> None:
    run("cmake", "-S", ROOT, "-B", "build", f"-DPROGLINT_RELEASE={PROGLINT}", cwd=tmp_path)
    run("cmake", "--install", "build", "--prefix", "prefix", cwd=tmp_path)
    assert run("prefix/bin/proglint", "--version", cwd=tmp_path).startswith("proglint ")


@pytest.mark.parametrize(
    ("content", "suffix", "cause"),
    [
        (None, "", "cannot read the release"),
        ("text", "", "is not a proglint that runs"),
        ("#!/bin/sh\necho proglint 0.0.1", "", "is proglint 0.0.1, but these sources are"),
        ("text", "#sha256=00", "has the SHA-256"),
    ],
)
def test_a_wrong_release_is_refused(
    content: str | None, suffix: str, cause: str, tmp_path: Path
) -> None:
    if content:
        (tmp_path / "given").write_text(content)
    option = f"-DPROGLINT_RELEASE={tmp_path}/given{suffix}"
    output = run("cmake", "-S", ROOT, "-B", "build", option, cwd=tmp_path, code=1)
    assert cause in " ".join(output.split())
