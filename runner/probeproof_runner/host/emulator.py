"""Which QEMU runs a guest, and what it cannot do.

An s390x kernel single-steps the probed instruction. QEMU 7.2 then drops any branch and loses the
condition code, which changes what the subject computes. QEMU 10.0 steps correctly once block
chaining is off, except over a conditional branch. runner/tests/test_emulator.py shows both.
"""

import functools
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from ..distro.debian import Archive
from ..distro.guests import Guest
from ..util.cache import cached
from ..util.errors import Refused, RunnerError
from ..util.process import output, require
from .toolchain import binutil, version

STEPPING_VERSION = 10
BACKPORTS = "bookworm-backports"
S390_CONDITIONAL_BRANCH = re.compile(
    r"j(?!g?$|g?nop$)\w+|cl?g?[ri][jb]\w*|br?(ct|x)\w*|(br?c|bn?(o|h|l|e|lh|he|le))[rl]?")


@functools.cache
def emulator(guest: Guest) -> tuple[str, ...]:
    """Returns the command that starts the guest's machine."""
    name, *machine = guest.qemu.split()
    if guest.arch != "s390x":
        return require(name), *machine
    machine += ["-d", "nochain"]
    major = re.search(r"version (\d+)", version(name))
    if major and int(major[1]) >= STEPPING_VERSION:
        return require(name), *machine
    if not shutil.which("apt-get"):
        raise RunnerError(f"{name} {STEPPING_VERSION}.0 or later is needed, since older ones "
                          f"single-step wrongly; this is {version(name)}")
    folder = _backport(name)
    return str(folder / name), "-L", str(folder), *machine


def _backport(name: str) -> Path:
    """Unpacks a newer emulator into the cache. It uses the libraries of the installed one."""
    def fill(folder: Path) -> None:
        archive = Archive(BACKPORTS, output(["dpkg", "--print-architecture"]).strip())
        for package, file in ((name, name), ("qemu-system-data", "s390-ccw.img")):
            archive.take_files(package, folder, {f"./usr/*/{file}": file})
        (folder / name).chmod(0o755)
        version(str(folder / name))

    try:
        return cached(f"emulators/{BACKPORTS}-{name}", fill)
    except RunnerError as error:
        raise RunnerError(f"{name} {STEPPING_VERSION}.0 or later is needed, and {BACKPORTS} did "
                          f"not supply it: {error}") from None


@functools.cache
def _s390_mnemonic(guest: Guest, file: Path, offset: int) -> str:
    listing = output([binutil(guest, "objdump"), "-D", "-b", "binary", "-m", "s390:64-bit",
                      "--no-show-raw-insn", f"--start-address={offset}",
                      f"--stop-address={offset + 6}", file])
    match = re.search(r"^ *[0-9a-f]+:\t(\w+)", listing, re.MULTILINE)
    return match[1] if match else ""


def cannot_step(guest: Guest, file: Path, definitions: Iterable[str]) -> str:
    """Says why the emulator cannot run these uprobes on `file`, or returns ""."""
    if guest.arch == "s390x":
        for offset in re.findall(r"^\S+ /\S*:(0x[0-9a-f]{1,15})\b", "\n".join(definitions),
                                 re.MULTILINE):
            mnemonic = _s390_mnemonic(guest, file, int(offset, 16))
            if S390_CONDITIONAL_BRANCH.fullmatch(mnemonic):
                return f"QEMU cannot single-step the conditional branch ({mnemonic}) at {offset}"
    return ""


def require_steppable(guest: Guest, file: Path, definitions: Iterable[str]) -> None:
    if reason := cannot_step(guest, file, definitions):
        raise Refused(f"{reason}, and the program would go wrong")
