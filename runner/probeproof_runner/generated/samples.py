"""A generated program on disk, what it holds at its sites, and the ways to build it."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from generator.program import SOURCE_NAME, Program

from ..distro.guests import Guest
from ..distro.kernels import Kernel
from ..guest.records import Hit, parse_records
from ..host.subjects import SUPPORT, Subject
from ..util.cache import cached, digest
from ..util.paths import FIXTURES
from ..util.process import output

MAIN = FIXTURES / "generator" / "main.c"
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

    @property
    def target(self) -> str:
        return "library" if self.shared else "program"

    def subject(self, source: Path) -> Subject:
        sources, library = ((MAIN,), (source,)) if self.shared else ((MAIN, source), ())
        return Subject(sources, library, self.compiler, self.flags, ("-w",))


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


def _has_lto(guest: Guest, compiler: str) -> bool:
    # clang 14 does not pass the floating-point ABI or -mno-relax on to its linker plugin.
    return (guest.arch, compiler) != ("riscv64", "clang")


@dataclass(frozen=True)
class Sample:
    name: str
    program: Program
    source: Path
    records: dict[str, list[Hit]]


def record(name: str, program: Program) -> Sample:
    """Runs the recording build on the host under UBSan. Undefined behaviour is a RunnerError."""
    source, recording = program.source(), program.source(recording=True)

    def fill(folder: Path) -> None:
        (folder / SOURCE_NAME).write_text(source)
        (folder / "recording.c").write_text(recording)
        output([*UBSAN, f"-I{SUPPORT}", "recording.c", MAIN, SUPPORT / "subject.c", "-o", "run"],
               cwd=folder)
        (folder / "records").write_text(output([folder / "run"]))
        (folder / "run").unlink()

    support = (file.read_bytes() for file in sorted(SUPPORT.glob("subject.[ch]")))
    folder = cached(f"generated/{digest(source, recording, *UBSAN, *support)}", fill)
    return Sample(name, program, folder / SOURCE_NAME,
                  parse_records((folder / "records").read_text()))
