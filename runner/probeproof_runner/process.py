"""Running host tools."""

import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .errors import RunnerError

Command = Sequence[str | Path]


def require(tool: str) -> str:
    path = shutil.which(tool)
    if path is None:
        raise RunnerError(f"{tool} is not installed; ci/setup installs what the runner needs")
    return path


def quote(command: Command) -> str:
    return shlex.join(str(word) for word in command)


def output(command: Command, cwd: Path | None = None) -> str:
    """Returns the stdout of a tool that must succeed."""
    require(str(command[0]))
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True,
                          text=True, errors="replace")
    if done.returncode:
        raise RunnerError(f"{quote(command)} failed:\n{(done.stderr or done.stdout).strip()}")
    return done.stdout
