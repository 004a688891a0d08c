"""The programs that converters are tried on, made once for a run of the generator."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tools.environments import paddle_python
from tools.target_profiles.installs import LAST_PADDLE_2, PADDLE_3, ask_module, run_module

# An op's type, and the type and values of each attribute.
Op = tuple[str, dict[str, tuple[str, list[Any]]]]

# Exporting adds these to what a sample builds.
IN_EVERY_SAMPLE = {"feed", "fetch", "relu", "scale"}
# By the number that stands for each in a file.
DIALECTS = ["builtin", "pd_op", "cf"]
PIR_TYPES = {"a_bool": "bool", "a_i32": "int", "a_i64": "long", "a_f32": "float"}
PIR_TYPES |= {"a_f64": "float64", "a_str": "string"}


@dataclass
class Sample:
    model: Path
    ops: list[Op]
    # The fact, subject and word that each variant stands for, and its program.
    variants: list[list[str]] = field(default_factory=list)

    def tagged_uses(self) -> Iterator[tuple[str, str]]:
        """Each op that the tags in the sample's name describe, with the word for that use."""
        for tag in self.model.parent.name.split()[1:]:
            for op, attributes in self.ops:
                if tag == "dynamic" and "adaptive" in attributes:
                    yield op, tag
                elif tag[:-1] in attributes and op not in IN_EVERY_SAMPLE:
                    kind, values = attributes[tag[:-1]]
                    yield op, tag + (kind if tag.endswith(":") else ",".join(map(str, values)))


def pir_attribute(value: dict[str, Any]) -> tuple[str, list[Any]]:
    is_list = value["#"] == "0.a_array"
    items = value["D"] if is_list else [value]
    kind = PIR_TYPES.get(items[0]["#"].partition(".")[2], "unknown") if items else "unknown"
    return kind + "s" * is_list, [item.get("D") for item in items]


def pir_ops(regions: list[Any]) -> Iterator[Op]:
    for op in (op for region in regions for block in region["blocks"] for op in block["ops"]):
        if op["#"] == "p":
            yield "builtin.parameter", {}
            continue
        dialect, _, name = op["#"].partition(".")
        yield f"{DIALECTS[int(dialect)]}.{name}", {a["N"]: pir_attribute(a["AT"]) for a in op["A"]}
        yield from pir_ops(op.get("regions", []))


class Probes:
    def __init__(self, work: Path) -> None:
        self.work = work

    @cached_property
    def desc_samples(self) -> list[Sample]:
        old, new, out = paddle_python(LAST_PADDLE_2), paddle_python(PADDLE_3), self.work / "desc"
        run_module(old, "export", out / "2")
        run_module(old, "export", out / "legacy", "RESPELLED", "--legacy-format")
        run_module(new, "export", out / "3", "RESPELLED", pir=False)
        described = ask_module(new, "variants", out, self.work / "variants")
        return [Sample(Path(model), **facts) for model, facts in described.items()]

    @cached_property
    def pir_samples(self) -> list[Sample]:
        run_module(paddle_python(PADDLE_3), "export", self.work / "pir")
        return [
            Sample(model, list(pir_ops(json.loads(model.read_text())["program"]["regions"])))
            for model in sorted(self.work.glob("pir/*/model.json"))
        ]

    @cached_property
    def one_op_descs(self) -> dict[str, Path]:
        template = named(self.desc_samples, "abs").model.parent
        run_module(paddle_python(LAST_PADDLE_2), "one_op", template, self.work / "one-op")
        return {path.parent.name: path for path in sorted(self.work.glob("one-op/*/*.pdmodel"))}

    def one_op_pir(self, op: str) -> Path:
        """The sample of `abs` with that op in its place; valid until the next call."""
        template = named(self.pir_samples, "abs").model
        model = template.with_name("renamed.json")
        dialect, _, name = op.partition(".")
        model.write_text(template.read_text().replace("1.abs", f"{DIALECTS.index(dialect)}.{name}"))
        model.with_suffix(".pdiparams").write_bytes(template.with_suffix(".pdiparams").read_bytes())
        return model


def named(samples: list[Sample], name: str) -> Sample:
    return next(sample for sample in samples if sample.model.parent.name == name)
