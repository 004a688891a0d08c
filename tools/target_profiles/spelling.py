"""How profiles spell types. lib/ir and lib/targets read the same names."""

# By the number that a ProgramDesc stores.
ATTRIBUTE_TYPES = """int float string ints floats strings bool bools block long blocks longs
float64s var vars float64 scalar scalars""".split()  # noqa: SIM905

DATA_TYPE_CODES = {
    "bool": 0,
    "int16": 1,
    "int32": 2,
    "int64": 3,
    "float16": 4,
    "float32": 5,
    "float64": 6,
    "uint8": 20,
    "int8": 21,
    "bfloat16": 22,
    "complex64": 23,
    "complex128": 24,
    "float8_e4m3fn": 32,
    "float8_e5m2": 33,
    "uint16": 36,
    "uint32": 37,
    "uint64": 38,
}


def short(data_type: str) -> str:
    """`float32` is `f32`, which halves the kernel tables."""
    for word in ("uint", "int", "float", "complex"):
        data_type = data_type.replace(word, word[0])
    return data_type
