"""What the work folder remembers of each mutant."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..releases import PADDLE_2, PADDLE_3

RELEASES = {"protobuf": PADDLE_2, "pir": PADDLE_3}
# One run for each; the seeds that go with them take both sides of every branch.
BATCH_SIZES = (3, 5)
# With oneDNN, Paddle 3.3.1 cannot run the interpolations that the same release exports.
WITHOUT_ONEDNN = {"originals/pir/upsampler/model.json"}


@dataclass(frozen=True)
class Mutant:
    """Paths are relative to the work folder."""

    path: str
    original: str
    format: str
    kind: str
    edit: str
    verdict: str
    paddle: str


def log_file(work: Path, format: str) -> Path:
    return work / f"{format}.jsonl"


def recorded(work: Path, format: str) -> list[Mutant]:
    log = log_file(work, format)
    lines = log.read_text().splitlines() if log.exists() else []
    return [Mutant(**json.loads(line)) for line in lines]


def record(work: Path, mutant: Mutant) -> None:
    with log_file(work, mutant.format).open("a") as log:
        print(json.dumps(asdict(mutant)), file=log)
