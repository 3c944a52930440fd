"""Generated programs on a real kernel: a fault of the resolver is found, reduced and saved."""

import json
import os
import subprocess
import sys

import pytest

from probeproof_runner.generated.campaign import tasks_by_program
from probeproof_runner.util.paths import ROOT

# A resolver that reads every signed 16-bit value as unsigned.
SPOILT = """#!/bin/sh
out=$("$PROBEPROOF" probe "$@") || exit
printf '%s\\n' "$out" | sed 's/:s16/:u16/g'
"""


def conform(probeproof, out, *words):
    done = subprocess.run(
        [sys.executable, ROOT / "runner" / "probeproof-runner", "conform", "--arch", "aarch64",
         "--out", out, *words], env=os.environ | {"PROBEPROOF": str(probeproof)},
        capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    results = json.loads((out / "report.json").read_text())["results"]
    return done, [result for result in results if not result["passed"]]


@pytest.mark.arches("aarch64")
def test_a_fault_is_reduced_to_a_case_that_runs_again(kernel, probeproof, tmp_path):
    resolver = tmp_path / "spoilt"
    resolver.write_text(SPOILT)
    resolver.chmod(0o755)
    task = next(
        task for tasks in tasks_by_program(kernel, 1, 10) for task in tasks
        if not (task.subject.optimised or task.sample.program.cpp)
        and task.site.function.startswith("group")
        and any(value.fetch[0] == "v" and value.fetch[1:].isdecimal()
                and -1 << 15 <= task.sample.records[task.site.label][0][value.fetch] < -1 << 8
                for value in task.site.values))

    done, failed = conform(probeproof, tmp_path / "first", "--resolver", resolver,
                           "--generate", "10", "--only", task.id)
    assert done.returncode == 1
    assert {(result["verdict"], result["gdb_confirms"]) for result in failed} == {("wrong", False)}
    (case,) = (tmp_path / "first" / "cases").iterdir()
    assert len((case / "generated.c").read_text().splitlines()) < 40

    _, failed = conform(probeproof, tmp_path / "again", "--resolver", resolver, "--cases", case)
    assert [result["verdict"] for result in failed] == ["wrong"]
    assert conform(probeproof, tmp_path / "ours", "--cases", case)[0].returncode == 0
