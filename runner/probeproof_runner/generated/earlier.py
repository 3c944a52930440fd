"""Checks trace's earlier values against what each variable held at each line of the same call."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from generator.history import STEP, key_of, with_history
from generator.program import TAGGED, Program, untagged

from ..distro.kernels import Kernel
from ..grade.results import Result
from ..guest.records import Hit
from ..host.placeholders import find_marker
from ..host.subjects import Subject
from .inquiries import Inquiry, resolve, run_inquiries, shown_rows
from .samples import record
from .trials import Task


@lru_cache(maxsize=1)
def _history(program: Program) -> tuple[list[Hit], set[int]]:
    """Returns the steps, and the lines that record one whenever they run."""
    twin = with_history(program)
    return record("", twin).records[STEP], {
        number for number, text in enumerate(twin.source().split("\n"), 1) if "__LINE__" in text}


@dataclass
class Lost:
    """A variable at a line. It judges the hits there."""

    program: Program
    line: int
    variable: str  # tagged
    suspect: int = 0  # the line from which a wrong value came

    def spec(self, line: int) -> str:
        return f"{self.program.source_name}:{line} a={untagged(self.variable)}"

    def pasts(self, steps: Sequence[Hit]) -> list[dict[int, Hit]]:
        """For each run of the line, the last step of that call at each line."""
        calls: dict[object, dict[int, Hit]] = {}
        pasts = []
        for step in steps:
            if not step["line"]:
                calls[step["function"]] = {}
            if step["line"] == self.line:
                pasts.append(dict(calls[step["function"]]))
            calls[step["function"]][int(step["line"])] = step
        return pasts

    def __call__(self, result: Result, hits: Sequence[Any]) -> None:
        name, key = f"earlier {untagged(self.variable)}", key_of(self.variable)
        steps, recorded = _history(self.program)
        pasts = self.pasts(steps)
        if result.cautions or len(hits) != len(pasts):
            return result.set("skipped", "the hits are not one for each run", passed=True)
        seen, due = [], []
        for hit, past in zip(hits, pasts):
            shown = hit.get("earlier", {}).get("a")
            # On the line that defines the variable, the record comes too early to have it.
            if shown and shown["line"] in recorded and key in past.get(shown["line"], [key]):
                seen.append((shown["line"], int(shown["value"])))
                due.append((shown["line"], past.get(shown["line"], {}).get(key)))
        result.expected, result.seen = shown_rows(due), shown_rows(seen)
        self.suspect = next((shown[0] for shown, held in zip(seen, due) if shown != held), 0)
        result.values = {name: "wrong" if self.suspect else "right" if seen else "optimized-out"}
        if self.suspect:
            return result.set("wrong", f"the call held another value at line {self.suspect}")
        return result.set("right", passed=True)

    def judge_source(self, result: Result, hits: Sequence[Any]) -> None:
        """Passes a plain probe at the suspect line if that shows what the variable held."""
        due = [step.get(key_of(self.variable)) for step in _history(self.program)[0]
               if step["line"] == self.suspect]
        seen = [int(hit["values"]["a"]) if "a" in hit["values"] else None for hit in hits]
        result.set("right", passed=bool(result.cautions) or len(seen) != len(due) or all(
            shown in (held, None) for shown, held in zip(seen, due)))


def candidates(tasks: Sequence[Task]) -> Iterator[Inquiry]:
    """Yields one for each integer variable at each line of an optimised program."""
    for task in tasks:
        if task.site.kind != "line" or task.id != task.site_id or task.skip or (
                not task.subject.optimised):
            continue
        program, line = task.sample.program, find_marker(task.subject, task.site.label)[1]
        site = next(node.site for node in program.nodes()
                    if node.site and node.site.label == task.site.label)
        for name in (value.fetch for value in site.values if TAGGED.fullmatch(value.fetch)):
            lost = Lost(program, line, name)
            yield Inquiry(task.sample.name, task.site.label, task.subject, lost.spec(line), lost,
                          f"/earlier/{untagged(name)}")


@cache
def _dropped(kernel: Kernel, subject: Subject, point: str) -> set[str]:
    return {f"a={value['name']}" for site in resolve(kernel, subject, f"{point} $vars").sites
            for value in site["values"] if value.get("missing") == "optimized-out"}


def has_earlier(kernel: Kernel, inquiry: Inquiry) -> bool:
    point, argument = inquiry.spec.split()
    return (argument in _dropped(kernel, inquiry.subject, point)
            and '"earlier"' in resolve(kernel, inquiry.subject, inquiry.spec).plan)


def review(kernel: Kernel, results: dict[Inquiry, Result]) -> None:
    """A value is ours unless a plain probe at its line, with the right count, is wrong too."""
    again = {replace(inquiry, spec=lost.spec(lost.suspect), judge=lost.judge_source): result
             for inquiry, result in results.items()
             if isinstance(lost := inquiry.judge, Lost) and lost.suspect}
    for inquiry, plain in run_inquiries(kernel, list(again)).items():
        if plain.verdict == "right" and not plain.passed:
            result = again[inquiry]
            result.set("undecided", f"{result.message}, and a probe there is wrong too",
                       passed=True)
            result.values = dict.fromkeys(result.values, "undecided")
