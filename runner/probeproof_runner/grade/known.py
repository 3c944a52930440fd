"""Failures that are a compiler's or a kernel's own, as cases/known.toml lists them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from ..distro.guests import ALL_GUESTS
from ..util.tables import Shape, check_choice, check_present, check_shape, fail, read_toml
from .results import Result

KEYS: dict[str, Shape] = {"checks": [str], "arches": [str], "kernels": [str], "outputs": [str],
                          "verdict": str, "blame": str, "evidence": str, "gdb_confirms": bool,
                          "versions": dict, "cause": str}
EXCUSABLE = ("wrong", "miscounted", "refused", "rejected", "harmed")
VERSION_RANGE = re.compile(r"\d+(\.\d+)*(-\d+(\.\d+)*)?")


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


def release_of(banner: str) -> list[int]:
    """Takes a tool's first line of --version, or a kernel's release. Empty if it has no number."""
    # gcc's own number follows that of its package, which is in parentheses.
    found = re.search(r"\d+(\.\d+)+", re.sub(r"\(.*?\)", "", banner))
    return _numbers(found[0]) if found else []


def _in_range(banner: str, versions: str) -> bool:
    """Says whether the release is in "A" or "A-B"."""
    version = release_of(banner)
    first, last = _numbers(versions.partition("-")[0]), _numbers(versions.rpartition("-")[2])
    return first <= version and version[:len(last)] <= last


@dataclass(frozen=True)
class Known:
    checks: Sequence[str]
    verdict: str
    blame: str
    evidence: str
    arches: Sequence[str] = ()  # empty means all, here and below
    kernels: Sequence[str] = ()
    outputs: Sequence[str] = ()
    gdb_confirms: bool = False  # covers only the wrong values that gdb reads by itself too
    versions: Mapping[str, str] = field(default_factory=dict)  # a range, by compiler or "kernel"
    cause: str = ""  # reports group by it

    def holds_for(self, tools: Mapping[str, str]) -> bool:
        """Takes a run's versions, as its report gives them."""
        return all(_in_range(tools.get(name, ""), span) for name, span in self.versions.items())

    def covers(self, result: Result) -> bool:
        return (all(not names or name in names for name, names in (
                    (result.arch, self.arches), (result.kernel, self.kernels),
                    (result.output, self.outputs)))
                and (result.gdb_confirms or not self.gdb_confirms)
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
            check_choice(where, "arches", arch, ALL_GUESTS)
        for name, span in entry.get("versions", {}).items():
            if not (isinstance(span, str) and VERSION_RANGE.fullmatch(span)):
                fail(where, f"versions.{name}", 'must be like "14" or "5.10-6.12"')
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
            result.cause = entry.cause or result.cause or f"{result.topic}/{result.case}"
            result.message += f"\nthe {entry.blame}'s fault: {entry.evidence.strip()}"
        elif result.passed and must_fail:
            result.passed = False
            result.message = f"known.toml expects {entry.verdict}; remove or narrow its entry"
