"""Write the programs of the `frees` suite and collect Paddle's answers. Needs Paddle."""

from pathlib import Path
from random import Random
from typing import Any

from paddle.base.proto.framework_pb2 import ProgramDesc

from ..isolation import Failure, isolated
from ..programs.build import build, build_all, training_program
from ..programs.objectives import NESTED_OBJECTIVES
from .oracle import frees
from .random_programs import RandomProgram
from .templates import templates

KEEP_LISTS_PER_BUILT_PROGRAM = 4


def built_programs(folder: Path) -> list[Path]:
    nested = [build(training_program, f, folder / name) for name, f in NESTED_OBJECTIVES.items()]
    return [*build_all(folder).values(), *nested]


def answer(random: Random, path: Path, most_kept: int) -> dict[str, Any]:
    program = ProgramDesc.FromString(path.read_bytes())
    names = [variable.name for variable in program.blocks[0].vars]
    keep = random.sample(names, random.randint(0, min(most_kept, len(names))))
    result = isolated(frees, program, keep)
    outcome = {"refused": str(result)} if isinstance(result, Failure) else {"frees": result}
    return {"path": str(path), "keep": keep} | outcome


def answers(folder: Path, built: list[Path], seed: int, count: int) -> list[dict[str, Any]]:
    random = Random(seed)
    ops = templates()
    found = [
        answer(random, path, 3 * attempt)
        for path in built
        for attempt in range(KEEP_LISTS_PER_BUILT_PROGRAM)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = folder / f"{number:04}.pb"
        path.write_bytes(RandomProgram(random, ops).program.SerializeToString())
        found.append(answer(random, path, 3))
    return found
