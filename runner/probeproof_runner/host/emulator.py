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

from ..distro.debian import Archive, host_debian_arch
from ..distro.guests import Guest, NewerQemu
from ..util.cache import cached
from ..util.errors import Refused, RunnerError
from ..util.process import output, require
from .toolchain import binutil, version

NEWER_VERSION = 10
BACKPORTS = "bookworm-backports"
S390_CONDITIONAL_BRANCH = re.compile(
    r"j(?!g?$|g?nop$)\w+|cl?g?[ri][jb]\w*|br?(ct|x)\w*|(br?c|bn?(o|h|l|e|lh|he|le))[rl]?")


@functools.cache
def emulator(guest: Guest) -> tuple[str, ...]:
    """Returns the command that starts the guest's machine."""
    name, *machine = guest.qemu.split()
    needed = guest.newer_qemu
    if not needed:
        return require(name), *machine
    major = re.search(r"version (\d+)", version(name))
    if major and int(major[1]) >= NEWER_VERSION:
        return require(name), *machine
    if not shutil.which("apt-get"):
        raise RunnerError(f"{name} {NEWER_VERSION}.0 or later is needed, since older ones "
                          f"{needed.fault}; this is {version(name)}")
    folder = _backport(name, needed)
    return str(folder / name), "-L", str(folder), *machine


def _backport(name: str, needed: NewerQemu) -> Path:
    """Unpacks a newer emulator into the cache. It uses the libraries of the installed one."""
    def fill(folder: Path) -> None:
        archive = Archive(BACKPORTS, host_debian_arch())
        archive.take_files(needed.package, folder, {f"./usr/bin/{name}": name})
        for file in needed.firmware:
            archive.take_files("qemu-system-data", folder, {f"./usr/*/{file}": file})
        (folder / name).chmod(0o755)
        version(str(folder / name))

    try:
        return cached(f"emulators/{BACKPORTS}-{name}", fill)
    except RunnerError as error:
        raise RunnerError(f"{name} {NEWER_VERSION}.0 or later is needed, and {BACKPORTS} did "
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
