"""results.ktap, and the exit codes of --bisect, for runs that never took place."""

import pytest
import strict_ktap
from made_reports import report, result

from probeproof_runner.commands import bisect
from probeproof_runner.report.ktap import write_ktap


def written(made, folder):
    write_ktap(made, folder / "results.ktap")
    return strict_ktap.parse((folder / "results.ktap").read_text())


def test_each_guest_is_a_test_with_its_checks_below_it(tmp_path):
    tests = written(report([
        result("a"), result("b", "refused", message="gone"), result("c", "wrong", known="compiler"),
        result("d", "skipped", arch="i386", message="not here"),
        result("e", "wrong", arch="s390x"), result("f", "lost", arch="s390x")]), tmp_path)
    assert [(name, each.passed, each.directive) for name, each in tests.items()] == [
        ("arm-bookworm tracefs", True, None), ("i386-bookworm tracefs", True, "SKIP"),
        ("s390x-bookworm tracefs", False, None)]
    assert [(name, each.passed, each.directive) for guest in tests.values()
            for name, each in guest.subtests.items()] == [
        ("topic/a", True, None), ("topic/b", True, None), ("topic/c", True, "XFAIL"),
        ("topic/d", True, "SKIP"), ("topic/e", False, None), ("topic/f", False, "ERROR")]


def test_a_missed_rate_is_a_failed_test(tmp_path):
    tests = written(report([result("a", "refused")], whole_set=True), tmp_path)
    assert {name: each.passed for name, each in tests.items()} == {
        "arm-bookworm tracefs": True, "rate arm-bookworm tracefs": False}


def test_names_and_messages_stay_text(tmp_path):
    text = "x # SKIP\nok 2 forged\r\x1b[2J"
    (guest,) = written(report([result(text, "wrong", message=text, spec=text)]), tmp_path).values()
    (check,) = guest.subtests.values()
    assert (check.passed, check.directive) == (False, None)


RESOLVED = {"spec": "f"}
OOPS = {"broken": True, "console": "Kernel panic - not syncing"}


@pytest.mark.parametrize("results, part, status", [
    ([result("a"), result("b", "wrong", known="compiler")], {}, 0),
    ([result("a"), result("b", "wrong")], {}, 1),
    ([result("resolver-crashed", "error", **RESOLVED)], {}, 1),
    ([result("a"), result("subject-did-not-build", "error")], {}, 125),
    ([result("a", "wrong"), result("subject-did-not-build", "error")], {}, 1),
    ([result("no-room", "error", **RESOLVED)], {"broken": True}, 125),
    ([result("timed-out", "lost", **RESOLVED)], {"broken": True}, 125),
    ([result("did-not-boot", "lost")], OOPS, 125),
    ([result("crashed-under-probes", "lost", **RESOLVED)], OOPS, 1),
])
def test_bisect_blames_a_commit_only_for_what_was_tested(results, part, status):
    assert bisect.exit_code(report(results, **part)) == status
