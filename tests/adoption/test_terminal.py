"""What only a real process shows: pipes, a write that fails, and the shells' completions."""

import os
import subprocess
from pathlib import Path

import pytest
from scratch import BROKEN, PROGLINT, SOUND, run, tool


def test_a_closed_pipe_ends_quietly_with_the_verdict() -> None:
    reader, writer = os.pipe()
    os.close(reader)
    for program, code in ((SOUND, 0), (BROKEN, 1)):
        result = subprocess.run(
            [PROGLINT, "check", "-"], input=program, stdout=writer, stderr=subprocess.PIPE
        )
        assert (result.returncode, result.stderr) == (code, b"")
    os.close(writer)


@pytest.mark.parametrize("destination", ["> full.txt", "--report sarif=kept.sarif"])
def test_a_write_that_fails_is_exit_2(destination: str, tmp_path: Path) -> None:
    (tmp_path / "m.pb").write_bytes(SOUND)
    (tmp_path / "kept.sarif").write_text("old")
    script = f'ulimit -f 0; "$PROGLINT" check m.pb {destination}'
    assert "cannot write" in run("bash", "-c", script, cwd=tmp_path, code=2)
    assert (tmp_path / "kept.sarif").read_text() == "old"
    assert not list(tmp_path.glob(".proglint*"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [("che", "check"), ("check --fail", "--fail-on"), ("check --select dead", "dead-op")],
)
class TestCompletions:
    def test_bash(self, line: str, expected: str, tmp_path: Path) -> None:
        script = (
            f'eval "$("$PROGLINT" completions bash)"; COMP_WORDS=(proglint {line});'
            f'COMP_CWORD={len(line.split())}; _proglint; echo "${{COMPREPLY[@]}}"'
        )
        assert run("bash", "-c", script, cwd=tmp_path).split() == [expected]

    def test_fish(self, line: str, expected: str, tmp_path: Path) -> None:
        script = f"$PROGLINT completions fish | source; complete -C 'proglint {line}'"
        output = run(tool("fish"), "--no-config", "-c", script, cwd=tmp_path, HOME=str(tmp_path))
        assert output.split("\t")[0] == expected

    def test_zsh(self, line: str, expected: str, tmp_path: Path) -> None:
        """zsh completes only at a prompt, so this types the line and Tab into a second shell."""
        (tmp_path / "_proglint").write_text(run(PROGLINT, "completions", "zsh", cwd=tmp_path))
        script = f"""
            zmodload zsh/zpty; zpty shell {tool("zsh")} -f -i
            zpty -w shell 'bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -u -D'
            zpty -w shell 'echo RE""ADY'
            zpty -r shell text '*READY*'
            zpty -w shell $'proglint {line}\\t\\x01echo GO""T '
            zpty -r shell text '*GOT*\n'; print -r -- $text"""
        output = run("timeout", "60", "zsh", "-f", "-c", script, cwd=tmp_path, TERM="xterm")
        assert output.split("GOT")[-1].splitlines()[0].split()[-1] == expected


def test_the_man_page_formats_without_warnings(tmp_path: Path) -> None:
    (tmp_path / "proglint.1").write_text(run(PROGLINT, "man", cwd=tmp_path))
    assert run(tool("groff"), "-man", "-Tutf8", "-ww", "-z", "proglint.1", cwd=tmp_path) == ""
