"""A program under a stream of signals counts exactly, or is cautioned."""

import itertools

import pytest
from tracing import trace, trace_files, values

from probeproof_runner.guest.steps import run_steps


@pytest.mark.arches("x86_64", "s390x")
def test_a_hit_comes_twice_only_with_a_caution(kernel):
    run = run_steps(kernel, {"run": trace("--json", "-x", "/bin/alarms", "work turn", "--",
                                          "alarms")}, trace_files(kernel, "alarms"))["run"]
    turns = [each["turn"] for each in values(run)]
    cautioned = "setitimer, which sends signals [inexact-count]" in run.stderr
    assert cautioned == (kernel.guest.arch == "s390x"), run.stderr
    if cautioned:
        turns = [turn for turn, _ in itertools.groupby(turns)]
    assert turns == list(range(2000))
