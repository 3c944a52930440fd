"""Takes a kernel's checks from source to verdict: build, resolve, fire, judge, confirm."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..distro.kernels import Kernel
from ..guest import abilities
from ..guest.boot import GuestLost
from ..guest.survey import survey
from ..host import placeholders
from ..host.emulator import cannot_step, emulator
from ..host.subjects import Built, Subject, build
from ..util.errors import RunnerError
from .cases import Check
from .outputs import Observation, Output, Probe, Trial
from .resolver import Request, Resolver
from .results import Result
from .verdicts import judge, needs_firing


@dataclass(eq=False)
class _Job:
    """A check that waits for a boot."""

    result: Result
    built: Built
    probe: Probe
    control: Probe | None


@dataclass
class Batch:
    kernel: Kernel
    output: Output
    resolver: Resolver = Resolver()
    seed: int = 1
    progress: Callable[[str], None] = lambda _: None
    confirm: bool = True  # fire failures again on a second boot
    console: str = ""  # of a guest that was lost
    broken: bool = False  # the guest was lost, or its kernel is missing or unfit
    _builds: dict[Subject, Built | RunnerError] = field(default_factory=dict)
    _unfit: RunnerError | OSError | None = None  # why an ability could not be asked for

    def has(self, ability: str, subject: Subject) -> bool:
        """If the ability cannot be tested, returns True, and `run` then fails with the cause."""
        try:
            return bool(self._unfit) or abilities.has(self.kernel, ability, subject)
        except (RunnerError, OSError) as error:
            self._unfit = error
            return True

    def run(self, checks: Sequence[Check]) -> list[Result]:
        """Returns one result for each check, in order."""
        results = [self._blank(check) for check in checks]
        pending = [(check, result) for check, result in zip(checks, results)
                   if result.verdict != "skipped"]
        undecided = [result for _, result in pending]
        try:
            if self._unfit:
                raise self._unfit
            self.progress(f"building and resolving {len(pending)} checks")
            self._check_kernel([check for check, _ in pending])
            jobs = [job for pair in pending if (job := self._prepare(*pair))]
            undecided = [job.result for job in jobs]
            self._fire(jobs)
            failed = [job for job in jobs if self.confirm and not job.result.passed]
            undecided = [job.result for job in failed]
            self._confirm(failed)
        except GuestLost as lost:
            self.console, self.broken = lost.console, True
            for result in undecided:
                result.set("lost", lost.args[0])
        except (RunnerError, OSError) as error:
            self.broken = True
            for result in undecided:
                result.set("error", str(error))
        return results

    def _check_kernel(self, checks: Sequence[Check]) -> None:
        if checks:
            emulator(self.kernel.guest)
            survey(self.kernel).require(*(
                "CONFIG_KPROBE_EVENTS" if check.in_kernel else "CONFIG_UPROBE_EVENTS"
                for check in checks))
        if any(check.target == "vmlinux" for check in checks):
            self.kernel.vmlinux()

    def _blank(self, check: Check) -> Result:
        result = Result(check.id, check.topic, check.case, check.subject.name, self.kernel.arch,
                        self.kernel.suite, self.output.name, check.ordinary,
                        case_file=str(check.file or ""),
                        sources=list(map(str, check.subject.sources + check.subject.library)))
        if reason := (check.skip or self._foreign_skip_reason(check)
                      or self.output.skip_reason(check, self.resolver)):
            result.set("skipped", reason, passed=True)
        return result

    def _foreign_skip_reason(self, check: Check) -> str:
        if self.resolver.own:
            return ""
        flags = ["--kallsyms"] if check.target == "kallsyms" else check.flags
        return f"needs probeproof's own flags: {' '.join(flags)}" if flags else check.own_resolver

    def _build(self, subject: Subject) -> Built:
        if subject not in self._builds:
            try:
                self._builds[subject] = build(subject, self.kernel.guest)
            except RunnerError as error:
                self._builds[subject] = error
        if isinstance(built := self._builds[subject], RunnerError):
            raise RunnerError(str(built))
        return built

    def _target_file(self, check: Check, built: Built) -> Path:
        if check.target == "kallsyms":
            return survey(self.kernel).kallsyms
        if check.target == "vmlinux":
            return self.kernel.vmlinux()
        return built.library if built.library and check.target == "library" else built.program

    def _resolve(self, check: Check, built: Built) -> Probe:
        file = self._target_file(check, built)
        spec = placeholders.expand(check.spec, check.subject, self.kernel.guest, file)
        request = Request(spec, self.kernel, check.target, file, check.flags)
        return Probe(check, request, self.output.resolve(request, self.resolver))

    def _prepare(self, check: Check, result: Result) -> _Job | None:
        """Returns what to fire, or else gives `result` its verdict."""
        try:
            built = self._build(check.subject)
            probe = self._resolve(check, built)
            control = self._resolve(replace(check, point=check.control, fetch="", values=(),
                                            condition=None, event=""),
                                    built) if check.control else None
        except RunnerError as error:
            result.set("error", str(error))
            return None
        result.spec = probe.request.spec
        result.resolver_command = probe.answer.command
        result.definitions = list(probe.answer.definitions)
        result.quirks = sorted(probe.answer.quirks)
        if check.refuse in probe.answer.lifted and not check.trace_only:
            result.set("skipped", "trace can show this, and the case expects no value", passed=True)
        elif not needs_firing(check, probe.answer):
            judge(result, check, probe.answer, None, self.output.no_excuse)
        elif reason := cannot_step(self.kernel.guest, probe.request.file,
                                   (*result.definitions, *probe.answer.side_probes)):
            result.set("skipped", reason, passed=True)
        else:
            return _Job(result, built, probe, control)
        return None

    def _fire(self, jobs: Sequence[_Job], alone: Iterable[_Job] = ()) -> None:
        """Boots once. Jobs share a run of their subject, except for those in `alone`."""
        if not jobs:
            return
        self.progress(f"firing {len(jobs)} checks")
        isolated = set(alone)
        groups: dict[Hashable, list[_Job]] = defaultdict(list)
        for job in jobs:
            groups[job if job in isolated else _shared_run(job)].append(job)
        seen = self.output.fire(self.kernel, [
            Trial(group[0].built, (str(self.seed), *group[0].probe.check.args),
                  [probe for job in group for probe in (job.probe, job.control) if probe])
            for group in groups.values()])
        for job in jobs:
            self._judge(job, seen)

    def _judge(self, job: _Job, seen: dict[Probe, Observation]) -> None:
        observation = seen[job.probe]
        if job.control and not (seen[job.control].hits or observation.harmed):
            observation.error = observation.error or "the control probe did not fire"
        judge(job.result, job.probe.check, job.probe.answer, observation, self.output.no_excuse)

    def _confirm(self, failed: Sequence[_Job]) -> None:
        """Fires failures on a second boot. One harmful probe spoils a run, so those go alone."""
        first = {job: replace(job.result) for job in failed}
        harmed = [job for job in failed if job.result.verdict == "harmed"]
        self._fire(failed, alone=harmed)
        explained = {_shared_run(job) for job in harmed if job.result.verdict == "harmed"}
        for job, before in first.items():
            bystander = before.verdict == "harmed" and _shared_run(job) in explained
            if job.result.verdict != before.verdict and not bystander:
                job.result.expected, job.result.seen = before.expected, before.seen
                job.result.set("unstable", f"{before.verdict} on the first boot ({before.message}),"
                                           f" {job.result.verdict} on the second")


def _shared_run(job: _Job) -> Hashable:
    return job.built, job.probe.check.args
