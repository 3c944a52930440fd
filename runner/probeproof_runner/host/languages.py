"""Builds the subjects that are in Rust or Go. Those in Rust are for x86_64 alone."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ..distro.guests import Guest
from ..util.cache import cache_root, cached, digest
from ..util.process import output, require
from . import toolchain

COMPILERS = ("rustc", "go")
GO_ARCHES = {"x86_64": "amd64", "i386": "386", "aarch64": "arm64"}  # the others keep their names


def program(compiler: str) -> str:
    """Prefers the compiler in /usr/bin to one from a toolchain manager such as rustup."""
    return shutil.which(compiler, path="/usr/bin") or require(compiler)


def version(compiler: str) -> str:
    return output([program(compiler), "version" if compiler == "go" else "--version"]).strip()


def build(compiler: str, flags: Sequence[str], sources: Sequence[Path], name: str,
          support: Path, guest: Guest) -> Path:
    """Returns the program. One in Rust is linked with the object file `support`."""
    tool = program(compiler)
    if compiler == "go":
        command = ["env", "GOOS=linux", f"GOARCH={GO_ARCHES.get(guest.arch, guest.arch)}",
                   "CGO_ENABLED=0", tool, "build", "-trimpath"]
    else:
        command = [tool, "-g", "--target=x86_64-unknown-linux-gnu", f"-Clink-arg={support}",
                   "-Clink-arg=-lc", f"-Clinker={toolchain.compiler(guest)[0]}"]
    command += [*flags, "-o", name, *(source.name for source in sources)]

    def fill(folder: Path) -> None:
        for source in sources:
            shutil.copyfile(source, folder / source.name)
        output(["env", f"GOCACHE={cache_root() / 'go'}", *command], cwd=folder)

    key = digest(version(compiler), *command, *(source.read_bytes() for source in sources))
    return cached(f"subjects/{guest.arch}/{key}", fill) / name
