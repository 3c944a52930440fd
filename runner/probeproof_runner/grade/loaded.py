"""What the outputs share in which probeproof itself runs in the guest, and starts the subject."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan, harm
from ..guest.records import parse_records
from ..host.product import product_files
from ..util.errors import RunnerError
from .misses import lost_user_returns
from .outputs import Observation, Probe, Trial
from .resolver import Request, target_flags

# The shell only keeps the subject's output apart, and tells its process id.
RUN_SUBJECT = 'echo $$ >"$0.pid"; exec "$@" >"$0.out" 2>&1'
COMMAND_ENDED = re.compile(r"warning: /bin/sh (exited with|died of signal) (\d+)")


@dataclass
class Run(ABC):
    """Probes that share a run of the subject and a target."""

    step: str
    plain_step: str
    folder: str
    probes: list[Probe]
    error: str = ""

    @abstractmethod
    def prepare(self, plan: Plan) -> list[str]:
        """Adds the loader's files, and returns probeproof's arguments. Raises RunnerError."""

    @abstractmethod
    def read(self, log: Log, pid: int, common: Observation) -> list[Observation]:
        """Adds each probe's hits in the process `pid` to what holds for them all."""

    def flags(self) -> list[str]:
        request = self.probes[0].request
        here = ["--target-path", f"{self.folder}/{request.file.name}"]
        return target_flags(request) + here * (not self.probes[0].check.in_kernel)

    def add_to(self, plan: Plan, command: Sequence[str]) -> None:
        try:
            plan.add("run", self.step, "/bin/probeproof", *self.prepare(plan), "--",
                     "/bin/sh", "-c", RUN_SUBJECT, f"/out/{self.step}", *command)
        except RunnerError as error:
            self.error = str(error)

    def observe(self, log: Log, missed: int | None) -> dict[Probe, Observation]:
        if self.error:
            return {probe: Observation(self.error) for probe in self.probes}
        plain, loader = log.run(self.plain_step), log.run(self.step)
        common = Observation(harmed=log.kernel_trouble(self.step), missed=missed)
        if plain.status:
            common.error = f"without probes the subject {plain.ending}:\n{plain.output[-500:]}"
        elif loader.status == 1:
            common.rejected = loader.output[-2000:]
        elif loader.status:
            common.error = f"in the guest, probeproof {loader.ending}:\n{loader.output[-500:]}"
        else:
            ended = COMMAND_ENDED.search(loader.output)
            subject = replace(plain, output=log.finished.text(f"{self.step}.out"))
            common.harmed = common.harmed or (
                f"with probes the subject {ended[1]} {ended[2]}" if ended else harm(plain, subject))
            common.records = parse_records(subject.output)
            pid = int(log.finished.text(f"{self.step}.pid"))
            return dict(zip(self.probes, self.read(log, pid, common), strict=True))
        return {probe: replace(common) for probe in self.probes}


def fire_runs(kernel: Kernel, trials: Sequence[Trial],
              make_run: Callable[[str, str, str, list[Probe]], Run]) -> dict[Probe, Observation]:
    plan = Plan(kernel)
    plan.files |= product_files(kernel)
    if any(probe.check.target == "vmlinux" for trial in trials for probe in trial.probes):
        plan.enable_bpf_jit()
    runs: list[Run] = []
    for number, trial in enumerate(trials):
        folder = f"/t{number}"
        command = [plan.install(trial.built, folder), *trial.args]
        plan.add("run", f"plain{number}", *command)
        by_target: dict[Request, list[Probe]] = defaultdict(list)
        for probe in trial.probes:
            by_target[replace(probe.request, spec="")].append(probe)
        for probes in by_target.values():
            runs.append(make_run(f"probed{len(runs)}", f"plain{number}", folder, probes))
            runs[-1].add_to(plan, command)
    log = plan.execute()
    # A kprobe that perf_event_open made is not listed in kprobe_profile.
    lost = lost_user_returns(log, [run.step for run in runs])
    return {probe: seen for run in runs for probe, seen in run.observe(
        log, None if run.probes[0].check.in_kernel or lost else 0).items()}
