"""Every kernel signature that an op can choose, found by trying each answer to its questions."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from paddle.base import core

from tools.op_tables.native import load_probe

PROBE = load_probe("legacy_probe.cc")
PROBE.signature.restype = PROBE.in_place.restype = ctypes.c_char_p
PROBE.has_inference.restype = ctypes.c_bool
ASK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p)
ATTRIBUTE_VALUES = 12  # As many as Interview::Attr has; one of the wrong type ends the attempt.

Answers = dict[tuple[str, str], int]


@dataclass
class Signature:
    kernel: str
    tensors: list[str]
    attributes: list[str]
    slots: dict[str, bool]  # The input slots that were asked about, and whether each was filled.
    asked_attributes: list[str]

    def receives(self, slot: str) -> bool:
        return slot in self.tensors or slot in self.attributes

    def reads(self, attribute: str) -> bool:
        return attribute in self.attributes or attribute in self.asked_attributes


def attempt(op_type: str, given: Answers) -> tuple[Signature | None, Answers]:
    """Runs the op's mapping once. A question that is not in `given` is answered with 0."""
    answers = dict(given)
    ask = ASK(lambda question, name: answers.setdefault((question.decode(), name.decode()), 0))
    text = PROBE.signature(op_type.encode(), ask)
    if text is None:
        return None, answers
    kernel, tensors, attributes = text.decode().split("\t")
    slots = {name: bool(value) for (kind, name), value in answers.items() if kind == "input"}
    asked = [name for kind, name in answers if kind == "attribute"]
    return Signature(kernel, tensors.split(), attributes.split(), slots, asked), answers


def signatures_of(op_type: str) -> Iterator[Signature]:
    pending: list[Answers] = [{}]
    while pending:
        given = pending.pop()
        signature, answers = attempt(op_type, given)
        if signature:
            yield signature
        for question in list(answers)[len(given) :]:
            choices = ATTRIBUTE_VALUES if question[0] == "attribute" else 2
            pending += [given | {question: choice} for choice in range(1, choices)]
            given = given | {question: 0}


def rivalries(signatures: list[Signature], slots: list[str]) -> list[tuple[str, str]]:
    """Pairs (winner, loser): the loser can be received, but never when the winner is filled."""
    pairs = []
    for winner in sorted({slot for each in signatures for slot in each.slots}):
        # A signature that did not ask about the winner holds when it is filled, too.
        beside = [each for each in signatures if each.slots.get(winner, True)]
        for loser in slots:
            can_be = any(each.receives(loser) for each in signatures)
            if can_be and loser != winner and beside and not any(s.receives(loser) for s in beside):
                pairs.append((winner, loser))
    return pairs


@cache
def in_place_index() -> int:
    """Where this release's registry keeps the in-place inference."""
    expected = {name.encode(): core.has_infer_inplace(name) for name in core.get_all_op_names()}
    for index in range(4):
        if all(PROBE.has_inference(name, index) == has for name, has in expected.items()):
            return index
    raise RuntimeError("the OpInfo of legacy_probe.cc does not match this wheel")


def in_place_pairs(op_type: str) -> list[tuple[str, str]]:
    if not core.has_infer_inplace(op_type):
        return []
    words = PROBE.in_place(op_type.encode(), in_place_index()).decode().split()
    return sorted((word.partition(">")[0], word.partition(">")[2]) for word in words)
