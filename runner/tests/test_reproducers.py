"""The scripts of cases/reproducers that run on an x86_64 host. `make reproduce` runs all."""

import os
import shutil
import subprocess
import sys

import pytest

from probeproof_runner.distro.guests import host_arch
from probeproof_runner.util.paths import CASES, ROOT

NATIVE = sorted(path.stem for path in (CASES / "reproducers").glob("*.sh")
                if "-linux-" not in path.read_text())
pytestmark = pytest.mark.skipif(host_arch() != "x86_64", reason="they are for x86_64")


def reproduce(*words, path=""):
    done = subprocess.run(
        [sys.executable, "-B", ROOT / "ci" / "reproduce.py", *words],
        capture_output=True, text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT / "runner"), "PATH": path + os.environ["PATH"]})
    return done.returncode, done.stdout.splitlines()


def test_faults_of_every_known_release_show():
    status, lines = reproduce("--only", "clang-lost-sign", "gcc-narrow-division")
    assert status == 0 and [line.split(": ")[1] for line in lines] == ["faulty", "faulty"]


def test_without_optimisation_each_prints_its_right_value(tmp_path):
    for name in ("x86_64-linux-gnu-gcc", "clang"):
        (tmp_path / f"{name}-plain").write_text(f'#!/bin/sh\nexec {shutil.which(name)} "$@" -O0\n')
        (tmp_path / f"{name}-plain").chmod(0o755)
    # That one stops before the prologue, which unoptimised code needs.
    names = [name for name in NATIVE if name != "clang-computed-at-entry"]
    _, lines = reproduce("--compilers", "gcc-plain", "clang-plain", "--only", *names,
                         path=f"{tmp_path}:")
    assert [line.split(": ")[:2] for line in lines if line[0] != " "] == [
        [name, "right"] for name in names]
