"""The probeproof command itself, built to run inside a guest."""

import functools
import os
import shlex
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from ..distro.guests import Guest
from ..distro.kernels import Kernel
from ..distro.sysroot import Sysroot, sysroot
from ..util.cache import cached, digest, locked
from ..util.errors import RunnerError
from ..util.paths import ROOT
from ..util.process import output
from . import line_counts
from .toolchain import compiler, compiler_version

SOURCES = [ROOT / name for name in ("Makefile", "arch", "core")]


def _libraries() -> list[str]:
    """Returns the -dev packages that `make` needs."""
    lines = (line.split() for line in (ROOT / "ci" / "packages").read_text().splitlines())
    return sorted(word for words in lines if words[:1] == ["build"]
                  for word in words if word.endswith("-dev"))


def _make(guest: Guest, libraries: Sysroot, folder: Path, wrapper: list[str],
          target: str = "probeproof", level: str = "-O0") -> Path:
    """Builds in a folder of links, since make cannot take every character in a path."""
    folder.mkdir(parents=True, exist_ok=True)
    links = {"sysroot": libraries.root} | {path.name: path for path in SOURCES}
    for name, source in links.items():
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(source)
    linked = replace(libraries, root=Path("sysroot"))
    output(["env", "MAKEFLAGS=", "make", f"-j{len(os.sched_getaffinity(0))}", "BUILD=build",
            f"CC={shlex.join(wrapper + compiler(guest))}", "LIBBPF=yes",
            f"CFLAGS={shlex.join([level, *line_counts.compiler_flags()])}",
            f"CPPFLAGS={shlex.join(linked.compiler_flags())}",
            f"LDFLAGS={shlex.join([*linked.compiler_flags(), *linked.linker_flags()])}",
            f"build/{target}"], cwd=folder)
    return folder / "build" / target


@functools.cache
def built(guest: Guest, target: str, level: str = "-O0") -> Path:
    """Returns a file that make leaves under build/, made for the guest.

    Optimising seven builds would take longer than it saves in the guests.
    """
    if not all(map(Path.exists, SOURCES)):
        raise RunnerError(f"running probeproof inside a guest needs its source, in {ROOT}")
    libraries = sysroot(guest, _libraries())
    name = f"{libraries.name}-{digest(compiler_version(guest))}{level.removeprefix('-O0')}"

    def fill(entry: Path) -> None:
        # A checkout keeps its objects for the next change. An installed copy has no build/.
        if os.access(ROOT / "build", os.W_OK):
            with locked(kept := ROOT / "build" / "guests" / name):
                ccache = ["ccache"] * bool(shutil.which("ccache"))
                shutil.copy(_make(guest, libraries, kept, ccache, target, level), entry)
        else:
            with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
                shutil.copy(_make(guest, libraries, Path(scratch), [], target, level), entry)

    files = sorted(file for path in SOURCES for file in (path, *path.rglob("*")) if file.is_file())
    key = digest(target, *map(Path.read_bytes, files))
    return cached(f"products/{name}-{key}", fill) / Path(target).name


@functools.cache
def command_files(guest: Guest, level: str = "-O0") -> dict[str, Path | bytes]:
    return sysroot(guest, _libraries()).command_files(built(guest, "probeproof", level))


def product_files(kernel: Kernel) -> dict[str, Path | bytes]:
    """Returns the guest files that put `probeproof` on the path."""
    if line_counts.DIRECTORY:
        libraries = sysroot(kernel.guest, _libraries())
        folder = line_counts.DIRECTORY / libraries.name
        return line_counts.counted(
            folder, libraries.command_files(_make(kernel.guest, libraries, folder, [])))
    return dict(command_files(kernel.guest))
