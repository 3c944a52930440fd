"""The figures of each section of docs/results.md, from the output of its run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from probeproof_runner.generated.totals import count_values, live_checks
from probeproof_runner.grade.results import VERDICTS, Result
from probeproof_runner.report.report import Report, rate
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError

OUTPUT_NAMES = {"tracefs": "tracefs", "bpf": "BPF"}


@dataclass(frozen=True)
class Figures:
    headline: str  # the README repeats it; "" for none
    blocks: list[str]


@dataclass(frozen=True)
class Source:
    title: str
    target: str  # of make, and the name of its stamp
    output: str  # under the build directory
    method: str
    read: Callable[[Path], Figures]


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (titles, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(titles), *lines[1:]])


def share(part: int, whole: int, digits: int = 1) -> str:
    """Only all reads as 100%, and only none as 0%."""
    if not whole:
        return "none"
    step = 10 ** -(digits + 2)
    fraction = min(max(part / whole, step), 1 - step) if 0 < part < whole else part / whole
    return f"{fraction:.{digits}%}"


def _ordinary_share(results: Iterable[Result], digits: int = 1) -> str:
    ordinary = rate("", results)
    return share(ordinary.right, ordinary.total, digits)


def _guests(report: Report) -> list[str]:
    return list(dict.fromkeys(result.guest for result in report.results))


def _by_output(report: Report) -> dict[str, list[Result]]:
    results = report.results
    return {OUTPUT_NAMES.get(output, output): [each for each in results if each.output == output]
            for output in dict.fromkeys(part.output for part in report.parts)}


def _guest_table(report: Report) -> str:
    kernels = {f"{part.arch}-{part.kernel}": part.versions.get("kernel", "")
               for part in report.parts}
    outputs = _by_output(report)
    rows = [[guest, kernels[guest],
             *(_ordinary_share(each for each in results if each.guest == guest)
               for results in outputs.values())] for guest in _guests(report)]
    return table(["Guest", "Kernel", *(f"Ordinary requests right, {name}" for name in outputs)],
                 [*rows, ["All", "", *map(_ordinary_share, outputs.values())]])


def _verdict_table(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    known = Counter(result.verdict for result in results if result.known)
    failed = Counter(result.verdict for result in results if not result.passed)
    return table(["Verdict", "Checks", "Known faults of others", "Failed"],
                 [[f"`{verdict}`", *(f"{each[verdict]:,}" for each in (counts, known, failed))]
                  for verdict in VERDICTS if counts[verdict]])


def _overall_shares(report: Report) -> list[str]:
    """Also gives each figure that missed its floor or ceiling."""
    lines = [f"- {each}{'' if each.passed else ': **missed**'}" for each in report.figures()
             if not each.passed or each.name.startswith("all ")]
    return ["\n".join(lines)] * bool(lines)


def _kernels(report: Report) -> str:
    count = len(_guests(report))
    return f"{count} booted kernel{'s' * (count != 1)}"


def conformance(path: Path) -> Figures:
    report = read_report(path)
    totals = report.totals()
    outcome = (f"{totals['passed']:,} conformance checks pass and {totals['failed']:,} fail"
               if totals["failed"] else f"all {totals['passed']:,} conformance checks pass")
    *others, last = (f"{_ordinary_share(results, 0)} through {name}"
                     for name, results in _by_output(report).items())
    shares = " and ".join(filter(None, [", ".join(others), last]))
    return Figures(f"On {_kernels(report)}, {outcome}. Of ordinary requests, the right value "
                   f"comes for {shares}.",
                   [f"Seed {report.seed}.", _guest_table(report), _verdict_table(report.results),
                    *_overall_shares(report)])


def perf(path: Path) -> Figures:
    report = read_report(path)
    ordinary = [each for each in report.results if each.ordinary and each.verdict != "skipped"]
    off = sum(each.verdict in ("wrong", "miscounted") for each in ordinary)
    return Figures(f"Of the ordinary requests on {_kernels(report)}, "
                   f"{report.resolver_version or report.resolver} gets "
                   f"{_ordinary_share(ordinary, 0)} right, and {share(off, len(ordinary), 0)} "
                   "silently wrong or miscounted.",
                   [_guest_table(report), "Its ordinary requests:", _verdict_table(ordinary)])


def campaign(path: Path) -> Figures:
    report = read_report(path)
    counts = count_values(report.results)
    compared = live_checks(counts)
    right, wrong, undecided, compiler = (counts.pop(outcome, 0) for outcome in
                                         ("right", "wrong", "undecided", "compiler"))
    failed = sum(not result.passed for result in report.results)
    left_out = ", ".join(f"{count:,} `{reason}`" for reason, count in counts.most_common())
    return Figures(
        f"Of {compared:,} values from generated programs, {share(right, compared)} are right. "
        f"{compiler:,} are wrong in the compiler's debug information, {undecided:,} are "
        f"undecided and {wrong:,} are wrong by our fault. Another {counts.total():,} were "
        "refused or could not be compared.",
        [f"Seed {report.seed}, on {', '.join(_guests(report))}.",
         table(["Figure", "Measured"], [
             ["Distinct values compared", f"{compared:,}"], ["Right", f"{right:,}"],
             ["Wrong, and the compiler's", f"{compiler:,}"], ["Undecided", f"{undecided:,}"],
             ["Wrong, and ours", f"{wrong:,}"],
             ["Not compared", f"{counts.total():,}{': ' * bool(counts)}{left_out}"],
             ["Checks that failed, in any way", f"{failed:,}"]]),
         _verdict_table(report.results), *_overall_shares(report)])


def speed(path: Path) -> Figures:
    """bench.py ends its tables with their headline, if it ran the rows that this needs."""
    blocks = path.read_text().strip().split("\n\n")
    return Figures("" if blocks[-1].startswith("|") else blocks.pop(), blocks)


def coverage(path: Path) -> Figures:
    if not (total := re.search(r"^TOTAL +(\d+) +(\d+)", path.read_text(), re.M)):
        raise RunnerError(f"{path}: not gcovr's report, which has a TOTAL line")
    lines, run = int(total[1]), int(total[2])
    return Figures("", [f"{share(run, lines)} of the lines run: {run:,} of {lines:,}."])


SOURCES = (
    Source("Conformance", "conform", "conform/report.json",
           "It fires the written cases on booted kernels, and compares every hit and value "
           "([conformance.md](conformance.md)).", conformance),
    Source("perf on the same cases", "conform-perf", "conform-perf/report.json",
           "It grades `perf probe` likewise, without the cases that need our own grammar.", perf),
    Source("Speed", "bench", "bench.md",
           "It times whole processes with a warm page cache, and a ratio is the peer's time over "
           "ours ([performance.md](performance.md#method)).", speed),
    Source("Generated programs", "campaign", "campaign/report.json",
           "It probes random programs, which print the values that they hold "
           "([generated.md](generated.md#the-campaign)).", campaign),
    Source("Coverage", "coverage", "coverage/lines.txt",
           "It counts the lines of `core/` and `arch/` that run in `make check-quick` and, for the "
           "code that changes a kernel, in guests.", coverage),
)
