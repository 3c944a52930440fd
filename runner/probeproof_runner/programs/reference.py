"""What a real program does, from unoptimised builds that the resolver never sees.

Each figure is taken more than once, with memory laid out and filled in other ways. What differs
then depends on an address, a file descriptor or memory that was never set, and is not compared.
"""

import json
import os
import random
import re
import shutil
import tempfile
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from ..distro.guests import Guest
from ..host.toolchain import compiler
from ..util.cache import cached, digest
from ..util.errors import RunnerError
from ..util.process import output
from . import blocks
from .blocks import Line, read_functions
from .builds import Tree, build, prepare
from .emulation import SCRIPT, Columns, Question, Surroundings, ask_gdb, read_columns, run

# Otherwise the end of a variable's scope takes the line of some jump that leaves it.
COUNTING = "gcc -O0 --coverage -fstack-reuse=none"
# Its strings are at other addresses, as those of an optimised build are.
SHIFTED = f"{COUNTING} -fmerge-constants"
PATTERNED = "gcc -O0 -ftrivial-auto-var-init=pattern"
# gcc inlines such a function even at -O0, and gcov then counts the line of its call twice.
NEVER_INLINE = ("grep -rlIZ always_inline . | xargs -0r "
                r"sed -i -E 's/\<(always_inline|__always_inline__)\>/__unused__/g'")
# glibc fills freed memory with the byte and new memory with its complement, so neither may recur.
VARIED = (
    Surroundings({"MALLOC_PERTURB_": "85"}),
    Surroundings({"MALLOC_PERTURB_": "102", "MALLOC_MMAP_THRESHOLD_": "0", "PADDING": "." * 999},
                 "3</dev/null"),
    Surroundings({"MALLOC_PERTURB_": "1", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}))
# gdb takes milliseconds for a hit.
VALUE_LINES = 400
MOST_VALUE_HITS = 24


@dataclass(frozen=True)
class Counts:
    printed: str
    runs: dict[Line, int | None]  # of each line that ran; None if that varies


def _uninlined(tree: Tree) -> Tree:
    return prepare(replace(tree.program, prepare=[*tree.program.prepare, NEVER_INLINE]))


def _gcov(guest: Guest, tool: str = "gcov") -> str:
    return re.sub(r"gcc(?=[^/]*$)", tool, compiler(guest)[0])


def _counting_in(folder: str, surroundings: Surroundings) -> Surroundings:
    return replace(surroundings, variables={**surroundings.variables, "GCOV_PREFIX": folder,
                                            "GCOV_PREFIX_STRIP": "999"})


def _count_object(guest: Guest, notes: Path) -> Counter[Line]:
    data = notes.with_suffix(".gcda")
    dump = [_gcov(guest, "gcov-dump"), "-l"]
    functions = read_functions(output([*dump, notes]),
                               output([*dump, data]) if data.exists() else "")
    counts: Counter[Line] = Counter()
    for file in json.loads(output([_gcov(guest), "--json-format", "--stdout", notes]))["files"]:
        if os.path.isabs(name := os.path.normpath(file["file"])):
            continue
        # For a function's first line, gcov adds the passes of a loop that opens its body.
        calls: Counter[Line] = Counter()
        for each in file["functions"]:
            calls[name, each["start_line"]] += each["execution_count"]
        counts += calls
        for each in file["lines"]:
            line, function = (name, each["line_number"]), functions.get(each.get("function_name"))
            if line not in calls:
                counts[line] += function.runs(line, each["count"]) if function else each["count"]
    return counts


def _count_once(tree: Tree, guest: Guest, command: str,
                surroundings: Surroundings) -> tuple[str, Counter[Line]]:
    binary = build(tree, guest, command)
    counts: Counter[Line] = Counter()
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        printed = run(tree.program, guest, binary, _counting_in(scratch, surroundings))
        # The workload too may run the functions of the tree's headers.
        for number in range(len(tree.sources) + len(tree.program.workload)):
            notes = shutil.copy(binary.with_name(f"{number}.gcno"), scratch)
            counts += _count_object(guest, Path(notes))
    return printed, counts


def _key(tree: Tree, *parts: str | bytes) -> str:
    program = tree.program
    return digest(repr((program.args, program.files)), Path(__file__).read_bytes(), *parts,
                  *map(Path.read_bytes, program.beside(program.files)))


def count_lines(tree: Tree, guest: Guest) -> Counts:
    def fill(folder: Path) -> None:
        outputs, counts = zip(*(_count_once(tree, guest, *each)
                                for each in zip((COUNTING, COUNTING, SHIFTED), VARIED)))
        if len(set(outputs)) > 1:
            raise RunnerError(f"{tree.program.name} prints something else in each run")
        if not (lines := sorted({line for each in counts for line in each})):
            raise RunnerError(f"gcov saw no line of {tree.program.name}'s sources run")
        runs = [(*line, counts[0][line] if len({each[line] for each in counts}) == 1 else None)
                for line in lines]
        (folder / "counts.json").write_text(json.dumps([outputs[0], runs]))

    tree = _uninlined(tree)
    key = _key(tree, str(build(tree, guest, COUNTING)), Path(blocks.__file__).read_bytes())
    printed, runs = json.loads((cached(f"programs/counts-{key}", fill) / "counts.json").read_text())
    return Counts(printed, {(file, line): count for file, line, count in runs})


def read_values(tree: Tree, guest: Guest, counts: dict[Line, int | None],
                seed: int) -> dict[Line, Columns]:
    """Draws some of the lines, and returns the integers that each held at every run."""
    tree = _uninlined(tree)
    rare = [line for line, count in counts.items() if count and count <= MOST_VALUE_HITS]
    lines = sorted(random.Random(seed).sample(rare, min(VALUE_LINES, len(rare))))
    binaries = [build(tree, guest, command) for command in (COUNTING, PATTERNED)]

    def fill(folder: Path) -> None:
        questions = [Question(*line) for line in lines]
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            first, second = (
                ask_gdb(tree.program, guest, binary, _counting_in(scratch, each), questions,
                        MOST_VALUE_HITS) for binary, each in zip(binaries, VARIED))
        (folder / "values.json").write_text(json.dumps([
            [(asdict(variable), values) for variable, values in columns.items()
             if len(values) == counts[line] and values == again.get(variable)
             and all(isinstance(value, int) for value in values)]
            for line, columns, again in zip(lines, first, second)]))

    key = _key(tree, repr((binaries, lines)), SCRIPT.read_bytes())
    stored = json.loads((cached(f"programs/values-{key}", fill) / "values.json").read_text())
    return {line: read_columns(columns) for line, columns in zip(lines, stored) if columns}
