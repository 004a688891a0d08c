"""The hooks under the real pre-commit. Its `pip install` is this suite's one build."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from scratch import (
    BROKEN,
    PATH_WITH_PROGLINT,
    PROGLINT,
    ROOT,
    SOUND,
    documented,
    encoded,
    run,
    start_repository,
)


@pytest.fixture(scope="module")
def origin(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The working tree as a repository with the tag that the docs name."""
    folder = tmp_path_factory.mktemp("origin")
    for name in run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    start_repository(folder)
    run("git", "add", ".", cwd=folder)
    run("git", "commit", "-qm", "release", cwd=folder)
    run("git", "tag", "v" + run(PROGLINT, "--version", cwd=folder).split()[1], cwd=folder)
    return folder


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("pre-commit")


class Project:
    def __init__(self, folder: Path, origin: Path, store: Path, hook: str) -> None:
        self.folder = folder
        # Optimising makes the build far longer, and changes nothing that is tested here.
        self.env = {"PRE_COMMIT_HOME": str(store), "CMAKE_ARGS": "-DCMAKE_CXX_FLAGS_RELEASE=-O0"}
        if hook == "proglint-system":
            self.env["PATH"] = PATH_WITH_PROGLINT
        config = re.sub("repo: .*", f"repo: {origin}", documented("ci.md", "yaml", "repos:"))
        start_repository(folder)
        run("pre-commit", "install", cwd=folder, code=0, **self.env)
        self.commit({".pre-commit-config.yaml": config.replace("id: proglint", f"id: {hook}")})

    def commit(self, files: dict[str, str | bytes], code: int = 0) -> str:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (self.folder / name).write_bytes(data)
        run("git", "add", *files, cwd=self.folder)
        return run("git", "commit", "-m", "change", cwd=self.folder, code=code, **self.env)


@pytest.fixture
def project(request: pytest.FixtureRequest, tmp_path: Path, origin: Path, store: Path) -> Project:
    return Project(tmp_path, origin, store, getattr(request, "param", "proglint-system"))


@pytest.mark.parametrize(
    "project", ["proglint-system", "proglint"], indirect=True, ids=["system", "wheel"]
)
def test_a_good_export_commits_and_a_broken_one_is_stopped(project: Project) -> None:
    assert "Passed" in project.commit({"模型.pdmodel": SOUND})
    output = project.commit({"模型.pdmodel": BROKEN}, code=1)
    assert "模型.pdmodel: block 0, op 1: error[unknown-op]" in output


def test_other_tools_files_are_left_alone_but_a_damaged_program_is_not(project: Project) -> None:
    graph = b"\n\x10\n\x01x\x12\x0bPlaceholder"
    assert "Passed" in project.commit({"package.json": "{}", "tf.pb": graph, "Makefile": "all:"})
    assert "corrupt-program" in project.commit({"cut.pb": SOUND[: len(SOUND) // 2]}, code=1)


def test_changing_only_the_weights_checks_their_program(project: Project) -> None:
    program = ROOT / "testdata/weights-mismatch/ok-matching.pbtxt"
    weights = program.with_suffix(".pdiparams").read_bytes()
    project.commit({"m.pdmodel": encoded(program.read_text()), "m.pdiparams": weights})
    output = project.commit({"m.pdiparams": weights[:-1]}, code=1)
    assert re.search(r"m\.pdmodel: .*error\[weights-mismatch\]", output)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the output of ldd")
@pytest.mark.parametrize("project", ["proglint"], indirect=True)
def test_the_wheel_stands_alone(project: Project, store: Path) -> None:
    project.commit({"m.pdmodel": SOUND})
    (binary,) = store.glob("*/py_env*/bin/proglint")
    needed = set(re.findall(r"(\w[\w+]*)\.so\S* =>", run("ldd", binary, cwd=store)))
    assert {"libc"} <= needed <= {"libc", "libm", "libpthread", "libdl"}
    prefix = binary.parents[1]
    (wheel,) = prefix.glob("lib/*/site-packages/proglint-*/WHEEL")
    assert "Tag: py3-none-" in wheel.read_text()
    assert (prefix / "share/man/man1/proglint.1").read_text().startswith(".TH PROGLINT 1")
    assert (prefix / "share/zsh/site-functions/_proglint").read_text().startswith("#compdef")
    assert not list(prefix.glob("include/**/*.h"))
