"""Draws random requests for a variable at a line of real programs, and counts the answers."""

import argparse
import json
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import probeproof

from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.process import output, require

DRAWS = 1000
EXACT, EARLIER, SOME = "Exact", "Only an earlier value", "At some of the line's sites"
GDB_HAS_IT, GDB_ENTRY = "gdb has a location", "gdb has an entry value"
ASK_GDB = Path(__file__).with_name("locations.gdb")


@dataclass(frozen=True)
class Draw:
    point: str
    file: str
    line: int
    variable: str


def draws(image: probeproof.Image, seed: int) -> Iterator[Draw]:
    """Each is of another try, so a large function counts no more than a small one."""
    chance, functions = random.Random(seed), image.functions(demangle=False)
    while True:
        function = chance.choice(functions)
        try:
            line = chance.choice(image.lines(function))
            site = chance.choice(image.variables(point := f"{function}:{line.number}"))
            # Go's compiler calls its own variables such as "~r0" and ".dict".
            names = [each.name for each in site.variables if each.name[0] not in "~."]
            yield Draw(point, line.file, line.line, chance.choice(names))
        except (probeproof.Error, IndexError):
            continue  # it has no line that takes a probe, or that has no variable


def outcome(image: probeproof.Image, draw: Draw) -> str:
    try:
        [report] = image.plan(f"{draw.point} {draw.variable}").reports
    except probeproof.Refusal as refusal:
        return f"Refused: `{refusal.reason}`"
    gaps = [each.message for each in report.omitted if each.value]
    return EXACT if not gaps else EARLIER if all("an earlier line" in gap for gap in gaps) else SOME


def ask_gdb(file: Path, drawn: list[Draw]) -> Counter[str]:
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        Path(scratch, "draws.json").write_text(json.dumps(list(map(asdict, drawn))))
        output([require("gdb"), "-nx", "-batch", "-x", ASK_GDB, file], cwd=Path(scratch))
        places = json.loads(Path(scratch, "places.json").read_text())
    return Counter(GDB_ENTRY if "DW_OP_entry_value" in place else GDB_HAS_IT
                   for place in places if place and not re.search("optimized out", place))


def count(file: Path, is_kernel: bool, seed: int) -> Counter[str]:
    with (probeproof.open(vmlinux=file) if is_kernel else probeproof.open(file)) as image:
        drawn = [draw for draw, _ in zip(draws(image, seed), range(DRAWS))]
        return Counter(outcome(image, draw) for draw in drawn) + ask_gdb(file, drawn)


def measure(seed: int) -> str:
    kernel = Kernel.default("x86_64")
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        output([require("go"), "build", "-o", gofmt := Path(scratch, "gofmt"), "cmd/gofmt"])
        counts = {f"Linux {kernel.package()[1]}": count(kernel.vmlinux(), True, seed),
                  "CPython": count(Path(sys.executable).resolve(), False, seed),
                  "gofmt": count(gofmt, False, seed)}
    refusals = sorted({name for each in counts.values() for name in each if "Refused" in name})
    rows = [f"| {name} | " + " | ".join(f"{each[name] / DRAWS:.1%}" for each in counts.values())
            for name in (EXACT, EARLIER, SOME, *refusals, GDB_HAS_IT, GDB_ENTRY)]
    return (f"Shares of {DRAWS:,} draws from each program, with seed {seed}:\n\n"
            f"| | {' | '.join(counts)} |\n|{'---|' * (len(counts) + 1)}\n"
            + "".join(f"{row} |\n" for row in rows))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--save", type=Path, help="also write the table there")
    options = parser.parse_args()
    try:
        print(text := measure(options.seed), end="")
        if options.save:
            options.save.write_text(text)
    except (RunnerError, OSError, probeproof.Error) as error:
        print(f"bench-values: {error}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
