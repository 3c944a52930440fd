"""Builds the subjects that are in Rust or Go, and finds other guests' standard libraries."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..distro.debian import Archive
from ..distro.guests import GUESTS, Guest, host_arch
from ..distro.sysroot import dependencies, sysroot
from ..util.cache import cache_root, cached, digest
from ..util.process import output, require
from . import toolchain

COMPILERS = ("rustc", "go")


def program(compiler: str) -> str:
    """Prefers the compiler in /usr/bin to one from a toolchain manager such as rustup."""
    return shutil.which(compiler, path="/usr/bin") or require(compiler)


def version(compiler: str) -> str:
    return output([program(compiler), "version" if compiler == "go" else "--version"]).strip()


def libcxx_flags(guest: Guest) -> tuple[str, ...]:
    """Debian has no libc++ for a cross compiler, so the guest's own is fetched.

    That of s390x is built without exceptions.
    """
    if guest.arch == host_arch():
        return ()
    (llvm,) = sysroot(guest, ["libc++-dev", "libc++abi-dev"]).root.glob("usr/lib/llvm-*")
    return ("-nostdinc++", f"-isystem{llvm}/include/c++/v1", f"-L{llvm}/lib", "-fno-exceptions")


def _debian_rustc(guest: Guest) -> list[str]:
    """Fetches the guest's standard library, and the one release of rustc that can read it."""
    archive = Archive(guest.suites[0], guest.debian_arch)
    host = sysroot(replace(GUESTS[host_arch()], suites=guest.suites), ["rustc"])

    def fill(folder: Path) -> None:
        deb = archive.download("libstd-rust-dev", folder)
        output(["dpkg-deb", "--extract", deb, folder])
        deb.unlink()

    library = cached(f"sysroots/{guest.arch}-{archive.suite}-rust", fill) / "usr"
    (target,) = library.glob("lib/rustlib/*-linux-*")
    rustc = host.root / "usr" / "bin" / "rustc"
    needed = dict(dependencies(rustc, host.library))
    loader = next(file for name, file in needed.items() if "/" in name)
    folders = sorted({str(file.parent) for file in needed.values()})
    return [str(loader), "--library-path", ":".join(folders), str(rustc),
            f"--sysroot={library}", f"--target={target.name}"]


def _command(compiler: str, support: Path, guest: Guest) -> tuple[list[str], str]:
    """Returns the command that builds for the guest, and the compiler's version."""
    if compiler == "go":
        return ["env", "GOOS=linux", f"GOARCH={guest.go_arch or guest.arch}",
                "CGO_ENABLED=0", program("go"), "build", "-trimpath"], version("go")
    rustc = [program("rustc")] if guest.arch == host_arch() else _debian_rustc(guest)
    return [*rustc, "-g", f"-Clink-arg={support}", "-Clink-arg=-lc",
            f"-Clinker={toolchain.compiler(guest)[0]}"], toolchain.version(*rustc)


def build(compiler: str, flags: Sequence[str], sources: Sequence[Path], name: str,
          support: Path, guest: Guest) -> Path:
    """Returns the program. One in Rust is linked with the object file `support`."""
    command, release = _command(compiler, support, guest)
    command += [*flags, "-o", name, *(source.name for source in sources)]

    def fill(folder: Path) -> None:
        for source in sources:
            shutil.copyfile(source, folder / source.name)
        output(["env", f"GOCACHE={cache_root() / 'go'}", *command], cwd=folder)

    key = digest(release, *command, *(source.read_bytes() for source in sources))
    return cached(f"subjects/{guest.arch}/{key}", fill) / name
