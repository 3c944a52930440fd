"""Runs one build of a real program in a guest: plain, with every line's probe, and with values.

Lines run millions of times, so their hits are read from the kernel's counters and not recorded.
"""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan, harm
from ..guest.records import Hit
from ..guest.trace import dropped_records, parse_trace
from ..host.subjects import Built
from ..util.errors import RunnerError
from .description import Program
from .emulation import PROGRAM_NAME

GROUP = "program"
# Enabling an event waits for RCU, and adding a site searches those of its event.
SITES_PER_EVENT = 500
SAVE = ("cat /sys/kernel/tracing/trace >/out/trace\n"
        "cat /sys/kernel/tracing/uprobe_profile >/out/profile\n")


@dataclass(frozen=True)
class Fired:
    printed: str  # by the run without probes
    harmed: str
    rejected: dict[str, str]  # the kernel's complaint, by offset or by event
    counts: dict[str, int]  # by offset
    hits: dict[str, list[Hit]]  # by event


def offset_of(definition: str) -> str:
    return definition.split()[1].rpartition(":")[2]


def _add_run(plan: Plan, program: Program, binary: Path, name: str) -> str:
    """Each run has its own copy and folder, and so its own probes and files."""
    path = plan.install(Built(binary, None), f"/{name}")
    plan.files |= {f"/{name}/run/{file.name}": file for file in program.beside(program.files)}
    plan.files[f"/{name}/start"] = (
        f"mkdir -p /{name}/run && cd /{name}/run && "
        f"exec env -i {shlex.join([PROGRAM_NAME, *program.args])}\n").encode()
    return path


def _counts(log: Log, offsets: Sequence[str]) -> dict[str, int]:
    """uprobe_profile has a line for each site, in the order in which they were added."""
    accepted = [offset for offset in offsets if not log.lines("failed", offset)]
    counts = re.findall(r"^ *\S+ +count\d+ +(\d+)$", log.finished.text("profile"), re.MULTILINE)
    if len(counts) != len(accepted):
        raise RunnerError(f"the kernel counts {len(counts)} sites, not {len(accepted)}")
    return dict(zip(accepted, map(int, counts)))


def fire(kernel: Kernel, program: Program, binary: Path, counted: Iterable[str],
         recorded: Mapping[str, Sequence[str]]) -> Fired:
    """Takes the definitions whose hits to count, and by event those whose values to record."""
    plan = Plan(kernel)
    paths = {name: _add_run(plan, program, binary, name) for name in ("plain", "counts", "values")}
    offsets = sorted(set(map(offset_of, counted)))
    plan.add("run", "plain", "/bin/sh", "/plain/start")
    plan.add("write", "setup", "tracing_on", "0")
    for number, offset in enumerate(offsets):
        plan.add("write", offset, "uprobe_events",
                 f"p:{GROUP}/count{number // SITES_PER_EVENT} {paths['counts']}:{offset}")
    for event, definitions in recorded.items():
        # Sites that lack a value need an event of their own.
        numbers: dict[str, int] = {}
        for definition in definitions:
            name, _, *arguments = definition.split()
            plan.add("write", event, "uprobe_events", " ".join([
                f"p:{GROUP}/{event}_{numbers.setdefault(name, len(numbers))}",
                f"{paths['values']}:{offset_of(definition)}", *arguments]))
    if offsets or recorded:
        plan.add("write", "setup", f"events/{GROUP}/enable", "1")
    plan.add("run", "counts", "/bin/sh", "/counts/start")
    plan.add("write", "setup", "buffer_size_kb", "16384")
    plan.add("write", "setup", "tracing_on", "1")
    plan.add("run", "values", "/bin/sh", "/values/start")
    return _read(plan.execute(SAVE), offsets, recorded)


def _read(log: Log, offsets: Sequence[str], events: Iterable[str]) -> Fired:
    plain = log.run("plain")
    if problem := log.lines("failed", "setup"):
        raise RunnerError(f"the kernel did not enable the probes: {' '.join(problem)}")
    if plain.status:
        raise RunnerError(f"without probes the program {plain.ending}:\n{plain.output[-500:]}")
    if dropped_records(log.finished.text("trace")):
        raise RunnerError("the kernel dropped trace records")
    hits = defaultdict(list)
    for _, event, hit in parse_trace(log.finished.text("trace")):
        hits[event.rpartition("_")[0]].append(hit)
    harms = (log.kernel_trouble(name) or harm(plain, log.run(name))
             for name in ("counts", "values"))
    return Fired(plain.output, next(filter(None, harms), ""),
                 {step: "\n".join(lines) for step in (*offsets, *events)
                  if (lines := log.lines("failed", step))}, _counts(log, offsets), hits)
