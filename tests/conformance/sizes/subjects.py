"""Find the programs of a folder, and give each dynamic dimension of their inputs a size."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..linter import run_json

Report = dict[str, Any]
Shapes = dict[str, list[int]]

BATCHES = (2, 1)
# Height and width: for detection, for the two heights of text lines, and for classifiers.
IMAGE_SIZES = ((160, 224), (48, 320), (32, 320), (224, 224), (640, 640))
CHANNELS = 3
OTHER_SIZE = 16


@dataclass(frozen=True)
class Subject:
    name: str
    path: Path
    shapes: Shapes
    report: Report


def shape_flags(shapes: Shapes) -> list[str]:
    return [f"--shape={name}={','.join(map(str, dims))}" for name, dims in shapes.items()]


def bound(dims: list[int], image: tuple[int, int]) -> list[int]:
    sizes = [OTHER_SIZE] * len(dims)
    if len(dims) == 4:
        sizes[1:] = [CHANNELS, *image]
    return [size if dim < 0 else dim for dim, size in zip(dims, sizes, strict=True)]


def bind(proglint: Path, name: str, path: Path) -> Subject:
    """The first sizes that no op refuses, or else the first that were tried."""
    tried: list[Subject] = []
    for batch in BATCHES:
        inputs = run_json(proglint, "memory", path, f"--batch={batch}")["files"][0]["inputs"]
        for image in IMAGE_SIZES:
            shapes = {each["name"]: bound(each["shape"], image) for each in inputs}
            if any(shapes == earlier.shapes for earlier in tried):
                continue
            report = run_json(proglint, "memory", path, *shape_flags(shapes))["files"][0]
            tried.append(Subject(name, path, shapes, report))
            if not report["diagnostics"]:
                return tried[-1]
    return tried[0]


def find_subjects(proglint: Path, folder: Path, only: str) -> list[Subject]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and only in str(path))
    if not paths:
        return []
    # A model's weights and sidecars count with its program.
    listed = run_json(proglint, "check", *paths, "--no-listing", "--no-weights")["files"]
    programs = sorted(Path(each["path"]).resolve() for each in listed if each["format"])
    return [bind(proglint, str(path.parent.relative_to(folder)), path) for path in programs]
