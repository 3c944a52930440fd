"""Fires the sites of generated programs, each with all its values, and judges every value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from generator.program import Site
from generator.program import Value as SiteValue
from generator.writer import LAST_RECORD

from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.cases import OPTIMISER_REASONS, Check, Value
from ..grade.hits import Leeway, first_wrong_hit
from ..grade.outputs import READ_ERROR, Observation, Output, Probe, Trial
from ..grade.resolver import Answer, Refusal, Request, Resolver
from ..grade.results import Result
from ..grade.verdicts import leeway
from ..guest.records import Hit
from ..host.subjects import Subject
from .samples import Build, Sample

TOPIC = "generated"
# What tracefs cannot express in any build, and what an optimiser can do to a whole site.
TRACEFS_REASONS = frozenset({"computed-value", "signed-bitfield", "limit"})
INLINED_RETURN = "inlined-return"
SITE_REASONS = frozenset({"no-line", "not-found", "bad-instruction", "unseen-return",
                          INLINED_RETURN})


def _excuses(subject: Subject) -> frozenset[str]:
    if subject.optimised:
        return TRACEFS_REASONS | OPTIMISER_REASONS | SITE_REASONS
    # Even at -O0, clang loses a struct passed by reference once its register is reused.
    return TRACEFS_REASONS | {"optimized-out"} if subject.compiler == "clang" else TRACEFS_REASONS


@dataclass(frozen=True)
class Task:
    sample: Sample
    build: Build
    site: Site
    skip: str = ""

    @property
    def subject(self) -> Subject:
        return self.build.subject(self.sample.sources)

    def with_values(self, values: Iterable[SiteValue]) -> "Task":
        return replace(self, site=replace(self.site, values=tuple(values)))

    def check(self) -> Check:
        subject, fetches = self.subject, [value.fetch for value in self.site.values]
        excuses = _excuses(subject).union(self.site.may_refuse)
        return Check(
            TOPIC, f"{self.sample.name}-{self.site.label}", subject, self.build.target,
            self.site.point, " ".join(f"a{index}={each}" for index, each in enumerate(fetches)),
            self.site.label, tuple(Value(f"a{index}", each) for index, each in enumerate(fetches)),
            # Hits that are missing for a site that was left out are counted under gdb.
            may_refuse=excuses, min_hits=0, any_order=True, skip=self.skip)

    @property
    def id(self) -> str:
        return f"{TOPIC}/{self.sample.name}-{self.site.label}/{self.subject.name}"


def tasks_of(sample: Sample, build: Build) -> list[Task]:
    """Returns a task for each site that the program passes."""
    return [Task(sample, build, site) for label, site in sample.program.sites().items()
            if label in sample.records]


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
        point, *arguments = request.spec.split()
        refused: dict[str, Refusal] = {}

        def ask(wanted: Sequence[str]) -> Answer:
            return self.inner.resolve(replace(request, spec=" ".join([point, *wanted])), resolver)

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
        self.specs[answer.command] = " ".join([point, *arguments])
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
    return [column for column in range(len(result.expected[0]))
            if first_wrong_hit([[row[column]] for row in result.seen],
                               [[row[column]] for row in result.expected], allowed) is not None]


def _split(outcome: Outcome, allowed: Leeway, refused: dict[str, Refusal]) -> Iterator[Outcome]:
    """Gives each wrong value a result of its own, and says what became of the others."""
    task, result = outcome.task, outcome.result
    compared = result.verdict == "wrong" or result.passed
    wrong = _wrong_columns(result, allowed) if result.verdict == "wrong" else []
    for column, value in enumerate(task.site.values):
        if refusal := refused.get(f"a{column}={value.fetch}"):
            result.values[value.fetch] = refusal.reason or "refused"
        elif column in wrong:
            yield Outcome(task.with_values([value]), replace(
                result, id=f"{result.id}/{value.fetch}", values={value.fetch: "wrong"}, reason="",
                message=f"a{column} ({value.fetch}) has another value than the subject held",
                expected=[[row[column]] for row in result.expected],
                seen=[[row[column]] for row in result.seen]), outcome.answer)
        elif compared and any(row[column] is not None for row in result.seen):
            result.values[value.fetch] = "right"
        elif compared and result.verdict != "skipped":
            result.values[value.fetch] = "site-left-out"
    if wrong:
        inexact = result.cautions and len(result.seen) != len(result.expected)
        result.set("inexact" if inexact else "right", passed=True)
    if result.values or not wrong:
        yield outcome


def _run(batch: Batch, tasks: Sequence[Task]) -> Iterator[tuple[list[Outcome], bool]]:
    """Yields each task's outcomes, and whether a failed read cost it all of a hit's values."""
    output = _Lenient(batch.output, {task.subject: task.sample.records for task in tasks})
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
    return outcomes
