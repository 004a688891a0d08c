"""The training programs on which advice is followed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    """`advice.networks.network` makes the layer of that name."""

    name: str
    # Of the input `x`, with the batch.
    shape: tuple[int, ...]
    # Recomputing a static program then changes the random numbers, and so the weights.
    has_dropout: bool = False
    # Small enough to keep in testdata.
    is_recorded: bool = False


SUBJECTS = (
    Subject("resnet50", (8, 3, 160, 160)),
    Subject("mobilenet-v2", (8, 3, 128, 128), has_dropout=True),
    Subject("transformer", (8, 256, 128), has_dropout=True),
    Subject("small-vgg", (64, 4, 32, 32), is_recorded=True),
    Subject("small-resnet", (32, 3, 32, 32), is_recorded=True),
    Subject("small-encoder", (32, 64, 32), is_recorded=True),
)
