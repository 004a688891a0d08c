"""Times proglint beside its peers in one run, and prints Markdown tables.

Usage: python3 -m tests.bench.run [SECTION...]. It builds what it needs in build/, and reads the
published programs from ../shared/corpus where that exists.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.bench.generated import PAST_THE_LIMITS, pir_chain, write_pir_weights
from tests.bench.long_lists import SHAPES, long_list_program
from tools.environments import paddle_python

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared/corpus"
PROGRAM_DESCS = [
    "inference-demo-resnet50/inference.pdmodel",
    "paddlevideo-norm-train-gpus-0/model.pdmodel",
    "paddlefleetx-trainer-0-main-program-desc/trainer_0_main_program.desc",
]
ASK_PADDLE = (
    "import sys; from paddle.base import core; "
    "core._get_eager_deletion_vars(core.ProgramDesc(open(sys.argv[1], 'rb').read()), [])"
)

Command = Sequence[str | Path]


@dataclass
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.1f} ms, {self.mebibytes:,.0f} MiB"


@dataclass
class Bench:
    build: Path
    scratch: Path

    def installed(self, built: Path) -> Path:
        """A copy, as users run one. A file that the linker has just written is slower to map."""
        copy = self.scratch / built.name
        return copy if copy.exists() else Path(shutil.copy(built, copy))

    def tool(self, name: str) -> Path:
        return self.installed(self.build / "tests/bench" / name)

    def proglint(self, *arguments: str | Path) -> Command:
        return [self.installed(self.build / "proglint"), *arguments]

    def generate(self, shape: str, ops: int) -> Path:
        path = self.scratch / f"{shape}-{ops}.pdmodel"
        if shape == "pir":
            path.write_bytes(pir_chain(ops))
            return path
        with path.open("wb") as file:
            subprocess.run([self.tool("make_program"), shape, str(ops)], stdout=file, check=True)
        return path

    def once(self, command: Command) -> Cost:
        result = subprocess.run([self.tool("measure"), *command], capture_output=True, text=True)
        seconds, kibibytes, code = result.stdout.split()
        if int(code) > 1 or "Traceback" in result.stderr:
            sys.exit(f"{command} failed with {code}: {result.stderr}")
        return Cost(float(seconds), int(kibibytes) / 1024)

    def compare(self, *commands: Command, rounds: int = 0) -> list[Cost]:
        """Medians. The commands take turns, so that drift falls on all alike."""
        warm_up = sum(self.once(command).seconds for command in commands)
        rounds = rounds or max(5, min(201, int(2 / warm_up)))
        runs = [[self.once(command) for command in commands] for _ in range(rounds)]
        return [
            Cost(
                statistics.median(cost.seconds for cost in costs),
                statistics.median(cost.mebibytes for cost in costs),
            )
            for costs in zip(*runs, strict=True)
        ]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def program_descs(bench: Bench) -> dict[str, Path]:
    published = {name.split("/")[0]: CORPUS / name for name in PROGRAM_DESCS if CORPUS.exists()}
    return published | {"chain of 100,000 ops": bench.generate("chain", 100_000)}


def against_parser(bench: Bench, peer: str, files: dict[str, Path]) -> None:
    header("program", "size", "`check`", "bare parse", "time", "memory")
    of_large = []
    for name, path in files.items():
        ours, bare = bench.compare(bench.proglint("check", path), [bench.tool(peer), path])
        ratio, size = ours.seconds / bare.seconds, path.stat().st_size
        of_large += [ratio] if size > 100_000 else []
        memory = ours.mebibytes / bare.mebibytes
        row(name, f"{size / 1000:,.0f} KB", ours, bare, f"{ratio:.2f}", f"{memory:.2f}")
    if of_large:
        mean = statistics.geometric_mean(of_large)
        row("geometric mean above 100 KB", "", "", "", f"**{mean:.2f}**", "")


def protobuf(bench: Bench) -> None:
    small = {"chain of 20 ops": bench.generate("chain", 20)}
    against_parser(bench, "bare_protobuf", program_descs(bench) | small)


def pir(bench: Bench) -> None:
    files = {path.parent.name: path for path in sorted(CORPUS.glob("pir-*/*.json"))}
    against_parser(bench, "bare_json", files or {"loop": ROOT / "testdata/samples/loop.json"})


def paddle(bench: Bench) -> None:
    python = paddle_python("2.6.2", gpu=True)
    header("program", "`check`", "Paddle 2.6.2", "times as fast")
    for name, path in program_descs(bench).items():
        ours, theirs = bench.compare(
            bench.proglint("check", path), [python, "-c", ASK_PADDLE, path], rounds=3
        )
        row(name, ours, theirs, f"{theirs.seconds / ours.seconds:.0f}")


def scaling(bench: Bench) -> None:
    sizes = [10_000, 100_000, 1_000_000]
    header("shape", *(f"{ops:,} ops" for ops in sizes), "last step")
    for shape in ["chain", "wide", "rewritten", "branches", "findings", "pir"]:
        costs = []
        for ops in sizes:
            path = bench.generate(shape, ops)
            costs += bench.compare(bench.proglint("check", path), rounds=3)
            path.unlink()
        row(shape, *costs, f"{costs[-1].seconds / costs[-2].seconds:.1f}")


def lists(bench: Bench) -> None:
    commands: dict[str, Callable[[Path], Command]] = {
        "check": lambda path: ["check", path],
        "--target": lambda path: ["check", path, "--target=paddle@3.3", "--target=openvino"],
        "--job": lambda path: ["check", "--job", path],
        "summary": lambda path: ["summary", path],
        "memory": lambda path: ["memory", path],
        "--budget": lambda path: ["memory", path, "--budget=1"],
        "parallel": lambda path: ["parallel", path],
        "diff": lambda path: ["diff", path, path],
        "fix": lambda path: ["fix", path, "--dry-run"],
        "--to": lambda path: ["fix", path, "--dry-run", "--to=protobuf"],
    }
    header("20,000 ops over 2,000", *(f"`{name}`" for name in commands))
    paths = {size: bench.scratch / f"list-{size}.json" for size in (2000, 20_000)}
    for shape in SHAPES:
        for size, path in paths.items():
            path.write_bytes(long_list_program(shape, size))
        pairs = (
            bench.compare(*(bench.proglint(*command(path)) for path in paths.values()), rounds=3)
            for command in commands.values()
        )
        row(shape, *(f"{large.seconds / small.seconds:.1f}" for small, large in pairs))


def limits(bench: Bench) -> None:
    path = bench.scratch / "oversized"
    command = ["prlimit", f"--as={2**30}", "--cpu=10", *bench.proglint("check", path)]
    header("past the limit on", "file", "refused in")
    for name, write in PAST_THE_LIMITS.items():
        write(path)
        result = subprocess.run(command, capture_output=True, text=True)
        if "error[limit-exceeded]" not in result.stdout:
            sys.exit(f"{name}: not refused under the caps: {result.stderr or result.stdout}")
        row(name, f"{path.stat().st_size / 2**20:,.0f} MiB", *bench.compare(command, rounds=3))


def commands(bench: Bench) -> None:
    path = bench.generate("chain", 100_000)
    others: dict[str, Command] = {
        "check --format json": ["check", "--format", "json", path],
        "check --target paddle@2.6": ["check", "--target", "paddle@2.6", path],
        "summary": ["summary", path],
        "parallel": ["parallel", path],
        "parallel --devices 1024": ["parallel", "--devices", "1024", path],
        "memory": ["memory", path],
        "diff": ["diff", path, path],
        "fix": ["fix", path, "-o", bench.scratch / "fixed.pdmodel"],
    }
    header("command, on the chain of 100,000 ops", "cost", "times `check`")
    for name, arguments in others.items():
        check, other = bench.compare(bench.proglint("check", path), bench.proglint(*arguments))
        row(f"`{name}`", other, f"{other.seconds / check.seconds:.2f}")


def folders(bench: Bench) -> None:
    many = bench.scratch / "many"
    many.mkdir()
    small = bench.generate("chain", 200)
    for number in range(10_000):
        shutil.copy(small, many / f"{number}.pdmodel")
    cases = {"10,000 programs of 200 ops": many} | (
        {"the corpus": CORPUS} if CORPUS.exists() else {}
    )
    header("folder", "one thread", "two threads", "speed-up", "files a second")
    for name, folder in cases.items():
        one, two = bench.compare(*(bench.proglint("check", folder, "--jobs", n) for n in "12"))
        rate = f"{10_000 / two.seconds:,.0f}" if folder == many else ""
        row(name, one, two, f"{one.seconds / two.seconds:.2f}", rate)


def job(bench: Bench) -> None:
    """Ranks with equal files share work, so those that differ are timed too."""
    replica = bench.generate("replica", 5000).read_bytes()
    header("ranks of 5,000 ops", "`check --no-listing`", "with `--job`", "time", "as JSON")
    for ranks, differ in ((64, False), (256, False), (1024, False), (1024, True)):
        folder = bench.scratch / "job"
        folder.mkdir()
        for rank in range(ranks):
            device = b"gpu:%04d" % (rank if differ else 0)
            (folder / f"rank{rank}.pdmodel").write_bytes(replica.replace(b"gpu:0000", device))
        check = bench.proglint("check", folder, "--no-weights", "--no-listing")
        json = [*check, "--format", "json"]
        costs = bench.compare(check, [*check, "--job"], json, [*json, "--job"], rounds=3)
        ratios = (f"{costs[i + 1].seconds / costs[i].seconds:.2f}" for i in (0, 2))
        row(f"{ranks:,}{', all different' if differ else ''}", *costs[:2], *ratios)
        shutil.rmtree(folder)


def convert(bench: Bench) -> None:
    """`fix` flushes what it writes to the disk, and so does the copy."""
    header("export", "`check`", "copy", "conversion", "beyond the copy, times `check`")
    for source in sorted(CORPUS.glob("pir-*/inference.json")):
        program = Path(shutil.copy(source, bench.scratch))
        weights = program.with_suffix(".pdiparams")
        write_pir_weights(program, weights)
        check, copy, fix = bench.compare(
            bench.proglint("check", program),
            ["/bin/dd", f"if={weights}", f"of={weights}.copy", "bs=1M", "conv=fsync"],
            bench.proglint("fix", program, "-o", bench.scratch / "converted/inference.pdmodel"),
        )
        ratio = (fix.seconds - copy.seconds) / check.seconds
        row(source.parent.name, check, copy, fix, f"{ratio:.2f}")


def main() -> None:
    sections = [protobuf, pir, paddle, scaling, lists, limits, commands, folders, job, convert]
    by_name = {section.__name__: section for section in sections}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(by_name))
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="a Release build")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(by_name):
        parser.error(f"no section {', '.join(unknown)}")
    build = ["cmake", "--build", args.build, "--target", "bench"]
    subprocess.run(build, stdout=sys.stderr, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.sections or by_name:
            by_name[name](Bench(args.build.resolve(), Path(scratch)))


if __name__ == "__main__":
    main()
