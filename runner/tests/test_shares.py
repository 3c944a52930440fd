"""Floors and ceilings: a resolver cannot warn or refuse its way through a run."""

import pytest
from made_reports import report, result

from probeproof_runner.report.text import summary

DEFINED = {"definitions": ["p f"]}


@pytest.mark.parametrize("cautioned, bounded, failed", [(3, True, 0), (4, True, 1), (20, False, 0)])
def test_too_many_cautions_fail_a_run(cautioned, bounded, failed):
    made = report([result(str(number), cautions={"unchecked": ""} if number < cautioned else {},
                          **DEFINED) for number in range(20)], bounded=bounded)
    assert made.totals()["failed"] == failed
    assert f"all tracefs: {cautioned} of 20 sites cautioned" in "\n".join(summary(made))


def test_a_needless_caution_is_named():
    made = report([result("a", cautions={"unchecked": ""}, needless_caution=True, **DEFINED)])
    assert "cautioned, though it counted exactly: topic/a/gcc-O2 [unchecked]" in summary(made)


@pytest.mark.parametrize("outcomes, defined, missed", [
    ({"right": 50, "optimized-out": 50}, True, []),
    ({"right": 30, "refused": 70}, True, ["values compared in optimised builds"]),
    ({"site-left-out": 100}, False, ["sites fired", "values compared in optimised builds"]),
    ({"right": 98, "undecided": 2}, True, ["compared values undecided"])])
def test_the_bounds_of_a_generated_run(outcomes, defined, missed):
    values = {f"{outcome}{number}": outcome for outcome, count in outcomes.items()
              for number in range(count)}
    made = report([result(str(number), values=values, **(DEFINED if defined else {}))
                   for number in range(20)], bounded=True)
    assert [share.what for share in made.shares() if not share.passed] == missed
    assert made.totals()["failed"] == len(missed)
