"""What the tests of installed copies share."""

import os
import subprocess

from probeproof_runner.util.paths import ROOT


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def make(*arguments, cwd=ROOT, **options):
    return run("make", f"-j{len(os.sched_getaffinity(0))}", *arguments, cwd=cwd,
               env={**os.environ, "MAKEFLAGS": ""}, **options)
