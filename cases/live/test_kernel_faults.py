"""The raw twins pass either way, so here they must tell kernels with a fault from those without."""

import json
import subprocess

import pytest


def twins(kernel, probeproof, out):
    """Returns the status for git bisect, and whether each twin that ran found its fault."""
    done = subprocess.run([probeproof, "conform", "--arch", kernel.arch, "--kernel", kernel.suite,
                           "--output", "tracefs", "--only", "kernel-faults/*-raw", "--bisect",
                           "--out", out], capture_output=True, text=True)
    results = json.loads((out / "report.json").read_text())["results"]
    assert all(result["passed"] for result in results), done.stdout
    return done.returncode, {result["case"]: bool(result["known"]) for result in results
                             if result["verdict"] != "skipped"}


@pytest.mark.arches("arm", "ppc64le")
@pytest.mark.suites("bookworm")
def test_linux_6_1_has_the_faults(kernel, probeproof, tmp_path):
    own = {"arm": ["thumb-raw", "conditional-raw"],
           "ppc64le": ["saved-register-raw", "negated-result-raw"]}[kernel.arch]
    status, found = twins(kernel, probeproof, tmp_path)
    assert status == 1 and all(found[name] for name in own)


@pytest.mark.arches("aarch64")
@pytest.mark.suites("trixie-backports")
def test_a_mended_fault_shows_as_gone(kernel, probeproof, tmp_path):
    assert twins(kernel, probeproof, tmp_path) == (0, {"file-offset-raw": False})
