"""Every command that the READMEs and the docs show works, and prints what they say."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import (
    PAGES,
    Block,
    anchors_of,
    blocks_of,
    command_lines_of,
    links_of,
    prose_of,
    quoted_proglint_commands_of,
)
from scratch import PATH_WITH_PROGLINT, PROGLINT, ROOT, documented, encoded, run, start_repository

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
QUOTED = sorted({line for page in PAGES for line in quoted_proglint_commands_of(page)})
SAMPLES = ROOT / "testdata/samples"
STAND_INS = {"OUT": "out/", "VAR": "x", "SHELL": "bash", "--rename": "--rename x=image"}

# Runs a snippet one statement at a time, since a failed check is no fault of the snippet. Paddle's
# calls do nothing: the model that they would save is there already.
SNIPPET_RUNNER = """
import ast, contextlib, sys, unittest.mock
import proglint
sys.modules["paddle"] = paddle = net = input_spec = unittest.mock.Mock()
prefix = "export/inference"
for statement in ast.parse(sys.argv[1]).body:
    with contextlib.suppress(proglint.CheckFailed):
        exec(ast.unparse(statement))
"""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def each(blocks: list[Block]) -> pytest.MarkDecorator:
    assert blocks
    return pytest.mark.parametrize("block", blocks, ids=lambda block: block.place)


@pytest.fixture(scope="module")
def models(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Small models under the names that the docs use."""
    folder = tmp_path_factory.mktemp("models")
    for name in ("testdata/samples", "testdata/advice"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(SAMPLES / "job", folder / "job")
    for name in ("export", "models"):
        shutil.copytree(SAMPLES / "export", folder / name)
    classifier = (SAMPLES / "mlp.pbtxt").read_text()
    programs = {
        "model.pdmodel": encoded(classifier),
        "old/model.pdmodel": encoded(classifier),
        "new/model.pdmodel": encoded(classifier.replace('"sigmoid"', '"tanh"')),
        "train.pdmodel": (SAMPLES / "job/rank0.pdmodel").read_bytes(),
    }
    for name, program in programs.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(program)

    run(PROGLINT, "fix", "export/", "-o", "inference.pdmodel", cwd=folder)
    (folder / "docs").mkdir()
    start_repository(folder)
    return folder


@pytest.fixture
def folder(models: Path, tmp_path: Path) -> Path:
    return Path(shutil.copytree(models, tmp_path / "work"))


@pytest.fixture(scope="module")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The Python package around the binary under test, laid out as by `pip install --target`."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "python/proglint", site / "proglint")
    for name in ("bin", "proglint-0.dist-info"):
        (site / name).mkdir()
    (site / "bin/proglint").symlink_to(PROGLINT)
    (site / "proglint-0.dist-info/RECORD").write_text("bin/proglint,,\n")
    return site


def shows_proglint(block: Block) -> bool:
    return any(re.search(r"(^|[{;|] )proglint ", command.line) for command in block.commands())


def output_of(line: str, folder: Path) -> str:
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", line],
        cwd=folder,
        env=os.environ | {"PATH": PATH_WITH_PROGLINT},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )

    # Findings give exit code 1, but so do a refused fix and a redirection that fails.
    may_have_findings = "proglint fix" not in line and not result.stderr.startswith("bash:")
    allowed = (0, 1) if may_have_findings else (0,)
    assert result.returncode in allowed, f"{line}\n{result.stdout}{result.stderr}"
    return result.stdout


@each([block for block in BLOCKS if shows_proglint(block)])
def test_commands_run_and_print_what_is_shown(block: Block, folder: Path) -> None:
    for command in block.commands():
        printed = output_of(command.line, folder)
        if not command.output:
            continue
        # A line of three dots stands for any lines.
        parts = re.split(r"^ *\.\.\.\n", command.output, flags=re.MULTILINE)
        pattern = r"(?:.*\n)*?".join(map(re.escape, parts))
        assert re.fullmatch(pattern + r"\n*", printed), f"{command.line} prints:\n{printed}"


def completed(line: str, folder: Path) -> str:
    """Fills in the placeholders, and the operands that a sentence leaves to the reader."""
    model = "job/" if "--job" in line else "train.pdmodel" if "--fuse-" in line else "export/"
    stand_ins = STAND_INS | {"PATH": model, "PATH...": model}
    words = [stand_ins.get(word, word) for word in line.split()]
    command = words[1]
    operands = dict.fromkeys(["check", "fix", "memory", "parallel", "summary"], model)
    operands |= {"why": f"{model} x", "diff": "old new"}
    if not any((folder / word).exists() for word in words[2:]):
        words.insert(2, operands.get(command, ""))
    if command == "fix" and not {"-o", "--in-place", "--dry-run", "--restore"} & set(words):
        words.append("-o out/")
    return " ".join(words)


@pytest.mark.parametrize("line", QUOTED)
def test_quoted_commands_run(line: str, folder: Path) -> None:
    output_of(completed(line, folder), folder)


def test_the_diff_driver_runs_in_git_diff(folder: Path) -> None:
    run("bash", "-ec", documented("diff.md", "sh", "git config"), cwd=folder)
    run("git", "add", "model.pdmodel", cwd=folder)
    shutil.copy(folder / "new/model.pdmodel", folder)
    assert "+ tanh (op 3)" in output_of("git diff", folder)


@each([block for block in BLOCKS if block.language == "python" and "proglint." in block.text])
def test_python_snippets_run(block: Block, folder: Path, site: Path) -> None:
    run(sys.executable, "-c", SNIPPET_RUNNER, block.text, cwd=folder, PYTHONPATH=str(site))


@each([block for block in BLOCKS if block.language == "toml"])
def test_configs_are_accepted(block: Block, folder: Path) -> None:
    (folder / "proglint.toml").write_text(block.text)
    output_of("proglint check models", folder)


@functools.cache
def help_words(*command: str) -> set[str]:
    return set(re.findall(r"[\w-]+", run(*command, "--help", cwd=ROOT)))


def missing_names(line: str) -> set[str]:
    """The commands, flags, modules, suites and scripts that `line` names, and that do not exist."""
    line = re.split(r" \\?\| ", line)[0]
    flags = set(re.findall(r"(?<= )--?[a-z][\w-]*", line))
    if found := re.match(r"proglint ([a-z]+)", line):
        return flags - help_words(PROGLINT, found[1])
    if found := re.match(r"python3 -m unittest (\S+)", line):
        return {found[1]} if not (ROOT / f"{found[1].replace('.', '/')}.py").is_file() else set()
    if found := re.match(r"python3 -m ((?:tests|tools)\.\S+)((?: [a-z_]+(?= |$))*)", line):
        module, words = found[1], found[2].split()
        suite = words[:1] if module == "tests.conformance" else []
        return {*flags, *words} - {"-m"} - help_words(sys.executable, "-m", module, *suite)
    build = "".join(path.read_text() for path in [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*")])
    options = re.findall(r"(?:-D|cmake\.define\.)(PROGLINT_\w+)", line)
    # A part in capitals is a placeholder.
    paths = re.findall(r"(?:^| )((?:tools|tests|\.ci|lib|testdata)/[a-z\d_./-]+)(?= |$)", line)
    return {name for name in options if not re.search(rf"\b{name}\b", build)} | {
        path for path in paths if not (ROOT / path).exists()
    }


@each_page
def test_other_commands_name_what_exists(page: Path) -> None:
    assert not {line: names for line in command_lines_of(page) if (names := missing_names(line))}


@each_page
def test_links_lead_somewhere(page: Path) -> None:
    for link in links_of(page):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_chinese_readme_has_the_same_commands_links_and_figures() -> None:
    def content(page: Path) -> list[object]:
        prose = prose_of(page)
        return [
            [block.commands() or block.text for block in blocks_of(page)],
            sorted(re.findall(r"`[^`]+`", prose)),
            [link for link in links_of(page) if not link.startswith("README")],
            sorted(set(re.findall(r"\d+(?:[.,]\d+)*", prose))),
        ]

    assert content(ROOT / "README.zh-CN.md") == content(ROOT / "README.md")
