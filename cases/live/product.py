"""What the tests that run probeproof inside a guest share."""

import re

from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.util import paths

SOURCE = paths.FIXTURES / "product" / "scale.c"
EVENTS = "cat $T/kprobe_events $T/uprobe_events"


def line_of(marker):
    [number] = [number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
                if marker in line]
    return number


def scale(guest, *flags):
    return subjects.tool(guest, SOURCE, "-g", *flags)


def guest_files(kernel):
    program = scale(kernel.guest)
    return {**product_files(kernel), **toolchain.runtime_files(kernel.guest, program),
            "/bin/scale": program,
            "/bin/resize_pipe": subjects.tool(kernel.guest, SOURCE.with_name("resize_pipe.c"))}


def traced(group, commands):
    """Returns a script that prints what a group's events record during the commands."""
    return (f"echo >$T/trace; echo 1 >$T/events/{group}/enable\n{{ {commands}\n}} >/dev/null\n"
            f"echo 0 >$T/events/{group}/enable; cat $T/trace")


def ok(step):
    """Returns the stdout of a step that must have succeeded."""
    assert step.status == 0, step.stderr
    return step.stdout


def refusal(step, reason, status=1):
    """Returns the message of a step that must have failed for that reason."""
    assert (step.status, step.stdout) == (status, ""), step.stderr
    assert f"[{reason}]" in step.stderr
    return step.stderr


def names(step):
    """Returns GROUP/EVENT for each line of the events files that a step printed."""
    return sorted(re.findall(r"^[pr]\d*:(\S+)", ok(step), re.MULTILINE))
