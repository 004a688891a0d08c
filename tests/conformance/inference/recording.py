"""Run a recipe or a single op, and write down the program with Paddle's verdict. Needs Paddle."""

import json
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import base, static

from ..isolation import Failure, isolated
from ..programs.build import WRITES_PIR
from .notation import desc_lines, literal, pir_lines
from .recipes import RECIPES, Draw
from .single_ops import Built, attributes_in, build_single_op
from .special_ops import DECLARED_IN_PIR, RUN_AS_DESC, RUN_AS_PIR

Lines = list[str]


def as_desc() -> Any:
    return paddle.pir_utils.OldIrGuard() if WRITES_PIR else nullcontext()


def build_recipe(name: str) -> Built:
    draw, program = Draw(name), static.Program()
    with static.program_guard(program), base.unique_name.guard():
        made = RECIPES[name](draw)
    return Built(program, draw.feed, list(made) if isinstance(made, list | tuple) else [made])


def type_of(tensor: Any) -> str:
    return str(np.array(tensor).dtype) + literal(list(np.array(tensor).shape))


def desc_program(built: Built) -> Lines:
    block = built.program.global_block()
    inputs = {
        name: type_of(value) + " checked" + " lod" * bool(block.var(name).desc.lod_level())
        for name, value in built.feed.items()
    }
    return desc_lines(block, inputs | dict.fromkeys(built.texts, "raw persistable"), built.given)


def declare_results(built: Built) -> None:
    block = built.program.global_block()
    op = block.ops[-1].desc
    op.check_attrs()
    op.infer_var_type(block.desc)
    op.infer_shape(block.desc)


def desc_results(built: Built) -> dict[str, str]:
    """Of the results that the kernel fills."""
    if built.given is not None:
        declare_results(built)
    for result in built.results:
        result.persistable = True
    scope = base.core.Scope()
    for name, text in built.texts.items():
        var = scope.var(name)
        (var.set_vocab if isinstance(text, dict) else var.set_string_list)(text)
    static.Executor(paddle.CPUPlace()).run(built.program, built.feed, [], scope=scope)
    tensors = {each.name: scope.find_var(each.name).get_tensor() for each in built.results}
    return {name: type_of(each) for name, each in tensors.items() if each._is_initialized()}


def declared_results(built: Built) -> dict[str, str]:
    """The shapes alone: Paddle often declares no type."""
    declare_results(built)
    return {each.name: literal(each.shape) for each in built.results if each.shape}


def dynamic_results(built: Built, line: str) -> dict[str, str]:
    paddle.disable_static()
    attributes = attributes_in(line)
    if "dtype" in attributes:
        code = base.core.VarDesc.VarType(attributes["dtype"])
        attributes["dtype"] = paddle.pir.core.vartype_to_datatype[code]
    function = getattr(paddle._C_ops, line[1:].split()[0])
    result = function(*map(paddle.to_tensor, built.feed.values()), *attributes.values())
    return {built.results[0].name: type_of(result)}


def record_desc(build: Callable[[str], Built], source: str) -> Lines:
    with as_desc():
        built = build(source)
        if source.startswith("^"):
            results = isolated(dynamic_results, built, source)
            if isinstance(results, Failure):  # That is no verdict on a saved program.
                return []
        else:
            results = isolated(declared_results if source[0] == "~" else desc_results, built)
        if isinstance(results, Failure):
            return [*desc_program(built), f"! {str(results)[:110].rstrip()}"]
        return desc_program(built) + [f"= {name} {found}" for name, found in results.items()]


def record_pir(program: Any, feed: dict[str, Any], runs: bool = True) -> Lines:
    """With the types that Paddle declares, if the program is not to be run."""
    fetches = [op for op in program.global_block().ops if op.name() == "pd_op.fetch"]
    with tempfile.TemporaryDirectory() as folder:
        base.core.serialize_pir_program(program, path := f"{folder}/model.json")
        ops = json.loads(Path(path).read_text())["program"]["regions"][0]["blocks"][0]["ops"]
    # The notation is written for neither of these.
    if any("regions" in op or op["#"].startswith("onednn_op.") for op in ops):
        return []
    values = [op.operand_source(0) for op in fetches]
    if runs:
        executor = static.Executor(paddle.CPUPlace())
        types = list(map(type_of, executor.run(program, feed, values, return_numpy=False)))
    else:
        types = [
            base.data_feeder.convert_dtype(each.dtype) + literal(each.shape) for each in values
        ]
    names = [f"%{op['I'][0]['%']}" for op in ops if op["#"] == "1.fetch"]
    lines = pir_lines(ops, {name: list(np.array(value).shape) for name, value in feed.items()})
    return lines + [f"= {name} {each}" for name, each in zip(names, types, strict=True)]


def translated(built: Built, fetched: list[str]) -> Any:
    """The program as Paddle turns it into PIR."""
    with as_desc():
        block = built.program.global_block()
        declare_results(built)
        for name in built.feed:
            var = block.var(name)
            about = {"name": name, "shape": list(var.shape), "dtype": var.dtype, "place": 0}
            block._prepend_op(type="data", inputs={}, outputs={"out": var}, attrs=about)
        for column, name in enumerate(fetched):
            holder = block.create_var(name="fetch", type=base.core.VarDesc.VarType.FETCH_LIST)
            block.append_op(
                type="fetch", inputs={"X": name}, outputs={"Out": holder}, attrs={"col": column}
            )
    return paddle.pir.translate_to_pir(built.program.desc)


def record_translated(line: str) -> Lines:
    """The op as Paddle turns it into PIR, with the results that it fills as a ProgramDesc."""
    with as_desc():
        built = build_single_op(line)
        filled = isolated(desc_results, built)
        block = built.program.global_block()
        if isinstance(filled, Failure) or any(block.var(v).desc.lod_level() for v in built.feed):
            return []
    return record_pir(translated(built, list(filled)), built.feed)


def record_built_pir(built: Built, runs: bool = True) -> Lines:
    with static.program_guard(built.program):
        for column, result in enumerate(built.results):
            paddle._pir_ops.fetch(result, f"result{column}", column)
    return record_pir(built.program, built.feed, runs)


def record_recipe(name: str) -> Lines:
    if WRITES_PIR:
        return record_built_pir(build_recipe(name))
    lines = record_desc(build_recipe, name) if build_recipe(name).program.num_blocks == 1 else []
    return [] if not lines or lines[-1].startswith("!") else lines


def record_special(build: Callable[[], Built]) -> Lines:
    if build in RUN_AS_DESC:
        return record_desc(lambda _: build(), build.__name__)
    return record_built_pir(build(), runs=build in RUN_AS_PIR)


def recordings(single_ops: list[str]) -> dict[tuple[str, str], Lines | str]:
    """By source and format. Text in place of lines says why the program could not be made."""
    paddle.enable_static()
    found: dict[tuple[str, str], Lines | Failure] = {}
    for name in RECIPES:
        found[name, "pir" if WRITES_PIR else "desc"] = isolated(record_recipe, name)
    for build in (*RUN_AS_PIR, *DECLARED_IN_PIR, *RUN_AS_DESC) if WRITES_PIR else ():
        form = "desc" if build in RUN_AS_DESC else "pir"
        found[build.__name__, form] = isolated(record_special, build, seconds=120)
    for line in single_ops:
        if line.lstrip("~^").split()[0] not in base.framework.OpProtoHolder.instance().op_proto_map:
            continue
        found[line, "desc"] = isolated(record_desc, build_single_op, line)
        if WRITES_PIR and line[0] not in "~^":
            found[line, "pir"] = isolated(record_translated, line)
    return {key: str(each) if isinstance(each, Failure) else each for key, each in found.items()}
