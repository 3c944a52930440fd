"""Timing whole processes in turn, and their peak memory."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.process import output, quote, require

MEGABYTE = 1 << 20
# A tool is not run again on a row once its runs there have taken this long.
BUDGET_S = 2.5
# A run is stopped here, and its time is then a lower bound.
PATIENCE_S = 40
TIMED_OUT = 124


@dataclass(frozen=True)
class Job:
    command: Sequence[str | Path]
    succeeds: bool = True  # looking for a name that does not exist must fail


@dataclass
class Result:
    peak_mb: float
    failure: str = ""
    stopped: bool = False
    runs: list[float] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return statistics.median(self.runs)


def _run(command: Sequence[str | Path]) -> tuple[float, int, str]:
    """Runs with an empty home, so that no tool finds a cache from an earlier run."""
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as log:
        environment = {"PATH": os.environ["PATH"], "HOME": home, "DEBUGINFOD_URLS": ""}
        start = time.perf_counter()
        status = subprocess.call(command, env=environment, cwd=home, stdin=subprocess.DEVNULL,
                                 stdout=subprocess.DEVNULL, stderr=log)
        seconds = time.perf_counter() - start
        log.seek(0)
        return seconds, status, log.read().decode(errors="replace")


def _first_run(job: Job) -> Result:
    # A child's own rusage would count this interpreter's memory too.
    seconds, status, errors = _run([require("time"), "--quiet", "-f", "\n%M",
                                    "timeout", str(PATIENCE_S), *job.command])
    message, _, peak_kb = errors.rstrip().rpartition("\n")
    result = Result(int(peak_kb) * 1024 / MEGABYTE, stopped=status == TIMED_OUT)
    if (status == 0) != job.succeeds and not result.stopped:
        result.failure = f"{quote(job.command)[:300]} exited with {status}\n{message[-600:]}"
    elif seconds > BUDGET_S / 2:
        result.runs.append(seconds)
    return result


def compare(jobs: Mapping[str, Job], repeats: int) -> dict[str, Result]:
    """Runs the jobs by turns. The first, which is ours, must work."""
    results = {name: _first_run(job) for name, job in jobs.items()}
    name, ours = next(iter(results.items()))
    if ours.failure or ours.stopped:
        raise RunnerError(ours.failure or f"{quote(jobs[name].command)[:300]} did not end in time")
    for _ in range(repeats):
        for name, result in results.items():
            if not result.failure and sum(result.runs) < BUDGET_S:
                result.runs.append(_run(jobs[name].command)[0])
    return results


def lines_and_peak_mb(job: Job) -> tuple[int, float]:
    with tempfile.NamedTemporaryFile("r") as peak_kb:
        text = output([require("time"), "-f", "%M", "-o", peak_kb.name, *job.command])
        return text.count("\n"), int(peak_kb.read()) * 1024 / MEGABYTE


def heap_mb(job: Job) -> float:
    """Returns the most that the job had allocated at once, by glibc's own counter."""
    errors = _run(["env", "LD_PRELOAD=libmemusage.so", *job.command])[2]
    if not (found := re.search(r"heap peak: (\d+)", errors)):
        raise RunnerError(f"libmemusage.so gave no heap peak for {quote(job.command)[:300]}")
    return int(found[1]) / MEGABYTE


def warm(path: Path) -> None:
    """Reads the file, and any debug file beside it."""
    for each in path, *path.parent.glob("?*.debug"):
        with open(each, "rb", buffering=0) as file:
            while file.read(MEGABYTE):
                pass
