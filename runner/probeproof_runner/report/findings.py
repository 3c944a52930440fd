"""What runs show of compilers and kernels: how true their values are, and their faults by cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ..generated.totals import count_values, live_checks
from ..grade.known import release_of
from ..grade.results import Result
from .report import Report

WORKED_AROUND = "worked around"


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    columns: list[str]
    rows: list[list[str]]


@dataclass
class _Fault:
    checks: int = 0
    tools: set[str] = field(default_factory=set)
    example: str = ""


def percent(part: int, whole: int, digits: int = 1) -> str:
    """Only all reads as 100%, and only none as 0%."""
    if not whole:
        return "none"
    step = 10 ** -(digits + 2)
    fraction = min(max(part / whole, step), 1 - step) if 0 < part < whole else part / whole
    return f"{fraction:.{digits}%}"


def _in_order(text: str) -> list[str]:
    """Sorts 6.1 before 6.12, and gcc 9 before gcc 11."""
    return [word.zfill(8) if word.isdecimal() else word for word in re.split(r"(\d+)", text)]


def _named(tool: str, versions: Mapping[str, str]) -> str:
    release = release_of(versions.get(tool, ""))[:2 if tool in ("kernel", "rustc", "go") else 1]
    return f"{tool} {'.'.join(map(str, release))}".strip()


def _compiler(result: Result, versions: Mapping[str, str]) -> str:
    return _named(result.build.partition("-")[0], versions)


def _causes(result: Result) -> Iterator[tuple[str, str]]:
    """Yields each outcome with its cause. Reports of earlier releases name none."""
    if result.known:
        yield f"the {result.known}'s", result.cause or "not recorded"
    elif result.verdict == "undecided":
        yield "undecided", result.cause or "not recorded"
    elif result.passed:
        yield from ((WORKED_AROUND, quirk) for quirk in result.quirks)


class Findings:
    """Adds up reports one at a time, since a campaign's do not fit in memory together."""

    def __init__(self, *reports: Report) -> None:
        self._values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._faults: dict[tuple[str, str], _Fault] = defaultdict(_Fault)
        for report in reports:
            self.add(report)

    def add(self, report: Report) -> None:
        builds: dict[tuple[str, str], list[Result]] = defaultdict(list)
        counted = set()  # the outputs repeat a check
        for part in report.parts:
            for result in part.results:
                compiler = _compiler(result, part.versions)
                if result.values:
                    level = re.search(r"-O\w?", result.build)
                    builds[compiler, level[0] if level else "default"].append(result)
                for kind in _causes(result):
                    if (check := (kind, result.guest, result.id)) in counted:
                        continue
                    counted.add(check)
                    fault = self._faults[kind]
                    fault.checks += 1
                    fault.tools.add(_named("kernel", part.versions) if result.known == "kernel"
                                    else compiler)
                    fault.example = fault.example or result.repeat
        for build, results in builds.items():
            self._values[build] += count_values(results)

    def counts(self) -> Counter[str]:
        """Returns the generated values by outcome."""
        return sum(self._values.values(), Counter[str]())

    def values(self) -> Table:
        return Table(
            "Values by compiler and level",
            "A value is available if a probe fetched it, and true if it was what the program held "
            "at every hit. The last three columns count those that were not.",
            ["Compiler", "Level", "Asked for", "Available", "True", "The compiler's", "Undecided",
             "Ours"],
            [[*build, f"{counts.total():,}", percent(live_checks(counts), counts.total()),
              percent(counts["right"], live_checks(counts), 2),
              *(f"{counts[outcome]:,}" for outcome in ("compiler", "undecided", "wrong"))]
             for build, counts in sorted(self._values.items(),
                                         key=lambda item: _in_order(" ".join(item[0])))])

    def faults(self) -> Table:
        return Table(
            "Faults by cause",
            "A check counts once on each guest. A fault that was worked around goes by the name of "
            "its quirk.",
            ["Outcome", "Cause", "Checks", "Seen with", "Example"],
            [[*kind, f"{fault.checks:,}", ", ".join(sorted(fault.tools, key=_in_order)),
              fault.example]
             for kind, fault in sorted(self._faults.items(),
                                       key=lambda item: (item[0][0], -item[1].checks, item[0][1]))])

    def tables(self) -> list[Table]:
        return [table for table in (self.values(), self.faults()) if table.rows]
