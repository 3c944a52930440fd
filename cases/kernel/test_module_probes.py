"""Probes that are resolved from a module's file, as Debian ships it, fire in the loaded module."""

import re

import pytest

from probeproof_runner.guest import abilities
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.util.process import output

FIRE = """
echo 1 >$T/events/probe/enable
for up in 0 1 0; do echo $up >/sys/class/net/dummy0/carrier; done
cat $T/kprobe_profile $T/trace
"""


@pytest.fixture(scope="module")
def has_returns(kernel):
    return kernel.arch != "riscv64" or abilities.has(kernel, "accepts:r pipe_fcntl")


@pytest.fixture(scope="module")
def fired(kernel, probeproof, has_returns):
    module = kernel.module("dummy")
    specs = ["entry=dummy_change_carrier up=$arg2:u8"]
    if has_returns:
        specs += ["start=dummy_change_carrier+0 up=$arg2:u8",
                  "leave=dummy_change_carrier%return result=$retval:s32"]
    # Only the module tells how its kernel starts functions.
    definitions = output([probeproof, "probe", "--tracefs-readme", survey(kernel).readme,
                          "-m", module, *(word for spec in specs for word in ("-D", spec))])
    step = run_steps(kernel, {"fire": "set -e; insmod /dummy.ko; ip link set dummy0 up\n"
                                      f"cat /definitions >$T/kprobe_events{FIRE}"},
                     {"/dummy.ko": module, "/definitions": definitions.encode()})["fire"]
    assert step.status == 0, definitions + step.stderr
    return step.stdout


def test_each_call_is_seen_with_its_values(kernel, fired, has_returns):
    expected = {"entry": [0, 1, 0]}
    if has_returns:
        expected |= {"start": [0, 1, 0], "leave__return": [0, 0, 0]}
    counts = re.findall(r"^ +(\w+) +(\d+) +\d+$", fired, re.MULTILINE)
    assert counts == [(event, "3") for event in expected]
    # Such a kernel counts hits, but leaves its trace empty.
    if not survey(kernel).kprobes_need_perf:
        values = {event: [] for event in expected}
        for _, event, hit in parse_trace(fired):
            values[event] += hit.values()
        assert values == expected
