"""`conform --bisect`: the exit codes that `git bisect run` understands."""

import traceback
from collections.abc import Callable

from ..grade.results import Result
from ..grade.twins import is_twin
from ..guest.agent import KERNEL_TROUBLE
from ..report.report import Part, Report
from ..util.terminal import relay

GOOD, BAD, UNTESTABLE = 0, 1, 125
FIRST_SIGNAL = 128  # from here on, git ends the search


def _is_untested(result: Result, part: Part) -> bool:
    """Says whether a failed check tells nothing about the commit."""
    if result.verdict == "lost":
        # Only a kernel that booted is resolved for. If it then crashed, the probes did that.
        return not (any(each.spec for each in part.results) and KERNEL_TROUBLE.search(part.console))
    # Without a spec, the subject did not build.
    return result.verdict == "error" and (part.broken or not result.spec)


def exit_code(report: Report) -> int:
    untested = [_is_untested(result, part) for part in report.parts for result in part.results
                if not result.passed]
    if untested:
        return UNTESTABLE if all(untested) else BAD
    ran = [result for result in report.results if result.verdict != "skipped"]
    if all(map(is_twin, ran)):
        # Twins pass either way, so who runs only them asks where their fault came or went.
        return BAD if any(result.known for result in ran) else GOOD
    return BAD if report.totals()["failed"] else GOOD


def skip_failures(command: Callable[[], int]) -> int:
    """Runs the command. git would blame the commit for any other code up to 127."""
    try:
        status = command()
    except SystemExit as stop:
        return UNTESTABLE if stop.code else GOOD
    except Exception:
        relay(traceback.format_exc())
        return UNTESTABLE
    return status if status in (GOOD, BAD) or status >= FIRST_SIGNAL else UNTESTABLE
