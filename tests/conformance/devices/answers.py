"""Write the programs of the `parallel` suite and collect Paddle's answers. Needs Paddle."""

from pathlib import Path
from random import Random
from typing import Any

from ..deletion.answers import built_programs
from ..deletion.random_programs import RandomProgram
from ..deletion.templates import templates
from ..isolation import Failure, isolated
from .faults import faults
from .oracle import fusion_groups, ordered_pairs


def or_refusal(result: Any) -> Any:
    return str(result) if isinstance(result, Failure) else result


def random_programs(folder: Path, seed: int, count: int) -> list[Path]:
    random, ops = Random(seed), templates()
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{number:04}.pb" for number in range(count)]
    for path in paths:
        path.write_bytes(RandomProgram(random, ops).program.SerializeToString())
    return paths


def seeded_faults(models: list[Path]) -> dict[Path, str]:
    rules = {}
    for model in models:
        for rule, name, program in faults(model):
            path = model.with_name(f"{name}.pb")
            path.write_bytes(program)
            rules[path] = rule
    return rules


def answers(
    work: Path, fleet: list[Path], sizes: list[tuple[float, int]], seed: int, count: int
) -> dict[str, Any]:
    """Where Paddle refuses a program, its message stands in place of the answer."""
    real = built_programs(work / "built") + fleet
    invented = random_programs(work / f"seed-{seed}", seed, count)
    return {
        "pairs": {path: or_refusal(isolated(ordered_pairs, path)) for path in real + invented},
        "groups": {
            each: {path: or_refusal(isolated(fusion_groups, path, *each)) for path in real}
            for each in sizes
        },
        "faults": seeded_faults(fleet),
    }
