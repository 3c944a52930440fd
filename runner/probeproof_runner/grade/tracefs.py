"""The tracefs output: writes definitions to the kernel and reads their hits back.

Nothing is disabled or removed, since that waits for RCU each time and the guest is thrown away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..guest.records import Hit
from ..guest.survey import survey
from ..guest.trace import decode_sample, dropped_records, missed_hits, parse_formats, parse_trace
from .cases import Check
from .misses import SAVE_PROFILE, lost_user_returns
from .outputs import Observation, Probe, Trial, compare_runs
from .resolver import DEFINITION, Answer, Request, Resolver

GROUP = "conform"
CAUTIONED = "_inexact"  # ends the name of an event whose sites may count inexactly
SAVE_TRACE = "cat /sys/kernel/tracing/trace >/out/trace\n"
SAVE_FORMATS = (f"cat /sys/kernel/tracing/events/{GROUP}/k*/format >/out/formats 2>/dev/null"
                " || true\n")


class Tracefs:
    name = "tracefs"
    no_excuse: frozenset[str] = frozenset()
    guest_rate = 0.75
    overall_rate = 0.85

    def skip_reason(self, check: Check, resolver: Resolver) -> str:
        return check.trace_only

    def resolve(self, request: Request, resolver: Resolver) -> Answer:
        return resolver.ask(request)

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        return _Boot(kernel, list(separate_twins(trials))).observe()


def separate_twins(trials: Sequence[Trial]) -> Iterator[Trial]:
    """A raw twin is meant to do harm, so it has a run of its own."""
    for trial in trials:
        if others := [probe for probe in trial.probes if not probe.check.kernel_fault]:
            yield replace(trial, probes=others)
        yield from (replace(trial, probes=[probe]) for probe in trial.probes
                    if probe.check.kernel_fault)


def events_file(probe: Probe) -> str:
    if any(line.startswith(("f", "t")) for line in probe.answer.definitions):
        return "dynamic_events"
    return "kprobe_events" if probe.check.in_kernel else "uprobe_events"


class _Boot:
    def __init__(self, kernel: Kernel, trials: Sequence[Trial]) -> None:
        self.guest = kernel.guest
        self.sampled = survey(kernel).kprobes_need_perf
        self.trials = {f"t{number}": trial for number, trial in enumerate(trials)}
        self.steps: dict[Probe, str] = {}  # also the prefix of each probe's events
        self.plan = Plan(kernel)
        self.plan.add("write", "setup", "buffer_size_kb", "32768")
        self.plan.add("write", "setup", "options/record-tgid", "1")
        commands = {name: [self.plan.install(trial.built, f"/{name}"), *trial.args]
                    for name, trial in self.trials.items()}
        for name, command in commands.items():
            self.plan.add("run-fixed", f"{name}-plain", *command)
        # Kprobes hit every later run too, so they go last.
        for name, trial in sorted(self.trials.items(), key=lambda item: any(
                probe.check.in_kernel for probe in item[1].probes)):
            for probe in trial.probes:
                self._add(probe, f"/{name}")
            self.plan.add("run", name, *commands[name])

    def _add(self, probe: Probe, folder: str) -> None:
        in_kernel = probe.check.in_kernel
        step = self.steps[probe] = f"{'k' if in_kernel else 'u'}{len(self.steps)}"
        events: dict[str, str] = {}
        lines = []
        for index, definition in enumerate(probe.answer.definitions):
            if not (match := DEFINITION.fullmatch(definition)):
                lines.append(definition)
                continue
            kind, name, place, arguments = match.groups()
            path, _, offset = place.rpartition(":")
            if not in_kernel and Path(path) in _names_of(probe.request.file):
                place = f"{folder}/{probe.request.file.name}:{offset}"
            # Many checks ask for one function, and the trace does not show an event's group.
            suffix = CAUTIONED * probe.answer.counts_inexactly(index)
            event = events.setdefault((name or place) + suffix,
                                      f"{GROUP}/{step}_{len(events)}{suffix}")
            lines.append(f"{kind}:{event} {place}{arguments}")
            if probe.check.event and name:
                lines += [f"{kind}:{name} {place}{arguments}", f"-:{name}"]
        for line in lines:
            self.plan.add("write", step, events_file(probe), line)
        for event in events.values():
            if in_kernel and self.sampled:
                self.plan.add("sample", step, event)
            else:
                self.plan.add("write", step, f"events/{event}/enable", "1")

    def observe(self) -> dict[Probe, Observation]:
        log = self.plan.execute(SAVE_TRACE + SAVE_PROFILE + SAVE_FORMATS * self.sampled)
        dropped = dropped_records(log.finished.text("trace"))
        hits: dict[tuple[int, str], list[tuple[str, Hit]]] = defaultdict(list)
        for pid, event, hit in self._hits(log):
            hits[pid, event.partition("_")[0]].append((event, hit))
        missed: Counter[str] = Counter()
        for event, count in missed_hits(log.finished.text("kprobe_profile")).items():
            missed[event.partition("_")[0]] += count
        lost = lost_user_returns(log, self.trials)

        observations = {}
        for name, trial in self.trials.items():
            probed = log.run(name)
            common = compare_runs(log.run(f"{name}-plain"), probed)
            if dropped or log.lines("lost", name):
                common.error = common.error or "the kernel dropped trace records"
            harmed = log.kernel_trouble(name) or common.harmed
            for probe in trial.probes:
                step = self.steps[probe]
                own = hits[probed.pid, step]
                observations[probe] = Observation(
                    common.error, log.kernel_trouble(step) or harmed,
                    "\n".join(log.lines("failed", step)), [hit for _, hit in own], common.records,
                    None if lost and not probe.check.in_kernel else missed[step],
                    frozenset(index for index, (event, _) in enumerate(own)
                              if not event.endswith(CAUTIONED)))
        return observations

    def _hits(self, log: Log) -> Iterator[tuple[int, str, Hit]]:
        yield from parse_trace(log.finished.text("trace"))
        if self.sampled:
            formats = parse_formats(log.finished.text("formats"))
            for name in self.trials:
                pid = log.run(name).pid
                for raw in log.lines("sample", name):
                    yield pid, *decode_sample(bytes.fromhex(raw), formats, self.guest.big_endian)


def _names_of(file: Path) -> tuple[Path, ...]:
    """Returns the paths by which a definition may name a subject's file."""
    return file, file.resolve(), Path("/", file.name)
