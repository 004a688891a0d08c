"""Networks from Paddle's own library. Needs Paddle."""

from paddle import nn
from paddle.vision import models
from paddle.vision.models.resnet import BasicBlock


def encoder(width: int, layers: int, dropout: float) -> nn.Layer:
    layer = nn.TransformerEncoderLayer(width, 4, 4 * width, dropout, activation="gelu")
    return nn.TransformerEncoder(layer, layers)


def small_resnet() -> nn.Layer:
    return nn.Sequential(nn.Conv2D(3, 8, 3, padding=1), *(BasicBlock(8, 8) for _ in range(5)))


def small_vgg() -> nn.Layer:
    """It has no layer between the whole and the single ops."""
    stages = [(nn.Conv2D(4, 4, 3, padding=1), nn.BatchNorm2D(4), nn.ReLU()) for _ in range(10)]
    return nn.Sequential(*(layer for stage in stages for layer in stage))


def network(name: str) -> nn.Layer:
    return {
        "resnet50": lambda: models.resnet50(pretrained=False, num_classes=10),
        "mobilenet-v2": lambda: models.mobilenet_v2(pretrained=False, num_classes=10),
        "transformer": lambda: encoder(128, 6, 0.1),
        "small-vgg": small_vgg,
        "small-resnet": small_resnet,
        "small-encoder": lambda: encoder(32, 3, 0),
    }[name]()
