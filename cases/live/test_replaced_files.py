"""A uprobe stays in the file that had its path when it was added. Upgrades replace that file."""

import pytest
from product import EVENTS, SOURCE, guest_files, names, ok, refusal, scale

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import subjects

pytestmark = [pytest.mark.arches("x86_64"), pytest.mark.suites("bookworm", "trixie")]
FRESH = "rm -f /tmp/prog; cp /bin/scale /tmp/prog"
UPGRADE = "cp /bin/other /tmp/new; mv /tmp/new /tmp/prog"


def add_during(change, event):
    """The add has resolved its spec by the time that it waits for the lock."""
    return f"""{FRESH}; usleep 20000
               exec 3>>$T/uprobe_events; lock_stdin <&3
               probeproof probe -x /tmp/prog 'upgrade:{event}=scale' 3>&- &
               until grep -q -e '->' /proc/locks; do kill -0 $! || break; usleep 10000; done
               {change}
               exec 3>&-; wait $!"""


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, {
        "replaced": add_during(UPGRADE, "replaced"),
        "overwritten": add_during("cat /bin/other >/tmp/prog", "overwritten"),
        "same": add_during("cp /bin/scale /tmp/new; mv /tmp/new /tmp/prog", "same"),
        "other target": "probeproof probe -x /bin/scale --target-path /bin/other scale",
        "left": EVENTS,
        "list": "probeproof probe -l",
        "add unlisted": "probeproof probe -x /tmp/prog upgrade:unlisted=scale",
        "list later": f"usleep 20000; {UPGRADE}; usleep 20000; probeproof probe -l",
    }, {**guest_files(kernel), "/bin/other": scale(kernel.guest, "-O0"),
        "/bin/lock_stdin": subjects.tool(kernel.guest, SOURCE.with_name("lock_stdin.c"))})


def test_an_add_checks_that_the_file_is_the_one_resolved(ran):
    assert "was replaced after it was read" in refusal(ran["replaced"], "bad-path")
    assert "was written to after it was read" in refusal(ran["overwritten"], "bad-path")
    assert ran["other target"].status
    ok(ran["same"])
    assert names(ran["left"]) == ["upgrade/same"]


def test_an_old_probe_is_not_listed_through_the_new_file(ran):
    assert "(on scale@" in ok(ran["list"])
    ok(ran["add unlisted"])
    assert [line.split()[2][:2] for line in ok(ran["list later"]).splitlines()] == ["0x", "0x"]
