"""`trace` on a machine with two CPUs: floods, threads, signals, namespaces and the kernel."""

import pytest
from product import ok
from tracing import hits, records, trace, trace_files, values

from probeproof_runner.guest.steps import run_steps

pytestmark = pytest.mark.arches("aarch64")

FLOOD, THREADS, ROUNDS = 4000, 16, 20
SIGNALS = ("INT", "TERM", "HUP", "KILL")
ENDLESS = "while echo; do :; done >/dev/null"
KPROBES = "cat /sys/kernel/debug/kprobes/list"


def busy(*words):
    return trace("--json", "-x", "/bin/busy", *words)


def until(test):
    return f"n=0; until {test}; do [ $((n += 1)) -lt 600 ] || exit 99; sleep 0.1; done"


def attached(command):
    """Starts a trace in the background, and waits for its probes."""
    return f"rm -f /tmp/err; {command} 2>/tmp/err &\n{until('grep -qs attached /tmp/err')}"


def while_waiting(start):
    """Attaches to a `busy` that waits, beside another that must not be seen."""
    return f"""rm -f /tmp/ready /tmp/other /tmp/go
        busy wait 1 /tmp/other /tmp/go &
        {start} busy wait 2 /tmp/ready /tmp/go &
        {until('[ -e /tmp/ready -a -e /tmp/other ]')}
        for each in $(pidof busy); do grep -q ready /proc/$each/cmdline && pid=$each; done
        echo $pid >&2
        {attached(busy("await%return ready $retval", "echo key if !depth") + " -p $pid")}
        touch /tmp/go; wait $!"""


def in_namespace(script):
    return f"cat >/tmp/script <<'END'\n{script}\nEND\nunshare -pf --mount-proc sh /tmp/script"


STEPS = {
    "stalled": f"""set -o pipefail
        {busy("--max-bytes=900", "say text number", "--", "sh", "-c",
              f"busy flood {FLOOD}; touch /tmp/flooded")} |
        {{ {until("[ -e /tmp/flooded ]")}; cat; }}""",
    "never read": f"""mkfifo /tmp/fifo; exec 3<>/tmp/fifo
        {attached(busy("say text") + " >/tmp/fifo")}
        busy flood 1000; kill $!; wait $!; echo $?; cat /tmp/err""",
    "rate": busy("--rate=5", "say number if number >= 100", "--", "busy", "flood", "1100"),
    "threads": busy("echo%return key $retval", "--", "busy", "threads", str(ROUNDS), str(THREADS)),
    "tally": busy("--tally", "echo depth", "--", "busy", "threads", str(ROUNDS), str(THREADS)),
    "count": busy("--count=7", "say number", "--", "busy", "flood", "100000000"),
    "duration": busy("--duration=0.2", "say", "--", "sleep", "1000"),
    "leap": busy("leap%return number $retval", "--", "busy", "leap"),
    "unread": busy("say text", "--", "busy", "unread"),
    "hostile": busy("say text", "--", "busy", "hostile"),
    "hostile text": trace("-x", "/bin/busy", "say text", "--", "busy", "hostile"),
    "descendants": f"""({until("[ -e /tmp/started ]")}; busy flood 5; touch /tmp/passed) &
        {busy("say number", "--", "sh", "-c",
              f"touch /tmp/started; {until('[ -e /tmp/passed ]')}; (busy flood 1); "
              "exec busy flood 2")}""",
    "process": while_waiting(""),
    "process in a namespace": while_waiting("unshare -pf"),
    "from a namespace": in_namespace(while_waiting("")),
    "between namespaces": in_namespace(while_waiting("unshare -pf")),
    "no process": busy("say", "-p", "99999"),
    "nobody": "busy nobody " + busy("say", "--", "true"),
    "plan": trace("--save-plan=/tmp/plan", "pipe_fcntl cmd"),
    **{name: f"""{attached(trace("--plan=/tmp/plan"))}
                 {KPROBES}; echo; kill -{name} $!; wait $!; echo $?; {KPROBES}; cat /tmp/err >&2"""
       for name in SIGNALS},
    "closed pipe": f"""{trace("vfs_write count", "--", "sh", "-c", ENDLESS)} |
                       head -n 1; {KPROBES}""",

    "kernel": f"""mkdir -p /tmp/a/mount; mount -t tmpfs none /tmp/a/mount; mkdir /tmp/a/mount/b
        printf hello >/tmp/a/mount/b/c
        {trace("--json", "-o", "/tmp/out",
               'read=vfs_read%return file:path name=file->f_path.dentry:path buf:string[$retval] '
               'count $retval current->comm if file->f_inode->i_size == 5 && $retval > 0',
               "open=do_sys_openat2%return filename $retval:errno if $retval == -ENOENT",
               "exec=%sched_process_exec bprm->filename",
               "--", "sh", "-c", "dd bs=100 </tmp/a/mount/b/c; dd if=/tmp/none; true")} >/dev/null
        cat /tmp/out""",
    "many": trace("--json", "--tally", "vfs_[gsuw]*", "--", "sh", "-c",
                  "exec >/tmp/a/file; echo; echo; echo"),
}


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, STEPS, trace_files(kernel, "busy"), cpus=2)


def test_a_stalled_reader_loses_a_counted_number(ran):
    lines, summary = records(ran["stalled"], status=3)
    assert summary["hits"] == len(lines) and summary["lost"] == FLOOD - len(lines) > 0
    assert all(line["values"]["text"] == "x" * 800 for line in lines)
    assert f"{summary['lost']} lost" in ran["stalled"].stderr


def test_a_signal_ends_a_trace_that_nobody_reads(ran):
    status, _, summary, *_ = ok(ran["never read"]).splitlines()
    shown, lost, _ = (int(word) for word in summary.split() if word.isdigit())
    assert (status, shown + lost) == ("3", 1000)


def test_the_rate_applies_after_the_condition(ran):
    lines, summary = records(ran["rate"])
    assert [line["values"]["number"] for line in lines[:5]] == [100, 101, 102, 103, 104]
    assert summary["hits"] + summary["throttled"] == 1000
    assert len(lines) <= 5 * ((lines[-1]["time_ns"] - lines[0]["time_ns"]) // 10**9 + 2)


def test_threads_keep_their_own_entries(ran):
    seen = hits(ran["threads"])
    assert sorted((hit["values"]["key"], hit["values"]["$retval"]) for hit in seen) == [
        (key, key) for thread in range(THREADS) for round in range(ROUNDS)
        for key in range(thread * 100000 + round * 10, thread * 100000 + round * 10 + 4)]
    assert len({hit["tid"] for hit in seen}) == THREADS
    assert {hit["cpu"] for hit in seen} == {0, 1}


def test_a_tally_of_threads_is_exact(ran):
    assert {line["values"]["depth"]: line["count"] for line in records(ran["tally"])[0]} == (
        dict.fromkeys(range(4), THREADS * ROUNDS))


def test_count_and_duration_end_the_command(ran):
    assert values(ran["count"]) == [{"number": number} for number in range(7)]
    assert hits(ran["duration"]) == []


def test_a_call_that_never_returned_leaves_nothing_behind(ran):
    assert values(ran["leap"]) == [{"number": 2, "$retval": 4}, {"number": 4, "$retval": 8}]


def test_strings_on_untouched_pages(ran):
    assert values(ran["unread"]) == [{"text": "asleep"}, {"text": "across"}]


def test_traced_text_is_escaped(ran):
    first, second = hits(ran["hostile"])
    assert first["comm"] == "a\033[2Jb\n"
    assert first["values"]["text"] == '\033]0;x\a\n"\\' + r"\xff\xc2\x9b"
    assert second["values"]["text"] == "grüß \u202e"
    assert ran["hostile"].stdout.isascii()
    lines = ok(ran["hostile text"]).splitlines()
    assert [line.partition("-")[0] for line in lines] == [r"a\x1b[2Jb\n"] * 2
    assert [line.partition("text=")[2] for line in lines] == [
        r'"\x1b]0;x\x07\n\"\\\xff\xc2\x9b"', r'"grüß \xe2\x80\xae"']


def test_only_descendants_are_traced(ran):
    assert values(ran["descendants"]) == [{"number": 0}, {"number": 0}, {"number": 1}]


@pytest.mark.parametrize("step", ["process", "process in a namespace", "from a namespace",
                                  "between namespaces"])
def test_a_running_process(ran, step):
    begun, whole = hits(ran[step], "await__return")
    assert (begun["values"], begun["missing"]) == ({"$retval": 1}, {"ready": "not-captured"})
    assert whole["values"] == {"ready": "/tmp/ready", "$retval": 1}
    assert sorted(each["key"] for each in values(ran[step], "echo")) == [3, 13, 100003, 100013]
    assert {hit["pid"] for hit in hits(ran[step])} == {int(ran[step].stderr)}


def test_what_is_lacking_takes_one_line(ran):
    assert ran["no process"].status == 1 and "there is no process 99999" in ran["no process"].stderr
    assert ran["nobody"].status == 3 and ran["nobody"].stderr.count("\n") == 1
    assert "needs root" in ran["nobody"].stderr


@pytest.mark.parametrize("name", SIGNALS)
def test_no_probe_outlives_a_signal(ran, name):
    before, _, after = ok(ran[name]).partition("\n\n")
    assert "pipe_fcntl" in before
    assert after == ("137\n" if name == "KILL" else "0\n")
    assert ("0 hits, 0 lost" in ran[name].stderr) == (name != "KILL")


def test_no_probe_outlives_its_reader(ran):
    [line] = ok(ran["closed pipe"]).splitlines()
    assert line.endswith("vfs_write  count=1")


def test_the_kernel_from_btf_alone(ran):
    assert values(ran["kernel"], "read") == [
        {"file": "/tmp/a/mount/b/c", "name": "/b/c", "buf": "hello", "count": 100, "$retval": 5,
         "current->comm": "dd"}]
    assert {"filename": "/tmp/none", "$retval": "-ENOENT"} in values(ran["kernel"], "open")
    assert values(ran["kernel"], "exec")[0] == {"bprm->filename": "/bin/sh"}


def test_many_kernel_functions(ran):
    assert {line["event"]: line["count"] for line in records(ran["many"])[0]}["vfs_write"] == 3
