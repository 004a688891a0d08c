"""Runs the suspects' samples in a target, and puts those that go wrong into its profile."""

import functools
import re
import signal
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.environments import paddle_python
from tools.target_profiles.installs import (
    LAST_PADDLE_2,
    PADDLE_3,
    ask_module,
    consumer_of,
    python_of,
)
from tools.target_profiles.judge import Judge, Verdict, judge
from tools.target_profiles.profile import Profile, numbers
from tools.target_profiles.runners import CONVERTED, DIFFERS

FACTS = ("pitfall", "pattern", "reason", "onednn")

Suspect = dict[str, Any]
# The words of a `pitfall` line for these samples; none unless all of them go wrong.
Trial = Callable[[Suspect, list[Path]], list[str]]


def effect_of(verdict: Verdict) -> str:
    if verdict.accepted:
        return ""
    if verdict.signal:
        return "hangs" if verdict.signal == signal.SIGPROF else "crashes"
    return "differs" if DIFFERS in verdict.log else "fails"


def shared_effect(ask: Judge, models: list[Path], *settings: str) -> str:
    """That of the first sample, if all go wrong."""
    effects = []
    for model in models:
        effects.append(effect_of(ask(model, *settings)))
        if not effects[-1]:
            return ""
    return effects[0]


def try_in_predictor(ask: Judge, suspect: Suspect, models: list[Path]) -> list[str]:
    def cures(setting: str) -> bool:
        return all(ask(model, setting).accepted for model in models)

    has_reference = all([ask(model, "reference").accepted for model in models])
    default = shared_effect(ask, models)
    if has_reference and not default:
        return []
    plain = "" if suspect["spares_executor"] else shared_effect(ask, models, "plain")
    if not default:
        return [plain, "plain"] if plain else []
    words = [default, "default", *["plain"] * bool(plain)]
    if has_reference and not plain and cures("onednn"):
        words.append("onednn")
    if has_reference and (blamed := next(filter(cures, suspect["blamed"].split()), None)):
        words.append(f"pass={blamed}")
    return words


def try_in_converter(ask: Judge, paddle: Judge, _: Suspect, models: list[Path]) -> list[str]:
    """A refusal is no pitfall: the profile's other facts have those."""
    if not all(paddle(model, "reference").accepted for model in models):
        return []
    verdicts = [ask(model) for model in models]
    if any(verdict.accepted or CONVERTED not in verdict.log for verdict in verdicts):
        return []
    return [effect_of(verdicts[0]), "default"]


def with_dialects(pattern: str) -> str:
    def qualified(types: re.Match[str]) -> str:
        return "|".join(op if "." in op else f"pd_op.{op}" for op in types[0].split("|"))

    return re.sub(r"(?:^|(?<=> ))[\w.|]+", qualified, pattern)


def add_suspect(profile: Profile, suspect: Suspect, trial: Trial, pir: bool) -> None:
    if ("pitfall", suspect["within"]) in profile.facts:
        return
    alike = defaultdict(list)
    for word, models in suspect["samples"].items():
        if words := trial(suspect, [Path(model) for model in models]):
            alike[" ".join(words)].append(word)
    for number, (verdict, variants) in enumerate(alike.items(), 1):
        name = suspect["name"] + (f"-{number}" if number > 1 else "")
        pattern = suspect["pattern"].format("|".join(variants))
        rewrite = f"rewrite={suspect['rewrite']}" if suspect["rewrite"] else ""
        profile.add("about", "pitfalls", [name])
        profile.put("pitfall", name, f"{verdict} {rewrite} {suspect['analysis']}")
        profile.put("pattern", name, with_dialects(pattern) if pir else pattern)
        profile.put("reason", name, suspect["reason"])


def add_layouts(profile: Profile, ask: Judge, layouts: dict[str, Any]) -> None:
    """An op that has no line runs an ordinary kernel."""

    def overwritten(model: str | None) -> bool:
        if not model or not ask(Path(model), "reference").accepted:
            return False
        return effect_of(ask(Path(model))) == "differs"

    for op, facts in layouts.items():
        probes = facts["probes"]
        if overwritten(probes["of-plain"]):
            kind = "plain" if overwritten(probes["of-blocked"]) else "kept"
            profile.put("onednn", f"pd_op.{op}", f"{kind} {facts['limit']}")
        elif not overwritten(probes["passed-on"]):
            profile.put("onednn", f"pd_op.{op}", "opaque")


@functools.cache
def samples_of(group: str, version: str, work: Path, matching: str) -> Any:
    out = work / f"{group}-{version}"
    return ask_module(paddle_python(version), "pitfalls.export", group, out, matching)


def require_control(ask: Judge, samples: Any) -> None:
    verdict = ask(Path(samples["control"]))
    if not verdict.accepted:
        raise SystemExit(f"the target cannot run a lone relu:\n{verdict.log}")


def measure_predictor(profile: Profile, version: str, work: Path, matching: str) -> None:
    with judge(python_of("paddle", version), "predictor") as ask:
        trial = functools.partial(try_in_predictor, ask)
        for form in profile.facts["about", "formats"]:
            exporter = version if form == "pir" else LAST_PADDLE_2
            samples = samples_of(f"predictor-{form}", exporter, work, matching)
            require_control(ask, samples)
            for suspect in samples["suspects"]:
                add_suspect(profile, suspect, trial, form == "pir")
            add_layouts(profile, ask, samples["layouts"])


def measure_converter(profile: Profile, name: str, version: str, work: Path, matching: str) -> None:
    with judge(python_of(name, version), f"run_{consumer_of(name, version)}") as ask:
        for form in profile.facts["about", "formats"]:
            exporter = PADDLE_3 if form == "pir" else LAST_PADDLE_2
            samples = samples_of(f"converter-{form}", exporter, work, matching)
            require_control(ask, samples)
            with judge(paddle_python(exporter), "predictor") as paddle:
                trial = functools.partial(try_in_converter, ask, paddle)
                for suspect in samples["suspects"]:
                    add_suspect(profile, suspect, trial, form == "pir")


def pitfall_keys(profile: Profile) -> list[tuple[str, str]]:
    return [key for key in profile.facts if key[0] in FACTS or key == ("about", "pitfalls")]


def copy_pitfalls(source: Profile, profile: Profile) -> None:
    profile.facts |= {key: source.facts[key] for key in pitfall_keys(source)}


def measure_pitfalls(profile: Profile, name: str, version: str, work: Path, matching: str) -> None:
    """Those whose names match, and likewise the layouts of ops. The profile keeps the others."""
    for fact, subject in pitfall_keys(profile):
        if fact != "about" and re.match(matching, subject):
            del profile.facts[fact, subject]
    listed = profile.facts.pop(("about", "pitfalls"), [])
    if kept := [each for each in listed if ("pitfall", each) in profile.facts]:
        profile.add("about", "pitfalls", kept)
    if name == "paddle" and numbers(version) < numbers(LAST_PADDLE_2)[:2]:
        return  # PyPI has no CPU wheel of it any more.
    if name == "paddle":
        measure_predictor(profile, version, work, matching)
    else:
        measure_converter(profile, name, version, work, matching)
