"""The benchmark's programs and its newest perf, from Debian's packages."""

import functools
import platform
from dataclasses import replace
from pathlib import Path

from elftools.elf.elffile import ELFFile

from probeproof_runner.distro import debian
from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.distro.sysroot import sysroot
from probeproof_runner.util import cache

BOOKWORM = debian.Archive("bookworm", "amd64")


def libstdcxx() -> Path:
    def fill(folder: Path) -> None:
        BOOKWORM.take_files("libstdc++6-12-dbg", folder,
                            {"*/debug/libstdc++.so.6.0.??": "libstdc++.so.6"})

    return cache.cached("bench/libstdc++", fill) / "libstdc++.so.6"


def _debug_link(program: Path) -> str:
    with open(program, "rb") as file:
        link: bytes = ELFFile(file).get_section_by_name(".gnu_debuglink").data()
    return link.partition(b"\0")[0].decode()


def program(name: str, package: str, debug_package: str) -> Path:
    """Returns /usr/bin/NAME. Its compressed debug file lies beside it."""
    def fill(folder: Path) -> None:
        BOOKWORM.take_files(package, folder, {f"./usr/bin/{name}": name})
        link = _debug_link(folder / name)
        BOOKWORM.take_files(debug_package, folder, {f"*/.build-id/*/{link}": link})
        # perf looks only here.
        (folder / ".debug").mkdir()
        (folder / ".debug" / name).hardlink_to(folder / link)

    return cache.cached(f"bench/{name}", fill) / name


@functools.cache
def newest_perf() -> list[str | Path]:
    """Returns the command that runs Debian sid's perf, with sid's libraries."""
    guest = replace(GUESTS[platform.machine()], suites=("sid",))
    root = sysroot(guest, ["linux-perf"])
    libraries = root.root / "usr/lib" / guest.multiarch
    return [next(libraries.glob("ld*.so.?")), "--library-path", libraries,
            root.root / "usr/bin/perf"]
