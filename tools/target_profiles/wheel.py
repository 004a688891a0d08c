"""What the installed Paddle registers: `python -m tools.target_profiles.wheel ANSWER`."""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import paddle

from tools.target_profiles.spelling import ATTRIBUTE_TYPES, DATA_TYPE_CODES

# Paddle 2.5 calls its base package `fluid`.
base = paddle.base if hasattr(paddle, "base") else paddle.fluid
core = base.core
framework_pb2 = base.framework.framework_pb2

C_TYPES = {"float": "float32", "double": "float64", "int": "int32"}
C_TYPES |= {"complex<float>": "complex64", "complex<double>": "complex128"}
DEVICES = {"CPU": "cpu", "ONEDNN": "onednn", "GPU": "gpu", "GPUDNN": "gpu", "KPS": "gpu"}
# A ProgramDesc op picks among a kernel's variants by its attributes and the kinds of its inputs.
VARIANTS = ("", "_raw", "_infer", "_sr", "_raw_sr", "_with_num", "_array", "_with_xshape")
# The binding has no name for a deletion.
DELETION = "???"

Kernels = dict[str, list[str]]  # Data types by device.
# Where a ProgramDesc op's kernel is registered under another name than Paddle gives for it.
KERNEL_NAMES = {"det": "determinant"}


def phi_kernels(registered: dict[str, list[str]], names: list[str]) -> list[tuple[str, str]]:
    """A static program gets a kernel that only makes a view if there is no other."""
    fields = [key.strip("()").split(", ") for name in names for key in registered.get(name, [])]
    copying = [each for each in fields if each[1] != "STRIDED"]
    return [
        (DEVICES[backend], dtype) for backend, _, dtype in copying or fields if backend in DEVICES
    ]


def old_kernel(key: str) -> tuple[str, str]:
    match = re.search(r"data_type\[(?:[\w:]*::)?(.+?)\].*place\[Place\((\w+)", key)
    assert match, key
    device = "onednn" if "library_type[MKLDNN]" in key else match[2]
    return device, C_TYPES.get(match[1], match[1].removesuffix("_t"))


def by_device(kernels: list[tuple[str, str]]) -> Kernels:
    return {each: sorted({t for d, t in kernels if d == each}) for each in DEVICES.values()}


def defaults_of(op: str) -> dict[str, str]:
    """Those that are one number or one word, as a profile spells them."""
    found = core.get_op_attrs_default_value(op.encode())
    return {
        name: value if isinstance(value, str) else f"{value:g}"
        for name, value in found.items()
        if isinstance(value, str | int | float)
    }


def desc_ops() -> dict[str, dict[str, Any]]:
    phi = core._get_registered_phi_kernels("all")
    old = core._get_all_register_op_kernels("fluid")
    protos = {proto.type: proto for proto in base.framework.get_all_op_protos()}
    ops = {}
    for op in core.get_all_op_names():
        kernel = core._get_phi_kernel_name(op)
        kernel = KERNEL_NAMES.get(kernel, kernel)
        kernels = [old_kernel(key) for key in old.get(op, [])]
        if kernel != "deprecated" or not kernels:
            stem = op if kernel == "deprecated" else kernel
            kernels += phi_kernels(phi, [stem + variant for variant in VARIANTS])
        declared = protos[op].attrs if op in protos else []
        attributes = {attribute.name: ATTRIBUTE_TYPES[attribute.type] for attribute in declared}
        ops[op] = {
            "kernel": kernel,
            "kernels": by_device(kernels),
            "attributes": attributes,
            "inputs": [slot.name for slot in protos[op].inputs] if op in protos else [],
            "defaults": defaults_of(op) if op in protos else {},
            "extra-attributes": list(core.get_op_extra_attrs(op)),
        }
    return ops


def pir_ops() -> dict[str, dict[str, Any]]:
    from tools.op_tables.pir_ops import pir_rows

    phi = core._get_registered_phi_kernels("all")
    ops = {}
    for op, row in pir_rows().items():
        kernel = row.kernel_name or op.removeprefix("pd_op.").removesuffix("_")
        ops[op] = {
            "kernel": kernel,
            "needs-kernel": bool(row.kernel_name),
            "kernels": by_device(phi_kernels(phi, [kernel])),
            "attributes": {attribute.name: attribute.type for attribute in row.attributes},
            "operands": len(row.inputs) if row.kernel != "name-only" else None,
        }
    return ops


def pir_version() -> int:
    with tempfile.TemporaryDirectory() as folder:
        paddle.enable_static()
        paddle.save(paddle.static.Program(), f"{folder}/empty.json")
        return int(json.loads(Path(folder, "empty.json").read_text())["base_code"]["version"])


def op_versions() -> dict[str, tuple[int, int]]:
    """Each op's version, and the last version that took attributes away, or 0."""
    versions = {}
    for op, history in core.get_op_version_map().items():
        steps = [checkpoint.version_desc().infos() for checkpoint in history.checkpoints()]
        deletes = [any(DELETION in str(change.type()) for change in step) for step in steps]
        last = max((number for number, found in enumerate(deletes, 1) if found), default=0)
        versions[op] = (history.version_id(), last)
    return versions


def registered() -> dict[str, Any]:
    reads_pir = hasattr(core, "deserialize_pir_program")
    codes = framework_pb2.VarType.Type.values()
    return {
        "ops": desc_ops() | (pir_ops() if reads_pir else {}),
        "pir-version": pir_version() if reads_pir else None,
        "op-versions": op_versions(),
        "missing-data-types": [name for name, code in DATA_TYPE_CODES.items() if code not in codes],
        "missing-attribute-types": ATTRIBUTE_TYPES[len(framework_pb2.AttrType.values()) :],
    }


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(registered()))
