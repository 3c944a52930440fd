"""The BPF output: a program for each check, planned on the host and run by `bpf run` in the guest.

Values arrive through the BPF prologue wherever they can, and otherwise through `bpf header`.
"""

import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan, harm
from ..guest.records import parse_records
from ..host.product import product_files
from ..host.toolchain import bpf_options
from ..util.errors import RunnerError
from ..util.paths import probeproof
from ..util.process import output
from .bpf_programs import HEAD, Field, header_programs, parse_hits, prologue_program
from .cases import Check
from .misses import lost_user_returns
from .outputs import Observation, Probe, Trial
from .resolver import Answer, Request, Resolver, ask, read_answer, target_flags

PROLOGUE_VALUES = 3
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
        plan = Plan(kernel)
        plan.files |= product_files(kernel)
        if any(probe.check.target == "vmlinux" for trial in trials for probe in trial.probes):
            plan.enable_bpf_jit()
        runs: list[_Run] = []
        for number, trial in enumerate(trials):
            folder = f"/t{number}"
            command = [plan.install(trial.built, folder), *trial.args]
            plan.add("run-fixed", f"plain{number}", *command)
            by_target: dict[Request, list[Probe]] = defaultdict(list)
            for probe in trial.probes:
                by_target[replace(probe.request, spec="")].append(probe)
            for probes in by_target.values():
                runs.append(_Run(f"bpf{len(runs)}", f"plain{number}", folder, probes))
                runs[-1].prepare(plan, command)
        log = plan.execute()
        # A kprobe that perf_event_open made is not listed in kprobe_profile.
        lost = lost_user_returns(log, [run.step for run in runs])
        return {probe: replace(seen, missed=None if probe.check.in_kernel or lost else 0)
                for run in runs for probe, seen in run.observe(log).items()}


@dataclass
class _Run:
    """One object, for probes that share a run of the subject and a target."""

    step: str
    plain_step: str
    folder: str
    probes: list[Probe]
    error: str = ""

    def _flags(self) -> list[str]:
        request = self.probes[0].request
        here = ["--target-path", f"{self.folder}/{request.file.name}"]
        return target_flags(request) + here * (not self.probes[0].check.in_kernel)

    def _programs(self, name: str, probe: Probe) -> str:
        assert isinstance(probe.answer, _Described)
        fields = probe.answer.fields
        spec = f"{name}={EVENT_NAME.sub('', probe.request.spec)}"
        # A BPF prologue cannot skip an omitted value among $params or a USDT probe's arguments.
        has_gap = (any(refusal.what == "value" for refusal in probe.answer.refusals)
                   and re.search(r"^$|\$(params|vars)", probe.check.fetch))
        if len(fields) > PROLOGUE_VALUES or ";" in spec or has_gap:
            return header_programs(
                name, output([probeproof(), "bpf", "header", *self._flags(), "--", spec]), fields)
        keys = "" if probe.check.in_kernel else f"exec={probe.request.file.name};"
        return prologue_program(name, keys + spec, fields)

    def prepare(self, plan: Plan, command: list[str]) -> None:
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            source, compiled = Path(scratch, "checks.c"), Path(scratch, "checks.o")
            try:
                source.write_text(HEAD + "".join(self._programs(f"p{number}", probe)
                                                 for number, probe in enumerate(self.probes)))
                output([probeproof(), "bpf", "compile", *bpf_options(plan.kernel.guest), source,
                        "-o", compiled])
                sites = output([probeproof(), "bpf", "plan", *self._flags(), compiled])
            except RunnerError as error:
                self.error = str(error)
                return
            plan.files[f"/{self.step}.o"] = compiled.read_bytes()
        plan.files[f"/{self.step}.json"] = sites.encode()
        inner = Plan(plan.kernel)
        inner.add("run", f"{self.step}-subject", *command)
        plan.run_around(self.step, inner, "bpf", "run", "--plan", f"/{self.step}.json",
                        f"/{self.step}.o")

    def observe(self, log: Log) -> dict[Probe, Observation]:
        if self.error:
            return {probe: Observation(self.error) for probe in self.probes}
        plain, loader = log.run(self.plain_step), log.run(self.step)
        common = Observation(harmed=log.kernel_trouble(self.step))
        hits = {}
        if plain.status:
            common.error = f"without probes the subject {plain.ending}:\n{plain.output[-500:]}"
        elif loader.status == 1:
            common.rejected = loader.output[-2000:]
        elif loader.status or "warning: /bin/sh" in loader.output:
            common.error = f"bpf run {loader.ending}:\n{loader.output[-500:]}"
        else:
            subject = log.inner(self.step).run(f"{self.step}-subject")
            common.harmed = common.harmed or harm(plain, subject)
            common.records = parse_records(subject.output)
            hits = parse_hits(loader.output, subject.pid)
        return {probe: replace(common, hits=hits.get(f"p{number}", []))
                for number, probe in enumerate(self.probes)}
