"""What the kernel says about hits that it could not deliver."""

from collections.abc import Iterable

from ..guest.agent import Log

SAVE_PROFILE = "cat /sys/kernel/tracing/kprobe_profile >/out/kprobe_profile 2>/dev/null || true\n"
TOO_DEEP = "omit uretprobe due to nestedness limit"


def lost_user_returns(log: Log, runs: Iterable[str]) -> bool:
    """Lost uretprobes show only in a rate-limited log, so one run's message counts for all."""
    return any(TOO_DEEP in line for run in runs for line in log.lines("kernel", run))
