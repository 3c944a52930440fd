"""A run's results and their summary, and the JSON file that holds them."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..distro.guests import GUESTS
from ..distro.kernels import Kernel
from ..grade.cases import Check
from ..grade.outputs import Output
from ..grade.results import Result
from ..guest.survey import survey
from ..host import languages
from ..host.emulator import emulator
from ..host.toolchain import compiler_version, version
from ..programs.trial import TOPIC as PROGRAMS
from ..util.errors import RunnerError
from ..util.tables import SCHEMA
from .program_shares import program_shares
from .shares import Share, measure_shares


@dataclass
class Part:
    """What one batch gave."""

    arch: str
    kernel: str
    output: str
    versions: dict[str, str]
    console: str  # kept when the guest was lost
    broken: bool  # the environment failed, not the resolver
    results: list[Result]
    sources: dict[str, str] = field(default_factory=dict)  # the text of each file that they name
    bounded: bool = False  # its shares must keep to their floors and ceilings

    @property
    def name(self) -> str:
        return f"{self.arch}-{self.kernel} {self.output}"


@dataclass(frozen=True)
class Rate:
    """The share of ordinary requests that gave the right value."""

    name: str
    right: int
    total: int
    minimum: float  # 0 where no minimum applies

    @property
    def passed(self) -> bool:
        return self.right >= self.minimum * self.total

    def __str__(self) -> str:
        needed = f"; at least {self.minimum:.0%} needed" if self.minimum else ""
        return (f"{self.name}: {self.right} of {self.total} ordinary requests right "
                f"({self.right / self.total:.1%}{needed})")


def _shares(name: str, results: Sequence[Result], bounded: bool) -> list[Share]:
    real = program_shares(name, [each for each in results if each.topic == PROGRAMS], bounded)
    return [*measure_shares(name, [each for each in results if each.topic != PROGRAMS], bounded),
            *(share for share in real if share.total)]


@dataclass
class Report:
    seed: int
    resolver: str
    resolver_version: str
    parts: list[Part] = field(default_factory=list)
    rates: list[Rate] = field(default_factory=list)

    @property
    def results(self) -> list[Result]:
        return [result for part in self.parts for result in part.results]

    def shares(self) -> list[Share]:
        """Returns those of each part, and then those of each output, which have no bounds."""
        outputs = dict.fromkeys(part.output for part in self.parts)
        return [*(share for part in self.parts
                  for share in _shares(part.name, part.results, part.bounded)),
                *(share for name in outputs for share in _shares(
                    f"all {name}", [each for each in self.results if each.output == name], False))]

    def figures(self) -> list[Rate | Share]:
        return [*self.rates, *self.shares()]

    def totals(self) -> dict[str, int]:
        """A missed rate or share counts as one failure."""
        counts = Counter("skipped" if result.verdict == "skipped" else
                         "passed" if result.passed else "failed" for result in self.results)
        counts["failed"] += sum(not figure.passed for figure in self.figures())
        return {key: counts[key] for key in ("passed", "failed", "skipped")}


def describe_tools(kernel: Kernel, checks: Iterable[Check],
                   results: Iterable[Result]) -> dict[str, str]:
    """Returns the versions of all that took part. What is missing has failed its checks."""
    guest = kernel.guest
    versions = {}
    for name in dict.fromkeys(check.subject.compiler for check in checks if not check.skip):
        with suppress(RunnerError):
            versions[name] = (languages.version(name) if name in languages.COMPILERS
                              else compiler_version(guest, name))
    if any(result.spec for result in results):
        versions |= {"kernel": survey(kernel).release, "qemu": version(emulator(guest)[0])}
    return versions


def read_sources(results: Iterable[Result]) -> dict[str, str]:
    """A report embeds its sources, since it may be read later or on another machine."""
    names = {name for result in results for name in (result.case_file, *result.sources)}
    return {name: Path(name).read_text(encoding="utf-8-sig", errors="replace")
            for name in sorted(names) if Path(name).is_file()}


def rate(name: str, results: Iterable[Result], minimum: float = 0) -> Rate:
    verdicts = [result.verdict for result in results
                if result.ordinary and result.verdict != "skipped"]
    return Rate(name, verdicts.count("right"), len(verdicts), minimum)


def measure_rates(parts: Sequence[Part], outputs: Mapping[str, Output],
                  enforce: bool) -> list[Rate]:
    rates = []
    by_output: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        by_output[part.output].append(part)
        rates.append(rate(part.name, part.results, outputs[part.output].guest_rate * enforce))
    for name, group in by_output.items():
        everywhere = {part.arch for part in group} >= set(GUESTS)
        rates.append(rate(f"all {name}", (result for part in group for result in part.results),
                          outputs[name].overall_rate * (enforce and everywhere)))
    return [each for each in rates if each.total]


def plain_result(result: Result) -> dict[str, object]:
    # Values are text, since many JSON readers cannot hold a 64-bit integer.
    return vars(result) | {
        key: [[None if value is None else str(value) for value in row] for row in rows]
        for key, rows in (("expected", result.expected), ("seen", result.seen))}


def write_json(report: Report, path: Path) -> None:
    path.write_text(json.dumps({
        "schema": SCHEMA, "seed": report.seed, "resolver": report.resolver,
        "resolver_version": report.resolver_version, "totals": report.totals(),
        "guests": [{key: value for key, value in vars(part).items() if key != "results"}
                   for part in report.parts],
        "rates": [asdict(each) | {"passed": each.passed} for each in report.rates],
        "shares": [asdict(each) | {"passed": each.passed} for each in report.shares()],
        "results": [plain_result(result) for result in report.results]}) + "\n")
