"""A guest's libraries, to build against and to run there: Debian's, or the user's own."""

import functools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..util import elf
from ..util.cache import cached, digest
from ..util.errors import RunnerError
from ..util.process import output
from .busybox_build import built_busybox
from .debian import Archive
from .guests import Guest

MAX_LINKS = 40


def dependencies(program: Path, find: Callable[[str], Path]) -> Iterator[tuple[str, Path]]:
    """Yields the loader by its path, and each shared library by its name, with the file found."""
    seen = set()
    pending = [program]
    while pending:
        for name in elf.needed(pending.pop()):
            if name not in seen:
                seen.add(name)
                pending.append(find(os.path.basename(name)))
                yield name, pending[-1]


@dataclass(frozen=True)
class Sysroot:
    root: Path
    guest: Guest
    name: str  # for the cache

    @property
    def _library_folders(self) -> list[str]:
        kinds = (f"lib/{self.guest.multiarch}", f"lib{self.guest.bits}", "lib")
        return [prefix + kind for kind in kinds for prefix in ("usr/", "")]

    def compiler_flags(self) -> list[str]:
        # Even with --sysroot, a cross gcc searches its own C library's headers first.
        return [f"--sysroot={self.root}", *(f"-isystem{self.root}/usr/include/{part}"
                                            for part in (self.guest.multiarch, ""))]

    def linker_flags(self) -> list[str]:
        return [f"{flag}{self.root}/{folder}" for folder in self._library_folders
                for flag in ("-B", "-L", "-Wl,-rpath-link,")]

    def find(self, names: Iterable[str]) -> Path | None:
        """Returns the first of `names` that is a file, resolving links inside the sysroot."""
        for name in names:
            path, rest, links = self.root, name.split("/"), 0
            while rest and links < MAX_LINKS:
                path /= rest.pop(0)
                if path != self.root and path.is_symlink():
                    target = os.readlink(path)
                    path = self.root if target.startswith("/") else path.parent
                    rest, links = target.split("/") + rest, links + 1
            if not rest and path.is_file():
                return path
        return None

    def find_library(self, name: str) -> Path | None:
        return self.find(f"{folder}/{name}" for folder in self._library_folders)

    def library(self, name: str) -> Path:
        if found := self.find_library(name):
            return found
        raise RunnerError(f"{self.root} has no {name}")

    def command_files(self, program: Path) -> dict[str, Path | bytes]:
        """Returns the guest files that make `program` a command there.

        Its libraries stay apart from those in /lib, which belong to the subjects.
        """
        home = f"/opt/{program.name}"
        files: dict[str, Path | bytes] = {f"{home}/{program.name}": program}
        for name, library in dependencies(program, self.library):
            files[place := f"{home}/{os.path.basename(name)}"] = library
            if os.path.isabs(name):
                files[f"/bin/{program.name}"] = (f'#!/bin/sh\nexec {place} --library-path {home} '
                                                 f'{home}/{program.name} "$@"\n').encode()
        return files


def own_sysroot(guest: Guest) -> Sysroot | None:
    """Returns what --sysroot names."""
    folder = guest.tools.sysroot.replace("{triple}", guest.triple)
    return Sysroot(Path(folder), guest, f"{guest.arch}-own-{digest(folder)}") if folder else None


def unpack_packages(archive: Archive, packages: Sequence[str], root: Path) -> None:
    """Makes a root of the packages and all that they need, which may be moved."""
    for deb in archive.download_with_dependencies(packages, root / "debs"):
        output(["dpkg-deb", "--extract", deb, root])
    shutil.rmtree(root / "debs")
    shutil.rmtree(root / "usr" / "share")
    for link in list(root.rglob("*")):
        if link.is_symlink() and (target := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / target.relative_to("/"), link.parent))
    for merged in ("lib", "lib64"):
        if not (root / merged).exists():
            (root / merged).symlink_to(f"usr/{merged}")


def sysroot(guest: Guest, packages: Sequence[str]) -> Sysroot:
    """Returns --sysroot, or else a sysroot of these packages from the guest's default suite."""
    if not (guest.debian_arch or guest.tools.sysroot):
        raise RunnerError(f"Debian has no libraries for {guest.arch}; give --sysroot")
    archive = Archive(guest.suites[0], guest.debian_arch)
    name = f"{guest.arch}-{archive.suite}-{digest(*packages)}"
    fill = functools.partial(unpack_packages, archive, packages)
    return own_sysroot(guest) or Sysroot(cached(f"sysroots/{name}", fill), guest, name)


def shell_files(guest: Guest) -> dict[str, Path]:
    """Returns busybox, with the libraries that it needs, by their paths in the guest."""
    if own := own_sysroot(guest):
        program = own.find(f"{folder}/busybox" for folder in ("bin", "usr/bin", "sbin", "usr/sbin"))
        if not program:
            raise RunnerError(f"--sysroot: {own.root} has no bin/busybox")
        return {"/bin/busybox": program} | {os.path.join("/lib", name): library for name, library
                                            in dependencies(program, own.library)}
    if not guest.debian_arch:
        return {"/bin/busybox": built_busybox(guest)}

    def fill(folder: Path) -> None:
        Archive(guest.suites[0], guest.debian_arch).take_files("busybox-static", folder,
                                                               {"*/bin/busybox": "busybox"})

    return {"/bin/busybox": cached(f"busybox/{guest.arch}", fill) / "busybox"}
