"""The part of a `--generate` run that only trace can take: languages' values and earlier ones."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice
from random import Random

from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.results import Result
from ..grade.settings import Settings
from . import campaign, containers, earlier
from .inquiries import Inquiry, run_inquiries
from .trials import TOPIC

FURTHER = re.compile(r"-show|/earlier")  # in the ids of this part
PROGRAMS_PER_BOOT = 5
# Each takes a probe at every line that has its variable.
EARLIER_PER_PROGRAM = 24


def _selected(inquiries: Iterator[Inquiry], only: Sequence[str]) -> list[Inquiry]:
    return [each for each in inquiries if not only or any(
        name == pattern or fnmatchcase(name, pattern) for pattern in only
        for name in (TOPIC, each.program, f"{TOPIC}/{each.program}", each.id))]


def _of_program(kernel: Kernel, settings: Settings, number: int,
                only: Sequence[str]) -> tuple[list[Inquiry], list[Inquiry]]:
    """Returns those for the languages, and those that may be for earlier values."""
    name = f"p{number}"
    if only and not any(each.removeprefix(f"{TOPIC}/").partition("-")[0] in (name, TOPIC)
                        or "*" in each.partition("-")[0] for each in only):
        return [], []
    (tasks,) = campaign.tasks_by_program(kernel, settings.seed, settings.generate, [name])
    return (_selected(containers.inquiries(kernel.guest, settings.seed, number), only),
            _selected(earlier.candidates(tasks), only))


def is_further(result: Result) -> bool:
    return bool(FURTHER.search(result.id))


def check_settings(settings: Settings) -> None:
    """As for the campaign, but --only may also name checks of this part."""
    campaign.check_settings(replace(settings, only=[
        pattern for pattern in settings.only
        if not (FURTHER.search(pattern) and any(
            any(_of_program(kernel, settings, number, [pattern]))
            for kernel in settings.kernels() for number in range(settings.generate)))]))


def run_further(batch: Batch, settings: Settings) -> list[Result]:
    kernel = batch.kernel
    results: dict[Inquiry, Result] = {}
    if batch.output.name != "trace" or not batch.resolver.own or batch.broken:
        return []
    for start in range(0, settings.generate, PROGRAMS_PER_BOOT):
        inquiries = []
        for number in range(start, min(start + PROGRAMS_PER_BOOT, settings.generate)):
            shown, lost = _of_program(kernel, settings, number, settings.only)
            Random(f"{settings.seed} {number}").shuffle(lost)
            inquiries += [*shown, *islice((each for each in lost
                                           if earlier.has_earlier(kernel, each)),
                                          EARLIER_PER_PROGRAM)]
        results |= run_inquiries(kernel, inquiries)
    earlier.review(kernel, results)
    return list(results.values())
