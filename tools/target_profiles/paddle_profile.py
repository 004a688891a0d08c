"""The profile of a release of Paddle, from its CPU wheel and a GPU wheel."""

import functools
from typing import Any

from tools.environments import paddle_python
from tools.target_profiles.installs import LAST_PADDLE_2, PADDLE_3, ask_module, python_of
from tools.target_profiles.profile import Profile, numbers
from tools.target_profiles.spelling import DATA_TYPE_CODES, short

Ops = dict[str, dict[str, Any]]

# The types that releases have widened.
NUMERIC = {"int", "ints", "long", "longs", "float", "floats", "float64", "float64s"}
# Their CPU kernels are registered, and only say that they need a GPU.
CPU_STUBS = {"batch_fc", "rank_attention"}

# Additions that change no result: hints, and what earlier releases work out themselves. Only CPU
# wheels declare `head_number`, and Paddle 2.5 is known from a GPU wheel.
HARMLESS_ADDITIONS = {
    *("ALL_KERNELS_MUST_COMPUTE_RUNTIME_SHAPE", "endpoints", "head_number", "in_pir_pt_mode"),
    *("is_combined", "output_size", "qmax", "qmin", "vocab_size"),
}


@functools.cache
def wheel(version: str, gpu: bool = False) -> Any:
    python = paddle_python(version, gpu=True) if gpu else python_of("paddle", version)
    return ask_module(python, "wheel")


def add_signature(profile: Profile, op: str, facts: dict[str, Any]) -> None:
    """PIR checks every attribute and the count of operands; a ProgramDesc has defaults."""
    if facts.get("operands") is not None:
        typed = [f"{name}:{kind}" for name, kind in facts["attributes"].items()]
        profile.add("signature", op, [str(facts["operands"]), *typed])
    elif typed := [
        f"{name}:{kind}"
        for name, kind in facts["attributes"].items()
        if kind in NUMERIC and name != "op_role"
    ]:
        profile.add("attributes", op, typed)


def add_kernels(profile: Profile, ops: Ops, gpu_ops: Ops, own_gpu_wheel: bool) -> None:
    """An op with no kernel in either wheel runs by other means, and gets no line."""
    on_gpu = {facts["kernel"] for facts in gpu_ops.values() if facts["kernels"]["gpu"]}
    for op, facts in ops.items():
        kernels = dict(facts["kernels"])
        if own_gpu_wheel and op in gpu_ops:
            kernels["gpu"] = gpu_ops[op]["kernels"]["gpu"]
        is_known = any(kernels.values()) or facts["kernel"] in on_gpu - {"deprecated"}
        # A PIR op names its kernel. A ProgramDesc's gradient op may pick one of any name.
        if not (facts.get("needs-kernel") or (is_known and "_grad" not in op)):
            continue
        if facts["kernel"] in CPU_STUBS or op in CPU_STUBS:
            kernels["cpu"] = []
        profile.add("cpu", op, [short(name) for name in kernels["cpu"] if name in DATA_TYPE_CODES])
        # Paddle falls back on the CPU, so only what the others add is of interest.
        for fact, device in (("gpu", "gpu"), ("cpu-onednn", "onednn")):
            more = [t for t in kernels[device] if t in DATA_TYPE_CODES and t not in kernels["cpu"]]
            if more:
                profile.add(fact, op, map(short, more))


def add_ignored(profile: Profile, ops: Ops) -> None:
    """A ProgramDesc op passes over an attribute or input that only a later release declares."""
    for op, later in wheel(PADDLE_3)["ops"].items():
        if op not in ops or "defaults" not in later or not ops[op]["attributes"]:
            continue
        known = {*ops[op]["attributes"], *ops[op]["extra-attributes"], *ops[op]["inputs"]}
        known |= HARMLESS_ADDITIONS
        uses = [
            f"{name}!={value}" for name, value in later["defaults"].items() if name not in known
        ]
        uses += [f"+{name}" for name in later["inputs"] if name not in known]
        if uses:
            profile.add("ignores", op, sorted(uses))


def paddle_profile(version: str) -> Profile:
    # PyPI has no GPU wheel of Paddle 3, so the names of GPU-only ops come from 2.6.
    own_gpu_wheel = numbers(version) < (3,)
    gpu_version = version if own_gpu_wheel else LAST_PADDLE_2
    cpu, gpu = wheel(version), wheel(gpu_version, gpu=True)
    gpu_ops = gpu["ops"]
    ops: Ops = dict(cpu["ops"])
    for op in gpu_ops.keys() - wheel(gpu_version)["ops"].keys() - ops.keys():
        on_gpu = gpu_ops[op]["kernels"]["gpu"] if own_gpu_wheel else []
        ops[op] = gpu_ops[op] | {"kernels": {"cpu": [], "onednn": [], "gpu": on_gpu}}

    profile = Profile()
    profile.add("about", "devices", ["cpu", "gpu"])
    profile.add("about", "kernels", ["cpu", "gpu"] if own_gpu_wheel else ["cpu"])
    profile.add("about", "formats", ["program-desc"])
    if cpu["pir-version"] is not None:
        profile.add("about", "formats", ["pir"])
        profile.add("about", "pir-version", [str(cpu["pir-version"])])
    for kind in ("data-type", "attribute-type"):
        if missing := cpu[f"missing-{kind}s"]:
            profile.add("lacks", kind, missing)
    for op, (current, breaking) in (gpu["op-versions"] | cpu["op-versions"]).items():
        profile.add("op-version", op, [str(current)])
        if breaking:
            profile.add("breaking-version", op, [str(breaking)])
    # Passes insert the oneDNN dialect after loading; a file cannot hold it.
    ops = {op: facts for op, facts in ops.items() if not op.startswith("onednn_op.")}
    for op, facts in ops.items():
        profile.add("op", op)
        if "_grad" not in op:
            add_signature(profile, op, facts)
    add_kernels(profile, ops, gpu_ops, own_gpu_wheel)
    add_ignored(profile, cpu["ops"])
    if numbers(version) >= (3,):
        # Its kernel writes XShape unasked, and crashes where an exporter has pruned that output.
        profile.add("refuses", "flatten2", [">XShape"])
    return profile
