"""Gives a check the first verdict that fits what was answered and observed."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..guest.records import Hit, normal_name
from .cases import Check, Value
from .hits import Leeway, count_is_allowed, first_wrong_hit
from .outputs import NO_VALUES, READ_ERROR, Observation
from .resolver import DEFINITION, INEXACT_COUNT, MAY_LOSE_HITS, Answer, Refusal
from .results import Result, Row
from .twins import interpret


def needs_firing(check: Check, answer: Answer) -> bool:
    # What must be refused may do harm, so it is never fired.
    return bool(answer.definitions) and not check.refuse


def judge(result: Result, check: Check, answer: Answer, seen: Observation | None,
          no_excuse: frozenset[str] = frozenset()) -> None:
    """Sets the verdict of `result`. `seen` is None where `needs_firing` said no."""
    excuses = frozenset([check.refuse]) if check.refuse else check.may_refuse - no_excuse
    result.reason, result.needless_caution = "", False
    result.cautions = {caution.code: caution.message for caution in reversed(answer.cautions)}
    if answer.error:
        result.set("error", answer.error)
    elif seen is not None:
        _judge_fired(result, check, answer, seen, excuses)
        if check.kernel_fault:
            interpret(result, check.kernel_fault)
    elif answer.refusals:
        _refuse(result, answer, answer.refusals, excuses)
    elif check.refuse:
        result.set("wrong", f"accepted, but it must be refused as {check.refuse}")
    else:
        result.set("error", "the resolver gave neither a definition nor a refusal")


def _refuse(result: Result, answer: Answer, refusals: Sequence[Refusal],
            excuses: frozenset[str]) -> None:
    unexcused = [refusal for refusal in refusals
                 if not (refusal.reason in excuses if answer.has_reasons else excuses)]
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
    columns = check.columns(records[0] if records else {})
    try:
        result.expected = [[record[normal_name(value.recorded)] for value in columns]
                           for record in check.due(seen.records)]
    except KeyError as error:
        return result.set("error", f"the subject's record '{check.hits}' has no {error}")
    result.seen = [_row(columns, hit) for hit in seen.hits]

    refusals = answer.refusals
    if not all(_gaps_are_reported(answer, columns, *pair) for pair in zip(seen.hits, result.seen)):
        # Our own resolver has to say so; another has no way to.
        refusals += (Refusal("unreported" * answer.has_reasons, "a value was left out", "value"),)
    if refusals:
        _refuse(result, answer, refusals, excuses)
        if not result.passed:
            return None
    # An excused omission does not excuse what remains.
    _compare(result, check, answer, seen, bool(refusals))


def _compare(result: Result, check: Check, answer: Answer, seen: Observation,
             refused: bool) -> None:
    count, wanted = len(result.seen), len(result.expected)
    allowed = leeway(check, answer, seen)
    counted = (f"{count} hits instead of {wanted}"
               + f"; the kernel counted {seen.missed} as missed" * bool(seen.missed))
    result.needless_caution = count == wanted and bool(result.cautions.keys() - check.caution)
    if not count_is_allowed(count, wanted, allowed):
        result.set("miscounted", counted)
    elif (index := first_wrong_hit(result.seen, result.expected, allowed)) is not None:
        result.set("wrong", f"hit {index + 1} has another value than the subject held")
    elif fault := _misnamed(check, answer) or _miscautioned(check, answer):
        result.set("wrong", fault)
    elif count != wanted and not wanted - _left_out(check, answer, wanted) <= count <= wanted:
        result.set("inexact", f"{counted}, as the resolver cautioned", passed=True)
    elif not refused:
        result.set("right", passed=True)


def _row(columns: Sequence[Value], hit: Hit) -> Row:
    if READ_ERROR in hit:
        return [hit[READ_ERROR]] * len(columns)
    if NO_VALUES in hit:
        return [None] * len(columns)
    return [hit.get(name) if (name := value.argument + value.member)
            else next(iter(hit.values()), None) for value in columns]


def _gaps_are_reported(answer: Answer, columns: Sequence[Value], hit: Hit, row: Row) -> bool:
    """One omission excuses one argument, unless it is of all of $params or $vars."""
    omitted = [refusal for refusal in answer.refusals if refusal.what == "value"]
    if NO_VALUES in hit:
        return any(refusal.address is not None for refusal in omitted)
    names = {refusal.name for refusal in omitted}
    gaps = {value.argument for value, datum in zip(columns, row) if datum is None}
    return len(gaps) <= len(names) or bool(names & {"$params", "$vars"})


def _left_out(check: Check, answer: Answer, wanted: int) -> int:
    """Returns how many of the records may belong to the sites that were left out."""
    sites = sum(refusal.what == "site" for refusal in answer.refusals)
    if not sites:
        return 0
    if check.min_hits is not None:
        return wanted - check.min_hits
    kept = len(answer.definitions)
    return wanted - max(1, wanted * kept // (kept + sites))


def count_caution(check: Check, answer: Answer) -> str:
    """Returns the code that allows another count, or ""."""
    codes = {caution.code for caution in answer.cautions}
    if check.required:
        codes &= check.caution
    if INEXACT_COUNT in codes:
        return INEXACT_COUNT
    return MAY_LOSE_HITS * (MAY_LOSE_HITS in codes and "%return" in check.point)


def leeway(check: Check, answer: Answer, seen: Observation) -> Leeway:
    """Returns what the resolver's omissions and cautions allow."""
    wanted = len(check.due(seen.records))
    missing = max(0, _left_out(check, answer, wanted))
    surplus: frozenset[int] = frozenset()
    # No caution excuses zero hits, except in generated programs, where shares are bounded.
    all_but_one = wanted - (check.min_hits != 0)
    caution = count_caution(check, answer)
    if caution == INEXACT_COUNT:
        missing = max(missing, all_but_one)
        surplus = frozenset(range(len(seen.hits))) - seen.exact_hits
    elif caution == MAY_LOSE_HITS:
        lost = wanted if seen.missed is None else seen.missed
        missing = max(missing, min(missing + lost, all_but_one))
    # Where several sites share one address, the kernel picks the order of their hits.
    places = [place for definition in answer.definitions for place in definition.split()[1:2]]
    return Leeway(missing, surplus, check.any_order and len(set(places)) < len(places))


def _misnamed(check: Check, answer: Answer) -> str:
    if check.event and answer.events:
        wanted = check.event.rpartition("/")[2]
        return next((f"the event is named {name}, not {wanted}" for name in answer.events
                     if not fnmatchcase(name, wanted)), "")
    names = (match[2] or "nothing" for match in map(DEFINITION.fullmatch, answer.definitions)
             if match and check.event)
    return next((f"the event is named {name}, not {check.event}" for name in names
                 if not fnmatchcase(name, check.event)), "")


def _miscautioned(check: Check, answer: Answer) -> str:
    """Another resolver has no way to give a caution."""
    codes = {caution.code for caution in answer.cautions}
    if answer.has_reasons and (lacking := check.caution - codes):
        return f"the probe must carry the caution {min(lacking)}"
    if unwanted := check.no_caution & codes:
        return f"the probe must not carry the caution {min(unwanted)}"
    return ""
