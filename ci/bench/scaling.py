"""Generated files that hold any number of one thing, with the request that touches them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import Job

from probeproof_runner.util import cache, paths, process

FACTOR = 10
SHARED = ("-shared", "-fPIC")
CALLEES = "int get(int);\nvoid use(int);\n"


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


def _copies(count: int) -> str:
    inline = ("static inline __attribute__((always_inline)) void in(int x)\n"
              "{\n\tuse(x);\n\tif (get(0))\n\t\tuse(x + 1);\n\tuse(x + 2);\n}\n")
    calls = "\tin(get(1));\n" * count
    return f"{CALLEES}{inline}void big(void)\n{{\n{calls}}}\n"


def _lines(count: int) -> str:
    """Every fourth line opens a block with a variable of its own."""
    blocks = "".join(f"\tif (get({i})) {{\n\t\tint v{i} = get(x);\n\t\tuse(v{i} + x);\n\t}}\n"
                     for i in range(count // 4))
    return f"{CALLEES}void big(int x)\n{{\n{blocks}\tuse(x);\n}}\n"


def _locals(count: int) -> str:
    declared = "".join(f"\tint v{i} = get({i});\n" for i in range(count))
    return f"{CALLEES}void big(int x)\n{{\n{declared}\tuse(x);\n}}\n"


def _stores(count: int) -> str:
    """Lines that make no call take the most checks. A loop starts at every hundredth."""
    def run(first: int) -> str:
        return "".join(f"\t\tif (g[{i}])\n\t\t\tg[{i} + 1] = x;\n"
                       for i in range(first, first + 49))

    loops = "".join(f"\twhile (get({i})) {{\n{run(i)}\t}}\n" for i in range(0, count // 2, 50))
    return f"{CALLEES}extern volatile int g[];\nvoid big(int x)\n{{\n{loops}}}\n"


@dataclass(frozen=True)
class Scaled:
    source: Callable[[int], str]
    request: Sequence[str] | Callable[[int], Sequence[str]]
    cflags: tuple[str, ...] = SHARED
    flag: str = "-x"
    small: int = 1000
    cc: str = "gcc"

    def job(self, count: int) -> Job:
        text = self.source(count)

        def fill(folder: Path) -> None:
            (folder / "big.c").write_text(text)
            process.output([self.cc, "-g", *self.cflags, "big.c", "-o", "big"], folder)

        folder = cache.cached(f"bench/scaled-{cache.digest(text, self.cc, *self.cflags)}", fill)
        request = self.request(count) if callable(self.request) else self.request
        return Job([paths.probeproof(), "probe", self.flag, folder / "big", "-s", folder, *request])


def _specs(count: int) -> list[str]:
    return [word for i in range(count) for word in ("-D", f"f_{i} x")]


def _in_one_function(level: str, cc: str = "gcc") -> dict[str, Scaled]:
    """Lines are found in one way with statement markers, and in another without."""
    cflags = (*SHARED, level)
    build = level if cc == "gcc" else f"{cc} {level}"
    # gcc takes minutes for 10,000 copies, and gives up on their variables long before.
    copies = partial(Scaled, _copies, cflags=cflags, cc=cc, small=300)
    lines = partial(Scaled, _lines, cflags=cflags, cc=cc)
    return {
        f"copies in a function, {build}, a line": copies(("-D", "in:4")),
        f"copies in a function, {build}, the entry": copies(("-D", "in")),
        f"lines of a function, {build}, -L": lines(("-L", "big")),
        f"lines of a function, {build}, a lazy pattern": lines(("-D", "big;use(*")),
        f"lines of a function, {build}, a lazy pattern with a value": lines(("-D", "big;use(* x")),
        f"locals of a function, {build}, -V --range":
            Scaled(_locals, lambda count: ("-V", f"big:{count + 2}", "--range"), cflags, cc=cc),
    }


SCALED = {
    "functions": Scaled(_functions, ("-D", "f_* x")),
    "inlined sites": Scaled(_inlined, ("-D", "in x")),
    "sections": Scaled(_sections, ("-D", "f_* x"),
                       ("-c", "-ffunction-sections", "-fno-asynchronous-unwind-tables"), "-m"),
    "SDT notes": Scaled(_notes, ("-D", "%sdt_big:mark")),
    "specs": Scaled(_functions, _specs),
    **_in_one_function("-O1"),
    **_in_one_function("-O0"),
    **_in_one_function("-O2", "clang"),
    "lines without calls, clang -O2, a lazy pattern with a value":
        Scaled(_stores, ("-D", "big;* x"), (*SHARED, "-O2"), cc="clang"),
}
