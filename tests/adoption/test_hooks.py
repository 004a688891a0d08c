"""The hooks under the real pre-commit."""

import re
from pathlib import Path

import pytest
from scratch import (
    BROKEN,
    PATH_WITH_PROGLINT,
    ROOT,
    SOUND,
    documented,
    encoded,
    run,
    start_repository,
)


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("pre-commit")


class Project:
    def __init__(self, folder: Path, origin: Path, store: Path, release: Path | None) -> None:
        self.folder = folder
        # With no compiler, a hook that works was not built.
        self.env = {"PRE_COMMIT_HOME": str(store), "CXX": "false"}
        if release:
            config = documented("ci.md", "yaml", "PROGLINT_RELEASE")
            config = re.sub(r"(PROGLINT_RELEASE=)\S+", rf"\1{release.as_uri()}", config)
        else:
            config = documented("ci.md", "yaml", "repos:").split("id:")[0] + "id: proglint-system"
            self.env["PATH"] = PATH_WITH_PROGLINT
        start_repository(folder)
        run("pre-commit", "install", cwd=folder, code=0, **self.env)
        self.commit({".pre-commit-config.yaml": re.sub("repo: .*", f"repo: {origin}", config)})

    def commit(self, files: dict[str, str | bytes], code: int = 0) -> str:
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            (self.folder / name).write_bytes(data)
        run("git", "add", *files, cwd=self.folder)
        return run("git", "commit", "-m", "change", cwd=self.folder, code=code, **self.env)


@pytest.fixture
def project(request: pytest.FixtureRequest, tmp_path: Path, origin: Path, store: Path) -> Project:
    release = getattr(request, "param", None)
    return Project(tmp_path, origin, store, release and request.getfixturevalue(release))


@pytest.mark.parametrize("project", [None, "archive"], indirect=True, ids=["system", "release"])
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
