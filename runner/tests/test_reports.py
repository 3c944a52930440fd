"""Known faults, rates, and the reports."""

import json
from xml.etree import ElementTree

import pytest

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.grade.known import Known, apply_known, load_known
from probeproof_runner.grade.results import Result
from probeproof_runner.grade.settings import OUTPUTS
from probeproof_runner.report.junit import write_junit
from probeproof_runner.report.report import Part, Report, measure_rates, write_json
from probeproof_runner.report.text import summary
from probeproof_runner.util.errors import UsageError
from probeproof_runner.util.paths import CASES

HOSTILE = '<b a="&">\x1b[2J\0'


def result(verdict, arch="arm", **fields):
    return Result("topic/case/gcc-O2/a[1]", "topic", "case", "gcc-O2", arch, "bookworm", "tracefs",
                  True, verdict, verdict in ("right", "refused", "skipped"), **fields)


def part(results, arch="arm"):
    return Part(arch, "bookworm", "tracefs", {}, "", False, results)


@pytest.mark.parametrize("verdict, arch, passed", [
    ("wrong", "arm", True), ("wrong", "i386", False), ("miscounted", "arm", False),
    ("right", "arm", False), ("right", "i386", True), ("skipped", "arm", True)])
def test_a_known_fault_excuses_one_verdict_and_must_keep_failing(verdict, arch, passed):
    outcome = result(verdict, arch)
    apply_known([Known(["topic/case/*"], "wrong", "compiler", "proof", ["arm"])], [outcome], True)
    assert outcome.passed == passed


@pytest.mark.parametrize("versions, holds", [
    ({"gcc": "12"}, True), ({"gcc": "11-12.2"}, True), ({"gcc": "12.3-16"}, False),
    ({"gcc": "1"}, False), ({"clang": "14-21"}, False), ({"clang": "22"}, True),
    ({"kernel": "5.10-6.12"}, True), ({"kernel": "6.1"}, False), ({"rustc": "1"}, False),
    ({"gcc": "12", "kernel": "7"}, False)])
def test_a_known_fault_lapses_outside_its_versions(versions, holds):
    tools = {"gcc": "s390x-linux-gnu-gcc-12 (Vendor 1.0-3) 12.2.0", "kernel": "6.12.9+deb13-s390x",
             "clang": "Debian clang version 22.1.8 (1~deb12u1)"}
    assert Known(["*"], "wrong", "compiler", "proof", versions=versions).holds_for(tools) == holds


def test_each_built_in_fault_has_versions_or_its_own_proof():
    assert all(entry.versions or entry.gdb_confirms for entry in load_known(CASES / "known.toml"))


def test_a_known_fault_needs_evidence(tmp_path):
    path = tmp_path / "known.toml"
    path.write_text('schema = 1\n[[known]]\nchecks = ["a"]\nverdict = "wrong"\nblame = "kernel"\n')
    with pytest.raises(UsageError, match="known.toml: entry 1: key 'evidence'"):
        load_known(path)


@pytest.mark.parametrize("right, arches, failures", [
    (7, ["arm"], 1), (8, ["arm"], 0), (8, list(GUESTS), 1), (9, list(GUESTS), 0)])
def test_too_many_excused_refusals_fail_the_run(right, arches, failures):
    verdicts = ["right"] * right + ["refused"] * (10 - right) + ["skipped"] * 5
    parts = [part([result(verdict, arch) for verdict in verdicts], arch) for arch in arches]
    report = Report(1, "", "", parts, measure_rates(parts, OUTPUTS, enforce=True))
    assert list(summary(report))[-1] == f"{10 * len(arches)} passed, {failures} failed"


@pytest.fixture
def report():
    wrong = result("wrong", message=HOSTILE, spec="f a", definitions=["p:g/f /x:0x1 a=%r0"],
                   expected=[[2**64 - 1]], seen=[[5]], repeat="probeproof conform --only x")
    return Report(1, "resolver", "", [part([result("right"), result("skipped"), wrong])])


def test_text_shows_a_failure_and_no_control_characters(report):
    text = "\n".join(summary(report))
    for piece in ("f a", "p:g/f /x:0x1", f"1 hits: {2**64 - 1}", "1 hits: 5", "--only x", r"\x1b"):
        assert piece in text
    assert "\x1b" not in text and text.endswith("\n1 passed, 1 failed")


def test_junit(report, tmp_path):
    write_junit(report, tmp_path / "junit.xml")
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    assert root.find(".//failure").get("message") == r'<b a="&">\x1b[2J\x00'


def test_json(report, tmp_path):
    write_json(report, tmp_path / "report.json")
    data = json.loads((tmp_path / "report.json").read_text())
    assert (data["schema"], data["totals"]) == (1, {"passed": 1, "failed": 1, "skipped": 1})
    assert data["results"][2]["expected"] == [[str(2**64 - 1)]]
    assert data["results"][2]["message"] == HOSTILE
