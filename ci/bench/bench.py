"""Runs probeproof and its peers side by side, and prints the tables of docs/results.md."""

import argparse
import io
import statistics
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import fetched
import measure
import scaling
from measure import Job, Result
from rows import LARGE_PROGRAMS, MANY_SPECS, PEERS, PERFS, SINGLE_SPECS, SUBJECTS, US, WORK, rows

from probeproof_runner.util import paths, process
from probeproof_runner.util.errors import RunnerError

MAIN_FILE = "x86_64"
KERNELS = (MAIN_FILE, "x86_64 7.x")
LARGEST_FILE = "ceph-osd"
SCALING = "scaling"
SHOWN = io.StringIO()


@dataclass(frozen=True)
class Row:
    file: str
    work: str
    results: dict[str, Result]  # of the tools that did the work
    heap_mb: float

    @property
    def name(self) -> str:
        return f"{self.file} {self.work}"

    def speedup(self, peer: str) -> float:
        return self.results[peer].seconds / self.results[US].seconds


def show(line: str = "") -> None:
    print(line, flush=True)
    print(line, file=SHOWN)


def print_cells(*cells: str) -> None:
    show("| " + " | ".join(cells) + " |")


def print_heading(*titles: str) -> None:
    show()
    print_cells(*titles)
    show("|" + "---|" * len(titles))


def milliseconds(result: Result) -> str:
    over = "over " if result.stopped else ""
    return f"{over}{result.seconds * 1000:,.{0 if result.seconds > 0.02 else 1}f}"


def run_row(file: str, work: str, jobs: dict[str, Job], repeats: int) -> Row:
    results = measure.compare(jobs, repeats)
    row = Row(file, work, {tool: result for tool, result in results.items() if not result.failure},
              measure.heap_mb(jobs[US]))
    peers = [f"{milliseconds(results[peer])} ({row.speedup(peer):,.1f}x)" if peer in row.results
             else "fails" if peer in results else "" for peer in PEERS]
    print_cells(file, work, milliseconds(results[US]), *peers, f"{results[US].peak_mb:.0f}",
                f"{results['perf'].peak_mb:.0f}" if "perf" in row.results else "",
                f"{row.heap_mb:.1f}")
    return row


def run_files(files: Sequence[str], options: argparse.Namespace) -> list[Row]:
    found = {file: SUBJECTS[file].fetch() for file in files}
    own = process.output(["perf", "--version"]).split()[-1]
    newest = process.output([*fetched.newest_perf(), "--version"]).split()[-1]
    done = []
    show(f"perf is {own}, and the newest perf {newest}.")
    print_heading("File", "Work", "ms", *(f"{peer} ms" for peer in PEERS),
                  "Peak MB", "perf MB", "Heap MB")
    for file, path in found.items():
        subject = SUBJECTS[file]
        peers = [peer for peer in subject.peers if peer in (options.peer or PEERS)]
        for work, jobs in rows(subject, path):
            if work in subject.work and work in (options.work or WORK):
                measure.warm(path)
                chosen = {tool: jobs[tool] for tool in (US, *peers) if tool in jobs}
                done.append(run_row(file, work, chosen, options.repeats))
        if subject.flag == "-k":
            measure.warm(path)
            floor = Job([paths.probeproof().with_name("bench_floor"), path])
            result = measure.compare({"floor": floor}, options.repeats)["floor"]
            print_cells(file, "raw scan, one thread", milliseconds(result), *[""] * len(PEERS),
                        f"{result.peak_mb:.0f}", "", "")
    return done


def run_every_function() -> float:
    """Returns the peak memory for each site, in KB."""
    sites, peak_mb = measure.lines_and_peak_mb(
        Job([paths.probeproof(), "probe", "-k", SUBJECTS[MAIN_FILE].fetch(), "-q", "-D", "*"]))
    print_heading("Request", "Sites", "Peak MB")
    print_cells(f"`-D '*'` on {MAIN_FILE}", f"{sites:,}", f"{peak_mb:,.0f}")
    return peak_mb * 1024 / sites


def run_scaling(repeats: int) -> dict[str, float]:
    """Returns how much each time and each peak grows."""
    growth: dict[str, float] = {}
    print_heading("Number of", "N", "With N", f"With {scaling.FACTOR} N", "Time", "Peak memory")
    for what, scaled in scaling.SCALED.items():
        jobs = {str(count): scaled.job(count)
                for count in (scaled.small, scaled.small * scaling.FACTOR)}
        small, large = measure.compare(jobs, repeats).values()
        if large.failure:
            raise RunnerError(large.failure)
        time, memory = large.seconds / small.seconds, large.peak_mb / small.peak_mb
        growth |= {f"time of {what}": time, f"memory of {what}": memory}
        sizes = (f"{milliseconds(each)} ms, {each.peak_mb:.0f} MB" for each in (small, large))
        print_cells(what, f"{scaled.small:,}", *sizes, f"{time:.1f}x", f"{memory:.1f}x")
    return growth


def print_target(title: str, target: float, figures: Iterable[tuple[float, str]],
                 at_least: bool = True, unit: str = "x") -> None:
    """Compares the worst figure with the target. Each figure is paired with its row's name."""
    ranked = sorted(figures, reverse=not at_least)
    wanted = f"at {'least' if at_least else 'most'} {target:g}{unit}"
    if not ranked:
        print_cells(title, wanted, "", "not run")
        return
    worst, where = ranked[0]
    missed = [name for figure, name in ranked if (figure < target if at_least else figure > target)]
    verdict = "**missed**" if missed else "met"
    if len(missed) > 1:
        verdict += f": {'; '.join(missed)}"
    print_cells(title, wanted, f"{worst:,.2f}{unit}" + (f" ({where})" if where else ""), verdict)


def single_specs(done: Sequence[Row], file: str, peer: str) -> list[Row]:
    """Returns none unless all were run."""
    found = [row for row in done
             if row.file == file and row.work in SINGLE_SPECS and peer in row.results]
    return found if len(found) == len(SINGLE_SPECS) else []


def mean_speedup(singles: Sequence[Row], peer: str) -> float:
    return statistics.geometric_mean(row.speedup(peer) for row in singles)


def print_peer_targets(done: Sequence[Row]) -> None:
    for file, peer in product(KERNELS, PERFS):
        singles = single_specs(done, file, peer)
        print_target(f"Five single specs on {file} against {peer}, geometric mean", 30,
                     [(mean_speedup(singles, peer), "")] if singles else [])
        print_target("The slowest of them", 20, ((row.speedup(peer), row.work) for row in singles))
    with_perf = [row for row in done if "perf" in row.results]
    print_target(f"{MANY_SPECS} on {MAIN_FILE} against perf", 100,
                 ((row.speedup("perf"), "") for row in with_perf
                  if (row.file, row.work) == (MAIN_FILE, MANY_SPECS)))
    print_target("Every row against its fastest peer", 2,
                 (min((row.speedup(peer), f"{row.name}, {peer}") for peer in PEERS
                      if peer in row.results) for row in done if len(row.results) > 1))
    print_target("Peak memory against perf's", 1,
                 ((row.results[US].peak_mb / row.results["perf"].peak_mb, row.name)
                  for row in with_perf), at_least=False)


def print_own_targets(done: Sequence[Row]) -> None:
    at_most = partial(print_target, at_least=False)
    one = {row.file: row.results[US] for row in done if row.work == "function"}
    largest = [one[LARGEST_FILE]] if LARGEST_FILE in one else []

    at_most(f"Heap, but for {LARGEST_FILE}", 64,
            ((row.heap_mb, row.name) for row in done if row.file != LARGEST_FILE), unit=" MB")
    at_most(f"One probe in {LARGEST_FILE}", 1.5, ((each.seconds, "") for each in largest),
            unit=" s")
    at_most("Its peak memory", 417, ((each.peak_mb, "") for each in largest), unit=" MB")
    at_most("`-L` of the largest function against one probe", 5,
            ((row.results[US].seconds / one[row.file].seconds, row.file) for row in done
             if row.work == "-L" and row.file in LARGE_PROGRAMS and row.file in one))


def print_targets(done: Sequence[Row], site_kb: float | None, growth: dict[str, float]) -> None:
    print_heading("Measure", "Target", "Worst figure", "Verdict")
    print_peer_targets(done)
    print_own_targets(done)
    print_target("Peak memory for each site of `-D '*'`", 1.5, [(site_kb, "")] if site_kb else [],
                 at_least=False, unit=" KB")
    print_target(f"Growth for {scaling.FACTOR} times the input", 12,
                 ((ratio, what) for what, ratio in growth.items()), at_least=False)
    if singles := single_specs(done, MAIN_FILE, "perf"):
        seconds = statistics.geometric_mean(row.results[US].seconds for row in singles)
        show(f"\nOne spec in Debian's {MAIN_FILE} kernel resolves in about "
             f"{seconds * 1000:.0f} ms, {mean_speedup(singles, 'perf'):.0f} times as fast as "
             "`perf probe`, with no index or cache.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--file", action="append", choices=[*SUBJECTS, SCALING],
                        help="only these files")
    parser.add_argument("--work", action="append", choices=WORK,
                        help="only this work; write --work=-L")
    parser.add_argument("--peer", action="append", choices=[*PEERS, "none"],
                        help="only these peers")
    parser.add_argument("--repeats", type=int, default=9, help="runs of each job (default: 9)")
    parser.add_argument("--save", type=Path, metavar="FILE", help="keep the tables there too")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")
    chosen = options.file or [*SUBJECTS, SCALING]
    files = [file for file in SUBJECTS if file in chosen]
    try:
        done = run_files(files, options) if files else []
        site_kb = run_every_function() if SCALING in chosen else None
        print_targets(done, site_kb, run_scaling(options.repeats) if SCALING in chosen else {})
    except RunnerError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 3
    if options.save:
        options.save.write_text(SHOWN.getvalue())
    return 0


if __name__ == "__main__":
    sys.exit(main())
