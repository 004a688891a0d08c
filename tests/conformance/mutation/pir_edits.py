"""Mutations of the ops and operands of a PIR document."""

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from .choices import Kinds, misspelt, ops_like, pick, pick_other, two_places

KINDS = Kinds()
Json = dict[str, Any]


class Place(NamedTuple):
    block: Json
    index: int
    op: Json

    def __str__(self) -> str:
        name = f" {self.op['A'][3]}" if self.op["#"] == "p" else ""
        return f"{self.block['#'].replace('_', ' ')} op {self.index} {self.op['#']}{name}"


def places(owner: Json) -> Iterator[Place]:
    for region in owner.get("program", owner).get("regions", []):
        for block in region["blocks"]:
            for index, op in enumerate(block["ops"]):
                yield Place(block, index, op)
                yield from places(op)


def computing(document: Json) -> list[Place]:
    return [at for at in places(document) if at.op["#"] != "p"]


def results(op: Json) -> list[Json]:
    return [op["O"]] if op["#"] == "p" else op["O"]


def numbers(document: Json) -> list[int]:
    return [result["%"] for at in places(document) for result in results(at.op)]


def pick_operand(random: Random, document: Json) -> tuple[Place, int]:
    return pick(random, ((at, i) for at in computing(document) for i in range(len(at.op["I"]))))


def replace_operand(at: Place, index: int, number: int) -> str:
    old, at.op["I"][index] = at.op["I"][index]["%"], {"%": number}
    return f"{at}: operand {index} %{old} -> %{number}"


def rename(at: Place, op_type: str) -> str:
    description = f"{at} -> {op_type}"
    at.op["#"] = op_type
    return description


@KINDS.add
def delete_op(random: Random, document: Json) -> str:
    at = pick(random, places(document))
    del at.block["ops"][at.index]
    return f"{at} deleted"


@KINDS.add
def bypass_op(random: Random, document: Json) -> str:
    at = pick(random, (at for at in computing(document) if at.op["I"] and len(at.op["O"]) == 1))
    old, new = at.op["O"][0]["%"], at.op["I"][0]["%"]
    del at.block["ops"][at.index]
    for reader in computing(document):
        reader.op["I"] = [{"%": new} if each["%"] == old else each for each in reader.op["I"]]
    return f"{at} deleted, and its readers given its operand %{new}"


@KINDS.add
def duplicate_op(random: Random, document: Json) -> str:
    at = pick(random, (at for at in places(document) if "regions" not in at.op))
    copy = deepcopy(at.op)
    renumbered = random.random() < 0.7
    if renumbered:
        for number, result in enumerate(results(copy), max(numbers(document)) + 1):
            result["%"] = number
    at.block["ops"].insert(at.index + 1, copy)
    return f"{at} repeated with {'new' if renumbered else 'the same'} result numbers"


@KINDS.add
def swap_ops(random: Random, document: Json) -> str:
    at = pick(random, (at for at in places(document) if at.index))
    ops = at.block["ops"]
    ops.insert(at.index - 1, ops.pop(at.index))
    return f"{at} swapped with the {ops[at.index]['#']} before it"


@KINDS.add
def move_op(random: Random, document: Json) -> str:
    at = pick(random, places(document))
    target = pick_other(random, range(len(at.block["ops"])), at.index)
    at.block["ops"].insert(target, at.block["ops"].pop(at.index))
    return f"{at} moved to {target}"


@KINDS.add
def move_across_blocks(random: Random, document: Json) -> str:
    at = pick(random, (at for at in computing(document) if "regions" not in at.op))
    target = pick(random, (other for other in places(document) if other.block is not at.block))
    target.block["ops"].insert(target.index, at.block["ops"].pop(at.index))
    return f"{at} moved before {target}"


@KINDS.add
def replace_op(random: Random, document: Json) -> str:
    at = pick(random, (at for at in computing(document) if ops_like(at.op["#"][2:])))
    return rename(at, "1." + pick(random, ops_like(at.op["#"][2:])))


@KINDS.add
def unrelated_op(random: Random, document: Json) -> str:
    at = pick(random, computing(document))
    other = pick_other(random, (each.op["#"] for each in computing(document)), at.op["#"])
    return rename(at, random.choice([other, other, "1." + misspelt(random, at.op["#"][2:])]))


@KINDS.add
def custom_op(random: Random, document: Json) -> str:
    at = pick(random, (at for at in computing(document) if ops_like(at.op["#"][2:])))
    return rename(at, "3.my_" + at.op["#"][2:])


@KINDS.add
def rewire_input(random: Random, document: Json) -> str:
    at, index = pick_operand(random, document)
    return replace_operand(at, index, pick_other(random, numbers(document), at.op["I"][index]["%"]))


@KINDS.add
def rewire_to_earlier(random: Random, document: Json) -> str:
    at, index = pick_operand(random, document)
    earlier = [result["%"] for op in at.block["ops"][: at.index] for result in results(op)]
    return replace_operand(at, index, pick_other(random, earlier, at.op["I"][index]["%"]))


@KINDS.add
def swap_inputs(random: Random, document: Json) -> str:
    at = pick(random, computing(document))
    operands = at.op["I"]
    i, j = two_places(random, operands)
    operands[i], operands[j] = operands[j], operands[i]
    return f"{at}: operands {i} and {j} swapped"


@KINDS.add
def drop_input(random: Random, document: Json) -> str:
    at, index = pick_operand(random, document)
    if random.random() < 0.5:
        return replace_operand(at, index, 0)
    return f"{at}: operand {index} %{at.op['I'].pop(index)['%']} dropped"


@KINDS.add
def extra_input(random: Random, document: Json) -> str:
    at, index = pick_operand(random, document)
    at.op["I"].append(at.op["I"][index])
    return f"{at}: operand {index} repeated at the end"


@KINDS.add
def drop_output(random: Random, document: Json) -> str:
    at, index = pick(
        random, ((at, i) for at in computing(document) for i in range(len(at.op["O"])))
    )
    return f"{at}: result {index} %{at.op['O'].pop(index)['%']} dropped"


@KINDS.add
def renumber_output(random: Random, document: Json) -> str:
    at, result = pick(random, ((at, each) for at in places(document) for each in results(at.op)))
    old, used = result["%"], numbers(document)
    result["%"] = random.choice([max(used) + 1, pick_other(random, used, old)])
    return f"{at}: result %{old} -> %{result['%']}"


@KINDS.add
def region(random: Random, document: Json) -> str:
    at = pick(random, (at for at in places(document) if "regions" in at.op))
    regions = at.op["regions"]
    block = random.choice(regions)["blocks"][0]
    if random.random() < 0.3:
        return f"{at}: {regions.pop()['#']} dropped"
    if len(regions) == 2:
        regions.reverse()
        return f"{at}: regions swapped"
    index = pick(random, range(len(block["args"])))
    del block["args"][index]
    return f"{at}: block argument {index} dropped"
