"""The BPF output: a program for each check, planned on the host and run by `bpf run` in the guest.

Values arrive through the BPF prologue wherever they can, and otherwise through `bpf header`.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..util.paths import probeproof
from ..util.process import output
from .bpf_programs import HEAD, Field, header_programs, parse_hits, prologue_program
from .cases import Check
from .loaded import Run, fire_runs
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
        return fire_runs(kernel, trials, _Run)


class _Run(Run):
    """One object for all its probes."""

    def _programs(self, name: str, probe: Probe) -> str:
        assert isinstance(probe.answer, _Described)
        fields = probe.answer.fields
        spec = f"{name}={EVENT_NAME.sub('', probe.request.spec)}"
        # A BPF prologue cannot skip an omitted value among $params or a USDT probe's arguments.
        has_gap = (any(refusal.what == "value" for refusal in probe.answer.refusals)
                   and re.search(r"^$|\$(params|vars)", probe.check.fetch))
        if len(fields) > PROLOGUE_VALUES or ";" in spec or has_gap:
            return header_programs(
                name, output([probeproof(), "bpf", "header", *self.flags(), "--", spec]), fields)
        keys = "" if probe.check.in_kernel else f"exec={probe.request.file.name};"
        return prologue_program(name, keys + spec, fields)

    def prepare(self, plan: Plan) -> list[str]:
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            source, compiled = Path(scratch, "checks.c"), Path(scratch, "checks.o")
            source.write_text(HEAD + "".join(self._programs(f"p{number}", probe)
                                             for number, probe in enumerate(self.probes)))
            output([probeproof(), "bpf", "compile", "--arch", plan.kernel.arch, source,
                    "-o", compiled])
            sites = output([probeproof(), "bpf", "plan", *self.flags(), compiled])
            plan.files[f"/{self.step}.o"] = compiled.read_bytes()
        plan.files[f"/{self.step}.json"] = sites.encode()
        return ["bpf", "run", "--plan", f"/{self.step}.json", f"/{self.step}.o"]

    def read(self, log: Log, pid: int, common: Observation) -> list[Observation]:
        hits = parse_hits(log.run(self.step).output, pid)
        return [replace(common, hits=hits.get(f"p{number}", []))
                for number in range(len(self.probes))]
