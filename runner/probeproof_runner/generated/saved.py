"""Saves the failures of a `--generate` run as small cases that `--cases` runs again."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..grade.batch import Batch
from ..grade.known import EXCUSABLE
from ..grade.results import Result
from ..grade.settings import OUTPUTS, Settings
from ..guest.records import normal_name
from .campaign import tasks_by_program
from .further import is_further
from .reduce import reduce_failure
from .samples import MAIN
from .trials import TOPIC, Outcome, Task

REDUCED_PER_RUN = 3
RECORDS = """\
/* What the recording build of the generated program printed at the site. */
#include <stdio.h>

__attribute__((constructor)) static void print_records(void)
{{
{}}}
"""


def _records_source(task: Task) -> str:
    names = [each.fetch for each in task.site.values]
    names += [str(task.comparison)] * bool(task.comparison)
    lines = ("\t".join([f"@{task.site.label}", *(f"{name}\t{hit[normal_name(name)]}"
                                                 for name in names)]) for hit in task.records())
    return RECORDS.format("".join(f"\tputs({json.dumps(line)});\n" for line in lines))


def _toml(value: object) -> str:
    """JSON's strings are also TOML's."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_toml(key)} = {_toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, (list, tuple)):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value)


def save_case(task: Task, arch: str, folder: Path) -> None:
    """The case takes its name from the folder."""
    check, subject = task.check(), task.subject
    keys = {
        "name": folder.name, "sources": [*(file.name for file in subject.sources), "records.c"],
        "library": [file.name for file in subject.library], "target": check.target,
        "builds": [" ".join((subject.compiler, *subject.flags))], "cflags": subject.cflags,
        "point": check.point, "hits": check.hits,
        "values": [{"fetch": f"a{number}={value.whole}",
                    "expect": {f"a{number}{value.member}": value.fetch}}
                   if value.whole else value.fetch
                   for number, value in enumerate(task.site.values)],
        "conditions": [str(task.comparison)] * bool(task.comparison),
        "may_refuse": sorted(check.may_refuse), "skip": f"reduced for {arch}",
        f"on.{arch}.skip": ""}
    folder.mkdir(parents=True, exist_ok=True)
    for file in (MAIN, *task.sample.sources):
        shutil.copyfile(file, folder / file.name)
    (folder / "records.c").write_text(_records_source(task))
    (folder / f"{TOPIC}.toml").write_text("schema = 1\n\n[[case]]\n" + "".join(
        f"{key} = {_toml(value)}\n" for key, value in keys.items() if value != []))


def as_fired(outcome: Outcome) -> Task:
    """Drops the refused values: a case asks for each alone, and a refusal would hide the fault."""
    task, result = outcome.task, outcome.result
    if result.verdict == "refused":
        return task
    fired = {argument.partition("=")[2] for argument in result.spec.split()[1:]}
    return task.with_values(value for value in task.site.values
                            if (value.whole or value.fetch) in fired)


def _chosen(settings: Settings, results: Iterable[Result]) -> list[Result]:
    """One fault fails many checks, so this takes one for each program and verdict."""
    distinct: dict[tuple[str, str], Result] = {}
    for result in sorted(results, key=lambda result: result.passed):
        if is_further(result):
            continue
        excused = result.known or result.verdict == "undecided"
        if (result.verdict in EXCUSABLE and not result.passed) or (excused and settings.only):
            distinct.setdefault((result.case, result.verdict), result)
    return list(distinct.values())[:REDUCED_PER_RUN]


def save_failures(settings: Settings, results: Iterable[Result], out: Path) -> Iterator[str]:
    """Yields a line of progress before and after each."""
    for result in _chosen(settings, results):
        yield f"reducing {result.guest} {result.output} {result.id}"
        kernel = next(each for each in settings.kernels() if each.name == result.guest)
        task = next(task for tasks in tasks_by_program(kernel, settings.seed, settings.generate,
                                                       [result.id]) for task in tasks)
        if result.id != task.id:
            task = task.with_values(value for value in task.site.values
                                    if value.fetch in result.values)
        batch = Batch(kernel, OUTPUTS[result.output], settings.make_resolver(), settings.seed)
        small = as_fired(reduce_failure(batch, Outcome(task, result)))
        name = f"{result.arch}-seed{settings.seed}-{result.case}-{task.site.label}"
        folder = out / "cases" / re.sub(r"[^\w-]", "_", name)
        save_case(small, result.arch, folder)
        yield f"saved a case of {len(small.sample.program.source().splitlines())} lines in {folder}"
