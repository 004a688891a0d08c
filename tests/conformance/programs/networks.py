"""Networks to export. Each `if` goes both ways over an even and an odd seed of `sample`."""

import paddle
from paddle import nn
from paddle.nn import functional
from paddle.static import InputSpec

ROWS = InputSpec([None, 6], "float32", "x")
IMAGES = InputSpec([None, 2, 8, 8], "float32", "image")
TOKENS = InputSpec([None, 7], "int64", "tokens")


class Mlp(nn.Layer):
    inputs = (ROWS,)

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(6, 8), nn.ReLU(), nn.Dropout(0.3), nn.Linear(8, 8), nn.GELU(), nn.Linear(8, 4)
        )

    def forward(self, x):
        return functional.softmax(self.layers(x))


class Cnn(nn.Layer):
    inputs = (IMAGES,)

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2D(2, 4, 3, padding=1),
            nn.BatchNorm2D(4),
            nn.ReLU(),
            nn.MaxPool2D(2),
            nn.Conv2D(4, 4, 3, groups=4, bias_attr=False),
            nn.Hardswish(),
            nn.AdaptiveAvgPool2D(1),
            nn.Flatten(),
            nn.Linear(4, 2),
        )

    def forward(self, image):
        return self.layers(image)


class Upsampler(nn.Layer):
    inputs = (IMAGES,)

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.Sequential(nn.Conv2D(2, 4, 3, 2, 1), nn.GroupNorm(2, 4), nn.LeakyReLU())
        self.up = nn.Conv2DTranspose(4, 2, 2, stride=2)

    def forward(self, image):
        small = self.down(image)
        resized = functional.interpolate(small, scale_factor=2, mode="nearest")
        joined = paddle.concat([self.up(small) + image, resized], axis=1)
        return functional.sigmoid(functional.interpolate(joined, size=[6, 6], mode="bilinear"))


class Attention(nn.Layer):
    inputs = (TOKENS,)

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(10, 8)
        self.attention = nn.MultiHeadAttention(8, 2)
        self.norm = nn.LayerNorm(8)

    def forward(self, tokens):
        embedded = self.embedding(tokens)
        return self.norm(embedded + self.attention(embedded))[:, 0]


class Towers(nn.Layer):
    inputs = (ROWS, InputSpec([None, 4], "float32", "y"), TOKENS)

    def __init__(self) -> None:
        super().__init__()
        self.left, self.right, self.head = nn.Linear(6, 8), nn.Linear(4, 8), nn.Linear(24, 2)
        self.embedding = nn.Embedding(10, 8)

    def forward(self, x, y, tokens):
        left, right = paddle.tanh(self.left(x)), functional.sigmoid(self.right(y))
        joined = paddle.concat([left, right, self.embedding(tokens).mean(axis=1)], axis=1)
        return self.head(joined), (left * right).sum(axis=-1), right


class Slicing(nn.Layer):
    inputs = (ROWS, InputSpec([4], "int64", "index"))

    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(6, 12)

    def forward(self, x, index):
        first, second, third = paddle.split(self.linear(x), [4, 6, 2], axis=1)
        picked = paddle.gather(second, index, axis=1)
        stacked = paddle.stack([first, picked, paddle.tile(third, [1, 2])], axis=1)
        turned = stacked.transpose([0, 2, 1])[:, 1:3]
        flat = turned.reshape([paddle.shape(x)[0], 6])
        return (flat.unsqueeze(1) - x.unsqueeze(2)).max(axis=1, keepdim=True).squeeze(1)


class Ranking(nn.Layer):
    inputs = (ROWS,)

    def __init__(self) -> None:
        super().__init__()
        self.linear = nn.Linear(6, 8)

    def forward(self, x):
        scores = paddle.clip(self.linear(x), -0.8, 0.8)
        kept = paddle.where(scores > 0, paddle.exp(scores), paddle.full_like(scores, 0.5))
        shares = kept / paddle.sqrt(paddle.cumsum(kept, axis=1))
        best, places = paddle.topk(shares, 2)
        return best + places.astype("float32"), paddle.argmax(shares, axis=1)


class Recurrent(nn.Layer):
    inputs = (InputSpec([None, 7, 6], "float32", "steps"),)

    def __init__(self) -> None:
        super().__init__()
        self.lstm, self.head = nn.LSTM(6, 4), nn.Linear(4, 2)

    def forward(self, steps):
        return self.head(self.lstm(steps)[0][:, -1])


class TwoLayers(nn.Layer):
    inputs = (ROWS,)

    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(6, 6), nn.Linear(6, 6)


class Branch(TwoLayers):
    def forward(self, x):
        hidden = paddle.tanh(x)
        if x.mean() > 0:
            hidden = functional.relu(self.first(hidden))
        else:
            hidden = functional.sigmoid(self.second(hidden)) + x
        return hidden * 2


class Loop(TwoLayers):
    def forward(self, x):
        state, step = self.first(x), paddle.zeros([1], "int64")
        while step < 3:
            state = paddle.tanh(self.second(state) + x)
            step = step + 1
        return state.sum(axis=1)


class BranchInLoop(TwoLayers):
    def forward(self, x):
        state, step = paddle.sin(x), paddle.zeros([1], "int64")
        while step < 3:
            if step == 1:  # noqa: SIM108 - the statement is what becomes a sub-block
                state = paddle.tanh(self.first(state))
            else:
                state = self.second(state) * 0.5
            step = step + 1
        return state


class TensorArray(TwoLayers):
    def forward(self, x):
        state, step = self.first(x), paddle.zeros([1], "int64")
        states = paddle.tensor.create_array("float32")
        while step < 3:
            state = paddle.tanh(self.second(state))
            paddle.tensor.array_write(state, step, states)
            step = step + 1
        return paddle.concat(states, axis=1), paddle.tensor.array_read(states, step - 2)


NETWORKS = {
    "mlp": Mlp,
    "cnn": Cnn,
    "upsampler": Upsampler,
    "attention": Attention,
    "towers": Towers,
    "slicing": Slicing,
    "ranking": Ranking,
    "lstm": Recurrent,
    "branch": Branch,
    "loop": Loop,
    "branch-in-loop": BranchInLoop,
    "tensor-array": TensorArray,
}
