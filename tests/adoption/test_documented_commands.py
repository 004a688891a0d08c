"""Every command that the READMEs and the docs show works, and prints what they say."""

import functools
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pages import PAGES, Block, anchors_of, blocks_of, command_lines_of, links_of, prose_of
from scratch import PATH_WITH_PROGLINT, PROGLINT, ROOT, encoded, run, start_repository

BLOCKS = [block for page in PAGES for block in blocks_of(page)]
SAMPLES = ROOT / "testdata/samples"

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
    shutil.copytree(SAMPLES, folder / "testdata/samples")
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
    assert result.returncode in (0, 1), f"{line}\n{result.stderr}"
    return result.stdout


@each([block for block in BLOCKS if shows_proglint(block)])
def test_commands_run_and_print_what_is_shown(block: Block, folder: Path) -> None:
    for command in block.commands():
        printed = output_of(command.line, folder)
        if command.output is None:
            continue
        # A line of three dots stands for any lines.
        parts = re.split(r"^ *\.\.\.\n", command.output, flags=re.MULTILINE)
        pattern = r"(?:.*\n)*?".join(map(re.escape, parts))
        assert re.fullmatch(pattern + r"\n*", printed), f"{command.line} prints:\n{printed}"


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
