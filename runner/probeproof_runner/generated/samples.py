"""A generated program on disk, what it holds at its sites, and the ways to build it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

from generator.program import Program

from ..distro.guests import Guest
from ..distro.kernels import Kernel
from ..guest.records import Hit, parse_records
from ..host.subjects import SUPPORT, Subject, build
from ..util.cache import cached, digest
from ..util.paths import FIXTURES
from ..util.process import ToolFailed, output

MAIN = FIXTURES / "generator" / "main.c"
THROWS = FIXTURES / "generator" / "throws.cpp"
UBSAN = ("gcc", "-fsanitize=undefined", "-fno-sanitize-recover=all", "-Werror=return-type",
         "-Werror=uninitialized", "-Werror=sequence-point")
LEVELS = ("-O0", "-O1", "-O2", "-O3", "-Os")
LINKS = {"pie": ("-fPIE", "-pie"), "no-pie": ("-fno-PIE", "-no-pie"),
         "static": ("-fno-PIE", "-static"), "shared": ("-fPIC",)}


@dataclass(frozen=True)
class Build:
    compiler: str
    flags: tuple[str, ...]
    shared: bool  # the generated code lies in a library
    libraries: tuple[str, ...] = ()

    @property
    def target(self) -> str:
        return "library" if self.shared else "program"

    def subject(self, files: Sequence[Path]) -> Subject:
        sources, library = ((MAIN,), tuple(files)) if self.shared else ((MAIN, *files), ())
        return Subject(sources, library, self.compiler, self.flags, ("-w", *self.libraries))


def choose_build(kernel: Kernel, seed: int, number: int) -> Build:
    """Any ten programs in a row cover both compilers at all levels.

    The kernels of one architecture start at different places, so that they share no build.
    """
    guest = kernel.guest
    pairs = list(product(LEVELS, ("gcc", "clang")))
    Random(f"{seed} {guest.arch}").shuffle(pairs)
    start = guest.suites.index(kernel.suite) if kernel.suite in guest.suites else 0
    level, compiler = pairs[(number + 3 * start) % len(pairs)]
    random = Random(f"{seed} {kernel.name} {number}")
    link = random.choice(list(LINKS))
    flags = [level, f"-gdwarf-{random.choice('45')}", *LINKS[link]]
    if level != "-O0" and random.random() < 0.3 and _has_lto(guest, compiler):
        flags.append("-flto")
        # GNU ld 2.40 aborts on the arm objects of clang's plugin.
        flags += ["-fuse-ld=lld"] * ((guest.arch, compiler) == ("arm", "clang"))
    return Build(compiler, tuple(flags), link == "shared")


def for_cpp(guest: Guest, chosen: Build) -> Build | None:
    """Returns the nearest build that can make C++ for the guest, if there is one.

    clang needs no further package where the guest has the shared runtime library.
    """
    flags = tuple("-no-pie" if flag == "-static" else flag for flag in chosen.flags)
    dynamic = replace(chosen, flags=flags, libraries=("-l:libstdc++.so.6",))
    choices = [replace(chosen, libraries=("-lstdc++",)), dynamic,
               replace(dynamic, compiler="clang",
                       flags=tuple(flag for flag in flags if flag != "-flto"))]
    return next((each for each in choices if _links_cpp(guest, each)), None)


@cache
def _links_cpp(guest: Guest, choice: Build) -> bool:
    try:
        build(Subject((THROWS,), (), choice.compiler, choice.flags, choice.libraries), guest)
    except ToolFailed:
        return False
    return True


def _has_lto(guest: Guest, compiler: str) -> bool:
    # clang 14 does not pass the floating-point ABI or -mno-relax on to its linker plugin.
    return (guest.arch, compiler) != ("riscv64", "clang")


@dataclass(frozen=True)
class Sample:
    name: str
    program: Program
    sources: tuple[Path, ...]
    records: dict[str, list[Hit]]


def record(name: str, program: Program) -> Sample:
    """Runs the recording build on the host under UBSan. Undefined behaviour is a RunnerError."""
    files, recording = program.files(), program.files(recording=True)

    def fill(folder: Path) -> None:
        for name, text in recording.items():
            (folder / name).write_text(text)
        output([*UBSAN, f"-I{SUPPORT}", *recording, MAIN, SUPPORT / "subject.c", "-o", "run",
                *["-lstdc++"] * program.cpp], cwd=folder)
        (folder / "records").write_text(output([folder / "run"]))
        (folder / "run").unlink()
        for name, text in files.items():
            (folder / name).write_text(text)

    support = (file.read_bytes() for file in sorted(SUPPORT.glob("subject.[ch]")))
    key = digest(*files.values(), *recording.values(), *UBSAN, *support)
    folder = cached(f"generated/{key}", fill)
    return Sample(name, program, tuple(folder / file for file in files),
                  parse_records((folder / "records").read_text()))
