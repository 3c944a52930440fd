"""Runs probeproof and its peers side by side, and prints the tables of docs/results.md."""

import argparse
import io
import statistics
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import measure
import scaling
from measure import Job, Result
from rows import SINGLE_SPECS, SUBJECTS, US, WORK, rows

from probeproof_runner.util import paths
from probeproof_runner.util.errors import RunnerError

PEERS = ("perf", "gdb", "drgn")
MAIN_FILE = "x86_64"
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
    return f"{result.seconds * 1000:,.{0 if result.seconds > 0.02 else 1}f}"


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
    fetched = {file: SUBJECTS[file].fetch() for file in files}
    done = []
    print_heading("File", "Work", "ms", *(f"{peer} ms" for peer in PEERS),
                  "Peak MB", "perf MB", "Heap MB")
    for file, path in fetched.items():
        for work, jobs in rows(SUBJECTS[file], path):
            if work in (options.work or WORK):
                measure.warm(path)
                tools = [tool for tool in (US, *(options.peer or PEERS)) if tool in jobs]
                done.append(run_row(file, work, {tool: jobs[tool] for tool in tools},
                                    options.repeats))
        if SUBJECTS[file].flag == "-k":
            measure.warm(path)
            floor = Job([paths.probeproof().with_name("bench_floor"), path])
            result = measure.compare({"floor": floor}, options.repeats)["floor"]
            print_cells(file, "raw scan, one thread", milliseconds(result), "", "", "",
                        f"{result.peak_mb:.0f}", "", "")
    return done


def run_scaling(repeats: int) -> dict[str, float]:
    """Returns how much each time and each peak grows."""
    counts = (scaling.SMALL, scaling.SMALL * scaling.FACTOR)
    growth: dict[str, float] = {}
    print_heading("Number of", *(f"{count:,}" for count in counts), "Time", "Peak memory")
    for what, scaled in scaling.SCALED.items():
        jobs = {str(count): scaled.job(count) for count in counts}
        small, large = measure.compare(jobs, repeats).values()
        if large.failure:
            raise RunnerError(large.failure)
        time, memory = large.seconds / small.seconds, large.peak_mb / small.peak_mb
        growth |= {f"time, {what}": time, f"memory, {what}": memory}
        sizes = (f"{milliseconds(each)} ms, {each.peak_mb:.0f} MB" for each in (small, large))
        print_cells(what, *sizes, f"{time:.1f}x", f"{memory:.1f}x")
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


def print_targets(done: Sequence[Row], growth: dict[str, float]) -> None:
    with_perf = [row for row in done if "perf" in row.results]
    main = {row.work: (row.speedup("perf"), row.work) for row in with_perf if row.file == MAIN_FILE}
    singles = [main[work] for work in SINGLE_SPECS] if main.keys() >= set(SINGLE_SPECS) else []
    mean = [(statistics.geometric_mean(ratio for ratio, _ in singles), "")] if singles else []

    print_heading("Measure", "Target", "Worst figure", "Verdict")
    print_target(f"Five single specs on {MAIN_FILE} against perf, geometric mean", 15, mean)
    print_target("The slowest of them", 5, singles)
    print_target(f"{WORK[-1]} on {MAIN_FILE} against perf", 100,
                 [(main[WORK[-1]][0], "")] if WORK[-1] in main else [])
    print_target("Every row against every peer", 1,
                 ((row.speedup(peer), f"{row.name}, {peer}") for row in done for peer in PEERS
                  if peer in row.results))
    print_target("Peak memory against perf's", 1,
                 ((row.results[US].peak_mb / row.results["perf"].peak_mb, row.name)
                  for row in with_perf), at_least=False)
    print_target("Heap", 64, ((row.heap_mb, row.name) for row in done), at_least=False, unit=" MB")
    print_target(f"Growth for {scaling.FACTOR} times the input", 12,
                 ((ratio, what) for what, ratio in growth.items()), at_least=False)
    if mean:
        seconds = statistics.geometric_mean(row.results[US].seconds for row in done
                                            if row.file == MAIN_FILE and row.work in SINGLE_SPECS)
        show(f"\nOne spec in Debian's {MAIN_FILE} kernel resolves in about "
             f"{seconds * 1000:.0f} ms, {mean[0][0]:.0f} times as fast as `perf probe`, with no "
             "index or cache.")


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
        print_targets(done, run_scaling(options.repeats) if SCALING in chosen else {})
    except RunnerError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 3
    if options.save:
        options.save.write_text(SHOWN.getvalue())
    return 0


if __name__ == "__main__":
    sys.exit(main())
