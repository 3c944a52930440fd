"""`conform --merge`: joins the reports of runs that each did a share of the work."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..distro.guests import GUESTS
from ..grade.settings import OUTPUTS
from ..util.errors import UsageError
from .report import Part, Rate, Report
from .stored import read_report


def _sum(name: str, rates: Sequence[Rate], minimum: float) -> Rate:
    return Rate(name, sum(rate.right for rate in rates), sum(rate.total for rate in rates), minimum)


def _rates(parts: Sequence[Part], stored: Sequence[Rate]) -> list[Rate]:
    """No single CI job runs all guests, so the overall rate is checked here."""
    # The minimums apply to the built-in cases as a whole; other cases must not dilute them.
    counted = [rate for rate in stored if rate.minimum] or stored
    by_output: dict[str, list[tuple[str, Rate]]] = defaultdict(list)
    rates = []
    for part in parts:
        if own := [rate for rate in counted if rate.name == part.name]:
            rates.append(_sum(part.name, own, own[0].minimum))
            by_output[part.output].append((part.arch, rates[-1]))
    for output, group in by_output.items():
        everywhere = {arch for arch, rate in group if rate.minimum} >= set(GUESTS)
        rates.append(_sum(f"all {output}", [rate for _, rate in group],
                          OUTPUTS[output].overall_rate if everywhere and output in OUTPUTS else 0))
    return rates


def _join(one: Part, other: Part, path: Path) -> Part:
    where = f"--merge: {path} and an earlier report"
    if both := {each.id for each in one.results} & {each.id for each in other.results}:
        raise UsageError(f"{where} both have {min(both)} on {one.name}; "
                         "--compare is for two runs of the same checks")
    for mine, theirs in ((one.versions, other.versions), (one.sources, other.sources)):
        for name in sorted(mine.keys() & theirs.keys()):
            if mine[name] != theirs[name]:
                raise UsageError(f"{where} have different versions of {name} for {one.name}")
    return replace(one, versions=one.versions | other.versions, console=one.console + other.console,
                   broken=one.broken or other.broken, results=one.results + other.results,
                   sources=one.sources | other.sources, bounded=one.bounded or other.bounded)


def merge_reports(paths: Sequence[Path]) -> Report:
    reports = [read_report(path) for path in paths]
    parts: dict[str, Part] = {}
    for path, report in zip(paths, reports):
        for key in ("seed", "resolver", "resolver_version"):
            first, this = getattr(reports[0], key), getattr(report, key)
            if this != first:
                raise UsageError(f"--merge: {key} is {first!r} in {paths[0]} but {this!r} in "
                                 f"{path}; --compare is for runs that differ")
        for part in report.parts:
            parts[part.name] = _join(parts[part.name], part, path) if part.name in parts else part
    order = {arch: number for number, arch in enumerate(GUESTS)}
    joined = sorted(parts.values(), key=lambda part: order.get(part.arch, len(order)))
    return replace(reports[0], parts=joined,
                   rates=_rates(joined, [rate for report in reports for rate in report.rates]))
