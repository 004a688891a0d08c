"""`import proglint`, from the released wheel."""

import importlib
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import pytest
from scratch import BROKEN, ROOT, SOUND, run

SAMPLES = ROOT / "testdata/samples"


@pytest.fixture(scope="module")
def proglint(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> ModuleType:
    site = tmp_path_factory.mktemp("site")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--target", site, wheel, cwd=site)
    sys.path.insert(0, str(site))
    return importlib.import_module("proglint")


def test_check_returns_the_findings_of_a_model_that_passes(proglint: ModuleType) -> None:
    findings = proglint.check(SAMPLES / "mlp.pbtxt", no_weights=True, shape={"image": [2, 784]})
    (unused,) = [finding for finding in findings if finding.severity == "warning"]
    assert (unused.rule, unused.fixable, unused.fields["variable"]) == (
        "unused-input",
        True,
        "mask",
    )


def test_check_raises_with_the_findings_and_their_help(
    proglint: ModuleType, tmp_path: Path
) -> None:
    (tmp_path / "模型.pdmodel").write_bytes(BROKEN)
    with pytest.raises(proglint.CheckFailed, match=r"(?s)error\[unknown-op\].*help:") as raised:
        proglint.check(str(tmp_path / "模型"))
    assert "unknown-op" in [finding.rule for finding in raised.value.findings]


def test_keywords_are_flags(proglint: ModuleType) -> None:
    with pytest.raises(proglint.CheckFailed, match="unused-input"):
        proglint.check(SAMPLES / "mlp.pbtxt", no_weights=True, fail_on="warning")
    with pytest.raises(proglint.CheckFailed, match=r"paddle@2\.6"):
        proglint.check(SAMPLES / "loop.json", no_weights=True, target=["paddle@3.3", "paddle@2.6"])


@pytest.mark.parametrize(("model", "options"), [("--help", {}), (SAMPLES, {"targt": "openvino"})])
def test_a_check_that_was_not_made_is_another_error(proglint: ModuleType, model, options) -> None:
    with pytest.raises(proglint.ProglintError, match=r"cannot read --help|--target") as raised:
        proglint.check(model, **options)
    assert not isinstance(raised.value, proglint.CheckFailed)


def test_check_takes_a_program_in_memory(proglint: ModuleType) -> None:
    def program(encoded: bytes) -> SimpleNamespace:
        desc = SimpleNamespace(serialize_to_string=lambda: encoded)
        return SimpleNamespace(desc=desc, global_block=None)

    assert not [one for one in proglint.check(program(SOUND)) if one.severity != "note"]
    with pytest.raises(proglint.CheckFailed, match="unknown-op"):
        proglint.check(program(BROKEN))


def test_fix_converts_and_report_measures(proglint: ModuleType, tmp_path: Path) -> None:
    proglint.fix(SAMPLES / "loop.json", tmp_path / "m.pdmodel", no_weights=True)
    (file,) = proglint.report("summary", tmp_path)["files"]
    assert file["format"] == "protobuf"
    with pytest.raises(proglint.CheckFailed, match="budget"):
        proglint.report("memory", SAMPLES / "mlp.pbtxt", budget=1)
