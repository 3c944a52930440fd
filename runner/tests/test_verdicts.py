"""Verdicts, from made-up answers and observations."""

from dataclasses import replace

import pytest

from probeproof_runner.grade.cases import Check, Value
from probeproof_runner.grade.outputs import Observation
from probeproof_runner.grade.resolver import Answer, Refusal
from probeproof_runner.grade.results import Result
from probeproof_runner.grade.verdicts import judge, needs_firing

CHECK = Check("topic", "case", None, "program", "f", "a", "f", (Value("", "a"),),
              may_refuse=frozenset({"optimized-out"}))
DEFINED = Answer(definitions=("p:group/f /subject:0x10 a=%di:s32",))
RECORDS = {"f": [{"a": -1}, {"a": 2}, {"a": 3}]}


def verdict(values=(-1, 2, 3), answer=DEFINED, check=CHECK, no_excuse=frozenset(), **problems):
    hits = [{} if value is None else {"a": value} for value in values]
    seen = Observation(hits=hits, records=RECORDS, **problems)
    result = Result("id", "topic", "case", "build", "arch", "suite", "output")
    judge(result, check, answer, seen if needs_firing(check, answer) else None, no_excuse)
    return result.verdict, result.passed


def refusal(reason):
    return Answer(refusals=(Refusal(reason, "no"),))


def omission(what, reason="optimized-out"):
    return replace(DEFINED, refusals=(Refusal(reason, "no", what),))


@pytest.mark.parametrize("values, expected", [
    ((-1, 2, 3), "right"), ((0xffffffff, 2, 3), "wrong"), ((2, -1, 3), "wrong"),
    ((-1, 2, "(fault)"), "wrong"), ((-1, 2), "miscounted"), ((), "miscounted"),
    ((-1, 2, 3, 3), "miscounted"), ((9, 9), "miscounted")])
def test_hits(values, expected):
    assert verdict(values) == (expected, expected == "right")


def test_problems_come_in_order():
    assert verdict((), error="e", harmed="h", rejected="r") == ("error", False)
    assert verdict((), harmed="h", rejected="r") == ("harmed", False)
    assert verdict((), rejected="r") == ("rejected", False)
    assert verdict(answer=Answer(error="crashed")) == ("error", False)
    assert verdict(answer=Answer()) == ("error", False)


def test_a_refusal_passes_only_for_an_allowed_reason():
    assert verdict(answer=refusal("optimized-out")) == ("refused", True)
    assert verdict(answer=refusal("not-found")) == ("refused", False)
    assert verdict(answer=refusal("optimized-out"), no_excuse={"optimized-out"})[1] is False


def test_a_refusal_without_a_code_passes_where_any_would():
    assert verdict(answer=refusal("")) == ("refused", True)
    strict = replace(CHECK, may_refuse=frozenset())
    assert verdict(answer=refusal(""), check=strict) == ("refused", False)


def test_an_expected_refusal():
    check = replace(CHECK, refuse="thumb")
    assert verdict(answer=refusal("thumb"), check=check) == ("refused", True)
    assert verdict(answer=refusal("optimized-out"), check=check) == ("refused", False)
    assert verdict(check=check) == ("wrong", False)


def test_an_omission_does_not_hide_what_remains():
    assert verdict((-1, None, 3), omission("value")) == ("refused", True)
    assert verdict((-1, None, 4), omission("value")) == ("wrong", False)
    assert verdict((-1, 3), omission("value")) == ("miscounted", False)
    assert verdict((-1, 3), omission("site")) == ("refused", True)
    assert verdict((3, -1), omission("site")) == ("wrong", False)
    assert verdict((-1, 3), omission("site", "limit")) == ("refused", False)


def test_our_resolver_must_report_what_it_leaves_out():
    assert verdict((-1, None, 3)) == ("refused", False)
    assert verdict((-1, None, 3), replace(DEFINED, has_reasons=False)) == ("refused", True)


def test_a_mistaken_case_cannot_pass():
    assert verdict((), check=replace(CHECK, hits="typo")) == ("error", False)
    assert verdict(check=replace(CHECK, values=(Value("", "typo"),))) == ("error", False)


def test_event_names():
    assert verdict(check=replace(CHECK, event="group/f")) == ("right", True)
    assert verdict(check=replace(CHECK, event="group/g")) == ("wrong", False)
