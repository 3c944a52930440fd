"""Daily work on a running kernel that has no debug image, beside Debian's perf."""

import fcntl
import re

import pytest
from product import EVENTS, guest_files, names, ok, refusal, scale, traced

from probeproof_runner.distro.sysroot import sysroot
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace

pytestmark = pytest.mark.arches("x86_64")

PROBE = "probeproof probe"
CARRIER = "for up in 0 1; do echo $up >/sys/class/net/dummy0/carrier; done"

STEPS = {
    "prepare": "insmod /dummy.ko; ip link set dummy0 up",
    "btf": f"""{PROBE} -a 'pipe_fcntl $params file->f_inode->i_mode' \\
               -a 'pipe_fcntl%return $retval' \\
               -a 'vfs_truncate path->dentry->d_name.name:string length' \\
               -a 'getname_flags filename:ustring' \\
               -a 'dummy_change_carrier new_carrier dev->name:string'""",
    "btf fire": traced("probe", f"resize_pipe 5000; {CARRIER}"),
    "perf list": "perf probe -l 'pipe_fcntl*'",
    "our list": f"{PROBE} -l 'pipe_fcntl*'",
    "perf record": "perf record -q -B -N -e probe:pipe_fcntl resize_pipe 9000 70000 && "
                   "perf script -F event,trace",

    "uprobes": f"{PROBE} -x /bin/scale -a 'count step' -a scale:2 -a scale%return && {EVENTS}",
    "perf list uprobes": "perf probe -l 'probe_scale:*'",
    "our list uprobes": f"{PROBE} -l 'probe_scale:*'",
    "held by perf": f"perf stat -o /dev/null -e probe_scale:count {PROBE} -d count",
    "after held": EVENTS,

    "again": f"{PROBE} -x /bin/scale count",
    "forced": f"{PROBE} -q -f -x /bin/scale --add count",
    "dry add": f"{PROBE} -n -x /bin/scale main",
    "dry delete": f"{PROBE} -n -d '*'",
    "after dry": EVENTS,
    "quiet delete": f"{PROBE} -q -d '*'",
    "after delete": f"{EVENTS}; {PROBE} -l",

    "glob": f"{PROBE} -q --max-probes 512 'vfs_* $params' && {EVENTS}",
    "blacklisted": f"{PROBE} $(head -n 1 /sys/kernel/debug/kprobes/blacklist | cut -f 2)",
    "notrace": f"{PROBE} trace_clock_local",
    "stale image": f"{PROBE} -k /boot/vmlinux main",
    "shared name": f"{PROBE} name_show && grep name_show $T/kprobe_events",
    "count shared": "grep -c ' name_show$' /proc/kallsyms",
}


@pytest.fixture(scope="module")
def ran(kernel):
    perf = sysroot(kernel.guest, ["linux-perf"])
    return run_steps(kernel, STEPS, {
        **guest_files(kernel), **perf.command_files(perf.root / "usr" / "bin" / "perf"),
        "/dummy.ko": kernel.module("dummy"),
        "/boot/vmlinux": scale(kernel.guest, "-no-pie")})


def hits(ran, event):
    ok(ran["btf"])
    return [hit for _, name, hit in parse_trace(ok(ran["btf fire"])) if name == event]


def test_parameters_members_and_result_from_btf(ran):
    [entry] = hits(ran, "pipe_fcntl")
    assert list(entry) == ["file", "cmd", "arg", "i_mode"]
    assert (entry["cmd"], entry["arg"], entry["i_mode"]) == (fcntl.F_SETPIPE_SZ, 5000, 0o10600)
    # A pipe's size is rounded up to a power of two.
    assert [list(hit.values()) for hit in hits(ran, "pipe_fcntl__return")] == [[8192]]
    assert {"filename_ustring": '"/bin/resize_pipe"'} in hits(ran, "getname_flags")


def test_loaded_module_from_its_btf(ran):
    assert hits(ran, "dummy_change_carrier") == [{"new_carrier": up, "name": '"dummy0"'}
                                                 for up in (0, 1)]


def test_image_of_another_build_is_not_used(ran):
    assert "'/boot/vmlinux' is not the running kernel" in ran["btf"].stderr
    assert "is not the running kernel" in refusal(ran["stale image"], "no-debug-info")


def test_perf_records_our_event(ran):
    assert re.findall(r"probe:pipe_fcntl:.* arg=(\w+)", ok(ran["perf record"])) == [hex(9000),
                                                                                    hex(70000)]


def test_perf_lists_our_events_as_we_do(ran):
    assert len(ok(ran["our list"]).splitlines()) == 2
    assert ok(ran["our list"]) == ok(ran["perf list"])
    assert len(ok(ran["our list uprobes"]).splitlines()) == 4
    assert ok(ran["our list uprobes"]) == ok(ran["perf list uprobes"])


def test_event_that_perf_holds_keeps_every_probe(ran):
    assert "is busy" in ran["held by perf"].stderr
    assert sorted(ok(ran["after held"]).splitlines()) == sorted(ok(ran["uprobes"]).splitlines())


def test_name_in_use_needs_force_and_dry_runs_change_nothing(ran):
    refusal(ran["again"], "exists")
    assert (ok(ran["forced"]), ran["forced"].stderr) == ("", "")
    assert "probe_scale:main" in ran["dry add"].stderr
    assert "Would remove event: probe_scale:count_1\n" in ran["dry delete"].stderr
    assert names(ran["after dry"]) == sorted(names(ran["uprobes"]) + ["probe_scale/count_1"] * 2)


def test_delete_all_quietly(ran):
    assert (ok(ran["quiet delete"]), ran["quiet delete"].stderr) == ("", "")
    assert ok(ran["after delete"]) == ""


def test_glob_with_parameters(kernel, ran):
    functions = set(re.findall(r" T (vfs_\w+)$", survey(kernel).kallsyms.read_text(), re.MULTILINE))
    # vfs_caches_init and its kin are __init code.
    assert {f"probe/{name}" for name in functions if "_init" not in name} <= set(names(ran["glob"]))
    assert re.search(r"probe/vfs_read \S+ file=\S+ buf=\S+ count=\S+ pos=\S+\n", ran["glob"].stdout)


def test_functions_that_the_kernel_would_reject(ran):
    refusal(ran["blacklisted"], "blacklisted")
    refusal(ran["notrace"], "notrace")


def test_name_of_several_static_functions(ran):
    assert len(names(ran["shared name"])) == int(ok(ran["count shared"])) > 1
