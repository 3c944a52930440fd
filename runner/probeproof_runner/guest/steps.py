"""Runs named shell commands in one boot, and keeps each one's output apart."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from ..distro.kernels import Kernel
from ..util.errors import RunnerError
from .agent import KERNEL_TROUBLE
from .boot import boot
from .initramfs import Files

# After an oops, the next step would wait for a lock that nobody releases.
PRELUDE = "export T=/sys/kernel/tracing\necho 1 >/proc/sys/kernel/panic_on_oops\n"


@dataclass(frozen=True)
class Step:
    status: int
    stdout: str
    stderr: str


def run_steps(kernel: Kernel, steps: Mapping[str, str], files: Files, *,
              cpus: int = 1) -> dict[str, Step]:
    """Runs each step in a subshell, in order, with tracefs in $T. An oops is an error.

    The console names each step, so that the log of a lost guest shows where it stopped.
    """
    script = PRELUDE + "".join(
        f"echo {shlex.quote(f'step: {name}')} >/dev/console\n"
        f"(\n{commands}\n) >/out/{number}.out 2>/out/{number}.err\necho $? >/out/{number}.status\n"
        for number, (name, commands) in enumerate(steps.items()))
    done = boot(kernel, script, files, cpus=cpus)
    if done.status or KERNEL_TROUBLE.search(done.dmesg):
        raise RunnerError(f"the {kernel.name} guest failed:\n{done.stderr}{done.dmesg}")
    return {name: Step(int(done.text(f"{number}.status")), done.text(f"{number}.out"),
                       done.text(f"{number}.err")) for number, name in enumerate(steps)}
