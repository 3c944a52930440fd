"""The figures of each section of docs/results.md, from the output of its run."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import TITLES as PROGRAM_TITLES, read_programs

from probeproof_runner.generated.totals import GOAL, count_values, live_checks
from probeproof_runner.grade.results import VERDICTS, Result
from probeproof_runner.report.findings import Findings, percent
from probeproof_runner.report.report import Report, rate
from probeproof_runner.report.shares import measure_shares
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError

OUTPUT_NAMES = {"tracefs": "tracefs", "bpf": "BPF"}
SITE_FAULTS = ("miscounted", "rejected", "harmed")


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


def _ordinary_share(results: Iterable[Result], digits: int = 1) -> str:
    ordinary = rate("", results)
    return percent(ordinary.right, ordinary.total, digits)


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
                   f"{_ordinary_share(ordinary, 0)} right, and {percent(off, len(ordinary), 0)} "
                   "silently wrong or miscounted.",
                   [_guest_table(report), "Its ordinary requests:", _verdict_table(ordinary)])


def _campaign_counts(report: Report) -> Counter[str]:
    """Returns the values by outcome, and the other figures under names that have a space."""
    counts = count_values(report.results)
    counts.update({"values asked": counts.total(), "values compared": live_checks(counts)})
    for each in measure_shares("", report.results, False):
        if each.what.startswith("sites "):
            counts.update({each.what: each.count, f"of {each.what}": each.total})
    counts.update(f"checks {each.verdict}" for each in report.results if not each.passed)
    return counts


def _campaign_column(counts: Counter[str]) -> dict[str, str]:
    def part(count: int, whole: str) -> str:
        return f"{count:,} ({percent(count, counts[whole], 2)})"

    asked, compared, sites = "values asked", "values compared", "of sites fired"
    return {
        "Values asked for": f"{counts[asked]:,}",
        "Refused, or at a site left out": part(counts[asked] - counts[compared], asked),
        "Compared": f"{counts[compared]:,}",
        "Right": part(counts["right"], compared),
        "Wrong, and the compiler's": part(counts["compiler"], compared),
        "Wrong, and undecided": part(counts["undecided"], compared),
        "Wrong, and ours": f"{counts['wrong']:,}",
        "Sites asked for": f"{counts[sites]:,}",
        "Sites refused": part(counts[sites] - counts["sites fired"], sites),
        "Fired sites with a caution": part(counts["sites cautioned"], "sites fired"),
        **{f"Checks {verdict}": f"{counts[f'checks {verdict}']:,}" for verdict in SITE_FAULTS}}


def _campaign_size(reports: Sequence[Report], compared: int) -> list[str]:
    builds = {(report.seed, each.case, each.guest) for report in reports
              for each in report.results if each.verdict != "skipped"}
    return [f"It probed {len(builds)} builds."
            + f" Their {compared:,} live value checks fall short of the goal of {GOAL:,}."
            * (compared < GOAL),
            table(["Seed", "Programs", "Through", "Guests"],
                  [[str(report.seed), str(len({each.case for each in report.results})),
                    " and ".join(_by_output(report)), ", ".join(_guests(report))]
                   for report in reports])]


def _campaign_failures(reports: Sequence[Report]) -> list[str]:
    """One fault may fail many checks of a build, so those share a row."""
    failed = Counter((str(report.seed), each.guest, each.case, f"`{each.build}`", each.verdict)
                     for report in reports for each in report.results
                     if not each.passed and each.verdict != "skipped")
    missed = [f"- Seed {report.seed}, {each}: **missed**"
              for report in reports for each in report.figures() if not each.passed]
    return [*[table(["Seed", "Guest", "Program", "Build", "Failed as", "Checks"],
                    [[*where, str(count)] for where, count in failed.items()])] * bool(failed),
            *["\n".join(missed)] * bool(missed)]


def _campaign_findings(reports: Sequence[Report]) -> Iterator[str]:
    for each in Findings(*reports).tables():
        width = len(each.columns) - (each.columns[-1] == "Example")
        yield f"{each.title}. {each.note}"
        yield table(each.columns[:width], (row[:width] for row in each.rows))


def campaign(path: Path) -> Figures:
    """`path` lists the seeds, each of which has a folder beside it."""
    reports = [read_report(path.parent / seed / "report.json") for seed in path.read_text().split()]
    by_seed = {f"Seed {report.seed}": _campaign_counts(report) for report in reports}
    counts = sum(by_seed.values(), Counter[str]())
    columns = [_campaign_column(each) for each in (*by_seed.values(), counts)]
    asked, compared, fired = (counts[key] for key in
                              ("values asked", "values compared", "sites fired"))
    outcomes = ("right", "wrong", "undecided", "compiler")
    reasons = ", ".join(f"{count:,} `{key}`" for key, count in counts.most_common()
                        if " " not in key and key not in outcomes)
    faults = ", ".join(f"{counts[f'checks {verdict}']:,} {verdict}" for verdict in SITE_FAULTS)
    return Figures(
        f"Of {compared:,} values from generated programs of unseen seeds, "
        f"{percent(counts['right'], compared)} are right. The wrong ones are "
        f"{counts['compiler']:,} of the compiler's, {counts['undecided']:,} undecided "
        f"({percent(counts['undecided'], compared)}) and {counts['wrong']:,} of ours. "
        f"Of {fired:,} probed sites, {percent(counts['sites cautioned'], fired)} had a caution; "
        f"failed checks were {faults}. Of the values asked for, "
        f"{percent(asked - compared, asked)} were refused.",
        [*_campaign_size(reports, compared),
         table(["Figure", *by_seed, "All"],
               [[title, *(column[title] for column in columns)] for title in columns[0]]),
         *[f"Not compared: {reasons}."] * bool(reasons), *_campaign_findings(reports),
         *_campaign_failures(reports)])


def speed(path: Path) -> Figures:
    """bench.py ends its tables with their headline, if it ran the rows that this needs."""
    blocks = path.read_text().strip().split("\n\n")
    return Figures("" if blocks[-1].startswith("|") else blocks.pop(), blocks)


def coverage(path: Path) -> Figures:
    if not (total := re.search(r"^TOTAL +(\d+) +(\d+)", path.read_text(), re.M)):
        raise RunnerError(f"{path}: not gcovr's report, which has a TOTAL line")
    lines, run = int(total[1]), int(total[2])
    return Figures("", [f"{percent(run, lines)} of the lines run: {run:,} of {lines:,}."])


def real_programs(path: Path) -> Figures:
    headline, rows, failures = read_programs(path)
    return Figures(headline, [table(PROGRAM_TITLES, rows),
                              f"The run fails: {'; '.join(failures)}." if failures
                              else "The run passes."])


SOURCES = (
    Source("Conformance", "conform", "conform/report.json",
           "It fires the written cases on booted kernels, and compares every hit and value "
           "([conformance.md](conformance.md)).", conformance),
    Source("perf on the same cases", "conform-perf", "conform-perf/report.json",
           "It grades `perf probe` likewise, without the cases that need our own grammar.", perf),
    Source("Speed", "bench", "bench.md",
           "It times whole processes with a warm page cache, and a ratio is the peer's time over "
           "ours ([performance.md](performance.md#method)).", speed),
    Source("The cost of tracing", "bench-trace", "bench-trace.md",
           "It counts a guest's instructions, so the host's speed and load do not matter "
           "([performance.md](performance.md#the-cost-of-tracing)).", speed),
    Source("Variables that can be shown", "bench-values", "bench-values.md",
           "It draws a function, one of its lines that take a probe, and a variable of the source "
           "that is in scope there, and asks `trace` for it. Nothing is run. gdb is asked "
           "about the same variable at its own address for the line; it can show an entry value "
           "only if the caller's DWARF gives that.", speed),
    Source("Generated programs", "campaign", "campaign/seeds",
           "It probes random programs, which print the values that they hold "
           "([generated.md](generated.md#the-campaign)).", campaign),
    Source("Real programs", "programs", "programs/report.json",
           "It compares the hits of line probes with gcov, and their values with an unoptimised "
           "build ([programs.md](programs.md)).", real_programs),
    Source("Coverage", "coverage", "coverage/lines.txt",
           "It counts the lines of `core/` and `arch/` that run in `make check-quick` and, for the "
           "code that changes a kernel, in guests.", coverage),
)
