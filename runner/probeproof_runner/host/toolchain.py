"""Compiling for a guest, and finding the libraries that a program needs there."""

import functools
import re
import shlex
import shutil
from pathlib import Path

from ..distro.borrowed import borrowed_root
from ..distro.guests import Guest, host_arch
from ..distro.sysroot import dependencies, own_sysroot
from ..util.errors import RunnerError
from ..util.process import output

C_FAMILIES = {"g++": "gcc", "clang++": "clang"}
FAMILIES = (*C_FAMILIES.values(), *C_FAMILIES)


def _chosen(guest: Guest, name: str) -> list[str]:
    """Returns the user's command for a family. The C++ command defaults to match the C one."""
    commands = dict(guest.tools.compilers)
    family = name if name in commands else C_FAMILIES.get(name, name)
    words = [word.replace("{triple}", guest.triple)
             for word in shlex.split(commands.get(family, ""))]
    return [re.sub(rf"^([^-].*|){re.escape(family)}(?=[^/]*$)", rf"\g<1>{name}", word)
            for word in words]


def compiler(guest: Guest, name: str = "gcc") -> list[str]:
    """Returns the command of gcc, g++, clang or clang++ (or a -VERSION of them) for the guest."""
    if name.startswith("clang"):
        return [*_clang(guest, name), f"--target={guest.triple}", *guest.cflags, *guest.clang_flags]
    return [*(_chosen(guest, name) or [cross_tool(guest, name)]), *guest.cflags]


def cross_tool(guest: Guest, name: str) -> str:
    """Returns Debian's gcc, nm or the like for the guest."""
    program = f"{guest.triple}-{name}"
    # Other distributions give their own compiler another triple.
    if guest.arch == host_arch() and not shutil.which(program):
        return name
    root = borrowed_root(guest)
    return str(root / "usr" / "bin" / program) if root else program


def _clang(guest: Guest, name: str) -> list[str]:
    chosen = _chosen(guest, name)
    if (chosen and own_sysroot(guest)) or not (root := borrowed_root(guest)):
        return chosen or [name]
    lent = root / "usr" / "bin" / name
    command = chosen or ([str(lent), "-no-canonical-prefixes"] if lent.exists() else [name])
    return [*command, f"--gcc-toolchain={root}/usr"]


def bpf_options(guest: Guest) -> list[str]:
    """Returns the options with which `bpf compile` builds for the guest."""
    root = borrowed_root(guest)
    headers = [f"--clang-opt=-isystem{root}/usr/{guest.triple}/include"] if root else []
    return ["--arch", guest.arch, *headers]


def kbuild_options(guest: Guest, headers: Path) -> list[str]:
    """Returns those to add for a kernel's headers, which need a clang that knows the guest."""
    root = borrowed_root(guest)
    lent = [f"--clang={root}/usr/bin/clang", "--clang-opt=-no-canonical-prefixes"] if root else []
    return ["--kbuild-dir", str(headers), *lent]


def sysroot_flags(guest: Guest) -> list[str]:
    """Returns the flags to build against --sysroot, if it has the C library's headers."""
    own = own_sysroot(guest)
    if own and own.find(["usr/include/stdio.h"]):
        return [*own.compiler_flags(), *own.linker_flags()]
    return []


@functools.cache
def binutil(guest: Guest, name: str) -> str:
    """Returns the objcopy or objdump that goes with the guest's gcc."""
    found = output([*compiler(guest), f"-print-prog-name={name}"]).strip()
    return found if "/" in found else shutil.which(f"{guest.triple}-{name}") or name


@functools.cache
def version(*command: str) -> str:
    return output([*command, "--version"]).partition("\n")[0]


def compiler_version(guest: Guest, name: str = "gcc") -> str:
    return version(*compiler(guest, name))


@functools.cache
def _system_library(guest: Guest, name: str) -> Path:
    # gcc repeats the bare name when it has no such file.
    return Path(output([*compiler(guest), f"-print-file-name={name}"]).strip())


def runtime_files(guest: Guest, program: Path) -> dict[str, Path]:
    """Returns the loader and shared libraries of `program`, by their paths in the guest.

    Libraries come from the program's own directory, --sysroot or else the cross toolchain.
    """
    own = own_sysroot(guest)

    def find(name: str) -> Path:
        if (program.parent / name).is_file():
            return program.parent / name
        library = own and own.find_library(name) or _system_library(guest, name)
        if not library.is_absolute():
            raise RunnerError(f"{program} needs {name}, which is neither beside it nor in "
                              f"{f'{own.root} or ' if own else ''}the {guest.triple} toolchain")
        return library

    return {str(Path("/lib", name)): library for name, library in dependencies(program, find)}
