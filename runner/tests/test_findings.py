"""The tables of values by compiler, and of faults by cause."""

from dataclasses import replace

import pytest
from made_reports import report, result

from probeproof_runner.generated import causes
from probeproof_runner.generated.blame import FAULT, Reading, WrongValue
from probeproof_runner.report.findings import Findings

VERSIONS = {"gcc": "gcc (Debian 12.2.0-14) 12.2.0", "clang": "Debian clang version 9.0.1",
            "kernel": "5.10.0-32-amd64"}


def test_values_count_once_for_their_compiler_and_level():
    values = {"a": "right", "b": "computed-value", "c": "optimized-out", "d": "right"}
    one = report([result("site", values=values),
                  result("site", output="trace", values=values | {"b": "right"}),
                  result("other", "wrong", known="compiler", values={"a": "wrong"}),
                  replace(result("third", "wrong", values={"a": "wrong"}), build="clang-Os-flto")],
                 versions=VERSIONS)
    other = report([replace(result("site", values={"a": "right"}), build="clang-Os")],
                   versions={"clang": "clang version 22.1.8"})
    assert Findings(other, one).values().rows == [
        ["clang 9", "-Os", "1", "100.0%", "0.00%", "0", "0", "1"],
        ["clang 22", "-Os", "1", "100.0%", "100.00%", "0", "0", "0"],
        ["gcc 12", "-O2", "5", "80.0%", "75.00%", "1", "0", "0"]]


def test_a_build_that_names_no_level_counts_too():
    found = Findings(report([replace(result("site", values={"a": "right"}), build=build)
                             for build in ("rustc", "rustc-O")]))
    assert [row[:3] for row in found.values().rows] == [["rustc", "-O", "1"],
                                                        ["rustc", "default", "1"]]


def test_faults_are_grouped_by_cause():
    stale = dict(known="compiler", cause="stale", repeat="again")
    assert Findings(report([
        result("a", "wrong", **stale), result("a", "wrong", output="bpf", **stale),
        result("b", "wrong", **stale), result("c", "wrong", known="kernel"),
        result("d", quirks=["gcc-late-binding"]), result("e", "wrong", quirks=["did-not-help"]),
        result("f", "undecided", passed=True, cause="stale")
    ], versions=VERSIONS)).faults().rows == [
            ["the compiler's", "stale", "2", "gcc 12", "again"],
            ["the kernel's", "not recorded", "1", "kernel 5.10", ""],
            ["undecided", "stale", "1", "gcc 12", ""],
            ["worked around", "gcc-late-binding", "1", "gcc 12", ""]]


@pytest.mark.parametrize("seen, refilled, place, cause", [
    (7, 8, "stack", causes.UNWRITTEN), (FAULT, FAULT, None, causes.BAD_ADDRESS),
    (0x101, 0x101, "stack", causes.HIGH_BITS), (5, 5, "memory", causes.MOVED_STORE),
    (5, 5, None, causes.OTHER_TIME), (7, 7, "stack", causes.OTHER_SLOT),
    (7, 7, None, causes.OTHER_VALUE)])
def test_a_wrong_value_gets_the_cause_that_its_signs_show(seen, refilled, place, cause):
    readings = [Reading([seen], []), Reading([refilled], [])]
    assert causes.cause_of(WrongValue([seen], [1]), readings, [place], {1, 5}) == cause
