"""Asks the resolver for thousands of lines, in few processes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..grade.resolver import Answer, Refusal, Request, Resolver, ask, read_answer, target_flags
from ..util.paths import probeproof
from ..util.process import quote
from .blocks import Line
from .emulation import Variable

SPECS_PER_PROCESS = 64


def point(line: Line) -> str:
    return f"{line[0]}:{line[1]}"


def argument(number: int) -> str:
    return f"v{number}"


class Requests:
    def __init__(self, kernel: Kernel, binary: Path) -> None:
        self.request = Request("", kernel, "program", binary)
        self.command = [str(probeproof()), "probe", "--json", *target_flags(self.request)]

    def _one(self, spec: str) -> Answer:
        return Resolver().ask(replace(self.request, spec=spec))

    def _listed(self, file: str) -> set[Line]:
        listed: set[Line] = set()

        def read(command: str, document: Any) -> Answer:
            listed.update((file, line["line"]) for line in document["lines"])
            return Answer(command)

        ask([*self.command, "-L", file], read)
        return listed

    def _together(self, specs: Sequence[str]) -> list[Answer]:
        """One refused spec refuses them all, so then each half is asked for."""
        answers: list[Answer] = []

        def read(command: str, document: Any) -> Answer:
            for spec in document["specs"]:
                sites = [site for event in spec["events"] for site in event["sites"]]
                answers.append(read_answer(quote([*self.command, "-D", spec["spec"]]), spec, sites,
                                           [site["definition"] for site in sites]))
            return Answer(command)

        if len(specs) == 1:
            return [self._one(specs[0])]
        ask([*self.command, *(word for spec in specs for word in ("-D", spec))], read)
        if len(answers) == len(specs):
            return answers
        return self._together(specs[:len(specs) // 2]) + self._together(specs[len(specs) // 2:])

    def lines(self, lines: Sequence[Line]) -> dict[Line, Answer]:
        """A listing tells which lines are likely to be accepted. Each other one is asked alone."""
        listed = set().union(*map(self._listed, {file for file, _ in lines}))
        likely = [line for line in lines if line in listed]
        answers = {line: self._one(point(line)) for line in lines if line not in listed}
        for first in range(0, len(likely), SPECS_PER_PROCESS):
            some = likely[first:first + SPECS_PER_PROCESS]
            answers |= zip(some, self._together(list(map(point, some))))
        return answers

    def values(self, line: Line,
               variables: Sequence[Variable]) -> tuple[str, Answer, dict[int, Refusal]]:
        """Returns the spec that was accepted, its answer, and why each other value was not."""
        refused: dict[int, Refusal] = {}

        def spec(numbers: Sequence[int]) -> str:
            return " ".join([point(line), *(f"{argument(number)}={variables[number].fetch}"
                                            for number in numbers)])

        while wanted := [number for number in range(len(variables)) if number not in refused]:
            answer = self._one(spec(wanted))
            if answer.definitions or answer.error:
                return spec(wanted), answer, refused
            refusal = answer.refusals[0]
            quoted = re.findall(r"'([^']*)'", refusal.message)
            named = [number for number in wanted if variables[number].fetch in quoted]
            named = named or [number for number in wanted if variables[number].name in quoted]
            if named or refusal.reason == "no-line":
                refused |= dict.fromkeys(named or wanted, refusal)
            else:
                alone = {number: self._one(spec([number])) for number in wanted}
                refused |= ({number: each.refusals[0] for number, each in alone.items()
                             if each.refusals and not each.definitions}
                            or dict.fromkeys(wanted, refusal))
        return "", Answer(), refused
