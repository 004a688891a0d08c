"""The table of probes. A probe puts one question to Paddle, about ops with a trait and without."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

from ..isolation import Failure, isolated
from ..releases import PADDLE_2, PADDLE_3

# Whether each op type showed the trait.
Answers = dict[str, bool]
Question = Callable[[Any], Answers]
# The op was run; the function that builds it was, in dynamic mode; a program that Paddle built or
# rewrote was read; or the op's entry in the registry was.
Evidence = Literal["run", "dynamic", "built", "registry"]

DESC, PIR, BOTH = (PADDLE_2,), (PADDLE_3,), (PADDLE_2, PADDLE_3)


@dataclass(frozen=True)
class Probe:
    trait: str
    evidence: Evidence
    releases: tuple[str, ...]
    question: Question
    case: Any


PROBES: list[Probe] = []


def probe(
    trait: str, evidence: Evidence, releases: tuple[str, ...], *cases: Any
) -> Callable[[Question], Question]:
    """Has the decorated question asked once for each case, in each release."""

    def register(question: Question) -> Question:
        PROBES.extend(Probe(trait, evidence, releases, question, case) for case in cases)
        return question

    return register


def by_type(answers: Iterable[tuple[str, Any]]) -> Answers:
    """A type shows the trait if any of its ops does."""
    found: Answers = {}
    for op_type, shows in answers:
        found[op_type] = found.get(op_type, False) or bool(shows)
    return found


def succeeds(function: Callable[..., Any], *args: Any) -> bool:
    return not isinstance(isolated(function, *args), Failure)
