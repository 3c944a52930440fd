"""Generated files that hold any number of one thing, with the request that touches them all."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measure import Job

from probeproof_runner.util import cache, paths, process

SMALL = 1000
FACTOR = 10


def _functions(count: int) -> str:
    return "".join(f"int f_{i}(int x) {{ return x + {i}; }}\n" for i in range(count))


def _inlined(count: int) -> str:
    inline = "static inline __attribute__((always_inline)) int in(int x) { return x * 3; }\n"
    return inline + _functions(count).replace("return x", "return in(x)")


def _sections(count: int) -> str:
    return 'char name[] __attribute__((section(".modinfo"))) = "name=big";\n' + _functions(count)


def _notes(count: int) -> str:
    note = r'''__asm__ volatile("1: nop\n.pushsection .note.stapsdt, \"\", \"note\"\n.balign 4\n"
        ".long 8, 3f - 2f, 3\n.asciz \"stapsdt\"\n2: .dc.a 1b, 0, 0\n"
        ".asciz \"big\", \"mark\", \"-4@%0\"\n3: .balign 4\n.popsection" : : "r"(x));'''
    return f"#define NOTE {' '.join(note.split())}\n" + _functions(count).replace("{", "{ NOTE")


@dataclass(frozen=True)
class Scaled:
    source: Callable[[int], str]
    spec: str
    flag: str = "-x"
    cflags: tuple[str, ...] = ("-shared", "-fPIC")

    def job(self, count: int) -> Job:
        text = self.source(count)

        def fill(folder: Path) -> None:
            (folder / "big.c").write_text(text)
            process.output(["gcc", "-g", *self.cflags, "big.c", "-o", "big"], folder)

        folder = cache.cached(f"bench/scaled-{cache.digest(text, *self.cflags)}", fill)
        return Job([paths.probeproof(), "probe", self.flag, folder / "big", "-D", self.spec])


SCALED = {
    "functions": Scaled(_functions, "f_* x"),
    "inlined sites": Scaled(_inlined, "in x"),
    "sections": Scaled(_sections, "f_* x", "-m",
                       ("-c", "-ffunction-sections", "-fno-asynchronous-unwind-tables")),
    "SDT notes": Scaled(_notes, "%sdt_big:mark"),
}
