"""A bundle on a machine that somebody else is tracing, and its output read back."""

import json
import random
import re
import subprocess

import pytest
import strict_ktap

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.paths import CASES

pytestmark = pytest.mark.arches("aarch64")

SUBJECT = r"""
#include "subject.h"
#include <fcntl.h>
#include <unistd.h>

OPAQUE void f(int a, int b, const char *text) { EXPECT("f", a, b, text); }
OPAQUE void watched(void) { EXPECT_HIT("watched"); }

int main(int argc, char **argv)
{
    subject_start(argc, argv);
    while (next_round())
        f(seeded(), seeded(), "a \"b\" # c");
    watched();
    /* A breakpoint changes the output, and with /hold the subject then waits to be killed. */
    unsigned first = *(volatile unsigned *)watched;
    consume(first);
    if (first == 0xd42000a0 && !access("/hold", F_OK) && creat("/held", 0600) >= 0)
        pause();
}
"""
OWN_CASES = """
schema = 1
sources = ["mine.c"]
builds = ["gcc -O2"]
point = "f"
hits = "f"
case = [
    { name = "right", values = [{ fetch = "t=text:string a", expect = { a = "a", t = "text" } }] },
    { name = "wrong", values = [{ fetch = "a", expect = "b" }] },
    { name = "miscounted", hits = "watched" },
    { name = "error", hits = "unrecorded" },
    { name = "refused", values = ["absent"] },
    { name = "rejected", values = [{ fetch = "spoilt=a", expect = "a" }] },
    { name = "harmed", point = "watched", hits = "watched" },
    { name = "skipped", skip = "not today" },
]
"""
PASSING = {"kallsyms/return/gcc-O2/$retval:s32": "right", "points/never-called/gcc-O2": "right"}
FIRST_USE = """
mkdir '/my bundle' && tar -C '/my bundle' -xf /bundle.tar
sed -i '/^define/s/spoilt=%x0/spoilt=%nowhere/' '/my bundle/plan'
cat $T/buffer_size_kb; '/my bundle/run' mine/right >/dev/null; cat $T/buffer_size_kb
"""
# What others have set up, down to options that change how a trace is printed.
SET_UP = """
cd $T
echo 'p:theirs/nice set_user_nice' >>kprobe_events
echo 'p:probe_subject/f /bin/busybox:0x1000' >>uprobe_events
mkdir instances/theirs
echo 1 >events/theirs/enable
echo theirs >trace_marker
echo 0 >tracing_on
for option in latency-format raw nocontext-info nomarkers; do echo $option >trace_options; done
"""
STATE = """cd $T; ls instances; ls events | grep -c .
cat dynamic_events set_event trace_options tracing_on buffer_size_kb trace_clock trace \
    /proc/sys/fs/pipe-max-size"""
INTERRUPT = """
rm -f /held; touch /hold
setsid '/my bundle/run' mine/harmed >/dev/null &
until [ -e /held ] || ! kill -0 $!; do usleep 20000; done
grep -c probeproof_ $T/uprobe_events
kill -{} {}$!; wait $!; echo $?
"""


@pytest.fixture(scope="module")
def ran(kernel, probeproof, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    (folder / "mine.c").write_text(SUBJECT)
    (folder / "mine.toml").write_text(OWN_CASES)
    subprocess.run([probeproof, "conform", "--arch", kernel.arch, "--bundle", "bundle.tar",
                    "--cases", ".", "--cases", CASES / "live", "--only", "mine",
                    *(f"--only={name}" for name in PASSING)], cwd=folder, check=True)
    return run_steps(kernel, {
        "first use": FIRST_USE, "set up": SET_UP, "before": STATE,
        "all": "PATH=/nowhere '/my bundle/run'", "after all": STATE,
        "terminate": INTERRUPT.format("TERM", ""), "after terminate": STATE,
        "kill": INTERRUPT.format("KILL", "-") + "while pidof fire >/dev/null; do usleep 9999; done",
        "after kill": STATE,
        "no match": "'/my bundle/run' nothing",
        "unmounted": "umount $T /sys/kernel/debug; cd '/my bundle'; ./run 'points/*' && ls $T",
    }, {"/bundle.tar": folder / "bundle.tar"})


def verdicts(report):
    return {result.id: result.verdict for result in report.results}


def read_back(folder, text):
    (folder / "console.log").write_bytes(text.encode())
    return read_report(folder / "console.log")


def test_each_fault_fails_its_check_alone(ran, tmp_path):
    tests = strict_ktap.parse(ran["all"].stdout)
    results = read_back(tmp_path, ran["all"].stdout).results
    assert ran["all"].status == 1 and len(results) == 10
    for result in results:
        assert result.verdict == PASSING.get(result.id, result.case)
        assert result.passed == (result.verdict in ("right", "skipped"))
        assert tests[result.id].passed == result.passed
    assert "Invalid register name" in tests["mine/rejected/gcc-O2/spoilt=a"].remark


@pytest.mark.parametrize("step", ["all", "terminate", "kill"])
def test_tracing_is_left_as_it_was(ran, step):
    assert "theirs" in ran["before"].stdout and not ran["before"].stderr
    assert ran[f"after {step}"] == ran["before"]


def test_an_unused_buffer_keeps_the_size_that_it_promised(ran):
    *_, promised, size = map(int, re.findall(r"\d+", ran["first use"].stdout))
    assert "expanded" in ran["first use"].stdout and promised <= size < promised + 64


def test_it_was_interrupted_with_its_probe_in_place(ran):
    assert [ran[step].stdout.split() for step in ("terminate", "kill")] == [["1", "143"],
                                                                            ["1", "137"]]


def test_checks_can_be_chosen_and_tracefs_need_not_be_mounted(ran):
    assert ran["unmounted"].status == 0 and ran["no match"].status == 2
    assert list(strict_ktap.parse(ran["unmounted"].stdout)) == ["points/never-called/gcc-O2"]


def test_merge_makes_the_reports(ran, probeproof, tmp_path):
    (tmp_path / "log").write_text(ran["all"].stdout)
    done = subprocess.run([probeproof, "conform", "--merge", "log", "--out", "."], cwd=tmp_path,
                          capture_output=True, text=True)
    assert done.returncode == 1 and done.stdout.endswith("\n3 passed, 6 failed\n")
    results = json.loads((tmp_path / "report.json").read_text())["results"]
    (wrong,) = (result for result in results if result["verdict"] == "wrong")
    assert len(wrong["seen"]) == len(wrong["expected"]) == 4 and wrong["definitions"]


def interrupted(text, message, times, first=0):
    """Puts a message into every line, at places from a fixed seed."""
    places = random.Random(1)
    lines = []
    for line in text.splitlines(keepends=True):
        choices = range(first, len(line) - 1) or [0]
        for at in sorted(places.choices(choices, k=times), reverse=True):
            line = line[:at] + message + line[at:]
        lines.append(line)
    return "".join(lines)


@pytest.mark.parametrize("saved", [
    lambda text: "\ufeff[    0.000000] Booting\r\nlogin: " + text.replace("\n", "\r\r\n") + "# ",
    lambda text: text.replace("\n", "\r"),
    lambda text: "".join(f"12:00:01 [   3.000001] {line} \n\n" for line in text.split("\n")),
    lambda text: interrupted(text, "[  12.345678] eth0: up\n<4>[  12.345679] more\n", 3),
    lambda text: interrupted(text, "random: crng init done\n", 1, first=30).replace("\n", "\r\n"),
], ids=["crlf", "cr", "prefixed", "kernel-messages", "no-timestamps"])
def test_a_console_log_reads_as_the_clean_output(ran, tmp_path, saved):
    assert read_back(tmp_path, saved(ran["all"].stdout)) == read_back(tmp_path, ran["all"].stdout)


@pytest.mark.parametrize("damage, lost", [
    (lambda text: text[:text.index('{"number":8,')], 3),
    (lambda text: text.replace('"verdict":"wrong"', '"verdict":"right"'), 1)])
def test_what_a_log_lacks_is_lost(ran, tmp_path, damage, lost):
    report = read_back(tmp_path, damage(ran["all"].stdout))
    assert report.parts[0].broken and verdicts(report)["bundle/missing"] == "lost"
    assert f"{lost} of the 10" in report.results[-1].message


@pytest.mark.parametrize("damage, complaint", [
    (lambda text: text * 2, "2 runs"), (lambda text: text.split("\n", 3)[3], "start .* missing")])
def test_a_log_must_hold_one_run(ran, tmp_path, damage, complaint):
    with pytest.raises(RunnerError, match=complaint):
        read_back(tmp_path, damage(ran["all"].stdout))
