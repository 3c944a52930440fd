"""One kernel's and one output's share of a `--generate` run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from generator import generate

from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.cases import Check
from ..grade.results import Result
from ..grade.settings import Settings
from ..util.errors import UsageError
from ..util.process import require
from .review import review
from .samples import choose_build, for_cpp, record
from .trials import TOPIC, Task, run_tasks, tasks_of, trace_tasks

PROGRAMS_PER_BOOT = 16
# Compiling a site's BPF program takes far longer than all else, so only a share of sites get one.
BPF_EVERY = 8
NO_CPP = "no compiler here can link a C++ program for this guest"


def _selects(pattern: str, task: Task) -> bool:
    names = [TOPIC, task.sample.name, f"{TOPIC}/{task.sample.name}", task.id,
             *(f"{task.id}/{value.fetch}" for value in task.site.values)]
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def _may_select(pattern: str, name: str) -> bool:
    """Saves recording every program when a pattern spells out the name of one."""
    program = pattern.removeprefix(f"{TOPIC}/").partition("-")[0]
    return program == name or not (program[:1] == "p" and program[1:].isdecimal())


def tasks_by_program(kernel: Kernel, seed: int, count: int,
                     only: Sequence[str] = ()) -> Iterator[list[Task]]:
    for number in range(count):
        name = f"p{number}"
        if only and not any(_may_select(pattern, name) for pattern in only):
            continue
        program, chosen = generate(seed, number), choose_build(kernel, seed, number)
        build = for_cpp(kernel.guest, chosen) if program.cpp else chosen
        tasks = tasks_of(record(name, program), build or chosen)
        tasks += list(trace_tasks(tasks))
        if not build:
            tasks = [replace(task, skip=NO_CPP) for task in tasks]
        yield [task for task in tasks
               if not only or any(_selects(pattern, task) for pattern in only)]


def check_settings(settings: Settings) -> None:
    """Finds what is wrong or missing before any guest boots."""
    if settings.cases:
        raise UsageError("--generate and --cases exclude each other")
    for tool in ("gdb-multiarch", *(f"qemu-{arch}" for arch, _ in settings.guests)):
        require(tool)
    for pattern in settings.only:
        if not any(any(tasks_by_program(kernel, settings.seed, settings.generate, [pattern]))
                   for kernel in settings.kernels()):
            raise UsageError(f"--only: no generated program or check matches '{pattern}'")


def run_programs(batch: Batch, settings: Settings) -> tuple[list[Check], list[Result]]:
    """Returns a check of each program, which tells its compiler, and all results."""
    programs = [taken for tasks in tasks_by_program(batch.kernel, settings.seed, settings.generate,
                                                    settings.only)
                if (taken := [task for task in tasks
                              if batch.output.name == "trace" or task.id == task.site_id])]
    if batch.output.name == "bpf" and not settings.only:
        programs = [tasks[::BPF_EVERY] for tasks in programs]
    results = []
    for start in range(0, len(programs), PROGRAMS_PER_BOOT):
        outcomes = run_tasks(batch, [task for tasks in programs[start:][:PROGRAMS_PER_BOOT]
                                     for task in tasks])
        review(batch.kernel.guest, outcomes)
        results += [outcome.result for outcome in outcomes]
    for result in results:
        if result.passed and result.verdict != "undecided":
            # Thousands of sites pass, and their hits would swell the report.
            result.expected, result.seen = [], []
    return [tasks[0].check() for tasks in programs], results
