"""Runs a real program on the host under QEMU's user mode, alone or under gdb."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..distro.guests import Guest
from ..host.toolchain import runtime_files
from ..util.errors import RunnerError
from ..util.process import output, require
from .description import BUILT_IN, Program

SCRIPT = BUILT_IN / "read_lines.gdb"
TIMEOUT_S = 1200
# The guest calls the program by the same name, which it may print.
PROGRAM_NAME = "../subject"


@dataclass(frozen=True)
class Surroundings:
    """What a run must not depend on, if it is to be compared with one in a guest."""

    variables: Mapping[str, str]
    redirections: str = ""  # they take file descriptors away


@dataclass(frozen=True)
class Variable:
    """An integer at a line. Its declaration tells it from others of that name."""

    name: str
    declared: int
    member: str = ""  # of the struct that it points to

    @property
    def fetch(self) -> str:
        return f"{self.name}->{self.member}" if self.member else self.name


@dataclass(frozen=True)
class Question:
    file: str
    line: int
    variables: Sequence[Variable] | None = None  # by default gdb chooses among those in scope
    addresses: Sequence[int] | None = None  # by default gdb places the line itself


Columns = dict[Variable, list[int | str | None]]  # each variable at each hit


@contextmanager
def _staged(program: Program, guest: Guest, binary: Path,
            surroundings: Surroundings) -> Iterator[tuple[Path, list[str]]]:
    """Yields a root with a working directory `run`, and the command that runs QEMU there."""
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        root = Path(scratch)
        for folder in ("run", "lib"):
            (root / folder).mkdir()
        for place, library in runtime_files(guest, binary).items():
            link = root / place.lstrip("/")
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(library.resolve())
        for file in program.beside(program.files):
            shutil.copy(file, root / "run")
        (root / "subject").symlink_to(binary)
        variables = {"LD_LIBRARY_PATH": f"{root}/lib", **surroundings.variables}
        yield root, [require("setpriv"), "--pdeathsig", "KILL",
                     "sh", "-c", f'exec env -i "$@" {surroundings.redirections}', "sh",
                     require(f"qemu-{guest.arch}"), "-L", str(root),
                     *(word for pair in variables.items() for word in ("-E", "=".join(pair)))]


def run(program: Program, guest: Guest, binary: Path, surroundings: Surroundings) -> str:
    """Returns what the program printed, which must succeed."""
    with (_staged(program, guest, binary, surroundings) as (root, qemu),
          open(root / "printed", "w+", errors="replace", newline="") as printed):
        try:
            status = subprocess.run([*qemu, PROGRAM_NAME, *program.args], cwd=root / "run",
                                    stdin=subprocess.DEVNULL, stdout=printed, stderr=printed,
                                    timeout=TIMEOUT_S).returncode
        except subprocess.TimeoutExpired:
            raise RunnerError(f"{program.name} did not end in {TIMEOUT_S} s") from None
        printed.seek(0)
        text = printed.read()
    if status:
        raise RunnerError(f"{program.name} ended with status {status}:\n{text[-500:]}")
    return text


def ask_gdb(program: Program, guest: Guest, binary: Path, surroundings: Surroundings,
            questions: Sequence[Question], most_hits: int) -> list[Columns]:
    with _staged(program, guest, binary, surroundings) as (root, qemu):
        (root / "request.json").write_text(json.dumps(
            {"most_hits": most_hits, "questions": [asdict(each) for each in questions]}))
        socket = root / "socket"
        with subprocess.Popen([*qemu, "-g", socket, PROGRAM_NAME, *program.args], cwd=root / "run",
                              stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as emulator:
            try:
                while not socket.exists() and emulator.poll() is None:
                    time.sleep(0.05)
                output(["timeout", str(TIMEOUT_S), require("gdb-multiarch"), "-nx", "-batch",
                        "-x", SCRIPT, binary], cwd=root)
            finally:
                emulator.kill()
        return [read_columns(each) for each in json.loads((root / "answer.json").read_text())]


def read_columns(stored: Any) -> Columns:
    return {Variable(**variable): values for variable, values in stored}
