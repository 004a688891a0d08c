"""Mutations of a combined weights file, which both formats share. Needs Paddle."""

import math
import struct
from random import Random

import numpy as np
from paddle.base.proto.framework_pb2 import VarType

from .choices import Kinds, other_dims, pick, two_places

KINDS = Kinds()
# Version, number of LoD levels (none here), version, and the length of the description.
HEADER = struct.Struct("<IQIi")
DTYPES = {
    VarType.FP32: "float32",
    VarType.FP64: "float64",
    VarType.FP16: "float16",
    VarType.INT32: "int32",
    VarType.INT64: "int64",
    VarType.UINT8: "uint8",
}
CODES = {name: code for code, name in DTYPES.items()}

Records = list[bytes]


def decode(data: bytes) -> tuple[np.ndarray, int]:
    """The first tensor, and the length of its record."""
    start = HEADER.size + HEADER.unpack_from(data)[3]
    description = VarType.TensorDesc.FromString(data[HEADER.size : start])
    flat = np.frombuffer(data, DTYPES[description.data_type], math.prod(description.dims), start)
    return flat.reshape(list(description.dims)).copy(), start + flat.nbytes


def encode(tensor: np.ndarray) -> bytes:
    description = VarType.TensorDesc(data_type=CODES[tensor.dtype.name], dims=tensor.shape)
    header = HEADER.pack(0, 0, 0, description.ByteSize())
    return header + description.SerializeToString() + tensor.tobytes()


def split(data: bytes) -> Records:
    records = []
    while data:
        length = decode(data)[1]
        records.append(data[:length])
        data = data[length:]
    return records


def pick_floats(random: Random, records: Records) -> tuple[int, np.ndarray]:
    tensors = enumerate(decode(record)[0] for record in records)
    return pick(random, (entry for entry in tensors if entry[1].dtype == "float32"))


@KINDS.add
def weights_count(random: Random, records: Records) -> str:
    index = pick(random, range(len(records)))
    match random.choice(["drop", "drop", "repeat", "repeat", "cut", "cut", "remove"]):
        case "drop":
            del records[index]
            return f"record {index} dropped"
        case "repeat":
            records.append(records[index])
            return f"record {index} repeated at the end"
        case "cut":
            records[index:] = [records[index][: random.randrange(1, len(records[index]))]]
            return f"file cut {len(records[index])} bytes into record {index}"
    records.clear()
    return "weights file removed"


@KINDS.add
def weights_record(random: Random, records: Records) -> str:
    index, tensor = pick_floats(random, records)
    match random.choice(["swap", "shape", "dtype"]):
        case "swap":
            i, j = two_places(random, records)
            records[i], records[j] = records[j], records[i]
            return f"records {i} and {j} swapped"
        case "shape":
            changed = np.resize(
                tensor, [abs(dim) for dim in other_dims(random, list(tensor.shape))]
            )
        case _:
            changed = tensor.astype(random.choice(["float64", "float16", "int32"]))
    records[index] = encode(changed)
    return f"record {index}: {tensor.dtype} {tensor.shape} -> {changed.dtype} {changed.shape}"


@KINDS.add
def weights_value(random: Random, records: Records) -> str:
    index, tensor = pick_floats(random, records)
    element, value = random.randrange(tensor.size), random.choice([math.nan, math.inf, -2.0, 0.0])
    tensor.flat[element] = value
    records[index] = encode(tensor)
    return f"record {index}: element {element} -> {value}"
