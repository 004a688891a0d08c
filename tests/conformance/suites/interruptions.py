"""Kill `fix` at each system call that changes the disk, and race it. Needs strace, not Paddle."""

import argparse
import itertools
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..releases import ConformanceError

CALLS = ("mkdir", "openat", "fchmod", "write", "fsync", "rename", "unlink", "unlinkat", "rmdir")
Content = dict[str, bytes]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", type=Path, help="an export whose weights `fix` rewrites")
    parser.add_argument("--races", type=int, default=300)


def content(folder: Path) -> Content:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def copy_afresh(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ConformanceError(otherwise)


class Trial:
    def __init__(self, proglint: Path, program: Path, work: Path) -> None:
        self.proglint, self.work = proglint, work
        self.original, self.folder = work / "original", work / "model"
        self.program = self.folder / program.name
        copy_afresh(program.parent, self.original)
        self.original.chmod(0o700)
        for file in self.original.iterdir():
            file.chmod(0o600)
        copy_afresh(self.original, self.folder)
        self.old = content(self.folder)
        self.run("fix", self.program, "--in-place")
        self.new = content(self.folder)
        changed = sum(self.new.get(name) != data for name, data in self.old.items())
        require(changed > 1, f"fix does not rewrite the weights of {program}")

    def run(self, *arguments: Path | str) -> subprocess.CompletedProcess[str]:
        command = [self.proglint, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)

    def kills(self, start: Path, *arguments: Path | str) -> Iterator[None]:
        """Yields after each SIGKILL of the command, which finds a copy of `start` each time."""
        for call in CALLS:
            for count in itertools.count(1):
                copy_afresh(start, self.folder)
                kill = ["strace", f"-etrace={call}", f"-einject={call}:signal=KILL:when={count}"]
                command = [*kill, str(self.proglint), *map(str, arguments)]
                status = subprocess.run(command, capture_output=True, check=False).returncode
                if status == 0:
                    break
                require(status == -9, f"{command} ended with {status}")
                yield

    def judge(self, name: Path) -> str:
        left = content(self.folder)
        require(all((self.folder / n).stat().st_mode & 0o77 == 0 for n in left), "a file is open")
        checked = self.run("check", name)
        if self.program.name in left:
            visible = {n: data for n, data in left.items() if ".proglint/" not in n}
            require(visible in (self.old, self.new), "a program lies beside the wrong files")
            require(checked.returncode == 0, f"check fails on a whole model: {checked.stderr}")
            state = "old" if visible == self.old else "new"
        else:
            require(checked.returncode == 2 and "--restore" in checked.stderr, "check is silent")
            state = "restored"
        rerun = self.run("fix", name, "--in-place")
        require(rerun.returncode == 0, f"the next run fails: {rerun.stderr}")
        require(content(self.folder) == self.new, "the next run leaves another model")
        require(not list(self.folder.glob("*.proglint")), "the work folder stays")
        return state

    def kill_everywhere(self) -> tuple[Counter[str], Counter[str]]:
        writes: Counter[str] = Counter()
        recoveries: Counter[str] = Counter()
        names = itertools.cycle([self.program, self.folder])
        killed, seen = self.work / "killed", set()
        for _ in self.kills(self.original, "fix", self.program, "--in-place"):
            copy_afresh(self.folder, killed)
            writes[self.judge(next(names))] += 1
            # A staged file has a random name.
            layout = frozenset(p for p in killed.rglob("*") if p.suffix != ".tmp")
            if layout not in seen and list(killed.glob("*.proglint")):
                seen.add(layout)
                for _ in self.kills(killed, "fix", self.folder, "--restore"):
                    recoveries[self.judge(next(names))] += 1
        return writes, recoveries

    def race(self) -> None:
        copy_afresh(self.original, self.folder)
        out = self.work / "out"
        shutil.rmtree(out, ignore_errors=True)
        commands: list[list[Path | str]] = [
            ["fix", self.program, "--in-place"],
            ["fix", self.folder, "--in-place"],
            ["fix", self.program, "-o", f"{out}/"],
            ["fix", self.folder, "-o", out],
            ["check", self.folder],
        ]
        runs = [
            subprocess.Popen([self.proglint, *one], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            for one in commands
        ]
        for one in runs:
            _, said = one.communicate(timeout=60)
            require(one.returncode == 0, f"{one.args!r} fails in a race: {said!r}")
        require(content(self.folder) == self.new == content(out), "a race leaves another model")


def run(args: argparse.Namespace) -> int:
    trial = Trial(args.proglint, args.program.resolve(), args.work)
    for what, states in zip(("write", "recovery"), trial.kill_everywhere(), strict=True):
        print(f"kills in a {what}: {states.total()}, leaving {dict(states)}", flush=True)
    for _ in range(args.races):
        trial.race()
    print(f"races of five runs: {args.races}, all whole")
    return 0
