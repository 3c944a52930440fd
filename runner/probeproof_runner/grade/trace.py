"""The trace output: plans are saved on the host, and run by `trace --plan` in the guest."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..host.product import product_files
from ..util.paths import probeproof
from ..util.process import quote
from .cases import Check
from .misses import lost_user_returns
from .outputs import Observation, Probe, Trial, compare_runs
from .resolver import Answer, Request, Resolver, ask, read_answer, target_flags
from .trace_hits import UNREADABLE_CONDITION, HitReader, read_lines
from .trace_plans import JoinedPlan, enumerators, side_probes

TRIALS_PER_TRACE = 32
SPLIT_INTO = 8
ONLY_FOR_PROBE = re.compile(r"-f|--force|--(no-)?demangle(-kernel)?|--target-ns(=.*)?")
# The forms of a plan's values that no fetch argument has.
WHOLE_FORMS = ("record", "array", "variant", "characters", "wide-integer", "float")


@dataclass(frozen=True)
class Planned(Answer):
    plan: str = ""


def _lifted(plan: Any) -> Iterator[str]:
    for site in plan["sites"]:
        if site["entry"]:
            yield "not-entry"
        if any(value["form"] in WHOLE_FORMS for value in site["values"]["members"]):
            yield "bad-type"


class Trace:
    name = "trace"
    no_excuse = frozenset({"computed-value", "signed-bitfield", "pointer-width", "limit"})
    guest_rate = 0.75
    overall_rate = 0.93

    def skip_reason(self, check: Check, resolver: Resolver) -> str:
        if not resolver.own:
            return "only probeproof has trace"
        if check.refuse in self.no_excuse:
            return "only tracefs has to refuse this"
        if flag := next(filter(ONLY_FOR_PROBE.fullmatch, check.flags), ""):
            return f"only probe takes {flag}"
        return check.tracefs_only

    def resolve(self, request: Request, resolver: Resolver) -> Answer:
        command = [str(probeproof()), "trace", "-n", "--json", "--no-earlier",
                   *target_flags(request), request.spec]

        def read(shown: str, document: Any) -> Answer:
            (spec,) = document["specs"]
            if "%return" in spec["spec"] and not spec["return"]:
                return Answer(error="the resolver does not call this event a return")
            plan = json.loads(text := saved.read_text())
            places = [f"trace {site['place']}" for site in spec["sites"]]
            answer = replace(read_answer(shown, spec, spec["sites"], places),
                             events=tuple(site["event"] for site in plan["sites"]),
                             lifted=frozenset(_lifted(plan)), side_probes=side_probes(plan))
            return Planned(**vars(answer), plan=text)

        with tempfile.NamedTemporaryFile(prefix="probeproof-") as file:
            saved = Path(file.name)
            return replace(ask([*command, "--save-plan", file.name], read), command=quote(command))

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        """Trials share a trace. One that fails as a whole is split until the cause is alone."""
        # A kprobe is hit by every subject, and a uprobe only by its own copy.
        alone = [[trial] for trial in trials if any(each.check.in_kernel for each in trial.probes)]
        others = [trial for trial in trials if [trial] not in alone]
        groups = [*alone, *(others[start:][:TRIALS_PER_TRACE]
                            for start in range(0, len(others), TRIALS_PER_TRACE))]
        seen: dict[Probe, Observation] = {}
        while groups:
            newly, groups = _boot(kernel, groups)
            seen |= newly
        return seen


def _split(group: Sequence[Trial], problem: Observation) -> list[Trial]:
    """Returns what to trace apart. A trace does not say whose condition was unreadable."""
    if len(group) > 1:
        return list(group) * (problem != Observation())
    (trial,) = group
    if problem.error != UNREADABLE_CONDITION:
        return []
    tested = [probe for probe in trial.probes if probe.check.condition]
    shares = [[probe for probe in trial.probes if probe not in tested],
              *(tested[first::SPLIT_INTO] for first in range(SPLIT_INTO))]
    return [replace(trial, probes=share) for share in shares
            if 0 < len(share) < len(trial.probes)]


def _boot(kernel: Kernel, groups: Sequence[Sequence[Trial]]
          ) -> tuple[dict[Probe, Observation], list[list[Trial]]]:
    """Also returns the groups to trace next, in place of those that failed."""
    plan = Plan(kernel)
    plan.files |= product_files(kernel)
    plan.enable_bpf_jit()
    traces = [_Tracing(plan, f"trace{number}", group) for number, group in enumerate(groups)]
    log = plan.execute()
    lost = lost_user_returns(log, [each.step for each in traces])
    seen: dict[Probe, Observation] = {}
    again = []
    for tracing, group in zip(traces, groups):
        lines, problem = tracing.outcome(log)
        again += [[trial] for trial in _split(group, problem)]
        # Not every kernel counts the hits that a BPF program's kprobe missed.
        seen |= {probe: replace(each, missed=None if lost or probe.check.in_kernel else 0)
                 for probe, each in tracing.observe(log, lines, problem)}
    return seen, again


class _Tracing:
    """One run of `trace`, whose command is a second agent that runs the subjects."""

    def __init__(self, plan: Plan, step: str, trials: Sequence[Trial]) -> None:
        self.step = step
        self.trials = {f"{step}-{number}": trial for number, trial in enumerate(trials)}
        self.sites: dict[Probe, range] = {}
        joined, inner = JoinedPlan(), Plan(plan.kernel)
        for name, trial in self.trials.items():
            command = [plan.install(trial.built, f"/{name}"), *trial.args]
            plan.add("run-fixed", f"{name}-plain", *command)
            inner.add("run", name, *command)
            for probe in trial.probes:
                assert isinstance(probe.answer, Planned)
                self.sites[probe] = joined.add(probe.answer.plan, f"/{name}")
        plan.files[f"/{step}.json"] = joined.encode()
        plan.run_around(step, inner, "trace", "--plan", f"/{step}.json", "--json",
                        "-o", f"/out/{step}.hits")

    def outcome(self, log: Log) -> tuple[list[Any], Observation]:
        """Returns the hits, and what went wrong for all."""
        ran, problem = log.run(self.step), Observation(harmed=log.kernel_trouble(self.step))
        if ran.status == 1:
            problem.rejected = ran.output[-2000:]
        elif ran.status or "warning: /bin/sh" in ran.output:
            problem.error = f"trace {ran.ending}:\n{ran.output[-500:]}"
        else:
            try:
                return read_lines(log.finished.text(f"{self.step}.hits")), problem
            except ValueError as error:
                problem.error = str(error)
        return [], problem

    def observe(self, log: Log, lines: Sequence[Any],
                problem: Observation) -> Iterator[tuple[Probe, Observation]]:
        if problem != Observation():
            yield from ((probe, problem) for probe in self.sites)
            return
        inner = log.inner(self.step)
        by_process = defaultdict(list)
        for line in lines:
            by_process[line["pid"]].append(line)
        for name, trial in self.trials.items():
            probed = inner.run(name)
            common = compare_runs(log.run(f"{name}-plain"), probed)
            for probe in trial.probes:
                yield probe, observe_probe(probe, self.sites[probe], by_process[probed.pid], common)


def observe_probe(probe: Probe, sites: range, lines: Sequence[Any],
                  common: Observation) -> Observation:
    assert isinstance(probe.answer, Planned)
    own = [line for line in lines if int(line["event"]) in sites]
    reader = HitReader(probe.check, common, enumerators(json.loads(probe.answer.plan)))
    return replace(reader.observe(own), exact_hits=frozenset(
        index for index, line in enumerate(own)
        if not probe.answer.counts_inexactly(sites.index(int(line["event"])))))
