"""What the tests share: small programs, and running a command."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGLINT = os.environ["PROGLINT"]
PATH_WITH_PROGLINT = f"{Path(PROGLINT).parent}{os.pathsep}{os.environ['PATH']}"


def encoded(text: str) -> bytes:
    """The binary form of a ProgramDesc, which is what Paddle expects in a `.pdmodel`."""
    command = [PROGLINT, "fix", "-", "--to", "protobuf", "--ignore", "all", "--isolated", "-o", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


TEXT = (ROOT / "testdata/denied-op/ok-longer-name.pbtxt").read_text()
SOUND = encoded(TEXT)
BROKEN = encoded(TEXT.replace('"sinh"', '"sinhh"'))
# In the escapes of protobuf's text form: line breaks, commands of the Actions runner, XML, a
# terminal's escape code, invalid UTF-8 and U+FFFE.
AWKWARD = encoded(
    TEXT.replace("sinh", r"a\r\n::error::b ##[error]c ]]></x>&\"%0A\033[31m\377\357\277\276")
)


def run(*command: str | Path, cwd: Path, code: int = 0, **env: str) -> str:
    """Both output streams of a command that must exit with `code`."""
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    output = result.stdout.decode()
    assert result.returncode == code, output
    return output


def tool(name: str) -> str:
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def start_repository(folder: Path) -> None:
    run("git", "init", "-q", cwd=folder)
    run("git", "config", "user.name", "test", cwd=folder)
    run("git", "config", "user.email", "test@example.invalid", cwd=folder)


def documented(page: str, language: str, containing: str) -> str:
    """The example of that page that holds `containing`."""
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return str(next(block for block in blocks if containing in block))
