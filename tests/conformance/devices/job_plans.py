"""Sound jobs as plain data, and random changes to them. Needs no Paddle."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

PARAMETERS = ("trunk.w", "trunk.b", "left.w", "left.b", "right.w", "right.b")
GRADIENTS = tuple(f"{name}@GRAD" for name in PARAMETERS)
# The first two have one shape, and so have the last two.
OUTPUTS = ("left", "right", "hidden", "low", "high")
REDUCTIONS = ("sum", "max", "min", "prod")


@dataclass(frozen=True)
class Call:
    # all_reduce, reduce, broadcast, all_gather, send or recv.
    kind: str
    # A parameter, a gradient or an output. A receive takes only its shape and type.
    tensor: str
    ring: int = 0
    # The root or the peer.
    partner: int = 0
    reduction: str = "sum"


@dataclass(frozen=True)
class Rank:
    """It computes all tensors, makes its calls, and then updates its parameters."""

    calls: tuple[Call, ...]
    updated: tuple[str, ...] = PARAMETERS
    batch: int = 2
    width: int = 10
    dtype: str = "float32"


@dataclass(frozen=True)
class Job:
    name: str
    # None for a rank whose program is missing.
    ranks: tuple[Rank | None, ...]
    # If there are any, the calls go through Paddle's eager groups: the CPU executor has no kernel
    # that sends, and uses only one ring.
    rings: tuple[tuple[int, tuple[int, ...]], ...] = ()
    pir: bool = False


def replicas(count: int) -> Job:
    calls = [Call("broadcast", "trunk.b"), Call("all_reduce", "low"), Call("all_reduce", "high")]
    calls += [Call("all_reduce", gradient) for gradient in GRADIENTS]
    return Job(f"replicas{count}", (Rank(tuple(calls)),) * count)


def evaluation(count: int) -> Job:
    calls = [Call("all_reduce", name) for name in ("left", "right")]
    calls += [Call("all_reduce", "high", reduction="max"), Call("all_gather", "hidden")]
    return Job(f"evaluation{count}", (Rank(tuple(calls), updated=()),) * count)


def sharding() -> Job:
    calls = tuple(Call("reduce", name, partner=i % 2) for i, name in enumerate(GRADIENTS))
    return Job("sharding", tuple(Rank(calls, PARAMETERS[rank::2]) for rank in range(2)))


def pipeline() -> Job:
    """As fleet does, each pair of stages has a ring for each direction."""
    ranks = []
    for stage in range(3):
        calls = []
        for kind, ring, tensors, present in (
            ("recv", 19 + stage, ("hidden", "left"), stage > 0),
            ("send", 20 + stage, ("hidden", "left"), stage < 2),
            ("recv", 30 + stage, ("right",), stage < 2),
            ("send", 29 + stage, ("right",), stage > 0),
        ):
            calls += [Call(kind, name, ring, int(kind == "send")) for name in tensors if present]
        ranks.append(Rank(tuple(calls), updated=()))
    return Job("pipeline", tuple(ranks), ((20, (0, 1)), (21, (1, 2)), (30, (1, 0)), (31, (2, 1))))


def three_rings() -> Job:
    rings = ((10, (0, 1)), (11, (1, 2)), (12, (0, 2)))
    calls = [
        Call("all_reduce", name, ring) for name, (ring, _) in zip(OUTPUTS, rings, strict=False)
    ]
    own = [[c for c in calls if rank in dict(rings)[c.ring]] for rank in range(3)]
    return Job("rings", tuple(Rank(tuple(each), updated=()) for each in own), rings)


BOTH_FORMATS = (replicas(2), replicas(3), evaluation(2), evaluation(3))
SOUND = (
    *BOTH_FORMATS,
    *(replace(job, name=f"{job.name}-pir", pir=True) for job in BOTH_FORMATS),
    sharding(),
    pipeline(),
    three_rings(),
)

Change = Callable[[Rank, random.Random], Rank | None]


def of_calls(edit: Callable[[list[Call], int, random.Random], object]) -> Change:
    def change(rank: Rank, dice: random.Random) -> Rank:
        calls = list(rank.calls)
        edit(calls, dice.randrange(len(calls)), dice)
        return replace(rank, calls=tuple(calls))

    return change


def of_one_call(edit: Callable[[Call, random.Random], Call]) -> Change:
    return of_calls(lambda calls, i, dice: calls.__setitem__(i, edit(calls[i], dice)))


def swap(calls: list[Call], first: int, dice: random.Random) -> None:
    second = dice.randrange(len(calls))
    calls[first], calls[second] = calls[second], calls[first]


def other_tensor(call: Call, dice: random.Random) -> Call:
    kin = next(each for each in (GRADIENTS, PARAMETERS, OUTPUTS) if call.tensor in each)
    return replace(call, tensor=dice.choice(kin))


def other_reduction(call: Call, dice: random.Random) -> Call:
    return replace(call, reduction=dice.choice(REDUCTIONS)) if "reduce" in call.kind else call


def other_partner(call: Call, _: random.Random) -> Call:
    return call if call.kind.startswith("all_") else replace(call, partner=1 - call.partner)


def other_kind(call: Call, _: random.Random) -> Call:
    kinds = {"all_reduce": "broadcast", "send": "recv", "recv": "send"}
    return replace(call, kind=kinds.get(call.kind, "all_reduce"), reduction="sum")


def unreduced(rank: Rank, dice: random.Random) -> Rank:
    gradient = dice.choice(GRADIENTS)
    return replace(rank, calls=tuple(call for call in rank.calls if call.tensor != gradient))


OF_ONE_RANK: dict[str, Change] = {
    "drop": of_calls(lambda calls, i, _: calls.pop(i)),
    "repeat": of_calls(lambda calls, i, _: calls.insert(i, calls[i])),
    "swap": of_calls(swap),
    "tensor": of_one_call(other_tensor),
    "reduction": of_one_call(other_reduction),
    "partner": of_one_call(other_partner),
    "kind": of_one_call(other_kind),
    "batch": lambda rank, _: replace(rank, batch=3),
    "width": lambda rank, _: replace(rank, width=11),
    "dtype": lambda rank, _: replace(rank, dtype="float64"),
    "update": lambda rank, _: replace(rank, updated=rank.updated[1:]),
    "absent": lambda *_: None,
}
# Any other change to all ranks alike makes another sound job, which no one can tell from a fault.
OF_ALL_RANKS: dict[str, Change] = {"swap-all": of_calls(swap), "unreduced": unreduced}


def mutant(number: int, seed: int) -> tuple[Job, Job]:
    """A sound job, and the same with one change."""
    dice = random.Random(f"{seed}-{number}")
    while True:
        sound = dice.choice(SOUND)
        how, change = dice.choice([*OF_ONE_RANK.items(), *OF_ALL_RANKS.items()])
        chosen, throw = dice.randrange(len(sound.ranks)), dice.random()
        ranks = tuple(
            change(rank, random.Random(throw))
            if rank and (index == chosen or how in OF_ALL_RANKS)
            else rank
            for index, rank in enumerate(sound.ranks)
        )
        if ranks != sound.ranks:
            return sound, replace(sound, name=f"{number}-{sound.name}-{how}", ranks=ranks)
