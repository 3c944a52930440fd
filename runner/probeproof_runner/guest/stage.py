"""Takes a user's command into a guest, with its libraries and the files that it names."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..distro.guests import ALL_GUESTS, Guest
from ..host.toolchain import runtime_files
from ..util import elf
from ..util.errors import RunnerError, UsageError

# Host paths are mirrored under this folder, so that relative paths still work.
MIRROR = "/host"


def elf_arch(file: Path) -> str | None:
    """Returns the guest that can run a file, or None if it is not ELF."""
    if not (machine := elf.machine(file)):
        return None
    for guest in ALL_GUESTS.values():
        if machine == elf.Machine(guest.elf_machine, guest.bits, guest.big_endian):
            return guest.arch
    raise UsageError(f"no guest can run {file}; there are guests for {', '.join(ALL_GUESTS)}")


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
        self._folders: set[str] = set()
        self._copied: list[str] = []  # these also appear at their paths on the host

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

    def add_data(self, top: Path) -> None:
        """Takes a file, or a folder with all below it. A link to a folder is not followed."""
        def fail(error: OSError) -> None:
            raise error

        top = Path(os.path.abspath(top))
        if top.is_file():
            self.add(top)
        elif top.is_dir():
            for folder, folders, files in os.walk(top, onerror=fail):
                self._folders.add(MIRROR + folder)
                for path in (Path(folder, name) for name in folders + files):
                    if path.is_file():
                        self.add(path)
                    elif path.is_symlink():
                        self._links[f"{MIRROR}{path}"] = MIRROR + os.path.realpath(path)
        else:
            raise RunnerError(f"--copy: {top} is neither a folder nor a file")
        self._copied.append(str(top))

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
        folders = {self.directory, *self._folders,
                   *(os.path.dirname(name) for name in (*self._links, *self._copied))}
        commands = [["mkdir", "-p", *sorted(folders)],
                    *(["ln", "-sfn", copy, name] for name, copy in self._links.items())]
        lines = [shlex.join(words) for words in commands]
        # A folder that the guest has already, such as /etc, keeps its own files.
        lines += [f"if [ -d {path} ]; then ln -s {MIRROR}{path}/* {path} || true; "
                  f"else ln -s {MIRROR}{path} {path} || true; fi"
                  for path in map(shlex.quote, self._copied)]
        return "".join(f"{line}\n" for line in lines)
