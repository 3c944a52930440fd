"""What users stored with release 0.1.0, or wrote against it. Never update the files beside this."""

import json
import re
from pathlib import Path

import pytest

from probeproof_runner.guest.boot import boot
from probeproof_runner.host.product import product_files
from probeproof_runner.util.process import output

HERE = Path(__file__).parent


def holds(new, old):
    """Objects may gain members; all else stays."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_an_answer_keeps_its_members(probeproof):
    old = json.loads((HERE / "answer.json").read_text())
    new = output([probeproof, "probe", "--json", "--arch", "aarch64", "--kallsyms",
                  HERE / "kallsyms", *(f"--definition={spec['spec']}" for spec in old["specs"])])
    # A return probe now asks for instances, since the kernel's default lost hits.
    assert holds(json.loads(re.sub(r'"r\d+:', '"r:', new)), old), new


@pytest.mark.arches("aarch64")
def test_a_case_file_runs(kernel, probeproof, tmp_path):
    text = output([probeproof, "conform", "--arch", "aarch64", "--cases", HERE / "case.toml",
                   "--output", "tracefs", "--out", tmp_path])
    assert text.endswith("\n10 passed, 0 failed\n")


@pytest.mark.arches("aarch64")
def test_a_plan_runs(kernel, probeproof, tmp_path):
    output([probeproof, "bpf", "compile", "--arch", "aarch64", HERE / "nice.bpf.c",
            "-o", tmp_path / "nice.o"])
    done = boot(kernel, "probeproof bpf run --plan /plan /object -- renice -n -7 -p $$",
                product_files(kernel) | {"/plan": HERE / "plan.json",
                                         "/object": tmp_path / "nice.o"})
    assert "bpf_trace_printk: nice -7\n" in done.stdout, done.stderr
