"""Programs of one op or a few, with random sizes and attributes. Needs Paddle."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
import paddle as p
from paddle.nn import functional as nn
from paddle.vision import ops as vision


class Draw(Random):
    """Makes a program's inputs. Most of their sizes are declared dynamic, so that the declared
    shapes of results say little."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.feed: dict[str, np.ndarray] = {}

    def input(self, *dims: int, dtype: str = "float32", fixed: bool = False) -> Any:
        name = f"input{len(self.feed)}"
        self.feed[name] = np.full(dims, 0.5).astype(dtype)
        declared = [dim if fixed or self.random() < 0.2 else -1 for dim in dims]
        return p.static.data(name, declared, dtype)

    def weight(self, *dims: int) -> Any:
        return self.input(*dims, fixed=True)

    def ids(self, *dims: int) -> Any:
        return self.input(*dims, dtype="int64", fixed=True)

    def sizes(self, count: int, least: int = 1, most: int = 4) -> list[int]:
        return [self.randint(least, most) for _ in range(count)]

    def any(self, rank: int = 3) -> Any:
        return self.input(*self.sizes(rank, 2, 5))

    def image(self, rank: int = 2) -> Any:
        """Its 4 channels are declared, since many layers need that."""
        name = f"input{len(self.feed)}"
        self.feed[name] = np.ones([2, 4, *self.sizes(rank, 7, 12)], "float32")
        return p.static.data(name, [-1, 4] + [-1] * rank)

    def axis(self, rank: int = 3) -> int:
        return self.randrange(-rank, rank)

    def axes(self) -> list[int] | None:
        return self.sample(range(3), self.randrange(4)) or None

    def flag(self) -> bool:
        return self.random() < 0.5

    def padding(self) -> Any:
        return self.choice(["SAME", "VALID", self.sizes(2, 0, 2), self.sizes(4, 0, 2)])

    def window(self) -> dict[str, Any]:
        return {"stride": self.sizes(2, 1, 3), "padding": self.padding()}

    def span(self) -> slice:
        ends = [self.choice([None, self.randint(-6, 6)]) for _ in range(2)]
        return slice(*ends, self.choice([None, None, 2, -1, -2]))


def growing_loop(d: Draw) -> Any:
    x, limit = d.weight(2, 3), p.full([1], 3, "int64")
    return p.static.nn.while_loop(
        lambda i, _: i < limit, lambda i, y: [i + 1, p.tanh(y)], [p.zeros([1], "int64"), x]
    )


def branch_on_size(d: Draw) -> Any:
    x = d.input(d.randint(1, 4), 3)
    return p.static.nn.cond(p.shape(x)[0] > 2, lambda: p.concat([x, x]), lambda: x * 2)


def computed_reshape(d: Draw) -> Any:
    x = d.input(2, 4, d.randint(1, 5))
    size = p.shape(x)
    return x.reshape([size[0] * size[2], size[1] // 2, -1])


def mixed_types(d: Draw) -> Any:
    x, y = (d.input(2, dtype=d.choice(["float32", "float64", "int32", "int64"])) for _ in "xy")
    return d.choice([p.add, p.multiply, p.divide, p.less_than, p.logical_and, p.maximum])(x, y)


def typed(d: Draw) -> Any:
    return d.input(2, 3, dtype=d.choice(["float64", "int32", "int64", "bool"]))


def reduction(d: Draw) -> Any:
    reduce = d.choice([p.sum, p.mean, p.max, p.min, p.prod, p.logsumexp, p.amax])
    return reduce(d.any(), d.axes(), keepdim=d.flag())


def pooling(d: Draw) -> Any:
    pool = d.choice([nn.max_pool2d, nn.avg_pool2d])
    return pool(d.image(), d.sizes(2, 2, 4), **d.window(), ceil_mode=d.flag())


def resizing(d: Draw) -> Any:
    how = d.choice(
        [
            {"size": d.sizes(2, 2, 9)},
            {"size": p.shape(d.image())[2:]},
            {"scale_factor": d.choice([0.5, 0.7, 2, [1.5, 3.0]])},
        ]
    )
    return nn.interpolate(d.image(), mode=d.choice(["nearest", "bilinear", "bicubic"]), **how)


def filled_array(d: Draw) -> Any:
    array = p.tensor.create_array("float32")
    for position in range(3):
        p.tensor.array_write(d.weight(2, 3), p.full([1], position, "int64"), array)
    return array


def tensor_array(d: Draw) -> Any:
    array = filled_array(d)
    joined = p.tensor.manipulation.tensor_array_to_tensor(array, d.randrange(2), d.flag())
    element = p.tensor.array_read(array, p.full([1], 1, "int64"))
    return [*joined, element, p.tensor.array_length(array)]


def gradients(d: Draw) -> Any:
    x, weight = d.weight(3, 2), d.weight(3, 4)
    x.stop_gradient = weight.stop_gradient = False
    scores = p.erf(nn.relu(p.matmul(x.transpose([1, 0]), weight)))
    return p.static.gradients(nn.cross_entropy(scores, d.ids(2, 1)), [x, weight])


def in_pir(recipe: Callable[[Draw], Any]) -> Callable[[Draw], Any]:
    """For ops that a ProgramDesc lacks."""

    def build(d: Draw) -> Any:
        if not hasattr(p.framework, "use_pir_api") or not p.framework.in_pir_mode():
            raise NotImplementedError("only PIR has the op")
        return recipe(d)

    return build


def array_ops(d: Draw) -> Any:
    ops, array = p._pir_ops, filled_array(d)
    made = [ops.slice_array(array, [1], [3]), ops.create_array_like(array, 0.0)]
    made.append(ops.add_n_array([array, filled_array(d)]))
    results = [ops.slice_array_dense(array, [1]), ops.array_pop(array, -1)]
    return results + [p.tensor.array_length(each) for each in (*made, array)]


def sparse_tensor(d: Draw) -> Any:
    made = p.sparse.sparse_coo_tensor(d.ids(4, 1), d.weight(1, 2), [1, 3, 4, 5, 2])
    convolved = p.sparse.nn.functional.conv3d(made, d.weight(1, 2, 3, 2, 6), stride=2, padding=1)
    return [p.sparse.nn.functional.relu(made).to_dense(), convolved.to_dense()]


def sparse_parts(d: Draw) -> Any:
    made = p.sparse.sparse_coo_tensor(d.ids(4, 1), d.weight(1, 2), [1, 3, 4, 5, 2])
    ops = p._pir_ops
    pooled = ops.sparse_maxpool(made, [1, 2, 3], [0, 0, 0], [1, 1, 1], [2, 2, 2])
    flat = ops.sparse_coalesce(p.sparse.sparse_coo_tensor(d.ids(2, 1), d.weight(1), [3, 4]))
    same = [ops.sparse_divide_scalar(flat, 2.0), ops.sparse_mask_as(d.weight(3, 4), flat)]
    return [made.values(), made.indices(), *(each.to_dense() for each in (pooled, *same))]


def einsum_gradients(d: Draw) -> Any:
    x, weight = d.weight(2, 5, 3), d.weight(3, 4)
    x.stop_gradient = weight.stop_gradient = False
    return p.static.gradients(p.einsum("bij,jk->bik", x, weight).mean(), [x, weight])


def norm_gradients(d: Draw) -> Any:
    x = d.weight(2, 3, 2, 2)
    x.stop_gradient = False
    statistics = [d.weight(3) for _ in range(4)]
    return p.static.gradients(nn.batch_norm(x, *statistics, training=True).reshape([6, 4]), x)


RECIPES: dict[str, Callable[[Draw], Any]] = {
    each.__name__: each
    for each in (
        growing_loop,
        branch_on_size,
        computed_reshape,
        mixed_types,
        reduction,
        pooling,
        resizing,
        tensor_array,
        gradients,
        norm_gradients,
        einsum_gradients,
    )
} | {
    "identity": lambda d: p.eye(2, 3) + p.linspace(0, 1, 3),
    "array_ops": in_pir(array_ops),
    "sparse_tensor": in_pir(sparse_tensor),
    "sparse_parts": in_pir(sparse_parts),
    "mask": in_pir(lambda d: p._pir_ops.masked_fill(d.any(2), d.weight(1) > 0, d.weight())),
    "linear_v2": in_pir(
        lambda d: p._pir_ops.linear_v2(d.weight(2, 3), d.weight(3, 4), d.weight(4), False)
    ),
    "broadcast": lambda d: d.input(*d.sizes(3, 1, 2)) + d.input(*d.sizes(d.randrange(4), 1, 2)),
    "typed": lambda d: d.choice([p.sum, p.exp, p.abs, p.cumsum, p.mean, p.max, p.floor])(typed(d)),
    "where": lambda d: p.where(d.weight(2, 1) > 0, d.weight(2, 3), d.weight(1, 3)),
    "argmax": lambda d: p.argmax(d.any(), d.choice([None, d.axis()]), keepdim=d.flag()),
    "topk": lambda d: p.topk(d.any(), 2, d.axis()),
    "argsort": lambda d: p.argsort(d.any(), d.axis()),
    "kthvalue": lambda d: p.kthvalue(d.any(), 1, d.axis(), d.flag()),
    "norm": lambda d: p.linalg.norm(d.any(), d.choice([1, 2]), d.axis(), d.flag()),
    "variance": lambda d: p.var(d.any(), d.axes(), keepdim=d.flag()),
    "cumsum": lambda d: p.cumsum(d.any(), d.choice([None, d.axis()])),
    "matmul": lambda d: p.matmul(
        d.input(*[2, 1, 3, 3][d.randrange(4) :]),
        d.input(*[4, 3, 3][d.randrange(3) :]),
        d.flag(),
        d.flag(),
    ),
    "linear": lambda d: nn.linear(d.input(2, 5, 3), d.weight(3, 4), d.weight(4)),
    "bmm": lambda d: p.bmm(d.input(2, 5, 3), d.input(2, 3, 4)),
    "einsum": lambda d: p.einsum(
        d.choice(["bij,bjk->bik", "...ij,...jk->...k"]), d.input(2, 5, 3), d.input(2, 3, 4)
    ),
    "conv2d": lambda d: nn.conv2d(
        d.image(),
        d.weight(6, 2, *d.sizes(2, 1, 3)),
        groups=2,
        dilation=d.sizes(2, 1, 2),
        **d.window(),
    ),
    "conv_nhwc": lambda d: nn.conv2d(
        d.image().transpose([0, 2, 3, 1]),
        d.weight(4, 1, 3, 3),
        groups=4,
        data_format="NHWC",
        **d.window(),
    ),
    "conv1d": lambda d: nn.conv1d(d.image(1), d.weight(5, 4, 3), stride=d.randint(1, 3)),
    "conv3d": lambda d: nn.conv3d(d.image(3), d.weight(2, 4, 3, 2, 1), stride=d.sizes(3)),
    "conv_transpose": lambda d: nn.conv2d_transpose(
        d.image(), d.weight(4, 3, *d.sizes(2)), groups=d.randint(1, 2), **d.window()
    ),
    "output_padding": lambda d: nn.conv2d_transpose(
        d.image(), d.weight(4, 3, 3, 3), stride=3, output_padding=d.sizes(2, 0, 2)
    ),
    "pool3d": lambda d: nn.max_pool3d(d.image(3), d.sizes(3), ceil_mode=d.flag()),
    "adaptive_pool": lambda d: d.choice([nn.adaptive_avg_pool2d, nn.adaptive_max_pool2d])(
        d.image(), d.sizes(2)
    ),
    "unfold": lambda d: nn.unfold(d.image(), d.sizes(2), d.sizes(2), d.sizes(4, 0, 2)),
    "layer_norm": lambda d: nn.layer_norm(d.weight(2, 3, 4), [4], d.weight(4), d.weight(4)),
    "batch_norm": lambda d: nn.batch_norm(d.image(), *(d.weight(4) for _ in range(4))),
    "instance_norm": lambda d: nn.instance_norm(d.image(), weight=d.weight(4), bias=d.weight(4)),
    "prelu": lambda d: nn.prelu(d.image(), d.weight(d.choice([1, 4]))),
    "flatten": lambda d: p.flatten(d.any(4), d.randrange(3), d.choice([2, -1])),
    "reshape": lambda d: d.input(2, 4, 6).reshape(d.choice([[0, -1], [-1], [0, 0, 2, 3], [3, -1]])),
    "squeeze": lambda d: p.squeeze(d.input(*d.sizes(3, 1, 2)), d.axes()),
    "unsqueeze": lambda d: p.unsqueeze(d.any(), [d.axis(), d.axis()]),
    "transpose": lambda d: p.transpose(d.any(4), d.sample(range(4), 4)),
    "tile": lambda d: p.tile(d.any(), d.sizes(d.randint(1, 4))),
    "expand": lambda d: p.expand(d.input(3, 1), [2, d.choice([-1, 3]), p.shape(d.any())[1]]),
    "expand_as": lambda d: p.expand_as(d.input(3, 1), d.input(2, 3, 4)),
    "repeat": lambda d: p.repeat_interleave(d.any(), 2, d.axis()),
    "pad": lambda d: nn.pad(d.image(), d.sizes(d.choice([4, 8]), 0, 3)),
    "pixel_shuffle": lambda d: [
        nn.pixel_shuffle(d.image(), 2),
        nn.pixel_unshuffle(d.weight(1, 2, 4, 6), 2),
    ],
    "concat": lambda d: p.concat([d.input(2, size, 3) for size in d.sizes(3)], d.choice([1, -2])),
    "stack": lambda d: p.stack([d.input(2, 3), d.input(2, 3)], d.axis()),
    "split": lambda d: p.split(d.input(6, 6), d.choice([2, 3, [1, -1, 2], [4, 2]]), d.axis(2)),
    "unbind": lambda d: d.choice([p.unbind, p.unstack])(d.weight(2, 3, 2), d.axis()),
    "meshgrid": lambda d: p.meshgrid(d.any(1), d.any(1)),
    "slice": lambda d: d.any()[d.span(), d.choice([0, -1, None]), d.span()],
    "strided_slice": lambda d: p.strided_slice(
        d.input(7, 2), [0], [d.randint(-7, 7)], [d.randint(-8, 8)], [d.choice([1, 2, -1, -3])]
    ),
    "gather": lambda d: p.gather(d.any(), d.ids(*d.choice([[], [3], [3, 1]])), d.randrange(3)),
    "gather_nd": lambda d: p.gather_nd(d.any(), d.ids(2, 5, d.randint(1, 3))),
    "index_select": lambda d: p.index_select(d.any(), d.ids(7), d.axis()),
    "take_along_axis": lambda d: p.take_along_axis(d.weight(3, 4), d.ids(3, 2), 1),
    "scatter": lambda d: p.scatter(d.input(5, 3), d.ids(2), d.weight(2, 3)),
    "embedding": lambda d: nn.embedding(d.input(2, 3, dtype="int64"), d.weight(5, 4)),
    "one_hot": lambda d: nn.one_hot(d.input(2, 3, dtype="int64"), 5),
    "fill": lambda d: p.full(p.shape(d.any()), 1, "int32"),
    "like": lambda d: d.choice([p.ones_like, p.tril, p.isnan, nn.softmax, p.numel, p.diagonal])(
        d.any()
    ),
    "random": lambda d: d.choice([p.rand, p.randn])([2, p.shape(d.any())[0]]),
    "arange": lambda d: p.arange(d.randrange(2), p.shape(d.image())[2], d.randint(1, 3), "int32"),
    "scaled_size": lambda d: p.zeros((p.shape(d.image()).astype("float32") * 1.5).astype("int32")),
    "eye": lambda d: p.eye(p.shape(d.any())[0], 3) + p.linspace(0, 1, 3),
    "grid_sample": lambda d: nn.grid_sample(
        d.image(), nn.affine_grid(d.weight(2, 2, 3), [2, 4, 5, 6])
    ),
    "sequence_mask": lambda d: nn.sequence_mask(d.ids(2, 3), 5),
    "cross_entropy": lambda d: nn.cross_entropy(
        d.input(3, 5), d.ids(3, 1), reduction=d.choice(["none", "mean"])
    ),
    "prior_box": lambda d: vision.prior_box(
        d.image(), d.image(), [2.0], [4.0], [2.0, 0.5, 3.0], flip=d.flag()
    ),
    "yolo_box": lambda d: vision.yolo_box(
        d.weight(2, 14, 3, 3), d.input(2, 2, dtype="int32", fixed=True), [1, 2, 3, 4], 2, 0.1, 8
    ),
    "box_coder": lambda d: vision.box_coder(d.weight(5, 4), d.weight(5, 4), d.weight(3, 4)),
    "deformable_conv": lambda d: vision.deform_conv2d(
        d.weight(1, 2, 5, 5), d.weight(1, 18, 3, 3), d.weight(4, 2, 3, 3)
    ),
}
