"""The BPF output: a program for each check, planned on the host and run by `bpf run` in the guest.

Values arrive through the BPF prologue wherever they can, and otherwise through `bpf header`.
"""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..host.product import product_files
from ..host.toolchain import bpf_options
from ..util.errors import RunnerError
from ..util.paths import probeproof
from ..util.process import output
from .bpf_programs import HEAD, Field, header_programs, parse_hits, prologue_program
from .cases import Check
from .misses import lost_user_returns
from .outputs import Observation, Probe, Trial, compare_runs
from .resolver import Answer, Request, Resolver, ask, read_answer, system_flags, target_flags

PROLOGUE_VALUES = 3
TRIALS_PER_OBJECT = 16
EXEC_KEY = re.compile(r"exec=([^;]+);")
EVENT_NAME = re.compile(r"^([\w-]+:)?\w+=")


@dataclass(frozen=True)
class _Described(Answer):
    fields: tuple[Field, ...] = ()


class Bpf:
    name = "bpf"
    no_excuse = frozenset({"computed-value", "signed-bitfield", "pointer-width"})
    guest_rate = 0.75
    overall_rate = 0.93

    def skip_reason(self, check: Check, resolver: Resolver) -> str:
        if not resolver.own:
            return "only probeproof makes BPF prologues"
        if check.refuse in self.no_excuse:
            return "only tracefs has to refuse this"
        return check.trace_only or check.tracefs_only

    def resolve(self, request: Request, resolver: Resolver) -> Answer:
        def read(command: str, document: Any) -> Answer:
            sites = document["sites"]
            places = [f"bpf {site['place']}" for site in sites]
            answer = read_answer(command, document, sites, places)
            return _Described(**vars(answer), fields=tuple(
                Field(**{name: value[name] for name in Field.__annotations__})
                for value in document["values"]))

        return ask([str(probeproof()), "bpf", "header", "--json", *target_flags(request),
                    "--", request.spec], read)

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        """Trials share an object. If that fails as a whole, each gets its own on a second boot."""
        sharing: dict[Hashable, list[Trial]] = defaultdict(list)
        for number, trial in enumerate(trials):
            by_target: dict[Request, list[Probe]] = defaultdict(list)
            for probe in trial.probes:
                by_target[replace(probe.request, spec="")].append(probe)
            for target, probes in by_target.items():
                # A kprobe is hit by every subject, and a uprobe only by its own copy.
                key = (number, target) if probes[0].check.in_kernel else target.flags
                sharing[key].append(replace(trial, probes=probes))
        seen, failed = _boot(kernel, [group[start:][:TRIALS_PER_OBJECT]
                                      for group in sharing.values()
                                      for start in range(0, len(group), TRIALS_PER_OBJECT)])
        return seen | _boot(kernel, [[trial] for trial in failed])[0] if failed else seen


def _boot(kernel: Kernel, groups: Sequence[Sequence[Trial]]
          ) -> tuple[dict[Probe, Observation], list[Trial]]:
    """Also returns the trials that shared an object which failed."""
    plan = Plan(kernel)
    plan.files |= product_files(kernel)
    if any(trial.probes[0].check.target == "vmlinux" for group in groups for trial in group):
        plan.enable_bpf_jit()
    runs = [_Run(plan, f"bpf{number}", group) for number, group in enumerate(groups)]
    log = plan.execute()
    lost = lost_user_returns(log, [run.step for run in runs])
    seen: dict[Probe, Observation] = {}
    failed: list[Trial] = []
    for run, group in zip(runs, groups):
        problem = run.problem(log)
        if len(group) > 1 and problem != Observation():
            failed += group
        # A kprobe that perf_event_open made is not listed in kprobe_profile.
        seen |= {probe: replace(each, missed=None if probe.check.in_kernel or lost else 0)
                 for probe, each in run.observe(log, problem)}
    return seen, failed


def _programs(name: str, probe: Probe, copy: str) -> str:
    """`copy` is the probed file's path in the guest, without the first slash."""
    assert isinstance(probe.answer, _Described)
    fields, in_user_space = probe.answer.fields, not probe.check.in_kernel
    spec = f"{name}={EVENT_NAME.sub('', probe.request.spec)}"
    # A BPF prologue cannot skip an omitted value among $params or a USDT probe's arguments.
    has_gap = (any(refusal.what == "value" for refusal in probe.answer.refusals)
               and re.search(r"^$|\$(params|vars)", probe.check.fetch))
    if len(fields) > PROLOGUE_VALUES or ";" in spec or has_gap:
        flags = target_flags(probe.request) + ["--target-path", f"/{copy}"] * in_user_space
        return header_programs(
            name, output([probeproof(), "bpf", "header", *flags, "--", spec]), fields)
    return prologue_program(name, f"exec={copy};" * in_user_space + spec, fields)


class _Run:
    """One `bpf run`, whose command is a second agent that runs the subjects.

    The probes of each trial have one target, and all have the same flags.
    """

    def __init__(self, plan: Plan, step: str, trials: Sequence[Trial]) -> None:
        self.step = step
        self.trials = {f"{step}-{number}": trial for number, trial in enumerate(trials)}
        self.programs = {probe: f"p{number}" for number, probe in enumerate(
            probe for trial in trials for probe in trial.probes)}
        self.error = ""
        try:
            with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
                plan.files |= self._build(plan.kernel, Path(scratch))
        except RunnerError as error:
            self.error = str(error)
            return
        inner = Plan(plan.kernel)
        for name, trial in self.trials.items():
            command = [plan.install(trial.built, f"/{name}"), *trial.args]
            plan.add("run-fixed", f"{name}-plain", *command)
            inner.add("run", name, *command)
        plan.run_around(step, inner, "bpf", "run", "--plan", f"/{step}.json", f"/{step}.o")

    def _build(self, kernel: Kernel, scratch: Path) -> dict[str, bytes]:
        """Returns the object and its plan. In `scratch`, subjects lie as in the guest's root."""
        text = HEAD
        for name, trial in self.trials.items():
            file = trial.probes[0].request.file
            (scratch / name).symlink_to(file.absolute().parent)
            text += "".join(_programs(self.programs[probe], probe, f"{name}/{file.name}")
                            for probe in trial.probes)
        source, compiled = scratch / "checks.c", scratch / "checks.o"
        source.write_text(text)
        output([probeproof(), "bpf", "compile", *bpf_options(kernel.guest), source, "-o", compiled])
        first = next(iter(self.programs))
        flags = (target_flags if first.check.in_kernel else system_flags)(first.request)
        sites = json.loads(output([probeproof().absolute(), "bpf", "plan", *flags, compiled],
                                  cwd=scratch))
        for each in sites["probes"]:
            if copy := EXEC_KEY.match(each["section"]):
                each["path"] = f"/{copy[1]}"
        return {f"/{self.step}.o": compiled.read_bytes(),
                f"/{self.step}.json": json.dumps(sites).encode()}

    def problem(self, log: Log) -> Observation:
        """Returns what went wrong for all."""
        if self.error:
            return Observation(self.error)
        loader, problem = log.run(self.step), Observation(harmed=log.kernel_trouble(self.step))
        if loader.status == 1:
            problem.rejected = loader.output[-2000:]
        elif loader.status or "warning: /bin/sh" in loader.output:
            problem.error = f"bpf run {loader.ending}:\n{loader.output[-500:]}"
        return problem

    def observe(self, log: Log, problem: Observation) -> Iterator[tuple[Probe, Observation]]:
        if problem != Observation():
            yield from ((probe, problem) for probe in self.programs)
            return
        inner, hits = log.inner(self.step), parse_hits(log.run(self.step).output)
        for name, trial in self.trials.items():
            probed = inner.run(name)
            common = compare_runs(log.run(f"{name}-plain"), probed)
            for probe in trial.probes:
                yield probe, replace(common, hits=hits.get((probed.pid, self.programs[probe]), []))
