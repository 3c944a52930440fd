"""Takes a user's command into a guest, with its libraries and the files that it names."""

import os
import shlex
import struct
from collections.abc import Sequence
from pathlib import Path

from ..distro.guests import GUESTS, Guest
from ..host.toolchain import runtime_files
from ..util.errors import RunnerError, UsageError

# Host paths are repeated under this folder, so that relative ones mean the same.
MIRROR = "/host"
ELF_MACHINES = {3: "i386", 21: "ppc64le", 22: "s390x", 40: "arm", 62: "x86_64", 183: "aarch64",
                243: "riscv64"}


def elf_arch(file: Path) -> str | None:
    """Returns the guest that can run a file, or None if it is not ELF."""
    with open(file, "rb") as stream:
        header = stream.read(20)
    if len(header) < 20 or not header.startswith(b"\x7fELF"):
        return None
    bits, big_endian = 32 * header[4], header[5] == 2
    (machine,) = struct.unpack_from(">H" if big_endian else "<H", header, 18)
    guest = GUESTS.get(ELF_MACHINES.get(machine, ""))
    if not guest or (guest.bits, guest.big_endian) != (bits, big_endian):
        raise UsageError(f"no guest can run {file}; there are guests for {', '.join(GUESTS)}")
    return guest.arch


def host_program(command: Sequence[str], probed: Sequence[Path]) -> Path | None:
    """Returns the file that the command runs, or None for one of the guest's busybox."""
    if "/" not in command[0]:
        return next((file for file in probed if file.name == command[0]), None)
    if not os.path.isfile(command[0]):
        raise RunnerError(f"{command[0]}: no such program")
    return Path(command[0]).absolute()


class Stage:
    """A uprobe binds to an inode, so each file is copied once and its other names are links."""

    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        self.files: dict[str, Path | bytes] = {}
        self._links: dict[str, str] = {}

    def add(self, file: Path, name: str = "") -> str:
        """Makes a file appear at `name`, by default its mirrored path, and returns that."""
        name = name or MIRROR + os.path.abspath(file)
        copy = f"{MIRROR}{file.resolve()}"
        self.files[copy] = file
        if name != copy:
            self._links[name] = copy
        return name

    def add_probed(self, file: Path) -> str:
        """Returns a path to the file that tracefs can take, whatever it is called."""
        self.add(file)
        return self.add(file, f"/probed/{len(self._links)}")

    def add_command(self, command: Sequence[str], program: Path | None) -> str:
        """Returns the command for the guest's shell, to be run in the mirrored directory."""
        words = list(command)
        if program:
            words[0] = self.add(program)
            if elf_arch(program):
                for place, library in runtime_files(self.guest, program).items():
                    self.add(library, place)
        for word in words[1:]:
            if not os.path.isabs(word) and os.path.isfile(word):
                self.add(Path(word))
        return shlex.join(words)

    @property
    def directory(self) -> str:
        return MIRROR + os.getcwd()

    def setup_script(self) -> str:
        folders = {self.directory, *(os.path.dirname(name) for name in self._links)}
        commands = [["mkdir", "-p", *sorted(folders)],
                    *(["ln", "-sf", copy, name] for name, copy in self._links.items())]
        return "".join(f"{shlex.join(words)}\n" for words in commands)
