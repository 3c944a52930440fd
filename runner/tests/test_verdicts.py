"""Verdicts, from made-up answers and observations."""

from dataclasses import replace

import pytest

from probeproof_runner.grade.cases import Check, Value
from probeproof_runner.grade.outputs import NO_VALUES, READ_ERROR, Observation
from probeproof_runner.grade.resolver import Answer, Caution, Refusal, ask, read_answer
from probeproof_runner.grade.results import Result
from probeproof_runner.grade.verdicts import judge, needs_firing

CHECK = Check("topic", "case", None, "program", "f", "a", "f", (Value("", "a"),),
              may_refuse=frozenset({"optimized-out"}))
DEFINED = Answer(definitions=("p:group/f /subject:0x10 a=%di:s32",))
RECORDS = {"f": [{"a": -1}, {"a": 2}, {"a": 3}]}


def verdict(values=(-1, 2, 3), answer=DEFINED, check=CHECK, no_excuse=frozenset(), **problems):
    result = judged(values, answer, check, no_excuse, **problems)
    return result.verdict, result.passed


def judged(values, answer, check=CHECK, no_excuse=frozenset(), records=RECORDS, **problems):
    hits = [{} if value is None else value if isinstance(value, dict) else {"a": value}
            for value in values]
    seen = Observation(hits=hits, records=records, **problems)
    result = Result("id", "topic", "case", "build", "arch", "suite", "output")
    judge(result, check, answer, seen if needs_firing(check, answer) else None, no_excuse)
    return result


def refusal(reason):
    return Answer(refusals=(Refusal(reason, "no"),), has_reasons=bool(reason))


def omission(what, reason="optimized-out"):
    return replace(DEFINED, refusals=(Refusal(reason, "no", what, "a", 0x20),))


def cautioned(code):
    return replace(DEFINED, cautions=(Caution(code, 0x10),), addresses=(0x10,))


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


@pytest.mark.parametrize("values, expected", [
    ((-1, 2, 3), "right"), ((-1, 3), "inexact"), ((2,), "inexact"), ((-1, 7, 2, 2, 3), "inexact"),
    ((), "miscounted"), ((77,), "wrong"), ((3, -1), "wrong"), ((-1, -1, 3), "wrong"),
    ((-1, 7, 7, 3), "wrong")])
def test_an_inexact_count_needs_its_caution_and_the_hits_are_still_compared(values, expected):
    assert verdict(values, cautioned("inexact-count")) == (
        expected, expected in ("right", "inexact"))
    if len(values) != 3:
        for answer in (DEFINED, cautioned("unchecked"), cautioned("may-lose-hits")):
            assert verdict(values, answer, missed=3) == ("miscounted", False)


def test_surplus_hits_must_come_from_the_cautioned_site():
    values, answer = (-1, 7, 2, 3), cautioned("inexact-count")
    assert verdict(values, answer, exact_hits=frozenset({0, 2, 3})) == ("inexact", True)
    assert verdict(values, answer, exact_hits=frozenset({1})) == ("wrong", False)
    assert verdict(values, answer, exact_hits=frozenset(range(4))) == ("miscounted", False)


@pytest.mark.parametrize("values, missed, expected", [
    ((3,), 2, "inexact"), ((3,), None, "inexact"), ((3,), 1, "miscounted"),
    ((2, 3), 0, "miscounted"), ((), 3, "miscounted"), ((4,), 2, "wrong"),
    ((-1, 2, 3, 3), 2, "miscounted")])
def test_lost_returns_must_be_those_that_the_kernel_counted(values, missed, expected):
    check = replace(CHECK, point="f%return")
    assert verdict(values, cautioned("may-lose-hits"), check, missed=missed)[0] == expected


def test_a_case_can_demand_or_forbid_a_caution():
    codes, answer = frozenset({"inexact-count"}), cautioned("inexact-count")
    demands, forbids = replace(CHECK, caution=codes), replace(CHECK, no_caution=codes)
    assert verdict(answer=answer, check=demands) == verdict(check=forbids) == ("right", True)
    assert verdict(answer=answer, check=forbids) == verdict(check=demands) == ("wrong", False)
    assert verdict((2,), answer, replace(CHECK, required=True)) == ("miscounted", False)
    assert verdict((2,), answer, replace(demands, required=True)) == ("inexact", True)
    assert judged((-1, 2, 3), answer).needless_caution
    assert not judged((-1, 2, 3), answer, demands).needless_caution


def test_a_caution_must_be_for_a_site():
    spec = {"omitted": [], "cautions": [{"code": "inexact-count", "address": "0x2", "message": ""}]}
    assert "none of its sites" in read_answer("", spec, [{"address": "0x1"}], ["p f"]).error
    answer = read_answer("", spec, [{"address": "0x1"}, {"address": "0x2"}], ["p f", "p g"])
    assert [answer.counts_inexactly(index) for index in (0, 1)] == [False, True]


@pytest.mark.parametrize("hits, min_hits, expected", [
    (0, None, "miscounted"), (1, None, "miscounted"), (25, None, "refused"), (1, 1, "refused"),
    (25, 40, "miscounted")])
def test_a_site_that_was_left_out_excuses_only_its_share(hits, min_hits, expected):
    assert verdict([1] * hits, omission("site"), replace(CHECK, min_hits=min_hits),
                   records={"f": [{"a": 1}] * 50})[0] == expected


@pytest.mark.parametrize("hit, expected", [
    ({"b": 2}, ("refused", True)), ({NO_VALUES: ""}, ("refused", True)), ({}, ("refused", False)),
    ({READ_ERROR: "(error -14)"}, ("wrong", False))])
def test_one_excused_value_hides_neither_a_fault_nor_another_gap(hit, expected):
    check = replace(CHECK, values=(Value("a", "a"), Value("b", "b")))
    assert verdict([hit], omission("value"), check, records={"f": [{"a": 1, "b": 2}]}) == expected


def test_our_resolver_must_give_a_reason():
    assert verdict(answer=replace(refusal(""), has_reasons=True)) == ("refused", False)


@pytest.mark.parametrize("script", [
    "kill -SEGV $$", "exit 139",
    "echo 'probeproof: libdw or libelf faulted on an input file [corrupt]' >&2; exit 3"])
def test_a_crash_is_no_refusal(script):
    assert verdict(answer=ask(["sh", "-c", script], None)) == ("error", False)
