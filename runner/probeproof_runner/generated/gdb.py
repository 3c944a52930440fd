"""Runs a generated program under gdb, which reads variables and counts passes for the judge."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

from ..distro.guests import Guest
from ..guest.records import Datum
from ..host.placeholders import symbols
from ..host.subjects import Built
from ..host.toolchain import runtime_files
from ..util.paths import FIXTURES
from ..util.process import output, require

SCRIPT = FIXTURES / "generator" / "read_values.gdb"
TIMEOUT_S = 600
LOW_HALF = re.compile(rb"[\x90\x92]([\xb0-\xcf])\x09")  # DW_OP_regx or DW_OP_bregx, 1200 to 1231
CONVERSION = re.compile(rb"\xa8([\x80-\xff])([\x80-\xff])\x80\x00")  # clang pads it to five bytes
LOCATIONS = (".debug_loc", ".debug_loclists", ".debug_info")


@dataclass(frozen=True)
class Question:
    """What to read, and where. Without an expression, each pass gives None."""

    addresses: Sequence[int] = ()  # as linked
    entries: Sequence[int] = ()  # of functions, which gdb moves to where every call passes
    breakpoint: str = ""  # FILE:LINE, for gdb to place
    function: str = ""
    line: int = 0  # locals that are declared on this line or later are not visible
    expression: str = ""
    place: bool = False  # in place of the value, "stack" or "memory" if it lies there


def _whole_register(found: re.Match[bytes]) -> bytes:
    """On POWER, clang numbers the low half of rN as 1200 + N, where gdb reads a register that the
    ABI lacks."""
    return bytes([found[0][0], found[1][0] - 0x30, 0])


def _and_back(found: re.Match[bytes]) -> bytes:
    """gdb rejects an operation on mixed types. A second conversion leaves the result untyped."""
    return bytes([0xa8, found[1][0], found[2][0] & 0x7f, 0xa8, 0])


def _for_gdb(guest: Guest, file: Path, untyped: bool) -> bytes:
    """A value that needs one of these changes is never called the compiler's."""
    data = bytearray(file.read_bytes())
    with file.open("rb") as stream:
        for section in (each for each in ELFFile(stream).iter_sections() if each.name in LOCATIONS):
            text = section.data()
            if guest.arch.startswith("ppc64"):
                text = LOW_HALF.sub(_whole_register, text)
            if untyped:
                text = CONVERSION.sub(_and_back, text)
            data[section["sh_offset"]:section["sh_offset"] + len(text)] = text
    return bytes(data)


def ask_gdb(guest: Guest, built: Built, questions: Sequence[Question], filling: int,
            untyped: bool = False) -> list[list[Datum | None]]:
    """Returns each question's value at each hit. Each new stack frame starts out as `filling`."""
    file = built.library or built.program
    request = {
        "filling": filling, "questions": [asdict(each) for each in questions],
        "symbols": symbols(built.program) | {"run_generated": symbols(file)["run_generated"]}}
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        root, socket = Path(scratch), Path(scratch, "socket")
        for place, library in runtime_files(guest, built.program).items():
            link = root / place.lstrip("/")
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(library.resolve())
        (root / "probed").write_bytes(_for_gdb(guest, file, untyped))
        (root / "request.json").write_text(json.dumps(request))
        with subprocess.Popen(
                [require("setpriv"), "--pdeathsig", "KILL", require(f"qemu-{guest.arch}"),
                 "-L", root, "-E", f"LD_LIBRARY_PATH={root}/lib", "-g", socket, built.program],
                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL) as qemu:
            try:
                while not socket.exists() and qemu.poll() is None:
                    time.sleep(0.05)
                output(["timeout", str(TIMEOUT_S), require("gdb-multiarch"), "-nx", "-batch",
                        "-x", SCRIPT, built.program], cwd=root)
            finally:
                qemu.kill()
        return list(json.loads((root / "answer.json").read_text()))
