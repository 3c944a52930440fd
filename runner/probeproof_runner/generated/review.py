"""Gets evidence on what the records cannot settle: wrong values, missing hits and lost lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ..distro.guests import Guest
from ..grade.resolver import INEXACT_COUNT
from ..guest.records import Datum, normal_name
from ..host.placeholders import find_marker, symbols
from ..host.subjects import Built, Subject, build
from ..util.elf import addresses_of
from ..util.errors import RunnerError
from ..util.process import output, require
from .blame import Column, Reading, WrongValue
from .causes import cause_of
from .gdb import Question, ask_gdb
from .trials import INLINED_RETURN, Outcome, Task

# gdb fills new frames with these, so an uninitialised slot is wrong in at least one run.
FILLINGS = (0xa5, 0x5a)
SHOWN_HITS = 12


def review(guest: Guest, outcomes: Iterable[Outcome]) -> None:
    by_subject: dict[Subject, list[Outcome]] = defaultdict(list)
    for each in outcomes:
        if _is_wrong_variable(each) or _lacks_hits(each):
            by_subject[each.task.subject].append(each)
        elif each.result.reason == "no-line" and not each.result.passed:
            _review_lost_line(guest, each)
    for subject, group in by_subject.items():
        try:
            _review_program(guest, subject, group)
        except RunnerError as error:
            for each in group:
                each.result.passed = False
                each.result.message += f"\ngdb gave no opinion: {error}"


def _review_lost_line(guest: Guest, outcome: Outcome) -> None:
    """Even at -O0, a compiler drops a statement such as `switch (x - x)`."""
    task, result = outcome.task, outcome.result
    if task.site.kind != "line" or result.verdict != "refused":
        return
    built = build(task.subject, guest)
    # pyelftools 0.29 cannot read clang's DWARF 5 line tables.
    table = output([require("readelf"), "--debug-dump=decodedline", _probed(built)])
    lines = re.findall(rf"^{re.escape(task.site.source_name)} +(\d+) ", table, re.M)
    if lines and str(find_marker(task.subject, task.site.label)[1]) not in lines:
        result.set("refused", "the line table has no row for this line", passed=True)


def _is_wrong_variable(outcome: Outcome) -> bool:
    return (outcome.result.verdict == "wrong" and outcome.task.site.kind != "return"
            and "wrong" in outcome.result.values.values())


def _lacks_hits(outcome: Outcome) -> bool:
    """Did it pass only because sites were left out?"""
    result = outcome.result
    return (result.passed and result.verdict != "skipped"
            and len(result.seen) < len(result.expected)
            and any(each.what == "site" for each in outcome.answer.refusals)
            and INEXACT_COUNT not in result.cautions)


def _review_program(guest: Guest, subject: Subject, outcomes: Sequence[Outcome]) -> None:
    built = build(subject, guest)
    if short := [each for each in outcomes if _lacks_hits(each)]:
        counts = map(len, ask_gdb(guest, built, [
            question for each in short for question in _about_count(_probed(built), each)],
            FILLINGS[0]))
        for each in short:
            settle_count(each, *islice(counts, 2))
    wrong = [each for each in outcomes if _is_wrong_variable(each)]
    unread = []
    for each, readings, places in _read_values(guest, built, wrong):
        settle_value(each, readings, places)
        if each.result.verdict == "wrong" and None in readings[0].at_our_addresses:
            unread.append(each)
    if unread and subject.compiler == "clang" and "-gdwarf-5" in subject.flags:
        _review_mixed_types(guest, subject, built, unread)


def _review_mixed_types(guest: Guest, subject: Subject, built: Built,
                        unread: Sequence[Outcome]) -> None:
    """gdb rejects clang's DWARF 5 expressions that mix types. Those of its DWARF 4 have none."""
    twin = build(replace(subject, flags=(*subject.flags, "-gdwarf-4")), guest)
    if _code(twin) == _code(built):
        for each, readings, places in _read_values(guest, twin, unread):
            if _wrong_value(each).is_repeated(readings):
                each.result.message += "\nthe same code with DWARF 4:"
                settle_value(each, readings, places)
    unread = [each for each in unread if not each.result.gdb_agrees]
    for each, readings, places in _read_values(guest, built, unread, untyped=True):
        if _wrong_value(each).is_repeated(readings):
            each.result.message += "\nwith each conversion's type dropped:"
            settle_value(each, readings, places, is_changed=True)


def _probed(built: Built) -> Path:
    return built.library or built.program


def _read_values(guest: Guest, built: Built, outcomes: Sequence[Outcome], untyped: bool = False
                 ) -> Iterator[tuple[Outcome, list[Reading], Column]]:
    questions = [question for each in outcomes for question in _about_value(_probed(built), each)]
    answers = zip(*(ask_gdb(guest, built, questions, filling, untyped)
                    for filling in FILLINGS if questions))
    for each in outcomes:
        ours, own, places = islice(answers, 3)
        yield each, [Reading(_passing(each.task, here), _passing(each.task, there))
                     for here, there in zip(ours, own)], places[0]


def _passing(task: Task, values: Column) -> Column:
    """Leaves out the hits that the task's condition stops."""
    test = task.comparison
    return [value for value in values
            if not test or not isinstance(value, int) or test.holds_for(value)]


def _code(built: Built) -> tuple[int, int, bytes]:
    with _probed(built).open("rb") as stream:
        text = ELFFile(stream).get_section_by_name(".text")
        return text["sh_addr"], text["sh_offset"], text.data()


def _addresses(file: Path, definitions: Sequence[str]) -> list[int]:
    """Returns the link-time addresses at which the kernel was told to probe."""
    return addresses_of(file, [int(line.split()[1].rpartition(":")[2], 0) for line in definitions])


def _about_value(file: Path, outcome: Outcome) -> Iterator[Question]:
    """gdb would put an inlined entry just where DWARF says, so it gets the first line instead."""
    task, site = outcome.task, outcome.task.site
    label = site.label if site.kind == "line" else site.first_line
    line = find_marker(task.subject, label)[1] if label in task.sample.records else 0
    visible, fetch = line * (site.kind == "line"), site.values[0].fetch
    ours = Question(_addresses(file, outcome.result.definitions), (), "", site.function, visible,
                    fetch)
    yield ours
    yield Question((), (), f"{site.source_name}:{line}" * bool(line), site.function, visible, fetch)
    yield replace(ours, place=True)


def _out_of_line(file: Path, function: str) -> list[int]:
    """Returns the addresses of a function and its clones, without its parts and thunks."""
    mangled = "".join(f"{len(name)}{name}" for name in function.split("::"))
    pattern = re.compile(rf"({function}|_Z[LN]?{mangled}\w*)(\.(?!part|cold)\w+)*")
    return sorted({address for name, address in symbols(file).items() if pattern.fullmatch(name)})


def _about_count(file: Path, outcome: Outcome) -> Iterator[Question]:
    yield Question([each.address for each in outcome.answer.refusals
                    if each.what == "site" and each.reason != INLINED_RETURN and each.address])
    yield Question(entries=_out_of_line(file, outcome.task.site.function))


def _calls(task: Task) -> int:
    return sum(len(task.sample.records.get(label, ()))
               for label, site in task.sample.program.sites().items()
               if site.kind == "entry" and site.function == task.site.function)


def settle_count(outcome: Outcome, passes: int, calls_out_of_line: int) -> None:
    """Fails the check unless `passes` through the omitted sites explain the missing hits."""
    result = outcome.result
    if any(each.reason == INLINED_RETURN for each in outcome.answer.refusals):
        passes += max(0, _calls(outcome.task) - calls_out_of_line)
    if len(result.seen) + passes < len(result.expected):
        result.set("miscounted", f"{len(result.seen)} hits instead of {len(result.expected)}, and "
                                 f"gdb sees only {passes} at the sites that were left out")
        result.values = {}


def _shown(values: Column) -> str:
    return ", ".join("nothing" if value is None else str(value)
                     for value in values[:SHOWN_HITS]) or "no hit"


def _ever_held(task: Task) -> set[Datum]:
    name = normal_name(task.site.values[0].fetch)
    return {record[name] for label, site in task.sample.program.sites().items()
            if site.function == task.site.function
            for record in task.sample.records.get(label, ()) if name in record}


def _wrong_value(outcome: Outcome) -> WrongValue:
    result, task = outcome.result, outcome.task
    seen, held = ([row[0] for row in rows] for rows in (result.seen, result.expected))
    return WrongValue(seen, held, corrected=bool(outcome.answer.quirks),
                      same_point=task.site.kind == "line" or not task.subject.optimised)


def settle_value(outcome: Outcome, readings: Sequence[Reading], places: Column,
                 is_changed: bool = False) -> None:
    """With `is_changed`, gdb has read DWARF that the compiler did not write."""
    result, value = outcome.result, _wrong_value(outcome)
    blame = replace(value, corrected=value.corrected or is_changed).blame(readings)
    result.gdb_agrees, result.gdb_confirms = value.misdescribed(readings), blame == "compiler"
    result.message += (f"\ngdb reads {_shown(readings[0].at_our_addresses)} at the same addresses"
                       f"\ngdb reads {_shown(readings[0].at_its_own)} at its own breakpoint")
    if outcome.answer.quirks:
        result.message += f"\nthe site was shaped by {', '.join(sorted(outcome.answer.quirks))}"
    if blame != "wrong":
        result.cause = cause_of(value, readings, places, _ever_held(outcome.task))
    if blame == "undecided":
        result.set(blame, result.message, passed=True)
        result.values = dict.fromkeys(result.values, blame)
