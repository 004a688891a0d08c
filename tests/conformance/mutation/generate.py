"""Make the mutants of one format and record Paddle's verdict on each. Needs Paddle."""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from paddle.base.proto.framework_pb2 import ProgramDesc

from ..programs.build import build_all
from . import desc_attributes, desc_edits, desc_variables, pir_attributes, pir_edits, weights_edits
from .choices import NotApplicable
from .records import Mutant, record, recorded
from .verdicts import Original

KINDS = {
    "protobuf": desc_edits.KINDS | desc_attributes.KINDS | desc_variables.KINDS,
    "pir": pir_edits.KINDS | pir_attributes.KINDS,
}
# Every kind is equally likely, except that these have far more to choose from.
TWICE_AS_LIKELY = ["delete-op", "rewire-input", "revalue-attribute", "drop-attribute", "dims"]
TRIES_PER_KIND = 20


class Files(NamedTuple):
    program: bytes
    weights: bytes


def read(model: Path) -> Files:
    weights = model.with_suffix(".pdiparams")
    return Files(model.read_bytes(), weights.read_bytes() if weights.exists() else b"")


def write(model: Path, files: Files) -> None:
    model.parent.mkdir(parents=True, exist_ok=True)
    model.write_bytes(files.program)
    if files.weights:
        model.with_suffix(".pdiparams").write_bytes(files.weights)


def mutate(random: Random, format: str, kind: str, files: Files) -> tuple[Files, str]:
    if kind in weights_edits.KINDS:
        records = weights_edits.split(files.weights)
        edit = weights_edits.KINDS[kind](random, records)
        return files._replace(weights=b"".join(records)), edit
    program = (
        json.loads(files.program) if format == "pir" else ProgramDesc.FromString(files.program)
    )
    edit = KINDS[format][kind](random, program)
    return files._replace(program=serialized(program)), edit


def serialized(program: dict | ProgramDesc) -> bytes:
    if isinstance(program, dict):
        return json.dumps(program, separators=(",", ":")).encode()
    return program.SerializeToString()


def mutants(seed: int, format: str, models: list[Path]) -> Iterator[tuple[Path, str, Files, str]]:
    """An endless series with no repeats, the same for the same seed."""
    random = Random(f"{seed} {format}")
    kinds = [*KINDS[format], *weights_edits.KINDS, *TWICE_AS_LIKELY]
    originals = {model: read(model) for model in models}
    parse = json.loads if format == "pir" else ProgramDesc.FromString
    seen = {
        hash(files._replace(program=program))
        for files in originals.values()
        for program in (files.program, serialized(parse(files.program)))
    }
    while True:
        kind = random.choice(kinds)
        for model in random.choices(models, k=TRIES_PER_KIND):
            try:
                files, edit = mutate(random, format, kind, originals[model])
            except NotApplicable:
                continue
            if hash(files) not in seen:
                seen.add(hash(files))
                yield model, kind, files, edit
                break


def generate(work: Path, format: str, seed: int, count: int) -> None:
    """Carries on after the last verdict recorded."""
    models = list(build_all(work / "originals" / format).values())
    originals = {model: Original(model) for model in models}
    series = enumerate(mutants(seed, format, models))
    for number, (model, kind, files, edit) in itertools.islice(
        series, len(recorded(work, format)), count
    ):
        path = Path(format, f"{number:04}-{model.parent.name}", model.name)
        write(work / path, files)
        verdict = originals[model].judge(work / path)
        record(work, Mutant(str(path), str(model.relative_to(work)), format, kind, edit, *verdict))
        if (number + 1) % 100 == 0:
            print(f"{format}: {number + 1} of {count} mutants run", file=sys.stderr)
