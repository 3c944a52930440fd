"""Compilers of a newer Debian suite, for a guest that the host's own suite has none for.

They are unpacked into the cache with the libraries that they need, the C library among them. So
each program is replaced by a script that starts it through that library's loader.
"""

import functools
import os
import re
import shutil
from pathlib import Path

from ..util import elf
from ..util.cache import cached, digest
from .debian import Archive, host_debian_arch
from .guests import Guest
from .sysroot import unpack_packages

PROGRAM_FOLDERS = ("usr/bin", "usr/libexec", "usr/lib/llvm-*/bin")
# Compilers find their parts from the name that they were started by, so that name is kept.
STARTER = """#!/bin/sh
root=$(readlink -f "$0") && root=${{root%/usr/{place}}}
PATH=$root/usr/bin:$PATH exec "$root"/{loader} --library-path "$root"/{libraries} --argv0 "$0" \\
    "$root"/usr/{place}.real "$@"
"""


def borrowed_root(guest: Guest) -> Path | None:
    """Returns the folder with their usr/bin, or None if the host's compilers are to be used."""
    if not guest.compiler_suite or shutil.which(f"{guest.triple}-gcc"):
        return None
    return _fetch(guest.compiler_suite, guest.triple, guest.debian_arch)


@functools.cache
def _fetch(suite: str, triple: str, debian_arch: str) -> Path:
    packages = (f"g++-{triple}", f"libc6-dev-{debian_arch}-cross", "clang", "lld")

    def fill(root: Path) -> None:
        unpack_packages(Archive(suite, host_debian_arch()), packages, root)
        for folder in PROGRAM_FOLDERS:
            for file in sorted(root.glob(f"{folder}/**/*")):
                _add_starter(root, file)
        # This linker script names its libraries by where they would be installed.
        script = root / "usr" / triple / "lib" / "libc.so"
        script.write_text(re.sub(r"/usr/\S*/", "", script.read_text()))

    return cached(f"compilers/{suite}-{triple}-{digest(*packages, STARTER)}", fill)


def _add_starter(root: Path, file: Path) -> None:
    if file.is_symlink() or not file.is_file() or not elf.machine(file):
        return
    if name := next(filter(os.path.isabs, elf.needed(file)), None):
        loader = next(root.glob(f"usr/lib/*-linux-*/{os.path.basename(name)}")).relative_to(root)
        file.rename(f"{file}.real")
        file.write_text(STARTER.format(place=file.relative_to(root / "usr"), loader=loader,
                                       libraries=loader.parent))
        file.chmod(0o755)
