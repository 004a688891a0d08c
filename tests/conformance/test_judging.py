"""The parts of the conformance tool that decide a pass. They need neither Paddle nor proglint."""

import os
import signal
import unittest
from dataclasses import replace

from .isolation import Failure, isolated
from .mutation.comparison import Case, Comparison, Finding, judge, new_findings
from .mutation.records import Mutant


def finding(severity: str, rule: str) -> Finding:
    return {"severity": severity, "rule": rule}


def case(verdict: str, kind: str, *findings: Finding, told: tuple[Finding, ...] = ()) -> Case:
    return judge(Mutant("m", "o", "pir", kind, "edit", verdict, ""), list(findings), list(told))


class Outcomes(unittest.TestCase):
    def test_only_an_error_counts(self) -> None:
        baked, conflict = finding("warning", "baked-shape"), finding("error", "shape-conflict")
        self.assertEqual(case("fails", "dims", baked).outcome, "missed")
        self.assertEqual(case("fails", "dims", baked, told=(conflict,)).outcome, "told")
        self.assertEqual(case("unchanged", "dims", told=(conflict,)).outcome, "false-error")

    def test_a_finding_of_the_original_does_not_count(self) -> None:
        conflict = finding("error", "shape-conflict")
        self.assertEqual(new_findings([conflict], []), [conflict])
        self.assertEqual(new_findings([conflict], [conflict]), [])

    def test_an_excused_error_does_not_hide_another(self) -> None:
        devices, other = finding("error", "bad-op-role-var"), finding("error", "missing-slot")
        self.assertEqual(case("unchanged", "op-role-var", devices).outcome, "devices")
        self.assertEqual(case("unchanged", "op-role-var", devices, other).outcome, "false-error")

    def test_thresholds(self) -> None:
        error = finding("error", "missing-slot")
        caught, missed = case("fails", "dims", error), case("fails", "dims")
        self.assertTrue(Comparison([caught] * 99 + [missed], []).passes())
        self.assertFalse(Comparison([caught] * 98 + [missed] * 2, []).passes())
        self.assertFalse(Comparison([caught, case("unchanged", "dims", error)], []).passes())
        self.assertFalse(Comparison([caught], [("original", error)]).passes())

    def test_each_format_must_reach_the_threshold(self) -> None:
        caught, missed = (
            case("fails", "dims", finding("error", "bad-region")),
            case("fails", "dims"),
        )
        other = replace(missed, mutant=replace(missed.mutant, format="protobuf"))
        self.assertFalse(Comparison([caught] * 999 + [other], []).passes())


def spin() -> None:
    while True:
        pass


class Isolation(unittest.TestCase):
    def test_every_ending_is_a_result(self) -> None:
        self.assertEqual(isolated(abs, -3), 3)
        self.assertEqual(isolated(int, "x").how, "error")
        crash = isolated(lambda: os.kill(os.getpid(), signal.SIGSEGV))
        self.assertEqual(crash, Failure("crash", "SIGSEGV"))
        self.assertEqual(isolated(spin, seconds=1).how, "hang")
