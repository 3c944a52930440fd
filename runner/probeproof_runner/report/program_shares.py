"""The bounds that each build of a real program must keep to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..generated.totals import count_values, live_checks
from ..grade.results import Result
from .shares import ENOUGH_VALUES, UNDECIDED_CEILING, Share

PLAIN_FLOOR = 2 / 3
MISCOUNTED_CEILING = 1 / 200
ENOUGH_LINES = 200


def is_line(result: Result) -> bool:
    """The other results are of the output, of values, or of a build that failed."""
    return ":" in result.case and result.id.endswith(f"/{result.build}")


def is_plain(result: Result) -> bool:
    return result.verdict != "refused" and not result.cautions


def program_shares(name: str, results: Sequence[Result], bounded: bool) -> Iterator[Share]:
    builds = defaultdict(list)
    for each in results:
        if each.verdict != "skipped":
            builds[Path(each.case_file).stem, each.build].append(each)
    for build, group in builds.items():
        label = " ".join((name, *build))
        lines = list(filter(is_line, group))
        plain = list(filter(is_plain, lines))
        enough = bounded and len(lines) >= ENOUGH_LINES
        yield Share(label, "lines probed with no caution", len(plain), len(lines),
                    floor=PLAIN_FLOOR * enough)
        yield Share(label, "of those miscounted",
                    sum(each.verdict == "miscounted" for each in plain), len(plain),
                    ceiling=MISCOUNTED_CEILING if bounded else 1)
        counts = count_values(group)
        yield Share(label, "compared values undecided", counts["undecided"], live_checks(counts),
                    ceiling=UNDECIDED_CEILING if bounded and live_checks(counts) >= ENOUGH_VALUES
                    else 1)
