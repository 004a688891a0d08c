"""Build each recipe, save it and run it. Needs Paddle."""

import json
from pathlib import Path
from typing import Any

import paddle
from paddle import static

from ..isolation import Failure, isolated
from ..programs.build import MODEL_FILE, WRITES_PIR
from .recipes import RECIPES, Draw


def fetched_values(model: Path) -> list[str]:
    ops = json.loads(model.read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    return [f"%{op['I'][0]['%']}" for op in ops if op["#"] == "1.fetch"]


def answer(recipe: str, seed: str, model: Path) -> dict[str, Any]:
    draw, program = Draw(seed), static.Program()
    with static.program_guard(program):
        built = RECIPES[recipe](draw)
        results = list(built) if isinstance(built, list | tuple) else [built]
        if WRITES_PIR:
            for column, result in enumerate(results):
                paddle._pir_ops.fetch(result, f"result{column}", column)
    model.parent.mkdir(parents=True, exist_ok=True)
    if WRITES_PIR:
        paddle.save(program, str(model))
    else:
        model.write_bytes(program.desc.serialize_to_string())
    names = fetched_values(model) if WRITES_PIR else [result.name for result in results]
    tensors = static.Executor(paddle.CPUPlace()).run(program, draw.feed, results)
    return {
        "path": str(model),
        "inputs": {name: list(value.shape) for name, value in draw.feed.items()},
        "results": {
            name: [str(tensor.dtype), list(tensor.shape)]
            for name, tensor in zip(names, tensors, strict=True)
        },
    }


def answers(folder: Path, seed: int, count: int) -> list[dict[str, Any]]:
    """An entry has `refused` in place of `results` if Paddle cannot build or run the program."""
    paddle.enable_static()
    found = []
    for recipe in RECIPES:
        for number in range(count):
            model = folder / f"{recipe}-{number}" / MODEL_FILE
            result = isolated(answer, recipe, f"{seed} {recipe} {number}", model)
            failed = isinstance(result, Failure)
            found.append({"path": str(model), "refused": str(result)} if failed else result)
    return found
