"""The profile of a converter: what it lists, and what it does with the probes."""

import re
from collections import defaultdict

from tools.target_profiles.installs import PADDLE_3, ask_module, consumer_of, python_of
from tools.target_profiles.judge import Judge, Verdict, judge
from tools.target_profiles.paddle_profile import wheel
from tools.target_profiles.probes import DIALECTS, IN_EVERY_SAMPLE, Probes, Sample, named
from tools.target_profiles.profile import Profile

UNKNOWN_OP = re.compile(
    "No creator found|should have corresponding OpInfo|Due to the unsupported operators"
    "|Unknown id onednn_op"
)
# paddle2onnx 2 failed in Paddle's translator, before it looked at the op's name.
UNTRANSLATED = re.compile(r"\A(?!.*Start parsing).*Failed to convert PaddlePaddle", re.DOTALL)
MISSING_ATTRIBUTE = re.compile(
    r"Cannot found attribute (\w+)|No attributes called (\w+)|Attribute with name '(\w+)' does not"
    r"|Type of attribute: (\w+) is not"
)
# paddle2onnx 1 logs this for a use that it cannot convert, and then writes a model all the same.
COMPLAINT = "[ERROR]"
# An attribute may be read on one path only, so a variant must fail on this many samples, or all.
WITNESSES = 4

Results = list[tuple[Sample, Verdict]]


def probed_pir_ops(ask: Judge, probes: Probes) -> set[str]:
    prefixes = tuple(f"{dialect}." for dialect in DIALECTS)
    names = [op for op in wheel(PADDLE_3)["ops"] if op.startswith(prefixes) and "_grad" not in op]
    return {op for op in names if not UNKNOWN_OP.search(ask(probes.one_op_pir(op)).log)}


def probed_desc_ops(ask: Judge, probes: Probes, pir_ops: set[str]) -> set[str]:
    logs = {op: ask(model).log for op, model in probes.one_op_descs.items()}
    refused = {op for op, log in logs.items() if UNKNOWN_OP.search(log)}
    known = {op for op, log in logs.items() if not UNTRANSLATED.search(log)} - refused
    # What a one-op program cannot settle goes by the PIR op that is named after its kernel.
    for op, facts in wheel(PADDLE_3)["ops"].items():
        if "." not in op and op not in refused and f"pd_op.{facts['kernel']}" in pir_ops:
            known.add(op)
    return known


def add_ops(profile: Profile, name: str, version: str, ask: Judge, probes: Probes) -> None:
    if consumer_of(name, version) in ("openvino", "paddle2onnx_2"):
        reads_pir = "pir" in profile.facts["about", "formats"]
        pir_ops = probed_pir_ops(ask, probes) if reads_pir else set()
        by_device = {"": sorted(pir_ops | probed_desc_ops(ask, probes, pir_ops))}
    else:
        by_device = ask_module(python_of(name, version), "op_lists", name)
    if "" not in by_device:
        profile.add("about", "devices", by_device)
    for op in set().union(*by_device.values()):
        devices = [device for device, ops in by_device.items() if op in ops]
        profile.add("op", op, devices if len(devices) < len(by_device) else [])


def is_tried(profile: Profile, op: str) -> bool:
    """Whether the op is there for the first device, which is the one that samples are given to."""
    devices = profile.facts.get(("op", op))
    return devices is not None and devices[:1] in (
        [],
        profile.facts.get(("about", "devices"), [])[:1],
    )


def add_sampled_uses(profile: Profile, results: Results) -> None:
    for sample, verdict in results:
        if verdict.accepted:
            for op, _ in sample.ops:
                profile.add("op", op)
    for sample, verdict in results:
        if not all(is_tried(profile, op) for op, _ in sample.ops):
            continue
        missing = MISSING_ATTRIBUTE.search(verdict.log)
        subjects = {op for op, _ in sample.ops} - IN_EVERY_SAMPLE
        if missing and not verdict.accepted:
            attribute = "".join(missing.groups(""))
            for op in subjects:
                if len(subjects) == 1 or re.search(rf"(for|op:|convert) {op}\b", verdict.log):
                    profile.add("refuses", op, [f"-{attribute}"])
        if not verdict.accepted or COMPLAINT in verdict.log:
            for op, use in sample.tagged_uses():
                profile.add("doubts" if verdict.accepted else "refuses", op, [use])


def add_variants(profile: Profile, ask: Judge, results: Results) -> None:
    programs = defaultdict(list)
    for sample, verdict in sorted(results, key=lambda result: len(result[0].ops)):
        for fact, subject, word, model in sample.variants if verdict.accepted else []:
            programs[fact, subject, word].append(sample.model.parent / model)
    for (fact, subject, word), models in sorted(programs.items()):
        if not any(ask(model).accepted for model in models[:WITNESSES]):
            profile.add(fact, subject, [word])


def drop_refuted(profile: Profile, results: Results) -> None:
    """An attribute is not needed after all if a sample that spells the op otherwise converts."""
    for op, attributes in (
        op for sample, verdict in results if verdict.accepted for op in sample.ops
    ):
        words = profile.facts.get(("refuses", op), [])
        words[:] = [word for word in words if not word.startswith("-") or word[1:] in attributes]
        if not words:
            profile.facts.pop(("refuses", op), None)


def converter_profile(name: str, version: str, probes: Probes) -> Profile:
    profile = Profile()
    with judge(python_of(name, version), consumer_of(name, version)) as ask:
        samples = []
        for form, candidates in ("program-desc", probes.desc_samples), ("pir", probes.pir_samples):
            if ask(named(candidates, "lenet").model).accepted:
                profile.add("about", "formats", [form])
                samples += candidates
        add_ops(profile, name, version, ask, probes)
        results = [(sample, ask(sample.model)) for sample in samples]
        add_sampled_uses(profile, results)
        add_variants(profile, ask, results)
    drop_refuted(profile, results)
    return profile
