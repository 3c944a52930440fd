"""The basic blocks behind gcov's counts, from `gcov-dump -l` of its notes and its data.

gcov counts a line each time that control enters it. A statement that spans lines may come back to
one, as a call does after its arguments. The blocks show that this is one run.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Line = tuple[str, int]  # its file is relative to the tree

ENTRY, EXIT = 0, 1


@dataclass
class _Arc:
    source: int
    target: int
    count: int | None  # those of a spanning tree have no counter


@dataclass
class Function:
    arcs: list[_Arc] = field(default_factory=list)
    blocks: dict[Line, set[int]] = field(default_factory=lambda: defaultdict(set))
    leaving: dict[int, list[_Arc]] = field(default_factory=lambda: defaultdict(list))

    def _solve(self) -> None:
        """As much leaves a block as enters it, which gives a block's last unknown arc."""
        touching = defaultdict(list)
        for arc in self.arcs:
            if arc.source != arc.target:
                touching[arc.source].append(arc)
                touching[arc.target].append(arc)
        pending = list(touching)
        while pending:
            block = pending.pop()
            unknown = [arc for arc in touching[block] if arc.count is None]
            if len(unknown) == 1 and block not in (ENTRY, EXIT):
                unknown[0].count = abs(sum((arc.count or 0) * (1 if arc.source == block else -1)
                                           for arc in touching[block]))
                pending += [unknown[0].source, unknown[0].target]

    def take_counters(self, counters: Iterable[int]) -> None:
        for arc, count in zip([arc for arc in self.arcs if arc.count is not None], counters):
            arc.count = count
        self._solve()

    def _reached(self, start: int, barrier: int) -> set[int]:
        reached: set[int] = set()
        pending = [start]
        while pending:
            targets = {arc.target for arc in self.leaving[pending.pop()]} - reached - {barrier}
            reached |= targets
            pending += targets
        return reached

    def runs(self, line: Line, counted: int) -> int:
        """Takes gcov's count. It stands unless one block opens every pass through the line."""
        first, *others = sorted(self.blocks[line]) or [ENTRY]
        opened = sum(arc.count or 0 for arc in self.leaving[first])
        if (not others or opened >= counted or self._reached(ENTRY, first).intersection(others)
                or any(block in self._reached(block, first) for block in others)):
            return counted
        return opened


def _by_function(dump: str) -> Iterator[tuple[str, str]]:
    parts = re.split(r"FUNCTION ident=(\d+)", dump)
    return zip(parts[1::2], parts[2::2])


def _read_function(text: str) -> tuple[str, Function]:
    name, function = re.findall(r"`([^']*)'", text)[0], Function()
    for block, rest in re.findall(r" block (\d+):(.*)", text):
        for file, numbers in re.findall(r"`([^']*)':([\d, ]*)", rest):
            for number in re.findall(r"\d+", numbers):
                function.blocks[os.path.normpath(file), int(number)].add(int(block))
        for target, flags in re.findall(r" (\d+):([0-9a-f]{4})", rest):
            function.arcs.append(_Arc(int(block), int(target), None if int(flags, 16) & 1 else 0))
            function.leaving[int(block)].append(function.arcs[-1])
    return name, function


def read_functions(notes: str, data: str) -> dict[str, Function]:
    """Takes the two dumps of one object, and returns its functions by name."""
    counters = {ident: " ".join(re.findall(r": +\d+: ([\d ]+)$", text, re.MULTILINE)).split()
                for ident, text in _by_function(data)}
    functions = {}
    for ident, text in _by_function(notes):
        name, function = _read_function(text)
        functions[name] = function
        function.take_counters(map(int, counters.get(ident, [])))
    return functions
