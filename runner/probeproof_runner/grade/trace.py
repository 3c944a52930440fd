"""The trace output: plans are saved on the host, and run by `trace --plan` in the guest."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..util.errors import RunnerError
from ..util.paths import probeproof
from ..util.process import output, quote
from .cases import Check
from .loaded import Run, fire_runs
from .outputs import Observation, Probe, Trial
from .resolver import Answer, Request, Resolver, ask, read_answer, target_flags
from .trace_hits import HitReader, read_lines

ONLY_FOR_PROBE = re.compile(r"-f|--force|--(no-)?demangle(-kernel)?|--target-ns(=.*)?")
# The forms of a plan's values that no fetch argument has.
WHOLE_FORMS = ("record", "array", "variant", "characters", "wide-integer", "float")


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
        command = [str(probeproof()), "trace", "-n", "--json", *target_flags(request), request.spec]

        def read(shown: str, document: Any) -> Answer:
            (spec,) = document["specs"]
            if "%return" in spec["spec"] and not spec["return"]:
                return Answer(error="the resolver does not call this event a return")
            plan = json.loads(saved.read_text())
            places = [f"trace {site['place']}" for site in spec["sites"]]
            return replace(read_answer(shown, spec, spec["sites"], places),
                           events=tuple(site["event"] for site in plan["sites"]),
                           lifted=frozenset(_lifted(plan)))

        with tempfile.NamedTemporaryFile(prefix="probeproof-") as file:
            saved = Path(file.name)
            return replace(ask([*command, "--save-plan", file.name], read), command=quote(command))

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        return fire_runs(kernel, trials, TraceRun)


@dataclass
class TraceRun(Run):
    """One plan for all its probes. Each site's event is renamed, so that a hit tells its site."""

    sites: list[tuple[int, bool]] = field(default_factory=list)  # its probe; does it count exactly?
    enumerators: dict[str, int] = field(default_factory=dict)

    def prepare(self, plan: Plan) -> list[str]:
        with tempfile.NamedTemporaryFile(prefix="probeproof-") as file:
            output([probeproof(), "trace", "-q", "--save-plan", file.name, *self.flags(),
                    *(probe.request.spec for probe in self.probes)])
            saved = json.loads(Path(file.name).read_text())
        expected = [(number, address) for number, probe in enumerate(self.probes)
                    for address in probe.answer.addresses]
        if [(site["spec"], int(site["place"]["address"], 16))
                for site in saved["sites"]] != expected:
            raise RunnerError("the plan has other sites than trace -n gave for each spec alone")
        self.sites = [(number, not probe.answer.counts_inexactly(index))
                      for number, probe in enumerate(self.probes)
                      for index in range(len(probe.answer.addresses))]
        for number, site in enumerate(saved["sites"]):
            site["event"] = str(number)
        self.enumerators = dict(_enumerators(saved["types"]))
        plan.files[f"/{self.step}.json"] = json.dumps(saved).encode()
        return ["trace", "--plan", f"/{self.step}.json", "--json", "-o", f"/out/{self.step}.hits"]

    def read(self, log: Log, pid: int, common: Observation) -> list[Observation]:
        try:
            lines = read_lines(log.finished.text(f"{self.step}.hits"))
        except ValueError as error:
            return [replace(common, error=str(error)) for _ in self.probes]
        own: dict[int, list[tuple[Any, bool]]] = defaultdict(list)
        for line in lines:
            if line["pid"] == pid:
                number, is_exact = self.sites[int(line["event"])]
                own[number].append((line, is_exact))
        return [replace(HitReader(probe.check, common, self.enumerators).observe(
                            [line for line, _ in own[number]]),
                        exact_hits=frozenset(index for index, (_, is_exact)
                                             in enumerate(own[number]) if is_exact))
                for number, probe in enumerate(self.probes)]


def _enumerators(types: Sequence[Any]) -> Iterator[tuple[str, int]]:
    for each in types:
        for member in each["members"] if each["kind"] == "enum" else ():
            number = int(member["value"], 16)
            yield member["name"], number - (number >> 63 << 64) * each["signed"]
