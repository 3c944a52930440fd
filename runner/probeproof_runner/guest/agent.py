"""The host's side of fixtures/guest/agent.c: plans a boot's steps and reads what they did."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from ..distro.kernels import Kernel
from ..host.subjects import Built, tool
from ..host.toolchain import runtime_files
from ..util.errors import RunnerError
from ..util.paths import FIXTURES
from .boot import Finished, boot
from .records import without_addresses

KERNEL_TROUBLE = re.compile(r"WARNING:|BUG:|kernel BUG|Oops|Internal error|Unable to handle|"
                            r"general protection fault|Kernel panic")


@dataclass(frozen=True)
class Run:
    pid: int
    status: int  # negative for a signal
    output: str

    @property
    def ending(self) -> str:
        return f"died of signal {-self.status}" if self.status < 0 else f"exited with {self.status}"


class Log:
    def __init__(self, finished: Finished) -> None:
        self.finished = finished
        self._lines: dict[tuple[str, str], list[str]] = defaultdict(list)
        for line in filter(None, finished.stdout.split("\n")):
            kind, step, text = line.split("\t", 2)
            self._lines[kind, step].append(text)

    def lines(self, kind: str, step: str) -> list[str]:
        return self._lines.get((kind, step), [])

    def run(self, step: str) -> Run:
        pid, status = map(int, self.lines("ran", step)[0].split())
        return Run(pid, os.waitstatus_to_exitcode(status), self.finished.text(step))

    def inner(self, step: str) -> "Log":
        """Returns what the second agent of `Plan.run_around` logged."""
        return Log(replace(self.finished, stdout=self.finished.text(f"{step}.log")))

    def kernel_trouble(self, step: str) -> str:
        """Returns the oops or warning that the kernel logged during a step, or ""."""
        messages = "\n".join(self.lines("kernel", step))
        return f"the kernel logged:\n{messages}" if KERNEL_TROUBLE.search(messages) else ""


def harm(plain: Run, probed: Run) -> str:
    """Says how the probed run differs from the plain one, or returns ""."""
    if probed.status != plain.status:
        return f"with probes the subject {probed.ending}"
    lines = (without_addresses(run.output).split("\n") for run in (plain, probed))
    for before, after in zip_longest(*lines):
        if before != after:
            return f"with probes the subject printed {after!r} instead of {before!r}"
    return ""


class Plan:
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        self.files: dict[str, Path | bytes] = {
            "/bin/agent": tool(kernel.guest, FIXTURES / "guest" / "agent.c", "-static", "-s")}
        self._steps: list[str] = []

    def install(self, built: Built, folder: str) -> str:
        """Copies a subject to `folder`, and returns its program. A uprobe binds to one copy."""
        for file in filter(None, (built.program, built.library)):
            self.files[f"{folder}/{file.name}"] = file
        for place, file in runtime_files(self.kernel.guest, built.program).items():
            if file != built.library:
                self.files[place] = file
        return f"{folder}/{built.program.name}"

    def add(self, command: str, step: str, *fields: str) -> None:
        self._steps.append("\t".join(
            [command, step, *(re.sub(r"[\t\n]", " ", field) for field in fields)]) + "\n")

    def run_around(self, step: str, inner: "Plan", *arguments: str) -> None:
        """Runs probeproof, whose command is a second agent that takes the steps of `inner`."""
        self.files[f"/{step}.steps"] = inner.steps()
        self.add("run-fixed", step, "/bin/probeproof", *arguments, "--",
                 "/bin/sh", "-c", f"exec agent </{step}.steps >/out/{step}.log")

    def enable_bpf_jit(self) -> None:
        if self.kernel.guest.needs_bpf_jit:
            self.add("write", "jit", "/proc/sys/net/core/bpf_jit_enable", "1")

    def steps(self) -> bytes:
        """Returns the agent's input."""
        return os.fsencode("".join(self._steps))

    def execute(self, afterwards: str = "") -> Log:
        """Boots, takes the steps, and then runs a shell script that may save more in /out."""
        finished = boot(self.kernel, f"agent </steps || exit\n{afterwards}",
                        self.files | {"/steps": self.steps()},
                        timeout_s=900 + len(self._steps) / 10)
        if finished.status:
            raise RunnerError(f"the agent in the {self.kernel.name} guest failed: "
                              f"{finished.stderr}{finished.dmesg}")
        return Log(finished)
