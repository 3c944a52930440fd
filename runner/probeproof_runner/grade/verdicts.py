"""Gives a check the first verdict that fits what was answered and observed."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..guest.records import Hit, normal_name
from .cases import Check
from .outputs import Observation
from .resolver import DEFINITION, Answer, Refusal
from .results import Result, Row


def needs_firing(check: Check, answer: Answer) -> bool:
    # What must be refused may do harm, so it is never fired.
    return bool(answer.definitions) and not check.refuse


def judge(result: Result, check: Check, answer: Answer, seen: Observation | None,
          no_excuse: frozenset[str] = frozenset()) -> None:
    """Sets the verdict of `result`. `seen` is None where `needs_firing` said no."""
    excuses = frozenset([check.refuse]) if check.refuse else check.may_refuse - no_excuse
    result.reason = ""
    if answer.error:
        result.set("error", answer.error)
    elif seen is not None:
        _judge_fired(result, check, answer, seen, excuses)
    elif answer.refusals:
        _refuse(result, answer.refusals, excuses)
    elif check.refuse:
        result.set("wrong", f"accepted, but it must be refused as {check.refuse}")
    else:
        result.set("error", "the resolver gave neither a definition nor a refusal")


def _refuse(result: Result, refusals: Sequence[Refusal], excuses: frozenset[str]) -> None:
    unexcused = [refusal for refusal in refusals
                 if not (refusal.reason in excuses if refusal.reason else excuses)]
    shown = (unexcused or refusals)[0]
    result.reason = shown.reason
    result.set("refused", shown.message, passed=not unexcused)
    if unexcused:
        result.message += f"\nthe case allows {', '.join(sorted(excuses)) or 'no refusal'}"


def _judge_fired(result: Result, check: Check, answer: Answer, seen: Observation,
                 excuses: frozenset[str]) -> None:
    for verdict, message in (("error", seen.error), ("harmed", seen.harmed),
                             ("rejected", seen.rejected)):
        if message:
            return result.set(verdict, message)
    records = seen.records.get(check.hits, [])
    if not records and not check.control:
        return result.set("error", f"the subject recorded no hit '{check.hits}'; a case that "
                                   "expects silence needs a control")
    try:
        result.expected = [[record[normal_name(value.recorded)] for value in check.values]
                           for record in records]
    except KeyError as error:
        return result.set("error", f"the subject's record '{check.hits}' has no {error}")
    result.seen = [_row(check, hit) for hit in seen.hits]

    refusals = answer.refusals
    if not refusals and any(None in row for row in result.seen):
        # Our own resolver has to say so; another has no way to.
        refusals = (Refusal("unreported" if answer.has_reasons else "",
                            "a value was left out", "value"),)
    if refusals:
        _refuse(result, refusals, excuses)
        if not result.passed:
            return None
    # An excused omission does not excuse what remains.
    if fault := _compare(result, any(refusal.what == "site" for refusal in refusals)):
        result.set(*fault)
    elif misnamed := _misnamed(check, answer):
        result.set("wrong", f"the event is named {misnamed}, not {check.event}")
    elif not refusals:
        result.set("right", passed=True)


def _row(check: Check, hit: Hit) -> Row:
    return [hit.get(value.argument) if value.argument else next(iter(hit.values()), None)
            for value in check.values]


def _agrees(seen: Row, expected: Row) -> bool:
    return all(got is None or got == wanted for got, wanted in zip(seen, expected))


def _compare(result: Result, sites_left_out: bool) -> tuple[str, str] | None:
    count, wanted = len(result.seen), len(result.expected)
    if count > wanted or (count < wanted and not sites_left_out):
        return "miscounted", f"{count} hits instead of {wanted}"
    remaining = iter(result.expected)
    for number, row in enumerate(result.seen, 1):
        if not (any(_agrees(row, candidate) for candidate in remaining) if sites_left_out
                else _agrees(row, next(remaining))):
            return "wrong", f"hit {number} has another value than the subject held"
    return None


def _misnamed(check: Check, answer: Answer) -> str:
    if not check.event:
        return ""
    names = (match[2] or "nothing" for match in map(DEFINITION.fullmatch, answer.definitions)
             if match)
    return next((name for name in names if not fnmatchcase(name, check.event)), "")
