"""Fires the sites of generated programs, each with all its values, and judges every value."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from generator.program import Site
from generator.writer import LAST_RECORD

from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.cases import OPTIMISER_REASONS, Check, Value
from ..grade.outputs import Observation, Output, Probe, Trial
from ..grade.resolver import Answer, Refusal, Request, Resolver
from ..grade.results import Result
from ..guest.records import Hit
from ..host.subjects import Subject
from .samples import Build, Sample

TOPIC = "generated"
# What tracefs cannot express in any build, and what an optimiser can do to a whole site.
TRACEFS_REASONS = frozenset({"computed-value", "signed-bitfield", "limit"})
SITE_REASONS = frozenset({"no-line", "not-found", "bad-instruction"})


def _excuses(subject: Subject) -> frozenset[str]:
    if subject.optimised:
        return TRACEFS_REASONS | OPTIMISER_REASONS | SITE_REASONS
    # Even at -O0, clang loses a struct parameter that came by reference with its register.
    return TRACEFS_REASONS | {"optimized-out"} if subject.compiler == "clang" else TRACEFS_REASONS


@dataclass(frozen=True)
class Task:
    sample: Sample
    build: Build
    site: Site

    @property
    def subject(self) -> Subject:
        return self.build.subject(self.sample.source)

    def check(self) -> Check:
        subject, fetches = self.subject, [value.fetch for value in self.site.values]
        return Check(
            TOPIC, f"{self.sample.name}-{self.site.label}", subject, self.build.target,
            self.site.point, " ".join(f"a{index}={each}" for index, each in enumerate(fetches)),
            self.site.label, tuple(Value(f"a{index}", each) for index, each in enumerate(fetches)),
            may_refuse=_excuses(subject), min_hits=0)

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
    """An output that drops the values for which a spec is refused, and knows the records."""

    inner: Output
    records: dict[Subject, dict[str, list[Hit]]]
    refused: dict[str, dict[str, Refusal]] = field(default_factory=dict)  # by command, argument
    specs: dict[str, str] = field(default_factory=dict)  # what was accepted, by command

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
        return {probe: self._with_records(probe, seen[fired]) for probe, fired in accepted.items()}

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


def _shares_a_place(result: Result) -> bool:
    """Copies of a line can lie at one address, where the kernel picks the order of their hits."""
    places = [definition.split()[1] for definition in result.definitions]
    return len(set(places)) < len(places)


def _is_wrong(result: Result, column: int) -> bool:
    """Where sites were left out, the hits that remain must still come in order."""
    expected = iter(row[column] for row in result.expected)
    seen = [row[column] for row in result.seen]
    if _shares_a_place(result):
        return any(got is not None for got in Counter(seen) - Counter(expected))
    if len(seen) == len(result.expected):
        return any(got not in (None, wanted) for got, wanted in zip(seen, expected))
    return not all(got is None or got in expected for got in seen)


def _was_unrolled(task: Task, result: Result) -> bool:
    """Without gcc's statement markers, the copies of an unrolled line look like pieces of one."""
    subject = task.subject
    lacks_markers = subject.compiler == "clang" or "-flto" in subject.flags
    return (result.verdict == "miscounted" and subject.optimised and lacks_markers
            and task.site.in_loop and 0 < len(result.seen) < len(result.expected))


def _split(task: Task, result: Result, refused: dict[str, Refusal]) -> Iterator[Outcome]:
    """Gives each wrong value a result of its own, and says what became of the others."""
    if _was_unrolled(task, result):
        result.set("skipped", f"{result.message}: the loop was unrolled, and this build's line "
                              "table cannot show it", passed=True)
        result.values = dict.fromkeys((value.fetch for value in task.site.values), "unrolled")
        yield Outcome(task, result)
        return
    compared = result.verdict in ("right", "wrong") or result.passed
    wrong = [column for column in range(len(task.site.values))
             if result.verdict == "wrong" and _is_wrong(result, column)]
    for column, value in enumerate(task.site.values):
        if column in wrong:
            yield Outcome(replace(task, site=replace(task.site, values=(value,))), replace(
                result, id=f"{result.id}/{value.fetch}", values={value.fetch: "wrong"}, reason="",
                message=f"a{column} ({value.fetch}) has another value than the subject held",
                expected=[[row[column]] for row in result.expected],
                seen=[[row[column]] for row in result.seen]))
        elif compared and any(row[column] is not None for row in result.seen):
            result.values[value.fetch] = "right"
        elif refusal := refused.get(f"a{column}={value.fetch}"):
            result.values[value.fetch] = refusal.reason or "refused"
        elif compared and result.verdict != "skipped":
            result.values[value.fetch] = "site-left-out"
    if wrong or result.verdict == "wrong" and _shares_a_place(result):
        result.set("right", passed=True)
    if result.passed:
        # Thousands of sites pass, and their hits would swell the report.
        result.expected, result.seen = [], []
    if result.values or not wrong:
        yield Outcome(task, result)


def run_tasks(batch: Batch, tasks: Sequence[Task]) -> list[Outcome]:
    """Boots once, and once more if anything fails. `batch` learns whether the guest was lost."""
    output = _Lenient(batch.output, {task.subject: task.sample.records for task in tasks})
    lenient = replace(batch, output=output)
    results = lenient.run([task.check() for task in tasks])
    batch.console, batch.broken = batch.console or lenient.console, batch.broken or lenient.broken
    outcomes: list[Outcome] = []
    for task, result in zip(tasks, results):
        result.id, result.case = task.id, task.sample.name
        result.spec = output.specs.get(result.resolver_command, result.spec)
        outcomes += _split(task, result, output.refused.get(result.resolver_command, {}))
    return outcomes
