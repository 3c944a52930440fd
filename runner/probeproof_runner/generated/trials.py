"""Fires the sites of generated programs, each with all its values, and judges every value."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from generator.program import Program, Site
from generator.program import Value as SiteValue
from generator.writer import LAST_RECORD

from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.cases import OPTIMISER_REASONS, Check, Condition, Value
from ..grade.hits import Leeway, first_wrong_hit
from ..grade.outputs import READ_ERROR, Observation, Output, Probe, Trial
from ..grade.resolver import Answer, Refusal, Request, Resolver
from ..grade.results import Result
from ..grade.trace_hits import UNREADABLE_CONDITION
from ..grade.verdicts import leeway
from ..guest.records import Datum, Hit, normal_name
from ..host.subjects import Subject
from .samples import Build, Sample

TOPIC = "generated"
# What tracefs cannot express in any build, and what an optimiser can do to a whole site.
TRACEFS_REASONS = frozenset({"computed-value", "signed-bitfield", "limit"})
INLINED_RETURN = "inlined-return"
SITE_REASONS = frozenset({"no-line", "not-found", "bad-instruction", "unseen-return",
                          INLINED_RETURN})
CONDITION_EVERY = 4
COMPARISONS = {"==": operator.eq, "<": operator.lt, "!=": operator.ne, ">=": operator.ge,
               ">": operator.gt}


def _excuses(subject: Subject) -> frozenset[str]:
    if subject.optimised:
        return TRACEFS_REASONS | OPTIMISER_REASONS | SITE_REASONS
    # Even at -O0, clang loses a struct passed by reference once its register is reused.
    return TRACEFS_REASONS | {"optimized-out"} if subject.compiler == "clang" else TRACEFS_REASONS


@dataclass(frozen=True)
class Comparison:
    fetch: str
    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.fetch} {self.sign} {self.number}{'u' * (self.number >= 1 << 63)}"

    def holds_for(self, value: Datum) -> bool:
        return bool(COMPARISONS[self.sign](value, self.number))

    def holds(self, record: Hit) -> bool:
        return self.holds_for(record[normal_name(self.fetch)])


@dataclass(frozen=True)
class Task:
    sample: Sample
    build: Build
    site: Site
    skip: str = ""
    whole: bool = False  # its values are the members of objects that are asked for whole
    comparison: Comparison | None = None  # the site's condition

    @property
    def subject(self) -> Subject:
        return self.build.subject(self.sample.sources)

    def with_values(self, values: Iterable[SiteValue]) -> "Task":
        return replace(self, site=replace(self.site, values=tuple(values)))

    def site_in(self, program: Program) -> Site | None:
        """Returns the site with all the values that such a task can have there."""
        site = program.sites().get(self.site.label)
        return replace(site, values=site.members) if site and self.whole else site

    def arguments(self) -> list[str]:
        """Returns the argument that gives each value. The members of an object share one."""
        fetches = [value.whole or value.fetch for value in self.site.values]
        return [f"a{fetches.index(each) if self.whole else index}={each}"
                for index, each in enumerate(fetches)]

    def records(self) -> list[Hit]:
        """Returns the site's records, which also say whether its condition holds."""
        test = self.comparison
        return [record | ({normal_name(str(test)): int(test.holds(record))} if test else {})
                for record in self.sample.records[self.site.label]]

    def check(self) -> Check:
        subject, arguments, test = self.subject, self.arguments(), self.comparison
        excuses = _excuses(subject).union(self.site.may_refuse)
        return Check(
            TOPIC, f"{self.sample.name}-{self.site.label}", subject, self.build.target,
            self.site.point, " ".join(dict.fromkeys(arguments)), self.site.label,
            tuple(Value(argument.partition("=")[0], value.fetch, member=value.member)
                  for argument, value in zip(arguments, self.site.values)),
            condition=Condition(str(test), str(test)) if test else None,
            # Hits that are missing for a site that was left out are counted under gdb.
            may_refuse=excuses, min_hits=0, any_order=True, skip=self.skip)

    @property
    def site_id(self) -> str:
        return f"{TOPIC}/{self.sample.name}-{self.site.label}/{self.subject.name}"

    @property
    def id(self) -> str:
        return self.site_id + "/whole" * self.whole + "/if" * bool(self.comparison)


def tasks_of(sample: Sample, build: Build) -> list[Task]:
    """Returns a task for each site that the program passes."""
    return [Task(sample, build, site) for label, site in sample.program.sites().items()
            if label in sample.records]


def _with_condition(task: Task, number: int) -> Iterator[Task]:
    """Compares the integer that takes the most values at the site with the middle one of them."""
    records = task.records()
    held = {value: sorted({datum for record in records
                           if isinstance(datum := record[normal_name(value.fetch)], int)})
            for value in task.site.values}
    if value := max(filter(held.__getitem__, held), key=lambda each: len(held[each]), default=None):
        # C has no literal for the lowest number.
        middle = max(held[value][len(held[value]) // 2], 1 - (1 << 63))
        sign = list(COMPARISONS)[number % len(COMPARISONS)]
        yield replace(task.with_values([value]), comparison=Comparison(value.fetch, sign, middle))


def trace_tasks(tasks: Sequence[Task]) -> Iterator[Task]:
    """Yields further tasks for some of a program's sites, which only trace can take."""
    for task in tasks:
        if task.site.members:
            yield replace(task.with_values(task.site.members), whole=True)
    for number, task in enumerate(tasks[::CONDITION_EVERY]):
        yield from _with_condition(task, number)


def _suspects(message: str, arguments: Sequence[str]) -> list[str]:
    """Returns the arguments that a refusal is about, going by the first name that it quotes."""
    quoted = re.search(r"'([^']+)'", message)
    return [each for each in arguments
            if quoted and re.match(rf"\w+={re.escape(quoted[1])}(?!\w)", each)]


@dataclass
class _Lenient:
    """Wraps an output: retries a spec without its refused values, and supplies the records."""

    inner: Output
    records: dict[Subject, dict[str, list[Hit]]]
    refused: dict[str, dict[str, Refusal]] = field(default_factory=dict)  # by command, argument
    specs: dict[str, str] = field(default_factory=dict)  # what was accepted, by command
    fired: dict[Check, tuple[Answer, Observation]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name, self.no_excuse = self.inner.name, self.inner.no_excuse
        self.guest_rate = self.overall_rate = 0.0

    def skip_reason(self, check: Check, resolver: Resolver) -> str:
        return self.inner.skip_reason(check, resolver)

    def resolve(self, request: Request, resolver: Resolver) -> Answer:
        head, *condition = re.split(r" (?=if )", request.spec)
        point, *arguments = head.split()
        refused: dict[str, Refusal] = {}

        def ask(wanted: Sequence[str]) -> Answer:
            spec = " ".join([point, *wanted, *condition])
            return self.inner.resolve(replace(request, spec=spec), resolver)

        while (answer := ask(arguments)).refusals and not answer.definitions and arguments:
            if suspects := _suspects(answer.refusals[0].message, arguments):
                found = dict.fromkeys(suspects, answer.refusals[0])
            elif not ask([]).definitions:
                break
            elif not (found := {each: alone.refusals[0] for each in arguments
                                if not (alone := ask([each])).definitions and alone.refusals}):
                break
            refused |= found
            arguments = [each for each in arguments if each not in found]
        self.refused[answer.command] = refused
        self.specs[answer.command] = " ".join([point, *arguments, *condition])
        return replace(answer, refusals=answer.refusals + tuple(
            replace(refusal, what="value", name=name) for name, refusal in refused.items()))

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        accepted = {probe: replace(probe, request=replace(
                        probe.request, spec=self.specs[probe.answer.command]))
                    for trial in trials for probe in trial.probes}
        seen = self.inner.fire(kernel, [
            replace(trial, probes=[accepted[probe] for probe in trial.probes]) for trial in trials])
        judged = {probe: self._with_records(probe, seen[sent]) for probe, sent in accepted.items()}
        self.fired |= {probe.check: (probe.answer, each) for probe, each in judged.items()}
        return judged

    def _with_records(self, probe: Probe, seen: Observation) -> Observation:
        records = self.records[probe.check.subject]
        if not (seen.error or seen.harmed or seen.rejected
                or seen.records.get(LAST_RECORD) == records[LAST_RECORD]):
            return Observation("this build computes another result than the recording build")
        return replace(seen, records=records)


@dataclass
class Outcome:
    task: Task
    result: Result
    answer: Answer = Answer()


def _wrong_columns(result: Result, allowed: Leeway) -> list[int]:
    """Among surplus hits, one column alone may fit others than the rest of its rows do."""
    def fit(columns: Sequence[int]) -> bool:
        seen, expected = ([[row[column] for column in columns] for row in rows]
                          for rows in (result.seen, result.expected))
        return first_wrong_hit(seen, expected, allowed) is None

    columns = range(len(result.expected[0]))
    return ([column for column in columns if not fit([column])]
            or [column for column in columns
                if not fit(columns) and fit([other for other in columns if other != column])])


def _split(outcome: Outcome, allowed: Leeway, refused: dict[str, Refusal]) -> Iterator[Outcome]:
    """Gives each wrong value a result of its own, and says what became of the others."""
    task, result = outcome.task, outcome.result
    compared = result.verdict == "wrong" or result.passed
    wrong = _wrong_columns(result, allowed) if result.verdict == "wrong" else []
    for column, (value, argument) in enumerate(zip(task.site.values, task.arguments())):
        name = argument.partition("=")[0]
        if refusal := refused.get(argument):
            result.values[value.fetch] = refusal.reason or "refused"
        elif column in wrong:
            yield Outcome(task.with_values([value]), replace(
                result, id=f"{result.id}/{value.fetch}", values={value.fetch: "wrong"}, reason="",
                message=f"{name} ({value.fetch}) has another value than the subject held",
                expected=[[row[column]] for row in result.expected],
                seen=[[row[column]] for row in result.seen]), outcome.answer)
        elif compared and any(row[column] is not None for row in result.seen):
            result.values[value.fetch] = "right"
        elif compared and result.verdict != "skipped":
            result.values[value.fetch] = next(
                (each.reason for each in outcome.answer.refusals
                 if task.whole and each.name == name), "site-left-out")
    if wrong:
        inexact = result.cautions and len(result.seen) != len(result.expected)
        result.set("inexact" if inexact else "right", passed=True)
    if result.values or not wrong:
        yield outcome


def _run(batch: Batch, tasks: Sequence[Task]) -> Iterator[tuple[list[Outcome], bool]]:
    """Yields each task's outcomes, and whether a failed read cost it all of a hit's values."""
    output = _Lenient(batch.output, {task.subject: dict(task.sample.records) for task in tasks})
    for task in tasks:
        if task.comparison:
            output.records[task.subject][task.site.label] = task.records()
    lenient = replace(batch, output=output)
    checks = [task.check() for task in tasks]
    results = lenient.run(checks)
    batch.console, batch.broken = batch.console or lenient.console, batch.broken or lenient.broken
    for task, check, result in zip(tasks, checks, results):
        result.id, result.case = task.id, task.sample.name
        result.spec = output.specs.get(result.resolver_command, result.spec)
        if result.verdict == "refused" and not (result.definitions or task.subject.optimised):
            result.set("refused", f"{result.message}\nan unoptimised build keeps every site")
        answer, seen = output.fired.get(check, (Answer(), Observation()))
        yield (list(_split(Outcome(task, result, answer), leeway(check, answer, seen),
                           output.refused.get(result.resolver_command, {}))),
               result.verdict != "miscounted" and any(READ_ERROR in hit for hit in seen.hits))


def _set_conditions_aside(outcomes: Sequence[Outcome]) -> None:
    """A condition on a value that is wrong or lost says nothing more. The value keeps its blame."""
    plain = {(each.task.site_id, fetch): verdict for each in outcomes
             if each.task.id == each.task.site_id for fetch, verdict in each.result.values.items()}
    for each in outcomes:
        test, result = each.task.comparison, each.result
        if (test and (not result.passed or len(result.seen) < len(result.expected))
                and (result.verdict in ("wrong", "miscounted", "refused")
                     or result.message == UNREADABLE_CONDITION)
                and plain.get((each.task.site_id, test.fetch), "right") != "right"):
            result.set("skipped", f"{test.fetch} is not right without a condition", passed=True)
            result.values = {}


def run_tasks(batch: Batch, tasks: Sequence[Task]) -> list[Outcome]:
    """Boots once, and once more if anything fails. `batch` learns whether the guest was lost.

    BPF does not tell which of a site's reads failed, so those values are then fired one by one.
    """
    outcomes, singles = [], []
    for group, faulted in _run(batch, tasks):
        wrong = [each for each in group if "wrong" in each.result.values.values()]
        if faulted and len(wrong) > 1:
            singles += wrong
        outcomes += group
    for spoilt, (group, _) in zip(singles, _run(batch, [each.task for each in singles])):
        spoilt.result = replace(group[0].result, id=spoilt.result.id)
        spoilt.answer = group[0].answer
    _set_conditions_aside(outcomes)
    return outcomes
