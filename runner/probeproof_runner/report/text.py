"""Results as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..generated.totals import value_lines
from ..grade.results import VERDICTS, Result, Row
from ..util.terminal import printable
from .findings import WORKED_AROUND, Findings
from .report import Report, rate

SHOWN_FAILURES = 10  # for each guest
SHOWN_HITS = 12


def _hits(rows: Sequence[Row]) -> str:
    shown = [" ".join("-" if value is None else str(value) for value in row)
             for row in rows[:SHOWN_HITS] if row]
    more = ["..."] * (len(rows) > len(shown) > 0)
    return f"{len(rows)} hits{': ' * bool(shown)}{', '.join(shown + more)}"


def describe(result: Result) -> str:
    fired = bool(result.expected or result.seen)
    fields = [("why", result.message + f" [{result.reason}]" * bool(result.reason)),
              ("spec", result.spec), ("resolver", result.resolver_command),
              ("definition", "\n".join(result.definitions)),
              ("caution", "\n".join(f"{text} [{code}]" for code, text in result.cautions.items())),
              ("expected", _hits(result.expected) * fired), ("seen", _hits(result.seen) * fired),
              ("repeat", result.repeat)]
    lines = [f"{result.verdict.upper()} {result.guest} {result.output} {result.id}"]
    lines += [f"  {name + ':':12}" + text.replace("\n", "\n" + " " * 14)
              for name, text in fields if text]
    return printable("\n".join(lines))


def _table(report: Report) -> Iterator[str]:
    rows = [["guest", *VERDICTS, "known", "failed", "ordinary"]]
    for part in report.parts:
        counts = Counter("known" if result.known else result.verdict for result in part.results)
        counts["failed"] = sum(not result.passed for result in part.results)
        share = rate(part.name, part.results)
        rows.append([part.name, *(str(counts[column]) for column in rows[0][1:-1]),
                     f"{share.right / share.total:.1%}" if share.total else "-"])
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    for name, *cells in rows:
        yield " ".join([name.ljust(first), *map(str.rjust, cells, widths)])


def _needless_cautions(report: Report) -> Iterator[str]:
    """Names the written cases that count exactly, and did not ask for their caution."""
    cases = list(dict.fromkeys(
        f"{result.topic}/{result.case}/{result.build} [{', '.join(result.cautions)}]"
        for result in report.results if result.needless_caution and not result.values))
    for case in cases[:SHOWN_FAILURES]:
        yield f"cautioned, though it counted exactly: {case}"
    if cases[SHOWN_FAILURES:]:
        yield f"  and {len(cases) - SHOWN_FAILURES} more"


def summary(report: Report) -> Iterator[str]:
    for part in report.parts:
        failures = [result for result in part.results if not result.passed]
        # One cause, such as a lost guest, can fail every check alike.
        distinct = list({result.message if result.verdict in ("lost", "error") else result.id:
                         result for result in failures}.values())[:SHOWN_FAILURES]
        for result in distinct:
            yield describe(result) + "\n"
        if len(failures) > len(distinct):
            yield f"{part.name}: the report has {len(failures) - len(distinct)} more failures\n"
    yield from _table(report)
    for blame, count in Counter(result.known for result in report.results if result.known).items():
        yield f"known faults of the {blame}: {count}"
    for outcome, cause, checks, *_ in Findings(report).faults().rows:
        if outcome != WORKED_AROUND:
            yield f"  {outcome}, {checks}: {cause}"
    yield from _needless_cautions(report)
    for each in report.figures():
        if not each.passed or each.name.startswith("all "):
            yield "FAILED " * (not each.passed) + str(each)
    yield from value_lines(report.results)
    totals = report.totals()
    yield f"{totals['passed']} passed, {totals['failed']} failed"
