"""Write programs in the notation of tests/testing/sketch.h."""

import re
from typing import Any

PIR_TYPES = {"bool": "bool", "c64": "complex64", "c128": "complex128", "bf16": "bfloat16"}
PIR_STEMS = {"f": "float", "i": "int", "ui": "uint"}
# Attributes that say where an op came from or runs, and nothing about its results.
BOOKKEEPING = re.compile(
    "op_|use_(mkldnn|onednn|cudnn|quantizer)|mkldnn_|onednn_|with_quant|struct_name|stop_gradient"
    "|place$|is_distributed|persistable|force_cpu"
)


def literal(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(literal, value)) + "]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return f"{value}L" if abs(value) >= 2**31 else str(value)
    if isinstance(value, float):
        return f"{value:.7e}" if "e" in f"{value:.7g}" else repr(float(f"{value:.7g}"))
    return f"'{value}'" if isinstance(value, str) else literal(value.value())


def op_line(words: list[str], results: list[str], attributes: dict[str, str]) -> str:
    kept = [f"{k}={v}" for k, v in attributes.items() if not BOOKKEEPING.match(k) and " " not in v]
    return " ".join([*words, "->", *results, *(["|", *kept] if kept else [])])


def desc_lines(block: Any, inputs: dict[str, str], given: set[str] | None) -> list[str]:
    """Results are declared alike, so that their declarations give nothing away."""

    def slots(names: list[str], arguments: Any) -> list[str]:
        return [f"{name}={','.join(arguments(name))}" for name in names if arguments(name)]

    lines = [f"var {name} {declared}" for name, declared in inputs.items()]
    written = {name for op in block.ops for name in op.output_arg_names}
    if written & set(inputs):  # Without feed ops, only what nothing writes is an input.
        lines += [f"feed {name} {column}" for column, name in enumerate(inputs)]
    written -= set(inputs)
    arrays = {name for name in written if "ARRAY" in str(block.var(name).type)}
    for names, declared in ((written - arrays, "int8[-1]"), (arrays, "array:int8[-1]")):
        lines += [f"var {','.join(sorted(names))} {declared}"] if names else []
    for op in block.ops:
        names = given if given is not None and op is block.ops[-1] else op.attr_names
        attributes = {name: literal(op.attr(name)) for name in sorted(names)}
        words = [op.type, *slots(op.input_names, op.input)]
        lines.append(op_line(words, slots(op.output_names, op.output), attributes))
    return lines


def pir_type(node: dict[str, Any], dims: list[int] | None = None) -> str:
    """With every size open, unless `dims` is given."""
    if node["#"] == "0.t_vec":
        return "vec:" + "+".join(pir_type(member).split(":")[-1] for member in node["D"])
    if not isinstance(node.get("D"), list):
        return "null"
    tag = node["D"][0]["#"].removeprefix("0.t_")
    name = PIR_TYPES.get(tag) or re.sub("^[a-z]+", lambda stem: PIR_STEMS[stem[0]], tag)
    sizes = literal([-1] * len(node["D"][1]) if dims is None else dims)
    return ("array:" if "array" in node["#"] else "") + name + sizes


def pir_attribute(node: dict[str, Any]) -> str:
    value = node.get("D", "")
    if node["#"] == "0.a_array":
        return "[" + ",".join(map(pir_attribute, value)) + "]"
    if node["#"] == "1.a_scalar":
        return literal(value[1])
    prefix = {"1.a_dtype": "dtype:", "1.a_intarray": "dims:"}.get(node["#"], "")
    return prefix + (value if prefix == "dtype:" else literal(value))


def pir_lines(ops: list[dict[str, Any]], shapes: dict[str, list[int]]) -> list[str]:
    lines = []
    for op in (each for each in ops if each["#"] != "1.fetch"):
        attributes = {each["N"]: pir_attribute(each["AT"]) for each in op["A"]}
        dims = shapes[attributes["name"].strip("'")] if op["#"] == "1.data" else None
        if dims is not None:
            attributes = {"name": attributes["name"]}
        name = op["#"].replace("0.", "builtin.").replace("2.", "cf.").removeprefix("1.")
        results = [f"{each['%']}:{pir_type(each['TT'], dims)}" for each in op["O"]]
        lines.append(op_line([name, *(str(each["%"]) for each in op["I"])], results, attributes))
    return lines
