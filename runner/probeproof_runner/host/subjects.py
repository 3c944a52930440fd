"""Builds subject programs for a guest, once for each set of inputs."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..distro.guests import Guest
from ..util.cache import cached, digest
from ..util.paths import FIXTURES
from ..util.process import output
from . import languages
from .toolchain import binutil, compiler, compiler_version, sysroot_flags

SUPPORT = FIXTURES / "live"
PROGRAM = "subject"
LIBRARY = "libsubject.so"


@dataclass(frozen=True)
class Subject:
    sources: tuple[Path, ...]
    library: tuple[Path, ...]  # the sources of a shared library that the program links with
    compiler: str
    flags: tuple[str, ...]  # these name the build
    cflags: tuple[str, ...] = ()
    separate_debug: bool = False  # the program is stripped, and has a debug link

    @property
    def name(self) -> str:
        return "".join((self.compiler, *self.flags))

    @property
    def optimised(self) -> bool:
        levels = [flag for flag in self.flags + self.cflags if flag.startswith("-O")]
        return levels[-1:] not in ([], ["-O0"])

    @property
    def inputs(self) -> list[Path]:
        """Returns the sources and the headers beside them."""
        sources = self.sources + self.library
        folders = dict.fromkeys([SUPPORT, *(source.parent for source in sources)])
        return [*sources, *(file for folder in folders for file in sorted(folder.glob("*.h")))]


@dataclass(frozen=True)
class Built:
    program: Path
    library: Path | None


def build(subject: Subject, guest: Guest) -> Built:
    """Builds beside copies of the sources, so that the result holds no path of a checkout."""
    if subject.compiler in languages.COMPILERS:
        return Built(languages.build(subject.compiler, subject.flags + subject.cflags,
                                     subject.sources, PROGRAM, _support(guest), guest), None)
    command = [*compiler(guest, subject.compiler), *sysroot_flags(guest), "-g", "-I.",
               *subject.flags]
    steps = []
    libraries = []
    if subject.library:
        steps.append([*command, "-shared", "-fPIC", "-o", LIBRARY,
                      *map(_operand, subject.library), *subject.cflags])
        libraries = [LIBRARY, "-Wl,-rpath,$ORIGIN"]
    steps.append([*command, "-o", PROGRAM, *map(_operand, subject.sources),
                  str(_support(guest)), *libraries, *subject.cflags])
    inputs = subject.inputs

    def fill(folder: Path) -> None:
        for file in inputs:
            shutil.copyfile(file, folder / file.name)
        for step in steps:
            output([*step, f"-fdebug-prefix-map={folder}={folder.with_name(key)}"], cwd=folder)
        if subject.separate_debug:
            split_debug_file(guest, folder / PROGRAM)

    key = digest(compiler_version(guest, subject.compiler), repr((steps, subject.separate_debug)),
                 *(file.read_bytes() for file in inputs))
    folder = cached(f"subjects/{guest.arch}/{key}", fill)
    return Built(folder / PROGRAM, folder / LIBRARY if subject.library else None)


def _operand(source: Path) -> str:
    # A compiler takes a leading "-" for an option, and "@" for a response file.
    return "./" * source.name.startswith(("-", "@")) + source.name


def split_debug_file(guest: Guest, program: Path) -> Path:
    """Strips a program, and returns the file beside it that its debug link then names."""
    objcopy, debug_file = binutil(guest, "objcopy"), program.with_name(f"{program.name}.debug")
    output([objcopy, "--only-keep-debug", program, debug_file])
    output([objcopy, "--strip-all", f"--add-gnu-debuglink={debug_file}", program])
    return debug_file


def _support(guest: Guest) -> Path:
    return tool(guest, SUPPORT / "subject.c", "-c", "-fPIC")


def tool(guest: Guest, source: Path, *flags: str) -> Path:
    """Compiles a helper in place: with -g, the result holds that path. `flags` may add sources."""
    command = [*compiler(guest), *sysroot_flags(guest), "-O2", "-D_GNU_SOURCE", "-Wall", "-Wextra",
               *os.environ.get("WERROR", "").split()]
    inputs = [source, *(Path(flag) for flag in flags if flag.endswith(".c")),
              *sorted(source.parent.glob("*.h"))]
    key = digest(compiler_version(guest), *command, *flags, str(source) * ("-g" in flags),
                 *(file.read_bytes() for file in inputs))

    def fill(folder: Path) -> None:
        output([*command, source, "-o", folder / source.stem, *flags])

    return cached(f"tools/{guest.arch}/{key}", fill) / source.stem
