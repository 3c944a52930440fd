"""The probeproof command itself, built to run inside a guest."""

import functools
import os
import shlex
import shutil
from pathlib import Path

from .cache import cached, digest, locked
from .errors import RunnerError
from .guests import Guest
from .kernels import Kernel
from .paths import ROOT
from .process import output
from .sysroot import Sysroot, sysroot
from .toolchain import compiler


def _libraries() -> list[str]:
    """Returns the -dev packages that `make` needs."""
    lines = (line.split() for line in (ROOT / "ci" / "packages").read_text().splitlines())
    return sorted(word for words in lines if words[:1] == ["build"]
                  for word in words if word.endswith("-dev"))


def _make(guest: Guest, libraries: Sysroot, build: Path, wrapper: list[str]) -> None:
    # Optimising seven builds would take longer than it saves in the guests.
    output(["env", "MAKEFLAGS=", "make", f"-j{os.cpu_count()}", f"BUILD={build}",
            f"CC={shlex.join(wrapper + compiler(guest))}", "CFLAGS=-O0", "LIBBPF=yes",
            f"CPPFLAGS={shlex.join(libraries.compiler_flags())}",
            f"LDFLAGS={shlex.join([*libraries.compiler_flags(), *libraries.linker_flags()])}",
            build / "probeproof"], cwd=ROOT)


@functools.cache
def _build(guest: Guest) -> dict[str, Path | bytes]:
    if not (ROOT / "core").is_dir():
        raise RunnerError(f"running probeproof inside a guest needs its source, in {ROOT}")
    libraries = sysroot(guest, _libraries())
    build = Path("build", "guests", libraries.root.name)
    if (ROOT / "build").is_dir():
        with locked(ROOT / build):
            _make(guest, libraries, build, ["ccache"] * bool(shutil.which("ccache")))
            return libraries.command_files(ROOT / build / "probeproof")
    # An installed copy is not ours to write in.
    sources = sorted([*ROOT.glob("core/*/*"), *ROOT.glob("arch/*")])
    version = digest(*(path.read_bytes() for path in sources))
    entry = cached(f"products/{build.name}-{version}", lambda to: _make(guest, libraries, to, []))
    return libraries.command_files(entry / "probeproof")


def product_files(kernel: Kernel) -> dict[str, Path | bytes]:
    """Returns the guest files that put `probeproof` on the path. The build is incremental."""
    return dict(_build(kernel.guest))
