"""Running host tools."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from .errors import RunnerError
from .paths import ROOT

Command = Sequence[str | Path]


class ToolFailed(RunnerError):
    def __init__(self, command: Command, complaint: str) -> None:
        super().__init__(f"{quote(command)} failed:\n{complaint}")
        self.complaint = complaint


def require_all(tools: Iterable[str], purposes: str = "build subjects guests") -> None:
    if missing := [tool for tool in dict.fromkeys(tools) if not shutil.which(tool)]:
        raise RunnerError(f"{', '.join(missing)} {'are' if missing[1:] else 'is'} not installed; "
                          f"on Debian, `{quote([ROOT / 'ci' / 'setup'])} {purposes}` "
                          "installs what the runner needs by default")


def require(tool: str) -> str:
    require_all([tool])
    return shutil.which(tool) or tool


def _quote_word(word: str) -> str:
    if word.isprintable():
        return shlex.quote(word)
    return "$'" + "".join(chr(byte) if 0x20 <= byte < 0x7f and byte not in b"'\\"
                          else f"\\{byte:03o}" for byte in os.fsencode(word)) + "'"


def quote(command: Command) -> str:
    """Returns the command as one printable line, which a user can paste into a shell."""
    return " ".join(_quote_word(str(word)) for word in command)


def output(command: Command, cwd: Path | None = None, given: bytes = b"") -> str:
    """Returns the stdout of a tool that must succeed. `given` is its stdin."""
    require(str(command[0]))
    done = subprocess.run(command, cwd=cwd, input=given, capture_output=True)
    if done.returncode:
        raise ToolFailed(command, (done.stderr or done.stdout).decode(errors="replace").strip())
    return done.stdout.decode(errors="replace")
