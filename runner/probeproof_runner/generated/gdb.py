"""Tells a compiler's wrong value from ours: gdb reads the same variable at the same address."""

import json
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..distro.guests import Guest
from ..grade.results import Result
from ..guest.records import Datum
from ..host.placeholders import find_marker, symbols
from ..host.subjects import Subject, build
from ..host.toolchain import runtime_files
from ..util.errors import RunnerError
from ..util.paths import FIXTURES
from ..util.process import output, require
from .trials import Outcome, Task

SCRIPT = FIXTURES / "generator" / "read_values.gdb"
TIMEOUT_S = 600
# What each new stack frame starts with. A slot that nothing fills is then wrong in one of two runs.
FILLINGS = (0xa5, 0x5a)


def _addresses(file: Path, result: Result) -> list[int]:
    """Returns the link-time addresses at which the kernel was told to probe."""
    segments = [[int(word, 16) for word in match] for match in re.findall(
        r"LOAD +(\w+) (\w+) \w+ (\w+)", output(["readelf", "-Wl", file]))]
    offsets = (int(line.split()[1].rpartition(":")[2], 0) for line in result.definitions)
    return [address + offset - start for offset in offsets for start, address, size in segments
            if start <= offset < start + size]


def _line(task: Task) -> int:
    """Locals that are declared on this line or later are not visible at the site."""
    return find_marker(task.subject, task.site.label)[1] if task.site.kind == "line" else 0


def _read(guest: Guest, subject: Subject, outcomes: Sequence[Outcome],
          filling: int) -> list[list[Datum | None]]:
    """Runs the subject under QEMU's user-mode stub. Returns each outcome's value at each hit."""
    built = build(subject, guest)
    file = built.library or built.program
    request = {
        "filling": filling,
        "symbols": symbols(built.program) | {"run_generated": symbols(file)["run_generated"]},
        "values": [{"addresses": _addresses(file, each.result), "function": each.task.site.function,
                    "line": _line(each.task), "expression": each.task.site.values[0].fetch}
                   for each in outcomes]}
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        root, socket = Path(scratch), Path(scratch, "socket")
        for place, library in runtime_files(guest, built.program).items():
            link = root / place.lstrip("/")
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(library.resolve())
        (root / "probed").symlink_to(file)
        (root / "request.json").write_text(json.dumps(request))
        with subprocess.Popen(
                [require("setpriv"), "--pdeathsig", "KILL", require(f"qemu-{guest.arch}"),
                 "-L", root, "-E", f"LD_LIBRARY_PATH={root}/lib", "-g", socket, built.program],
                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL) as qemu:
            try:
                while not socket.exists() and qemu.poll() is None:
                    time.sleep(0.05)
                output(["timeout", str(TIMEOUT_S), require("gdb-multiarch"), "-nx", "-batch",
                        "-x", SCRIPT, built.program], cwd=root)
            finally:
                qemu.kill()
        return list(json.loads((root / "answer.json").read_text()))


def ask_gdb(guest: Guest, outcomes: Iterable[Outcome]) -> None:
    """Adds gdb's opinion to each wrong value. A return value is no variable, so it gets none."""
    by_subject: dict[Subject, list[Outcome]] = defaultdict(list)
    for each in outcomes:
        if each.result.verdict == "wrong" and each.task.site.kind != "return":
            by_subject[each.task.subject].append(each)
    for subject, group in by_subject.items():
        try:
            for filling in FILLINGS:
                if group := [each for each in group if not each.result.gdb_agrees]:
                    for each, values in zip(group, _read(guest, subject, group, filling)):
                        _note(each.result, values)
        except RunnerError as error:
            for each in group:
                each.result.message += f"\ngdb gave no opinion: {error}"


def _note(result: Result, values: Sequence[Datum | None]) -> None:
    seen, expected = ([row[0] for row in rows] for rows in (result.seen, result.expected))
    if len(values) == len(seen) == len(expected):
        at_our_faults = [(theirs, right) for ours, theirs, right in zip(seen, values, expected)
                         if ours not in (None, right)]
        # A wrong location often holds an address or old stack. That differs between runs, and
        # is sometimes right by chance.
        result.gdb_agrees = (all(theirs is not None for theirs, _ in at_our_faults)
                             and 0 < len(at_our_faults) <= 2 * sum(
                                 theirs != right for theirs, right in at_our_faults))
    elif len(values) == len(seen):
        result.gdb_agrees = all(ours in (None, theirs) for ours, theirs in zip(seen, values))
    shown = ", ".join("nothing" if value is None else str(value) for value in values[:12])
    result.message += f"\ngdb reads {shown or 'no hit'}"
