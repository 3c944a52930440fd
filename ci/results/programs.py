"""The figures of `make programs`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from probeproof_runner.generated.totals import count_values, live_checks
from probeproof_runner.grade.results import Result
from probeproof_runner.report.findings import percent
from probeproof_runner.report.program_shares import is_line, is_plain
from probeproof_runner.report.stored import read_report

# No rule of the resolver was fitted to these. One that leads to a fix leaves the list.
HELD_OUT = ("gsm", "mxml")
TITLES = ["Program", "Guest", "Build", "Lines", "Not compared", "Refused", "Cautioned",
          "No caution", "Of those, miscounted", "Values", "Wrong: ours, undecided, compiler's"]


def _count_lines(results: Sequence[Result]) -> Counter[str]:
    return Counter("skipped" if each.verdict == "skipped" else
                   "miscounted" if each.verdict == "miscounted" else
                   "right" if is_plain(each) else
                   "refused" if each.verdict == "refused" else "cautioned"
                   for each in results if is_line(each))


def _row(results: Sequence[Result]) -> list[str]:
    lines, values = _count_lines(results), count_values(results)
    skipped, plain = lines.pop("skipped", 0), lines["right"] + lines["miscounted"]
    return [f"{lines.total():,}", f"{skipped:,}",
            *(percent(count, lines.total())
              for count in (lines["refused"], lines["cautioned"], plain)),
            f"{lines['miscounted']} ({percent(lines['miscounted'], plain, 2)})",
            f"{live_checks(values):,}",
            ", ".join(str(values[kind]) for kind in ("wrong", "undecided", "compiler"))]


def _headline(results: Sequence[Result]) -> str:
    lines, values = _count_lines(results), count_values(results)
    del lines["skipped"]
    plain = lines["right"] + lines["miscounted"]
    return (f"In {' and '.join(HELD_OUT)} at `-O2`, which the resolver was not tuned on, "
            f"{percent(plain, lines.total(), 0)} of the lines that run take a probe with no "
            f"caution, and {percent(lines['miscounted'], plain, 2)} of those count otherwise than "
            f"gcov. Of {live_checks(values):,} values, the wrong ones are {values['compiler']} of "
            f"the compiler's, {values['undecided']} undecided and {values['wrong']} of ours.")


def read_programs(path: Path) -> tuple[str, list[list[str]], list[str]]:
    """Returns the headline, the table's rows, and what failed."""
    report = read_report(path)
    builds = defaultdict(list)
    for each in report.results:
        builds[Path(each.case_file).stem, each.arch, each.build].append(each)
    unseen = [each for each in report.results if Path(each.case_file).stem in HELD_OUT]
    failed = Counter(each.verdict for each in report.results if not each.passed)
    missed = sum(not share.passed for share in report.shares())
    return (_headline(unseen) if unseen else "",
            [[*build, *_row(builds[build])] for build in sorted(builds)],
            [*(f"{count} checks are `{verdict}`" for verdict, count in failed.items()),
             *[f"{missed} bounds are missed"] * bool(missed)])
