"""Runs the probeproof command for `try`, whose user sees its messages and its exit code."""

import re
import subprocess
from pathlib import Path

from ..util.errors import RunnerError
from ..util.paths import probeproof
from ..util.terminal import relay

# In a refusal, as text or JSON, that the kernel's DWARF may lift.
NEEDS_IMAGE = re.compile(r'\[no-debug-info\]|"no-debug-info"|image \(-k\) would show')


def attempt(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([probeproof(), *arguments], capture_output=True, text=True,
                          errors="surrogateescape")


def stdout_or_exit(done: subprocess.CompletedProcess[str]) -> str:
    relay(done.stderr)
    if done.returncode < 0:
        raise RunnerError(f"{probeproof()} died of signal {-done.returncode}")
    if done.returncode:
        raise SystemExit(done.returncode)
    return done.stdout
