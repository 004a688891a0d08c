"""Networks to measure, with the input shapes to run them at. Needs Paddle."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import paddle
from paddle import Tensor, nn, static
from paddle.base.proto import framework_pb2
from paddle.nn import functional
from paddle.vision import models, ops

from ..isolation import Failure, isolated
from ..programs.build import MODEL_FILE, WRITES_PIR

Shapes = dict[str, list[int]]


@dataclass(frozen=True)
class Network:
    make: Callable[[], nn.Layer]
    shapes: Shapes
    # How many dimensions of each input are exported as dynamic, besides an image's channels.
    dynamic: int = 1
    flags: list[str] = field(default_factory=list)


class Convolutions(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2D(3, 16, 3, 2, 1), nn.BatchNorm2D(16), nn.ReLU())
        self.inner = nn.Sequential(nn.Conv2D(16, 16, 3, 1, 1, groups=16), nn.Hardswish())
        self.head = nn.Sequential(nn.Conv2D(16, 16, 5, 1, 2), nn.Conv2DTranspose(16, 2, 2, 2))

    def forward(self, x: Tensor) -> Tensor:
        y = self.stem(x)
        return self.head(y + self.inner(y))


class Encoder(nn.Layer):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        layer = nn.TransformerEncoderLayer(width, 4, 4 * width, activation="gelu")
        self.layers = nn.TransformerEncoder(layer, layers)

    def forward(self, x: Tensor) -> Tensor:
        return self.layers(x)


class Tagger(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.recurrent = nn.GRU(128, 256, 2, direction="bidirect")
        self.tags = nn.Linear(512, 100)

    def forward(self, x: Tensor) -> Tensor:
        return functional.log_softmax(self.tags(self.recurrent(x)[0]))


class Selection(nn.Layer):
    def forward(self, x: Tensor) -> tuple[Tensor, ...]:
        kept = paddle.masked_select(x, x > -9)
        rows = paddle.gather(x, paddle.nonzero(x[:, 0] > -9).flatten())
        pairs = paddle.matmul(rows, rows, transpose_y=True)
        return paddle.unique(paddle.tile(kept, [2])), pairs, paddle.concat([rows[1:], rows[::2]])


class Suppression(nn.Layer):
    def forward(self, boxes: Tensor, scores: Tensor) -> Tensor:
        found, counts = ops.matrix_nms(boxes, scores, -9.0, -9.0, 30, 50, background_label=-1)[:2]
        return paddle.concat([found[: counts[0]], paddle.ones([counts[1], 6])])


class CountedLoop(nn.Layer):
    def forward(self, x: Tensor) -> Tensor:
        def step(count: Tensor, rows: Tensor) -> list[Tensor]:
            scores = paddle.matmul(rows, rows, transpose_y=True)
            return [count + 1, paddle.concat([rows, paddle.matmul(scores, rows)[-1:]])]

        start = paddle.zeros([1], "int64")
        return static.nn.while_loop(lambda count, _: count < 12, step, [start, x])[1]


class OpenLoop(nn.Layer):
    """It halves a number above 8 and not above 16 until that is 1 at most: four times."""

    def forward(self, x: Tensor) -> Tensor:
        def step(left: Tensor, rows: Tensor) -> list[Tensor]:
            return [left / 2, paddle.concat([rows, rows])]

        start = paddle.tanh(x.mean().reshape([1])) + 12
        return static.nn.while_loop(lambda left, _: left > 1, step, [start, x])[1]


def images(count: int, side: int = 224) -> Shapes:
    return {"x": [count, 3, side, side]}


# Few ops, so that the repository can hold them.
SMALL = {
    "convolutions": Network(Convolutions, images(2, 768), dynamic=4),
    "convolutions-batch": Network(Convolutions, images(48)),
    "attention": Network(partial(Encoder, 64, 1), {"x": [12, 512, 64]}, dynamic=2),
    "selection": Network(Selection, {"x": [300, 7]}),
    "suppression": Network(Suppression, {"boxes": [2, 200, 4], "scores": [2, 3, 200]}),
    "counted-loop": Network(CountedLoop, {"x": [5, 8]}),
    "open-loop": Network(OpenLoop, {"x": [5, 8]}, flags=["--max-iterations=4"]),
}

ZOO = {
    "alexnet": Network(models.alexnet, images(32)),
    "densenet121": Network(models.densenet121, images(8)),
    "googlenet": Network(models.googlenet, images(16)),
    "inception-v3": Network(models.inception_v3, images(8, 299)),
    "mobilenet-v1": Network(models.mobilenet_v1, images(4, 512), dynamic=4),
    "mobilenet-v2": Network(models.mobilenet_v2, images(16)),
    "resnet50": Network(models.resnet50, images(1, 800), dynamic=4),
    "resnext50": Network(models.resnext50_32x4d, images(8)),
    "shufflenet-v2": Network(models.shufflenet_v2_x1_0, images(48)),
    "squeezenet": Network(models.squeezenet1_0, images(16)),
    "vgg11": Network(partial(models.vgg11, num_classes=0), images(6)),
    "encoder": Network(partial(Encoder, 384, 4), {"x": [16, 256, 384]}, dynamic=2),
    "tagger": Network(Tagger, {"x": [64, 128, 128]}, dynamic=2),
}


def drop_call_stacks(model: Path) -> None:
    """They name this machine's files."""
    program = framework_pb2.ProgramDesc.FromString(model.read_bytes())
    for op in (op for block in program.blocks for op in block.ops):
        for attribute in [each for each in op.attrs if each.name == "op_callstack"]:
            op.attrs.remove(attribute)
    model.write_bytes(program.SerializeToString())


def export(network: Network, model: Path) -> None:
    def declared(dims: list[int]) -> list[int | None]:
        fixed = {1} if len(dims) == 4 else set()
        return [None if i < network.dynamic and i not in fixed else n for i, n in enumerate(dims)]

    paddle.seed(1)
    layer = network.make()
    layer.eval()
    inputs = [static.InputSpec(declared(dims), name=name) for name, dims in network.shapes.items()]
    traced = paddle.jit.to_static(layer, input_spec=inputs, full_graph=True)
    paddle.jit.save(traced, str(model.with_suffix("")))
    if not WRITES_PIR:
        drop_call_stacks(model)


def build(group: str, folder: Path, only: str) -> list[tuple[Path, Shapes, list[str]]]:
    built = []
    for name, network in {"small": SMALL, "zoo": ZOO}[group].items():
        model = folder / f"{name}-{'pir' if WRITES_PIR else 'desc'}" / MODEL_FILE
        if only not in model.parent.name:
            continue
        if not model.exists():
            model.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(failure := isolated(export, network, model, seconds=120), Failure):
                raise RuntimeError(f"cannot build {name}: {failure}")
        built.append((model, network.shapes, network.flags))
    return built
