"""Failures that are a compiler's or a kernel's own, as cases/known.toml lists them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from .guests import GUESTS
from .results import Result
from .tables import Shape, check_choice, check_present, check_shape, read_toml

KEYS: dict[str, Shape] = {"checks": [str], "arches": [str], "kernels": [str], "outputs": [str],
                          "verdict": str, "blame": str, "evidence": str, "gdb_agrees": bool}
EXCUSABLE = ("wrong", "miscounted", "refused", "rejected", "harmed")


@dataclass(frozen=True)
class Known:
    checks: Sequence[str]
    verdict: str
    blame: str
    evidence: str
    arches: Sequence[str] = ()  # empty means all, here and below
    kernels: Sequence[str] = ()
    outputs: Sequence[str] = ()
    gdb_agrees: bool = False  # covers only the values that gdb too reads wrongly

    def covers(self, result: Result) -> bool:
        return (all(not names or name in names for name, names in (
                    (result.arch, self.arches), (result.kernel, self.kernels),
                    (result.output, self.outputs)))
                and (result.gdb_agrees or not self.gdb_agrees)
                and any(result.id == glob or fnmatchcase(result.id, glob) for glob in self.checks))


def load_known(path: Path) -> list[Known]:
    table = read_toml(path)
    check_shape(str(path), table, {"known": [dict]})
    entries = []
    for number, entry in enumerate(table.get("known", ()), 1):
        where = f"{path}: entry {number}"
        check_shape(where, entry, KEYS)
        check_present(where, entry, "checks", "verdict", "blame", "evidence")
        check_choice(where, "verdict", entry["verdict"], EXCUSABLE)
        check_choice(where, "blame", entry["blame"], ("compiler", "kernel"))
        for arch in entry.get("arches", ()):
            check_choice(where, "arches", arch, GUESTS)
        entries.append(Known(**entry))
    return entries


def apply_known(entries: Sequence[Known], results: Iterable[Result], must_fail: bool) -> None:
    """Excuses the listed failures. With `must_fail`, a listed check that passes now fails."""
    for result in results:
        entry = next((entry for entry in entries if entry.covers(result)), None)
        if entry is None or result.verdict == "skipped":
            continue
        if not result.passed and result.verdict == entry.verdict:
            result.passed, result.known = True, entry.blame
            result.message += f"\nthe {entry.blame}'s fault: {entry.evidence.strip()}"
        elif result.passed and must_fail:
            result.passed = False
            result.message = f"known.toml expects {entry.verdict}; remove or narrow its entry"
