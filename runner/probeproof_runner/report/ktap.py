"""The report as KTAP version 1, the format of the kernel's own tests."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..grade.results import Result
from ..util.terminal import printable
from .report import Report
from .text import describe

DIRECTIVES = {"skipped": "SKIP", "error": "ERROR", "lost": "ERROR"}


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def description(name: str) -> str:
    """A "#" would end it."""
    return one_line(name).replace("#", r"\x23")


def remark(result: Result) -> str:
    """Returns what follows the description: a directive, if one fits, and the verdict's reason."""
    directive = "XFAIL" if result.known else DIRECTIVES.get(result.verdict)
    if directive:
        return one_line(f"# {directive} {result.message}")
    if result.verdict == "right" and not result.message:
        return ""
    return one_line(f"# {result.verdict}: {result.message}")


def _result_line(passed: bool, number: int, name: str, rest: str = "") -> str:
    return f"{'ok' if passed else 'not ok'} {number} {description(name)} {rest}".rstrip()


def _subtests(results: Sequence[Result]) -> Iterator[str]:
    yield from ("KTAP version 1", f"1..{len(results)}")
    for number, result in enumerate(results, 1):
        if not result.passed:
            yield from (f"# {line}" for line in describe(result).split("\n"))
        yield _result_line(result.passed, number, result.id, remark(result))


def _lines(report: Report) -> Iterator[str]:
    missed = [figure for figure in report.figures() if not figure.passed]
    yield from ("KTAP version 1", f"1..{len(report.parts) + len(missed)}")
    for number, part in enumerate(report.parts, 1):
        yield from (f"  {line}" for line in _subtests(part.results))
        skipped = all(result.verdict == "skipped" for result in part.results)
        yield _result_line(all(result.passed for result in part.results), number, part.name,
                           "# SKIP" * skipped)
    for number, figure in enumerate(missed, len(report.parts) + 1):
        yield _result_line(False, number, f"rate {figure.name}",
                           one_line(f"# missed: {figure}"))


def write_ktap(report: Report, path: Path) -> None:
    path.write_text("".join(f"{line}\n" for line in _lines(report)), encoding="utf-8")
