"""Takes one build of a real program from source to verdicts."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import accumulate

from ..distro.kernels import Kernel
from ..generated.blame import Reading, WrongValue
from ..grade.hits import Leeway, first_wrong_hit
from ..grade.resolver import INEXACT_COUNT, Answer
from ..grade.results import Result, Row
from ..grade.tracefs import Tracefs
from ..host.emulator import cannot_step
from ..util.errors import RunnerError
from .blocks import Line
from .builds import Tree, build
from .emulation import Columns, Question, Variable, ask_gdb
from .firing import Fired, fire, offset_of
from .reference import MOST_VALUE_HITS, VARIED, Counts, count_lines, read_values
from .requests import Requests, argument, point

TOPIC = "programs"
MOST_LINES = 3000
# Under emulation a hit takes up to 100 microseconds, and a run may take 120 seconds.
MOST_HITS = 500_000
LINE_EXCUSES = frozenset({"no-line", "not-found", "bad-instruction"})
VALUE_EXCUSES = LINE_EXCUSES | {"optimized-out", "entry-value", "float-register", "computed-value",
                                "signed-bitfield", "limit", "no-variable"}


@dataclass
class _Values:
    """The probe with variables at one line."""

    line: Line
    event: str
    result: Result
    held: Columns
    answer: Answer = Answer()
    wrong: dict[Variable, Result] = field(default_factory=dict)


def _judge_count(result: Result, answer: Answer, fired: Fired, runs: int) -> None:
    offsets = list(map(offset_of, answer.definitions))
    if complaint := next(filter(None, map(fired.rejected.get, offsets)), ""):
        return result.set("rejected", complaint)
    hits = sum(fired.counts[offset] for offset in offsets)
    counted = f"{hits} hits, and gcov counts {runs}"
    if answer.refusals:
        result.reason = answer.refusals[0].reason
        result.set("refused", f"{answer.refusals[0].message}\n{counted}",
                   passed=all(each.reason in LINE_EXCUSES for each in answer.refusals))
    elif hits == runs:
        result.set("right", passed=True)
    elif INEXACT_COUNT in result.cautions:
        result.set("inexact", f"{counted}, as the resolver cautioned", passed=True)
    else:
        # The run fails if these are more than their share.
        result.set("miscounted", counted, passed=True)
    return None


def _judge_values(probe: _Values, fired: Fired) -> None:
    """Hits are paired with runs in order, which takes as many of the one as of the other."""
    result, hits = probe.result, fired.hits.get(probe.event, [])
    if complaint := fired.rejected.get(probe.event):
        return result.set("rejected", complaint)
    offsets = list(map(offset_of, probe.answer.definitions))
    leeway = Leeway(any_order=len(set(offsets)) < len(offsets))
    for number, (variable, held) in enumerate(probe.held.items()):
        seen: list[Row] = [[hit.get(argument(number))] for hit in hits]
        expected: list[Row] = [[value] for value in held]
        if variable.fetch in result.values:
            continue
        if len(seen) != len(expected):
            result.values[variable.fetch] = "other-count"
        elif all(row == [None] for row in seen):
            result.values[variable.fetch] = "site-left-out"
        elif first_wrong_hit(seen, expected, leeway) is None:
            result.values[variable.fetch] = "right"
        else:
            probe.wrong[variable] = replace(
                result, id=f"{result.id}/{variable.fetch}", values={variable.fetch: "wrong"},
                expected=expected, seen=seen, verdict="wrong", passed=False,
                message=f"{variable.fetch} has another value than in the unoptimised build")
    return None


class Trial:
    def __init__(self, tree: Tree, kernel: Kernel, command: str, seed: int, only: Sequence[str],
                 progress: Callable[[str], None]) -> None:
        self.tree, self.kernel, self.command = tree, kernel, command
        self.seed, self.only, self.progress = seed, only, progress
        self.binary = build(tree, kernel.guest, command)

    def _blank(self, case: str, suffix: str = "") -> Result:
        case, name = f"{self.tree.program.name}-{case.replace('/', '-')}", "".join(
            self.command.split())
        return Result(f"{TOPIC}/{case}/{name}{suffix}", TOPIC, case, name, self.kernel.arch,
                      self.kernel.suite, Tracefs.name, case_file=str(self.tree.program.file))

    def _is_selected(self, line: Line) -> bool:
        result = self._blank(point(line))
        return not self.only or any(
            pattern.startswith(f"{result.id}/") or fnmatchcase(name, pattern)
            for pattern in self.only for name in (result.id, result.case, point(line)))

    def _describe(self, result: Result, spec: str, answer: Answer) -> bool:
        """Says whether the answer is to be fired. Otherwise the result has its verdict."""
        result.spec, result.resolver_command = spec, answer.command
        result.definitions = list(answer.definitions)
        result.cautions = {caution.code: caution.message for caution in reversed(answer.cautions)}
        if answer.error:
            result.set("error", answer.error)
        elif not answer.definitions:
            result.reason = answer.refusals[0].reason
            result.set("refused", answer.refusals[0].message, passed=result.reason in LINE_EXCUSES)
        elif reason := cannot_step(self.kernel.guest, self.binary, answer.definitions):
            result.set("skipped", reason, passed=True)
        else:
            return True
        return False

    def _resolve_values(self, requests: Requests, number: int, line: Line,
                        held: Columns) -> _Values:
        probe = _Values(line, f"values{number}", self._blank(point(line), "/values"), held)
        spec, answer, refused = requests.values(line, list(held))
        result = probe.result
        result.values = {list(held)[index].fetch: each.reason for index, each in refused.items()}
        result.set("right" if spec else "refused", passed=True)
        for refusal in (*refused.values(), *answer.refusals):
            if refusal.reason not in VALUE_EXCUSES:
                result.reason = refusal.reason
                result.set("refused", refusal.message)
        if spec and self._describe(result, spec, answer):
            probe.answer = answer
        return probe

    def _blame(self, probes: Sequence[_Values]) -> None:
        """As for generated programs: gdb reads at our addresses, and at its own for the line."""
        questions = [Question(*probe.line, list(probe.wrong), addresses) for probe in probes
                     for addresses in (sorted(set(probe.answer.addresses)), None)]
        runs = [ask_gdb(self.tree.program, self.kernel.guest, self.binary, each, questions,
                        4 * MOST_VALUE_HITS) for each in VARIED[:2]]
        for number, probe in enumerate(probes):
            for variable, result in probe.wrong.items():
                readings = [Reading(run[2 * number][variable], run[2 * number + 1][variable])
                            for run in runs]
                value = WrongValue([row[0] for row in result.seen], probe.held[variable],
                                   corrected=bool(probe.answer.quirks))
                blame = value.blame(readings)
                result.gdb_agrees = value.misdescribed(readings)
                result.gdb_confirms = blame == "compiler"
                result.message += (
                    f"\ngdb reads {readings[0].at_our_addresses[:12]} at the same addresses"
                    f"\ngdb reads {readings[0].at_its_own[:12]} at its own breakpoint")
                if blame == "undecided":
                    result.set(blame, result.message, passed=True)
                    result.values = {variable.fetch: blame}

    def _choose_lines(self, counts: Counts) -> Iterator[tuple[Line, Result]]:
        lines = sorted(counts.runs)
        if len(lines) > MOST_LINES and not self.only:
            lines = sorted(random.Random(self.seed).sample(lines, MOST_LINES))
        lines = list(filter(self._is_selected, lines))
        by_runs = sorted(lines, key=lambda line: counts.runs[line] or 0)
        hits = dict(zip(by_runs, accumulate(counts.runs[line] or 0 for line in by_runs)))
        for line in lines:
            result, runs = self._blank(point(line)), counts.runs[line]
            if runs is None:
                result.set("skipped", "its count differs between unoptimised runs", passed=True)
            elif hits[line] > MOST_HITS:
                result.set("skipped", f"its {runs} runs would take too long", passed=True)
            yield line, result

    def run(self) -> list[Result]:
        """Raises GuestLost, or RunnerError for a program that cannot be built, run or compared."""
        counts = count_lines(self.tree, self.kernel.guest)
        results = dict(self._choose_lines(counts))
        if not results:
            return []
        held = read_values(self.tree, self.kernel.guest, counts.runs, self.seed)
        self.progress(f"resolving {len(results)} lines of {self.command}")
        requests = Requests(self.kernel, self.binary)
        answers = requests.lines([line for line, result in results.items() if not result.passed])
        answers = {line: answer for line, answer in answers.items()
                   if self._describe(results[line], point(line), answer)}
        probes = [self._resolve_values(requests, number, line, held[line])
                  for number, line in enumerate(held) if self._is_selected(line)]
        self.progress(f"firing {len(answers)} lines of {self.command}")
        fired = fire(self.kernel, self.tree.program, self.binary,
                     (line for answer in answers.values() for line in answer.definitions),
                     {probe.event: probe.answer.definitions for probe in probes})
        if fired.printed != counts.printed:
            raise RunnerError(f"{self.tree.program.name} prints something else with "
                              f"{self.command} in the guest than unoptimised on the host")
        whole = self._blank("output")
        whole.set("harmed" if fired.harmed else "right", fired.harmed, passed=not fired.harmed)
        if fired.harmed:
            return [whole]
        for line, answer in answers.items():
            _judge_count(results[line], answer, fired, counts.runs[line] or 0)
        for probe in probes:
            if probe.answer.definitions:
                _judge_values(probe, fired)
        if wrong := [probe for probe in probes if probe.wrong]:
            self._blame(wrong)
        return [whole, *results.values(), *(probe.result for probe in probes),
                *(result for probe in probes for result in probe.wrong.values())]
