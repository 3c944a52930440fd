"""Writes the plan of a bundle, which fixtures/guest/bundle/plan.c reads.

All that can be judged without firing is judged here, by the suite's own judge. The machine is
left to compare hits with records.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ..distro.kernels import Kernel
from ..guest.records import Hit, normal_name
from .outputs import Observation, Probe, Trial
from .resolver import DEFINITION, INEXACT_COUNT, MAY_LOSE_HITS
from .results import Result
from .tracefs import Tracefs, events_file, separate_twins
from .twins import SIGNS, interpret
from .verdicts import count_caution

PROGRAM, ANY_KERNEL, ONE_KERNEL = range(3)
CAUTIONS = ("", INEXACT_COUNT, MAY_LOSE_HITS)

Line = Sequence[object]


def _argument_names(definition: str) -> list[str]:
    """The kernel numbers those that have no name."""
    return [word.partition("=")[0] if "=" in word else f"arg{number}"
            for number, word in enumerate(definition.split()[2:], 1)]


def _faultless(probe: Probe) -> Observation:
    """Returns what a probe would show that fires once at each site, where all values are 0."""
    if strange := [line for line in probe.answer.definitions if not DEFINITION.fullmatch(line)]:
        # Such a line could delete somebody else's event.
        return Observation(rejected=f"a bundle writes only definitions, not {strange[0]!r}")
    hits: list[Hit] = [dict.fromkeys(_argument_names(line), 0) for line in probe.answer.definitions]
    record: Hit = {normal_name(value.recorded): 0 for value in probe.check.values}
    return Observation(hits=hits, records={probe.check.hits: [record] * len(hits)})


class Rehearsal(Tracefs):
    """Keeps the trials and boots nothing. A check then fails only by the resolver's answer."""

    def __init__(self) -> None:
        self.trials: list[Trial] = []

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        self.trials += separate_twins(trials)
        return {probe: _faultless(probe) for trial in trials for probe in trial.probes}


def with_controls(trial: Trial) -> Iterator[tuple[Probe, Probe | None]]:
    """In a trial, a control comes right after the probe that it serves."""
    probes = iter(trial.probes)
    for probe in probes:
        yield probe, next(probes) if probe.check.control else None


def _scope(probe: Probe) -> int:
    """Only a function's bare name means the same in another kernel."""
    if not probe.check.in_kernel:
        return PROGRAM
    by_name = all(re.fullmatch(r"[pr]\d*:\S+ [a-z]\w*(\+0)?( [^@]*)?", line)
                  for line in probe.answer.definitions)
    return ANY_KERNEL if by_name and probe.check.target == "kallsyms" else ONE_KERNEL


def _event_lines(probe: Probe, folder: str, control_of: Probe | None = None) -> Iterator[Line]:
    events: dict[tuple[str, str], list[Line]] = {}
    for index, definition in enumerate(probe.answer.definitions):
        match = DEFINITION.fullmatch(definition)
        assert match
        kind, name, place, arguments = match.groups()
        role = ("control" if control_of else
                "cautioned" if probe.answer.counts_inexactly(index) else "exact")
        given = _argument_names(definition)
        wanted = [value.argument or "".join(given[:1])
                  for value in (control_of or probe).check.values]
        lines = events.setdefault((name or place, role), [
            ("event", events_file(probe), role, *(each * (each in given) for each in wanted))])
        if not probe.check.in_kernel:
            # The path is relative, since tracefs cannot take every name of a folder.
            place = f"{folder}/{probe.request.file.name}:{place.rpartition(':')[2]}"
        lines.append(("define", kind, place + arguments))
    for lines in events.values():
        yield from lines


def _passing_lines(probe: Probe, rehearsed: Result,
                   excuse: Callable[[Result], None]) -> Iterator[Line]:
    yield "passes", "right", rehearsed.verdict, "", "", rehearsed.message
    yield "passes", "inexact", "inexact", "", "", ""
    for verdict in (*SIGNS, "rejected"):
        result = replace(rehearsed, verdict=verdict, passed=False, message="")
        if probe.check.kernel_fault:
            interpret(result, probe.check.kernel_fault)
        else:
            excuse(result)
        if result.passed:
            yield "passes", verdict, verdict, result.known, result.cause, result.message.strip()


def firing_lines(probe: Probe, control: Probe | None, rehearsed: Result, folder: str,
                 excuse: Callable[[Result], None]) -> Iterator[Line]:
    """Says how to fire and judge a check that passed its rehearsal. `folder` has its subject."""
    check, answer = probe.check, probe.answer
    yield "expect", check.hits, *(normal_name(value.recorded) for value in check.values)
    yield ("rules", _scope(probe), CAUTIONS.index(count_caution(check, answer)),
           len(answer.definitions), sum(refusal.what == "site" for refusal in answer.refusals),
           check.min_hits or 0)
    yield from _passing_lines(probe, rehearsed, excuse)
    yield from _event_lines(probe, folder)
    if control and all(map(DEFINITION.fullmatch, control.answer.definitions)):
        yield from _event_lines(control, folder, probe)


def plan_text(lines: Sequence[Line]) -> str:
    return "".join("\t".join(re.sub(r"[\t\n]", " ", str(field)) for field in line) + "\n"
                   for line in (*lines, ["end"]))
