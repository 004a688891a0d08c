"""Judge a plan with code that shares nothing with the planner, beside the usual greedy one."""

from typing import Any

Tensor = dict[str, Any]


def together(one: Tensor, other: Tensor) -> bool:
    return one["first"] <= other["last"] and other["first"] <= one["last"]


def is_valid(tensors: list[Tensor], arena: int) -> bool:
    held = [tensor for tensor in tensors if tensor["bytes"]]
    return all(0 <= each["offset"] <= arena - each["bytes"] for each in held) and not any(
        together(one, other) and -other["bytes"] < other["offset"] - one["offset"] < one["bytes"]
        for index, one in enumerate(held)
        for other in held[:index]
    )


def greedy_by_size(tensors: list[Tensor]) -> int:
    """The arena when each tensor, from the largest down, takes the tightest gap that holds it."""
    placed: list[tuple[int, Tensor]] = []
    for tensor in sorted(tensors, key=lambda each: -each["bytes"]):
        taken = sorted((at, at + other["bytes"]) for at, other in placed if together(tensor, other))
        gaps, top = [], 0
        for begin, end in taken:
            if begin - top >= tensor["bytes"]:
                gaps.append((begin - top, top))
            top = max(top, end)
        placed.append((min(gaps)[1] if gaps else top, tensor))
    return max(at + tensor["bytes"] for at, tensor in placed)
