"""Seeded weights and inputs, and the comparison of outputs. Needs NumPy."""

import math
import pickle
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ..isolation import one_line
from .cases import Case, Json, Shapes, attributes_of, is_stored, read_ops
from .ways import Way

Feed = dict[str, np.ndarray]
Outputs = list[np.ndarray]

TOLERANCE = 1e-4
# By PIR's tag: the number in a weights record, and NumPy's type.
ELEMENTS = {
    **{"bool": (0, "bool"), "i16": (1, "int16"), "i32": (2, "int32"), "i64": (3, "int64")},
    **{"f16": (4, "float16"), "f32": (5, "float32"), "f64": (6, "float64")},
    **{"ui8": (20, "uint8"), "i8": (21, "int8"), "bf16": (22, "bfloat16")},
}
# "signed" has both signs, "halves" has ties and zeros, "unit" suits any domain and any index, and
# "definite" has matrices that can be factorised.
STYLES = ("signed", "halves", "unit", "definite")


def generator(*key: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(key).encode()))


def stored_as(values: np.ndarray, dtype: str) -> np.ndarray:
    if dtype == "bfloat16":
        return np.asarray(np.asarray(values, "float32").view("uint32") >> 16, "uint16")
    return np.array(values, dtype, order="C")


def weight(name: str, dims: list[int], dtype: str, reader: str) -> np.ndarray:
    """Scaled so that a deep network's outputs neither vanish nor forget the input."""
    random = generator(name)
    if "float" not in dtype:
        return stored_as(random.integers(0, 2, dims), dtype)
    if len(dims) > 1 and reader != "embedding":
        fan_in = dims[0] if reader == "matmul" else math.prod(dims[1:])
        spread = math.sqrt((1.5 if "conv" in reader else 1) / max(fan_in, 1))
        return stored_as(random.standard_normal(dims, "float32") * spread, dtype)
    centre = 1 if reader in ("factor", "multiply", "divide") else 0
    return stored_as(random.uniform(centre - 0.2, centre + 0.2, dims), dtype)


def weights_of(ops: list[Json]) -> dict[str, tuple[int, np.ndarray]]:
    readers: dict[int, str] = {}
    for op in ops:
        kind = op["#"][2:].rstrip("_")
        factors = (2, 3) if kind.endswith("batch_norm") else (1,) if kind.endswith("_norm") else ()
        for position, operand in enumerate(op.get("I", [])):
            readers.setdefault(operand["%"], "factor" if position in factors else kind)
    found = {}
    for op in filter(is_stored, ops):
        name = op["A"][3] if op["#"] == "p" else attributes_of(op)["name"]
        result = op["O"] if op["#"] == "p" else op["O"][0]
        element, dims = result["TT"]["D"][:2]
        code, dtype = ELEMENTS[element["#"].removeprefix("0.t_")]
        found[name] = code, weight(name, dims, dtype, readers.get(result["%"], ""))
    return found


def varint(number: int) -> bytes:
    rest = number >> 7
    return bytes([number & 0x7F | 0x80]) + varint(rest) if rest else bytes([number])


def write_weights(program: Path) -> None:
    if not (stored := weights_of(read_ops(program))):
        return
    with program.with_suffix(".pdiparams").open("wb") as file:
        for _, (code, values) in sorted(stored.items()):
            header = b"".join([b"\x08", varint(code), *(b"\x10" + varint(n) for n in values.shape)])
            file.write(struct.pack("<IQIi", 0, 0, 0, len(header)) + header + values.tobytes())


def op_input(name: str, dims: list[int], dtype: str, style: str) -> np.ndarray:
    random = generator(name, dims, style)
    if dtype == "bool" or (style in ("unit", "definite") and "int" in dtype):
        return stored_as(random.integers(0, 2, dims), dtype)
    if "int" in dtype:
        signs = random.choice([1] if dtype[0] == "u" or style == "halves" else [-1, 1], dims)
        return stored_as(random.integers(1, 4, dims) * signs, dtype)
    values = np.asarray(random.normal(0, 2, dims))
    if style == "halves":
        values = np.round(values * 2) / 2
    elif style != "signed":
        values = np.asarray(random.uniform(0.1, 0.9, dims))
    if style == "definite" and len(dims) > 1 and dims[-1] == dims[-2]:
        values = values + np.swapaxes(values, -1, -2) + 2 * dims[-1] * np.eye(dims[-1])
    if "complex" in dtype:
        values = values + 1j * random.normal(0, 1, dims)
    return stored_as(values, dtype)


def model_input(name: str, shapes: Shapes, dtype: str) -> np.ndarray:
    dims = shapes[name]
    meant = {"im_shape": max(shapes.values(), key=len)[-2:], "scale_factor": 1, "token_type_ids": 0}
    if name in meant:
        return stored_as(np.broadcast_to(np.array(meant[name]), dims), dtype)
    random = generator(name, dims)
    if "float" not in dtype:
        return stored_as(random.integers(1, 50 if name.endswith("_ids") else 3, dims), dtype)
    # Noise alone would average out in a pooling.
    level = random.normal(0, 1, dims[:2] + [1] * len(dims[2:]))
    return stored_as(random.normal(0, 1, dims) + level, dtype)


def mismatch(expected: Outputs, actual: Outputs, values: bool = True) -> str:
    """Empty if integers are equal, and real numbers within TOLERANCE of the largest."""
    if len(expected) != len(actual):
        return f"{len(actual)} outputs, not {len(expected)}"
    for number, (want, got) in enumerate(zip(expected, actual, strict=True)):
        if (want.shape, want.dtype) != (got.shape, got.dtype):
            return f"output {number} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}"
        if not values:
            continue
        if want.dtype.kind not in "fc":
            if wrong := np.count_nonzero(want != got):
                return f"output {number} differs in {wrong} of {want.size} integers"
            continue
        scale = float(np.abs(want[np.isfinite(want)]).max(initial=0))
        close = np.isclose(got, want, rtol=0, atol=TOLERANCE * scale + 1e-7, equal_nan=True)
        if not close.all():
            return f"output {number} has {got[~close].flat[0]}, not {want[~close].flat[0]}"
    return ""


def judge(run: Callable[[Feed], Outputs], folder: Path, case: Case, way: Way) -> str:
    """Empty, "wrong: ..." or "fails: ...". Of drawn numbers, only the shapes must agree."""
    runs = pickle.loads((folder / "expected.pickle").read_bytes())
    if way.fixes_shapes:
        runs = [
            one for one in runs if {k: list(v.shape) for k, v in one[0].items()} == case.sizes[0]
        ]
    complaints = []
    for feed, expected, repeatable in runs:
        try:
            if problem := mismatch(expected, run(feed), repeatable):
                return f"wrong: {problem}"
        except Exception as error:
            complaints.append(one_line(error))
    return f"fails: {len(complaints)} of {len(runs)} runs: {complaints[0]}" if complaints else ""
