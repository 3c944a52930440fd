"""Shrinks a failing program. A boot is slow, so each one tries many smaller programs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from generator.program import Program

from ..grade.batch import Batch
from ..grade.results import Result
from ..util.errors import RunnerError
from .review import review
from .samples import record
from .trials import Outcome, Task, run_tasks

CANDIDATES_PER_BOOT = 12
PASSES = 6


def _size(program: Program) -> int:
    return len(program.source())


def _has_site(program: Program, task: Task) -> bool:
    site = task.site_in(program)
    # A wrong value needs its variable. Other failures can use whichever values remain.
    return site is not None and (len(task.site.values) != 1 or task.site.values[0].fetch in
                                 [value.fetch for value in site.values])


def _moved(task: Task, program: Program) -> Task | None:
    """Returns the task for a smaller program, if that is valid and still passes the site."""
    if not (_has_site(program, task) and (site := task.site_in(program))):
        return None
    try:
        sample = record(task.sample.name, program)
    except RunnerError:
        return None
    wanted = {value.fetch for value in task.site.values}
    site = replace(site, values=tuple(value for value in site.values if value.fetch in wanted))
    return replace(task, sample=sample, site=site) if site.label in sample.records else None


def _may_end_as(result: Result, wanted: Result) -> bool:
    """Could `result`, which gdb has not yet reviewed, get the same verdict as `wanted`?"""
    if wanted.verdict == "miscounted":
        return len(result.seen) != len(result.expected) and result.verdict != "inexact"
    verdict = "wrong" if wanted.verdict == "undecided" else wanted.verdict
    return (not result.passed and result.verdict == verdict
            and (verdict != "refused" or result.reason == wanted.reason))


def _standing(result: Result) -> tuple[str, bool, bool]:
    return result.verdict, result.gdb_agrees, result.gdb_confirms


class _Reducer:
    def __init__(self, batch: Batch, failure: Outcome) -> None:
        self.batch = replace(batch, confirm=False)
        self.best = failure

    @property
    def program(self) -> Program:
        return self.best.task.sample.program

    def failing(self, removals: Sequence[list[int]]) -> list[tuple[list[int], Outcome]]:
        """Returns the removals after which the check fails as before."""
        tasks = {task.sample.sources: (numbers, task) for numbers in removals
                 if (task := _moved(self.best.task, self.program.without(numbers)))}
        outcomes = run_tasks(self.batch, [task for _, task in tasks.values()])
        wanted = self.best.result
        return [(tasks[each.task.sample.sources][0], each) for each in outcomes
                if _may_end_as(each.result, wanted)]

    def take_smallest(self, outcomes: Iterable[Outcome]) -> bool:
        """Our fault must not turn into the compiler's on the way, nor the other way round."""
        for each in sorted(outcomes, key=lambda each: _size(each.task.sample.program)):
            review(self.batch.kernel.guest, [each])
            if _standing(each.result) == _standing(self.best.result):
                self.best = each
                return True
        return False

    def removable(self, program: Program) -> list[int]:
        size = _size(self.program)
        return [node.number for node in program.nodes()
                if _has_site(smaller := self.program.without([node.number]), self.best.task)
                and _size(smaller) < size]

    def drop_other_groups(self) -> None:
        calls = self.removable(Program(self.program.definitions[-1:]))
        self.take_smallest(outcome for _, outcome in self.failing([calls]))

    def shrink(self, offset: int) -> bool:
        """Tries chunks of nodes one by one, then together. Says whether to go on."""
        numbers = self.removable(self.program)
        step = -(-len(numbers) // CANDIDATES_PER_BOOT) or 1
        # Shift the chunks on each pass, so that a needed node does not always keep its neighbours.
        numbers = numbers[offset % step:] + numbers[:offset % step]
        singles = self.failing([numbers[at:at + step] for at in range(0, len(numbers), step)])
        unions = self.failing([[number for chunk, _ in singles[:end] for number in chunk]
                               for end in range(len(singles), 1, -2)])
        return self.take_smallest(outcome for _, outcome in singles + unions) or step > 1


def reduce_failure(batch: Batch, failure: Outcome) -> Outcome:
    reducer = _Reducer(batch, failure)
    reducer.drop_other_groups()
    for number in range(PASSES):
        if not reducer.shrink(number):
            break
    return reducer.best
