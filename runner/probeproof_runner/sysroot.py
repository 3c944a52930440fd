"""Debian packages unpacked for a guest, to build against and to run there."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .cache import cached, digest
from .debian import Archive
from .errors import RunnerError
from .guests import Guest
from .process import output
from .toolchain import compiler


@dataclass(frozen=True)
class Sysroot:
    root: Path
    multiarch: str

    @property
    def library_folders(self) -> list[Path]:
        return [self.root / prefix / self.multiarch for prefix in ("usr/lib", "lib")]

    def compiler_flags(self) -> list[str]:
        # A cross gcc prefers its own C library even to a sysroot's, which may be newer.
        return [f"--sysroot={self.root}",
                *(f"-isystem{self.root}/usr/include/{part}" for part in (self.multiarch, ""))]

    def linker_flags(self) -> list[str]:
        return [flag for folder in self.library_folders
                for flag in (f"-B{folder}", f"-L{folder}", f"-Wl,-rpath-link,{folder}")]

    def command_files(self, program: Path) -> dict[str, Path | bytes]:
        """Returns the guest files that make `program` a command there.

        Its libraries stay apart from those in /lib, which belong to the subjects.
        """
        home = f"/opt/{program.name}"
        files: dict[str, Path | bytes] = {f"{home}/{program.name}": program}
        pending = [program]
        while pending:
            headers = output(["env", "LC_ALL=C", "readelf", "-Wld", pending.pop()])
            for kind, name in re.findall(r"(interpreter: |Shared library: \[)(?:.*/)?(.+)\]",
                                         headers):
                if kind.startswith("interpreter"):
                    files[f"/bin/{program.name}"] = (
                        f'#!/bin/sh\nexec {home}/{name} --library-path {home} '
                        f'{home}/{program.name} "$@"\n').encode()
                if f"{home}/{name}" not in files:
                    files[f"{home}/{name}"] = library = self._library(name)
                    pending.append(library)
        return files

    def _library(self, name: str) -> Path:
        for folder in self.library_folders:
            if (folder / name).is_file():
                return folder / name
        raise RunnerError(f"{self.root} has no {name}")


def sysroot(guest: Guest, packages: Sequence[str]) -> Sysroot:
    """Returns the packages, with their dependencies, from the guest's default suite."""
    archive = Archive(guest.suites[0], guest.debian_arch)

    def fill(root: Path) -> None:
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

    return Sysroot(cached(f"sysroots/{guest.arch}-{archive.suite}-{digest(*packages)}", fill),
                   output([*compiler(guest), "-print-multiarch"]).strip())
