"""Reports read back by other people's parsers, and the action's own script."""

import json
import os
import re
import shutil
from pathlib import Path

import junitparser
import pytest
import yaml
from scratch import (
    AWKWARD,
    BROKEN,
    PATH_WITH_PROGLINT,
    PROGLINT,
    ROOT,
    SOUND,
    documented,
    run,
    start_repository,
    tool,
)


@pytest.fixture
def models(tmp_path: Path) -> Path:
    (tmp_path / "sound.pdmodel").write_bytes(SOUND)
    (tmp_path / "a, b: <模型>.pdmodel").write_bytes(AWKWARD)
    (tmp_path / "empty.pdmodel").touch()
    return tmp_path


def report(form: str, *paths: str | Path, cwd: Path) -> str:
    return run(PROGLINT, "check", *(paths or ["."]), "--format", form, cwd=cwd, code=1)


def test_sarif_fits_its_schema(models: Path) -> None:
    schemas = list(Path(os.environ["ADOPTION_TOOLS"]).glob("sarif/sarif-2.1.0*.json"))
    if not schemas:
        pytest.skip("npm is needed to get the SARIF schema")
    log = report("sarif", ".", ROOT / "testdata/use-after-free", cwd=models)
    assert any(result["relatedLocations"] for result in json.loads(log)["runs"][0]["results"])
    validate = ("check-jsonschema", "--regex-variant=python", "--schemafile", schemas[0], "r.json")
    (models / "r.json").write_text(log)
    run(*validate, cwd=models)
    (models / "r.json").write_text(log.replace('"level":"error"', '"level":"fatal"'))
    run(*validate, cwd=models, code=1)


def test_junit_is_read_by_a_junit_parser(models: Path) -> None:
    suites = junitparser.JUnitXml.fromstring(report("junit", cwd=models).encode())
    failed = {suite.name: [case for case in suite if case.is_failure] for suite in suites}
    assert [len(cases) for cases in failed.values()] == [1, 1, 0]
    assert "]]></x>&" in failed["a, b: <模型>.pdmodel"][0].result[0].text


@pytest.mark.parametrize("form", ["text", "concise", "json", "sarif", "github", "gitlab", "junit"])
def test_names_stay_text(form: str, models: Path) -> None:
    output = report(form, cwd=models)
    assert "31m" in output
    assert not re.search("[\x00-\x09\x0b-\x1f]", output)
    commands = [line.split("=")[0] for line in output.splitlines() if line.startswith("::")]
    assert commands == (["::error file"] * 2 if form == "github" else [])
    if form in ("json", "sarif", "gitlab"):
        json.loads(output)


def run_step(name: str, folder: Path, code: int, context: dict[str, str]) -> str:
    """Runs a step of action.yml as the runner would."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    values = {f"inputs.{key}": spec["default"] for key, spec in action["inputs"].items()} | context
    step = next(step for step in action["runs"]["steps"] if step.get("id") == name)
    env = {key: values.get(text.strip("${ }"), "") for key, text in step["env"].items()}
    env |= {
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_SERVER_URL": folder.as_uri(),
        "RUNNER_OS": "Linux",
        "RUNNER_TEMP": str(folder),
        "GITHUB_OUTPUT": str(folder / "outputs"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
    }
    return run("bash", "-eo", "pipefail", "-c", step["run"], cwd=folder, code=code, **env)


def run_action(folder: Path, code: int, **inputs: str) -> str:
    given = {f"inputs.{key}": value for key, value in ({"proglint": PROGLINT} | inputs).items()}
    return run_step("check", folder, code, given)


def test_the_action_installs_the_release_of_its_tag(archive: Path, models: Path) -> None:
    downloads = models / "owner/proglint/releases/download/v1"
    downloads.mkdir(parents=True)
    (downloads / archive.name).symlink_to(archive)
    context = {"github.action_repository": "owner/proglint", "github.action_ref": "v1"}
    run_step("released", models, 0, context)
    assert not (models / "outputs").exists()
    run_action(models, 0, proglint="", paths="sound.pdmodel")


def test_the_action_builds_only_if_no_release_is_given_or_found(tmp_path: Path) -> None:
    assert "absent.whl" in run_step("released", tmp_path, 1, {"inputs.release": "absent.whl"})
    assert not (tmp_path / "outputs").exists()
    run_step("released", tmp_path, 0, {"github.action_ref": "v1"})
    assert re.fullmatch(r"sources=\w{40}\n", (tmp_path / "outputs").read_text())


def test_the_action_publishes_its_reports_and_then_fails(models: Path) -> None:
    lines = run_action(models, 1, sarif="out.sarif").splitlines()
    resumed = lines.index(f"::{lines[0].removeprefix('::stop-commands::')}::")
    assert [line[:13] for line in lines[resumed + 1 :]] == ["::error file="] * 2
    assert len(json.loads((models / "out.sarif").read_text())["runs"][0]["results"]) == 2
    assert "    empty.pdmodel: error[wrong-file-kind]" in (models / "summary").read_text()
    assert (models / "outputs").read_text() == "exit-code=1\n"


def test_the_action_takes_its_inputs_as_data(models: Path) -> None:
    (models / "$(touch ran) x.pdmodel").write_bytes(BROKEN)
    paths = "sound.pdmodel\n$(touch ran) x.pdmodel\n"
    run_action(models, 1, paths=paths)
    run_action(models, 0, paths=paths, args="--ignore unknown-op\n--fail-on warning")
    assert "cannot read absent" in run_action(models, 2, paths="absent")
    assert not (models / "ran").exists()


def test_the_action_and_the_workflows_pass_their_linters(tmp_path: Path) -> None:
    shutil.copytree(ROOT / ".github", tmp_path / ".github")
    shutil.copy(ROOT / "action.yml", tmp_path)
    start_repository(tmp_path)
    run("shellcheck", *tmp_path.glob(".github/action/*.sh"), cwd=tmp_path)
    run("check-jsonschema", "--builtin-schema=vendor.github-actions", "action.yml", cwd=tmp_path)
    # actionlint reads an action through a workflow that uses it.
    example = re.sub(r"\S+/proglint@\S+", "./", documented("ci.md", "yaml", "runs-on:"))
    (tmp_path / ".github/workflows/example.yml").write_text(example)
    run(tool("actionlint"), cwd=tmp_path)
    (tmp_path / ".github/workflows/example.yml").write_text(example.replace("paths:", "pahts:"))
    assert "pahts" in run("actionlint", cwd=tmp_path, code=1)


def test_the_gitlab_example_is_valid_and_writes_what_it_declares(tmp_path: Path) -> None:
    example = documented("ci.md", "yaml", "codequality:")
    (tmp_path / "ci.yml").write_text(example)
    run("check-jsonschema", "--builtin-schema=vendor.gitlab-ci", "ci.yml", cwd=tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "models/m.pdmodel").write_bytes(BROKEN)
    job = yaml.safe_load(example)["proglint"]
    run("bash", "-c", job["script"][-1], cwd=tmp_path, code=1, PATH=PATH_WITH_PROGLINT)
    for name in job["artifacts"]["reports"].values():
        assert "unknown-op" in (tmp_path / name).read_text()


def test_the_documented_config_is_accepted(tmp_path: Path) -> None:
    (tmp_path / "proglint.toml").write_text(documented("config.md", "toml", "[[overrides]]"))
    (tmp_path / "m.pdmodel").write_bytes(SOUND)
    run(PROGLINT, "check", "m.pdmodel", cwd=tmp_path)
