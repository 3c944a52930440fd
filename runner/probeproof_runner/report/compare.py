"""`conform --compare`: what changed between two reports."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..grade.results import Result
from ..util.errors import UsageError
from ..util.terminal import printable
from .report import Report
from .stored import read_report
from .text import SHOWN_FAILURES, describe

STANDINGS = ("failed", "excused", "right")  # from worst to best


def _standing(result: Result) -> str:
    return "failed" if not result.passed else "right" if result.verdict == "right" else "excused"


@dataclass(frozen=True)
class Pair:
    old: Result
    new: Result

    @property
    def gain(self) -> int:
        return STANDINGS.index(_standing(self.new)) - STANDINGS.index(_standing(self.old))

    @property
    def guest(self) -> str:
        other_kernel = f"/{self.new.kernel}" * (self.new.kernel != self.old.kernel)
        return f"{self.old.guest}{other_kernel} {self.new.output}"

    def __str__(self) -> str:
        old, new = (each.verdict + " (excused)" * (_standing(each) == "excused")
                    for each in (self.old, self.new))
        return f"{self.guest} {self.new.id}: {old} -> {new}"


def _match(old: Report, new: Report) -> list[Pair]:
    """Where each report has one kernel for an architecture, those two are compared."""
    def kernels(report: Report, arch: str) -> set[str]:
        return {part.kernel for part in report.parts if part.arch == arch}

    single = {part.arch for part in old.parts
              if len(kernels(old, part.arch)) == len(kernels(new, part.arch)) == 1}

    def key(result: Result) -> tuple[str, ...]:
        return result.arch if result.arch in single else result.guest, result.output, result.id

    before = {key(result): result for result in _ran(old)}
    return [Pair(before[key(result)], result) for result in _ran(new) if key(result) in before]


def _ran(report: Report) -> list[Result]:
    return [result for result in report.results if result.verdict != "skipped"]


def _table(title: str, pairs: Sequence[Pair], row_of: Callable[[Pair], str]) -> Iterator[str]:
    groups: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        groups[printable(row_of(pair))].append(pair)
    columns = [f"{side} {standing}" for standing in reversed(STANDINGS) for side in ("old", "new")]
    rows = [[title, *columns, "worse", "better"]]
    for name, group in groups.items():
        counts = Counter(column for pair in group for column in (
            f"old {_standing(pair.old)}", f"new {_standing(pair.new)}",
            "worse" if pair.gain < 0 else "better" if pair.gain else "same"))
        rows.append([name, *(str(counts[column]) for column in rows[0][1:])])
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    for name, *cells in rows:
        yield "  ".join([name.ljust(first), *map(str.rjust, cells, widths)])
    yield ""


def _side(label: str, path: Path, report: Report, compared: Sequence[Result]) -> Iterator[str]:
    yield f"{label}: {path}: {report.resolver_version or report.resolver}, seed {report.seed}"
    if alone := len(_ran(report)) - len(compared):
        failed = (sum(not result.passed for result in report.results)
                  - sum(not result.passed for result in compared))
        yield f"  not compared: {alone} checks that only this report ran, of which {failed} fail"


def compare_reports(old_path: Path, new_path: Path) -> int:
    """Prints the comparison, and returns the exit code."""
    old, new = read_report(old_path), read_report(new_path)
    if not (pairs := _match(old, new)):
        raise UsageError(f"--compare: no check ran in both {old_path} and {new_path}")
    worse = [pair for pair in pairs if pair.gain < 0]
    better = [pair for pair in pairs if pair.gain > 0]
    changes = [*(f"better: {pair}" for pair in better), *(f"worse: {pair}" for pair in worse)]
    print(printable("\n".join([
        *changes, *[""] * bool(changes),
        *(describe(pair.new) + "\n" for pair in worse[:SHOWN_FAILURES]),
        *_table("topic", pairs, lambda pair: pair.new.topic),
        *_table("guest", pairs, lambda pair: pair.guest),
        *_side("old", old_path, old, [pair.old for pair in pairs]),
        *_side("new", new_path, new, [pair.new for pair in pairs]),
        f"{len(pairs)} compared, {len(worse)} worse, {len(better)} better"])), flush=True)
    return int(bool(worse))
