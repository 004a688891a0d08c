"""Mutations of the attributes and declared types of a PIR document."""

import json
from random import Random
from typing import Any

from .choices import Kinds, NotApplicable, other_dims, other_value, pick, pick_other
from .pir_edits import Json, Place, computing, places, results

KINDS = Kinds()
SCALARS = {"0.a_i32": int, "0.a_i64": int, "0.a_f32": float, "0.a_f64": float}
SCALARS |= {"0.a_bool": bool, "0.a_str": str}
DTYPES = {"0.t_f32": "float32", "0.t_f64": "float64", "0.t_f16": "float16"}
DTYPES |= {"0.t_i32": "int32", "0.t_i64": "int64", "0.t_bool": "bool"}


def pick_attribute(random: Random, document: Json) -> tuple[Place, Json]:
    def own(at: Place) -> list[Json]:
        return [each for each in at.op["A"] if each["N"] != "struct_name"]

    at = pick(random, filter(own, computing(document)))
    return at, pick(random, own(at))


def shown(typed: Json) -> str:
    return json.dumps(typed, separators=(",", ":")).replace('"', "")


def assign(at: Place, attribute: Json, kind: str, data: Any) -> str:
    old, attribute["AT"] = attribute["AT"], {"#": kind, "D": data}
    return f"{at}: {attribute['N']} {shown(old)} -> {shown(attribute['AT'])}"


def pick_tensor(random: Random, document: Json) -> tuple[Place, list[Any], str]:
    """Inputs are few and matter most, so they are three times as likely as the others."""
    tensors = [
        (at, result)
        for at in places(document)
        for result in results(at.op) * (3 if at.op["#"] == "1.data" else 1)
        if result["TT"]["#"] == "0.t_dtensor"
    ]
    at, result = pick(random, tensors)
    return at, result["TT"]["D"], f"{at}: result %{result['%']}"


def keep_input_consistent(at: Place, name: str, data: Any) -> None:
    """An input states its shape and type twice, and a changed export would change both."""
    if at.op["#"] == "1.data":
        next(each for each in at.op["A"] if each["N"] == name)["AT"]["D"] = data


@KINDS.add
def drop_attribute(random: Random, document: Json) -> str:
    at, attribute = pick_attribute(random, document)
    at.op["A"].remove(attribute)
    return f"{at}: {attribute['N']} = {shown(attribute['AT'])} dropped"


@KINDS.add
def revalue_attribute(random: Random, document: Json) -> str:
    at, attribute = pick_attribute(random, document)
    kind, data = attribute["AT"]["#"], attribute["AT"].get("D")
    if kind == "1.a_dtype":
        data = pick_other(random, DTYPES.values(), data)
    elif kind == "0.a_array" and data:
        values = other_value(random, [element["D"] for element in data])
        data = [{"#": data[0]["#"], "D": value} for value in values]
    elif data is not None and (kind in SCALARS or kind == "1.a_intarray"):
        data = other_value(random, data)
    else:
        raise NotApplicable
    return assign(at, attribute, kind, data)


@KINDS.add
def retype_attribute(random: Random, document: Json) -> str:
    at, attribute = pick_attribute(random, document)
    old = attribute["AT"]
    elements = old["D"] if old["#"] == "0.a_array" else [old]
    kind = pick_other(random, SCALARS, pick(random, elements)["#"])
    numbers = [each["D"] if isinstance(each.get("D"), int | float) else 0 for each in elements]
    values = [SCALARS[kind](number) for number in numbers]
    if (old["#"] == "0.a_array") != (random.random() < 0.2):
        return assign(at, attribute, "0.a_array", [{"#": kind, "D": value} for value in values])
    return assign(at, attribute, kind, values[0])


@KINDS.add
def stray_attribute(random: Random, document: Json) -> str:
    at = pick(random, computing(document))
    at.op["A"].insert(0, {"AT": {"#": "0.a_i32", "D": 1}, "N": "stray"})
    return f"{at}: new attribute stray"


@KINDS.add
def column(random: Random, document: Json) -> str:
    columns = ((at, a) for at in computing(document) for a in at.op["A"] if a["N"] == "col")
    at, attribute = pick(random, columns)
    return assign(at, attribute, "0.a_i32", pick_other(random, range(-1, 4), attribute["AT"]["D"]))


@KINDS.add
def persistable(random: Random, document: Json) -> str:
    at = pick(random, (at for at in places(document) if at.op["#"] == "p"))
    at.op["OA"][0] = 1 - at.op["OA"][0]
    return f"{at}: persistable -> {at.op['OA'][0]}"


@KINDS.add
def rename_variable(random: Random, document: Json) -> str:
    at = pick(random, (at for at in places(document) if at.op["#"] == "p"))
    description, old = str(at), at.op["A"][3]
    at.op["A"][3] = random.choice([old + "_new", "a_" + old])
    return f"{description} renamed to {at.op['A'][3]}"


@KINDS.add
def dims(random: Random, document: Json) -> str:
    at, tensor, name = pick_tensor(random, document)
    old, tensor[1] = tensor[1], other_dims(random, tensor[1])
    keep_input_consistent(at, "shape", tensor[1])
    return f"{name} dims {old} -> {tensor[1]}"


@KINDS.add
def dtype(random: Random, document: Json) -> str:
    at, tensor, name = pick_tensor(random, document)
    old, tensor[0]["#"] = tensor[0]["#"], pick_other(random, DTYPES, tensor[0]["#"])
    keep_input_consistent(at, "dtype", DTYPES[tensor[0]["#"]])
    return f"{name} {old} -> {tensor[0]['#']}"
