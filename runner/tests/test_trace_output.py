"""A trace that lies fails its check. Its lines are made up, so no guest boots."""

import json
from dataclasses import replace

import pytest

from probeproof_runner.grade import trace
from probeproof_runner.grade.cases import Check, Condition, Value
from probeproof_runner.grade.outputs import Observation, Probe, Trial
from probeproof_runner.grade.resolver import Refusal
from probeproof_runner.grade.results import Result
from probeproof_runner.grade.trace import Planned, observe_probe
from probeproof_runner.grade.trace_hits import UNREADABLE_CONDITION, read_lines
from probeproof_runner.grade.verdicts import judge
from probeproof_runner.guest.records import parse_records

BIG = (1 << 53) + 1
WHOLE = Check("topic", "case", None, "program", "f", "*p", "f", (Value("", "p", whole=True),),
              may_refuse=frozenset({"optimized-out"}))
ENUM = {"kind": "enum", "signed": True, "members": [
    {"name": "LOST", "value": "0xfffffffffffffffe"}, {"name": "PAID", "value": "0x12c"}]}
DEFINED = Planned(definitions=("trace /subject:0x10",), addresses=(0x10,),
                  plan=json.dumps({"types": [ENUM]}))
RECORDS = parse_records("".join(
    f'@f\tp->id\t{number}\tp->big\t{BIG}\tp->next\t0x10\tp->name\t"0x10"\tp->state\t"PAID"'
    f"\tp->kind\t-2\tp->sides[0]\t1\tp->sides[1]\t2\tp->id < 0\t{int(number < 0)}\n"
    for number in (-1, 2)))


def shown(number, **changes):
    members = {"id": number, "big": str(BIG), "next": "0x10", "name": "0x10", "state": "PAID",
               "kind": "LOST", "sides": [1, 2]} | changes
    return {"values": {"*p": {name: each for name, each in members.items() if each is not ...}}}


def verdict(*hits, check=WHOLE, answer=DEFINED):
    seen = observe_probe(Probe(check, None, answer), range(5, 6),
                         [{"event": "5"} | hit for hit in hits], Observation(records=RECORDS))
    result = Result("id", "topic", "case", "build", "arch", "suite", "trace")
    judge(result, check, answer, seen)
    return result.verdict, result.passed


def test_the_truth_passes():
    assert verdict(shown(-1), shown(9) | {"event": "6"}, shown(2)) == ("right", True)


@pytest.mark.parametrize("lie", [
    shown(3), shown("2"), shown(2.0), shown(2, big=BIG), shown(2, next="0x11"),
    shown(2, name=16), shown(2, state=300), shown(2, kind="PAID"), shown(2, sides=[2, 1]),
    shown(2, sides=[1]), shown(2, sides=[1, 2, 0]), shown(2, sides=[1, None]), shown(2, big=...),
    shown(2, invented=0), shown(2) | {"cut": ["*p"]},
    shown(2, name=...) | {"missing": {"*p.name": "fault"}},
    {"values": {}, "missing": {"*p": "fault"}}, {"values": {}, "missing": {"*p": "not-captured"}},
    {"values": {"*p": 2}}], ids=json.dumps)
def test_a_wrong_part(lie):
    assert verdict(shown(-1), lie) == ("wrong", False)


@pytest.mark.parametrize("gap", [
    shown(2, sides=...) | {"missing": {"*p.sides": "optimized-out"}},
    {"values": {}, "missing": {"*p": "optimized-out"}}, {"values": {}}], ids=json.dumps)
def test_a_gap_needs_an_omission_that_the_case_allows(gap):
    told = replace(DEFINED, refusals=(Refusal("optimized-out", "", "value", "*p", 0x10),))
    assert verdict(shown(-1), gap) == ("refused", False)
    assert verdict(shown(-1), gap, answer=told) == ("refused", True)
    assert verdict(shown(0), gap, answer=told) == ("wrong", False)
    assert verdict(shown(-1), gap, answer=told,
                   check=replace(WHOLE, may_refuse=frozenset())) == ("refused", False)


@pytest.mark.parametrize("counts, complaint", [
    (None, "without a summary"), ({"lost": 1}, "as lost"), ({"throttled": 1}, "as throttled"),
    ({"unreadable": 1}, "as unreadable"), ({"hits": 2}, "counts 2 hits, and shows 1")])
def test_a_trace_that_is_not_whole(counts, complaint):
    def text(changes):
        summary = {"summary": {"hits": 1, "lost": 0, "throttled": 0} | (changes or {})}
        return "\n".join(map(json.dumps, [shown(2), *[summary] * (changes is not None)]))

    assert read_lines(text({})) == [shown(2)]
    with pytest.raises(ValueError, match=complaint):
        read_lines(text(counts))


def test_a_failed_read_where_only_hits_are_counted():
    counted = replace(WHOLE, values=())
    assert verdict(shown(-1), shown(2), check=counted) == ("right", True)
    assert verdict(shown(-1), {"values": {}, "missing": {"*p": "fault"}},
                   check=counted) == ("error", False)


def test_an_object_is_not_its_first_member():
    first = replace(WHOLE, values=(Value("", "p->id"),))
    assert verdict(shown(-1), shown(2), check=first) == ("wrong", False)


@pytest.mark.parametrize("numbers, expected", [
    ([-1], "right"), ([2], "wrong"), ([-1, 2], "miscounted"), ([], "miscounted")])
def test_a_condition(numbers, expected):
    check = replace(WHOLE, condition=Condition("p->id < 0", "p->id < 0"))
    assert verdict(*map(shown, numbers), check=check) == (expected, expected == "right")


def test_a_misnamed_event():
    check = replace(WHOLE, event="probe/f")
    assert [verdict(shown(-1), shown(2), check=check, answer=replace(DEFINED, events=(name,)))[0]
            for name in "fg"] == ["right", "wrong"]


def test_an_unreadable_condition_fails_only_its_own_check(monkeypatch):
    probes = [Probe(replace(WHOLE, point=f"f{at}", condition=at % 2 and Condition("a", "a")),
                    None, DEFINED) for at in range(40)]
    boots = []

    def boot(_, groups):
        boots.append(groups)
        seen, again = {}, []
        for group in groups:
            own = [probe for trial in group for probe in trial.probes]
            problem = Observation(UNREADABLE_CONDITION * (probes[7] in own))
            seen |= dict.fromkeys(own, problem)
            again += [[trial] for trial in trace._split(group, problem)]
        return seen, again

    monkeypatch.setattr(trace, "_boot", boot)
    seen = trace.Trace().fire(None, [Trial(None, (), probes[:30]), Trial(None, (), probes[30:])])
    assert [probe for probe in probes if seen[probe].error] == [probes[7]]
    assert len(boots) == 4
