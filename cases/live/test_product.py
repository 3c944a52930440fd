"""probeproof, built for each guest and run there: adding, listing and deleting."""

import json
import re
import shlex

import pytest
from product import EVENTS, guest_files, line_of, names, ok, scale, traced

from probeproof_runner.distro.guests import ALL_GUESTS
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.util import paths, process

VALUES = "scale factor box->width box->flag box->depth box->label:string"
LINE = line_of("the line") - line_of("long long scale")
PRINTED = [VALUES, "count step", f"scale:{LINE} $vars", "scale%return $retval:s32"]
# Between them, both word sizes and both byte orders.
FOREIGN = ("arm", "s390x")
ODD_PATH = "/tmp/two words #1/100%"
THEIRS = ["theirs/kept"]


def definition_flags(arch, folder):
    return ["--json", "--target-path", "/scale", "-x", str(folder(arch)),
            *(f"--definition={spec}" for spec in PRINTED)]


def steps(kernel):
    return {
        "theirs": "echo 'p:theirs/kept /bin/busybox:0x1000 mark=\\7' >>$T/uprobe_events",
        **{f"print {arch}": shlex.join(
            ["probeproof", "probe", *definition_flags(arch, lambda arch: f"/{arch}/scale")])
           for arch in (kernel.arch, *FOREIGN)},

        "add": f"probeproof probe -x /bin/scale -a '{VALUES}' -a 'scale:{LINE}' -a scale%return",
        "fire": traced("probe_scale", "scale 7 -9"),
        "list": "probeproof probe -l 'probe_scale:*'",
        "odd add": f"""mkdir '{ODD_PATH.rpartition("/")[0]}'; cp /bin/scale '{ODD_PATH}'
                       probeproof probe -x '{ODD_PATH}' 'odd:path=scale factor' && ls /tmp""",
        "odd fire": traced("odd", f"'{ODD_PATH}' 41; scale 42"),
        "odd list": "probeproof probe --json -l path",

        # One run reads kallsyms, one the module's file.
        "kernel add": "probeproof probe -a pipe_fcntl -m dummy -a 'early=dummy_change_carrier'",
        "kernel fire": """echo 1 >$T/events/probe/enable; insmod /lib/modules/*/net/dummy.ko
                          ip link set dummy0 up
                          for up in 0 1 0; do echo $up >/sys/class/net/dummy0/carrier; done
                          resize_pipe 8192
                          echo 0 >$T/events/probe/enable; cat $T/kprobe_profile""",
        "kernel list": "probeproof probe -l 'probe:*'",

        "delete": "probeproof probe -d '!kept'",
        "left": EVENTS,
    }


@pytest.fixture(scope="module")
def ran(kernel):
    modules = f"/lib/modules/{survey(kernel).release}"
    return run_steps(kernel, steps(kernel), {
        **guest_files(kernel),
        **{f"/{arch}/scale": scale(ALL_GUESTS[arch]) for arch in (kernel.arch, *FOREIGN)},
        f"{modules}/net/dummy.ko": kernel.module("dummy"),
        f"{modules}/modules.dep": b"net/dummy_hcd.ko: usb.ko\nnet/dummy.ko:\n"})


def test_definitions_equal_the_hosts(kernel, ran):
    for arch in (kernel.arch, *FOREIGN):
        flags = definition_flags(arch, lambda arch: scale(ALL_GUESTS[arch]))
        assert ok(ran[f"print {arch}"]) == process.output([paths.probeproof(), "probe", *flags])


def test_added_uprobes_fire(ran):
    assert ok(ran["add"]) == ""
    assert ran["add"].stderr.startswith("Added new events:\n  probe_scale:scale    (on scale in ")
    box = {"width": -300, "flag": 5, "depth": 1 << 40, "label": '"crate"'}
    assert [hit[1:] for hit in parse_trace(ok(ran["fire"]))] == [
        hit for factor in (7, -9) for hit in (
            ("scale", {"factor": factor, **box}), (f"scale_L{LINE}", {}), ("scale__return", {}))]


def test_list_names_function_and_line(ran):
    assert re.sub(r"@\S*scale\.c", "@scale.c", ok(ran["list"])).splitlines() == [
        "  probe_scale:scale    (on scale@scale.c in /bin/scale "
        "with factor width flag depth label)",
        f"  probe_scale:scale_L{LINE} (on scale:{LINE}@scale.c in /bin/scale)",
        "  probe_scale:scale__return (on scale%return@scale.c in /bin/scale)"]


def test_path_that_tracefs_cannot_spell(ran):
    assert ok(ran["odd add"]) == "two words #1\n"
    assert [hit[1:] for hit in parse_trace(ok(ran["odd fire"]))] == [("path", {"factor": 41})]
    [event] = json.loads(ok(ran["odd list"]))["events"]
    [site] = event["sites"]
    assert (event["group"], event["args"]) == ("odd", ["factor"])
    assert (site["path"], site["function"], site["line"]) == (ODD_PATH, "scale",
                                                              line_of("long long scale"))


def test_kprobes_fire_also_when_added_before_their_module(ran):
    ok(ran["kernel add"])
    assert sorted(line.split() for line in ok(ran["kernel fire"]).splitlines()) == [
        ["early", "3", "0"], ["pipe_fcntl", "1", "0"]]
    assert ok(ran["kernel list"]).splitlines() == [
        "  probe:early          (on dummy_change_carrier in dummy)",
        "  probe:pipe_fcntl     (on pipe_fcntl)"]


def test_delete_spares_the_events_of_others(ran):
    assert ok(ran["delete"]) == ""
    assert "Removed event: probe:pipe_fcntl\n" in ran["delete"].stderr
    assert names(ran["left"]) == THEIRS
