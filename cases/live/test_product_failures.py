"""What adding and deleting leave behind when they cannot be done."""

import pytest
from product import EVENTS, guest_files, names, ok, refusal, scale

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.guest.steps import run_steps

# Nothing here depends on the architecture, and this guest is the quickest.
pytestmark = pytest.mark.arches("aarch64")

PROBE = "probeproof probe"
THEIRS = ["theirs/kernel", "theirs/user"]
# Saved symbols spare each run the reading of /proc/kallsyms.
KERNEL = f"{PROBE} --arch aarch64 --kallsyms /tmp/symbols"
AS_NOBODY = "echo nobody:x:65534:65534::/:/bin/sh >/etc/passwd; su nobody -c"

# The error log is read just before each of the two writes, so a pipe in its place holds the
# command between them.
INTERRUPT = f"""
mkfifo /tmp/gate; mount --bind /tmp/gate $T/error_log
{KERNEL} -a pipe_fcntl -x /bin/scale -a scale &
: >/tmp/gate
until grep -q pipe_fcntl $T/kprobe_events; do sleep 0.1; done
kill -TERM $!
sleep 1
kill -0 $! && : >/tmp/gate
wait $!; echo $?
umount $T/error_log
"""

STEPS = {
    "prepare": """mkdir /etc; grep -wE '_s?text|_etext|pipe_fcntl' /proc/kallsyms >/tmp/symbols
                  echo p:theirs/kernel vfs_write >>$T/kprobe_events
                  echo p:theirs/user /bin/busybox:0x1000 >>$T/uprobe_events""",
    "rejected": f"{KERNEL} -a pipe_fcntl -x /bin/scale --target-path /missing -a scale",
    "after rejected": EVENTS,
    "tracepoint": f"{PROBE} -x /bin/scale -a count -a sched:sched_switch=scale -a main",
    "after tracepoint": EVENTS,
    "refused": f"{PROBE} -x /bin/scale -a scale -a 'main no_such_variable'",
    "their name": f"{PROBE} -x /bin/scale -a theirs:user=scale",
    "foreign": f"{PROBE} -x /foreign -a scale",
    "after refused": EVENTS,
    "interrupted": INTERRUPT,
    "after interrupted": EVENTS,

    "two sites": f"{PROBE} -x /bin/scale -a count -a a_first=main && {EVENTS}",
    "enabled": f"""echo 1 >$T/events/probe_scale/count/enable; {PROBE} -d 'probe_scale:*'""",
    "in instance": f"""echo 0 >$T/events/probe_scale/count/enable; mkdir $T/instances/mine
                       echo 1 >$T/instances/mine/events/probe_scale/count/enable
                       {PROBE} -d count""",
    "after busy": f"rmdir $T/instances/mine; {EVENTS}",
    "no match": f"{PROBE} -d no_such_event",

    "nobody adds": f"{AS_NOBODY} '{PROBE} -x /bin/scale -a scale'",
    "nobody lists": f"{AS_NOBODY} '{PROBE} -l'",
    "nobody prints": f"{AS_NOBODY} '{PROBE} -x /bin/scale -D scale'",
    "through debugfs": f"umount $T; {PROBE} -l kernel_or_none\\|user",
    "elsewhere": f"""umount -l /sys/kernel/debug; mkdir '/a b'; mount -t tracefs tracefs '/a b'
                     {PROBE} -l user""",
    "not mounted": f"umount '/a b'; {PROBE} -l",
}


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, STEPS, {**guest_files(kernel), "/foreign": scale(GUESTS["arm"])})


def test_rejection_shows_the_error_log_and_takes_all_back(ran):
    message = refusal(ran["rejected"], "kernel-rejected")
    assert "Failed to find the given file, at '/missing:0x" in message
    assert "p:probe_" in message and "pipe_fcntl" not in message
    assert names(ran["after rejected"]) == THEIRS


def test_rejection_names_the_line_among_several(ran):
    assert "p:sched/sched_switch /bin/scale:" in refusal(ran["tracepoint"], "exists")
    assert names(ran["after tracepoint"]) == THEIRS


def test_refusal_adds_nothing(ran):
    refusal(ran["refused"], "no-variable")
    refusal(ran["their name"], "exists")
    assert "is for arm" in refusal(ran["foreign"], "unsupported")
    assert names(ran["after refused"]) == THEIRS


def test_signal_between_two_writes_takes_all_back(ran):
    assert ok(ran["interrupted"]) == "143\n"
    assert names(ran["after interrupted"]) == THEIRS


def test_enabled_event_keeps_every_probe(ran):
    assert names(ran["two sites"]).count("probe_scale/count") == 2
    assert "echo 0 > /sys/kernel/tracing/events/probe_scale/count/enable" in refusal(
        ran["enabled"], "kernel-rejected")
    assert "instances/mine/events" in refusal(ran["in instance"], "kernel-rejected")
    assert ok(ran["after busy"]) == ok(ran["two sites"])


def test_deleting_nothing_fails(ran):
    refusal(ran["no match"], "not-found")


def test_without_permission(ran):
    for step in ("nobody adds", "nobody lists"):
        assert "run as root" in refusal(ran[step], "permission", 3)
    assert ok(ran["nobody prints"]).startswith("p:probe_scale/scale /bin/scale:0x")


def test_tracefs_is_found_wherever_it_is_mounted(ran):
    for step in ("through debugfs", "elsewhere"):
        assert "theirs:user" in ok(ran[step])
    assert "mount -t tracefs tracefs /sys/kernel/tracing" in refusal(ran["not mounted"], "io", 3)
