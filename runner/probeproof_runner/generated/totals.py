"""Counts the values of a `--generate` run, and measures what the run cost."""

import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ..grade.results import Result

GOAL = 1_000_000  # live value checks in a campaign
SAMPLE_EVERY_S = 0.5


def count_values(results: Iterable[Result]) -> Counter[str]:
    """Counts each program, build, site and variable once, under its worst outcome.

    A value that only one output can fetch is right, not refused.
    """
    order = {"wrong": 4, "undecided": 3, "compiler": 2, "right": 1}
    outcomes: dict[tuple[str, ...], str] = {}
    for result in results:
        site = "/".join(result.id.split("/")[:3])
        for fetch, outcome in result.values.items():
            key, outcome = (result.arch, site, fetch), result.known or outcome
            outcomes[key] = max(outcomes.get(key, outcome), outcome,
                                key=lambda each: order.get(each, 0))
    return Counter(outcomes.values())


def live_checks(counts: Counter[str]) -> int:
    return counts["right"] + counts["wrong"] + counts["undecided"] + counts["compiler"]


def value_lines(results: list[Result]) -> Iterator[str]:
    groups = {output: [each for each in results if each.output == output]
              for output in dict.fromkeys(result.output for result in results if result.values)}
    for name, group in (groups | {"distinct": results} if groups else {}).items():
        counts = count_values(group)
        yield (f"{name}: {live_checks(counts)} live value checks: {counts.pop('right', 0)} right, "
               f"{counts.pop('wrong', 0)} wrong, {counts.pop('undecided', 0)} undecided, "
               f"{counts.pop('compiler', 0)} the compiler's fault")
        if counts:
            yield (f"  and {counts.total()} not compared: "
                   + ", ".join(f"{count} {reason}" for reason, count in counts.most_common()))


def _tree_memory() -> int:
    """Returns the resident bytes of this process and all below it. Shared pages count in each."""
    children, pages = defaultdict(list), {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError, IndexError):
            fields = stat.read_bytes().rpartition(b")")[2].split()
            pages[int(stat.parent.name)] = int(fields[21])
            children[int(fields[1])].append(int(stat.parent.name))
    tree = [os.getpid()]
    for pid in tree:
        tree += children[pid]
    return sum(pages[pid] for pid in tree) * os.sysconf("SC_PAGE_SIZE")


class Meter:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._peak = 0
        self._stop = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._stop.wait(SAMPLE_EVERY_S):
            self._peak = max(self._peak, _tree_memory())

    def finish(self, results: Iterable[Result]) -> str:
        self._stop.set()
        seconds, cpu = time.monotonic() - self._start, sum(os.times()[:4])
        return (f"{live_checks(count_values(results)) / seconds:.0f} live value checks a second: "
                f"{seconds:.0f} s, {cpu:.0f} s of CPU, peak memory {self._peak / 1e6:.0f} MB")
