"""Tracepoints, fprobes and other people's dynamic events, on a running kernel that has them."""

import fcntl
import json
import re
import subprocess

import pytest
from product import SOURCE, guest_files, ok, refusal, traced

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.host import subjects
from probeproof_runner.util import paths
from probeproof_runner.util.process import output

# This kernel keeps kprobes out of its page fault handler, which ftrace can hook.
pytestmark = [pytest.mark.arches("aarch64"), pytest.mark.suites("trixie-backports")]

PROBE = "probeproof probe"
UNMAPPED = 0x1234
THEIRS = r"""cat >>$T/dynamic_events <<'END'
p:my-group/k vfs_write
f:theirs/f vfs_read%return $retval
t:theirs/t sched_wakeup task=$arg1
s:delay u64 ns; char who[16]; unsigned int cpu
e:theirs/on_switch sched.sched_switch
e:theirs/on_delay synthetic.delay ns=$ns:u64
END"""
# Opening a pipe that nobody writes would never end.
INLINE_BTF = f"""cp /sys/kernel/btf/vmlinux /tmp; mount -t tmpfs tmpfs /sys/kernel/btf
mv /tmp/vmlinux /sys/kernel/btf; mkfifo /sys/kernel/btf/vmlinux.inline
timeout 300 {PROBE} -D 'pipe_fcntl cmd'; status=$?; umount /sys/kernel/btf; exit $status"""

STEPS = {
    "add": f"""insmod /sunrpc.ko
               {PROBE} --json -a '%sched_switch prev->pid next->comm:string' \\
               -a '%rpc_task_begin task->tk_pid' \\
               -a 'do_mem_abort far +0(+0($arg1)):string' \\
               -a 'do_mem_abort%return far +0(+0($arg1)):string'""",
    "fire": "echo 1 >$T/events/sched/sched_switch/enable\n"
            + traced("probe", f"fault {UNMAPPED}; sleep 0.1")
            + "; echo 0 >$T/events/enable",
    "variables": f"{PROBE} -V %sched_switch",
    "ours": f"{PROBE} -l && {PROBE} -d '*' && cat $T/dynamic_events",

    "theirs": f"{THEIRS}\n{PROBE} --json -l",
    "clash": f"{PROBE} -x /bin/scale -a synthetic:delay=scale",
    "forced": f"{PROBE} -f -x /bin/scale -a theirs:t=scale -a my-group:on_switch=main",
    "delete": f"{PROBE} -d '*' && cat $T/dynamic_events",

    "no kprobes": f"""grep -v kprobe_events $T/README >/tmp/README
                      {PROBE} --tracefs-readme /tmp/README -a 'pipe_fcntl cmd file->f_mode' \\
                      -a 'pipe_fcntl%return $retval arg' && cat $T/kprobe_events""",
    "no kprobes fire": traced("probe", "resize_pipe 5000"),

    "flat": f"""mkdir /flat; cp /sunrpc.ko /flat
                {PROBE} -v --symfs /flat,flat -m sunrpc -D '%rpc_task_begin task->tk_pid'""",
    "inline BTF": INLINE_BTF,
    "capability": "without_admin probeproof bpf run /scale.o -- true",
}


@pytest.fixture(scope="module")
def ran(kernel, tmp_path_factory):
    program = tmp_path_factory.mktemp("bpf") / "scale.o"
    output([paths.probeproof(), "bpf", "compile", "--arch", kernel.arch,
            SOURCE.with_name("scale.bpf.c"), "-o", program])
    tools = {f"/bin/{name}": subjects.tool(kernel.guest, SOURCE.with_name(f"{name}.c"))
             for name in ("fault", "without_admin")}
    return run_steps(kernel, STEPS, {**guest_files(kernel), **tools, "/scale.o": program,
                                     "/sunrpc.ko": kernel.module("sunrpc")})


def hits(step, event):
    ours = re.sub(r".*prev_comm=.*\n", "", ok(step))
    return [hit for _, name, hit in parse_trace(ours) if name == event]


def test_kinds_are_told(ran):
    specs = json.loads(ok(ran["add"]))["specs"]
    assert [spec["events"][0]["kind"] for spec in specs] == ["tprobe"] * 2 + ["fprobe"] * 2
    assert "is an fprobe event" in specs[-1]["notes"][-2]
    assert "may add a hit" in specs[-1]["notes"][-1]


def test_tracepoint_agrees_with_the_kernels_own_event(ran):
    theirs = re.findall(r"sched_switch: prev_comm=.* prev_pid=(\d+) .* next_comm=(.*) next_pid",
                        ok(ran["fire"]))
    ours = [f"{hit['pid']} {hit['comm']}" for hit in hits(ran["fire"], "sched_switch")]
    # The kernel's event is on for longer.
    assert ours and "\n".join(ours) in "\n".join(f'{pid} "{comm}"' for pid, comm in theirs)


@pytest.mark.parametrize("event", ["do_mem_abort", "do_mem_abort__return"])
def test_fprobe_in_a_blacklisted_function(ran, event):
    assert UNMAPPED in [hit["far"] for hit in hits(ran["fire"], event)]


def test_tracepoint_arguments_are_listed(ran):
    assert sorted(re.findall(r"\t(\w+)$", ok(ran["variables"]), re.MULTILINE)) == [
        "next", "preempt", "prev", "prev_state"]


def test_our_events_are_listed_and_deleted(ran):
    listed = re.findall(r"\(on (.*)\)", ok(ran["ours"]))
    assert "%rpc_task_begin with tk_pid" in listed
    assert "do_mem_abort%return by fprobe with far arg2" in listed
    assert len(listed) == len(ran["ours"].stdout.splitlines()) == 4


def test_every_kind_is_listed(ran):
    assert {f"{event['group']}:{event['name']}": (event["kind"], event["return"], event["args"])
            for event in json.loads(ok(ran["theirs"]))["events"]} == {
        "my-group:k": ("kprobe", False, []),
        "theirs:f": ("fprobe", True, ["arg1"]),
        "theirs:t": ("tprobe", False, ["task"]),
        "theirs:on_switch": ("eprobe", False, []),
        "theirs:on_delay": ("eprobe", False, ["ns"]),
        "synthetic:delay": ("synthetic", False, ["ns", "who", "cpu"])}


def test_names_of_every_kind_are_in_use(ran):
    assert "number it with -f" in refusal(ran["clash"], "exists")
    ok(ran["forced"])
    assert re.findall(r"^  (\S+)", ran["forced"].stderr, re.MULTILINE) == [
        "theirs:t_1", "my-group:on_switch_1"]


def test_event_is_deleted_before_the_one_that_it_holds(ran):
    assert ok(ran["delete"]) == ""
    assert ran["delete"].stderr.count("Removed event") == 8


def test_fprobes_serve_where_the_readme_has_no_kprobes(ran):
    assert ok(ran["no kprobes"]) == ""
    [entry] = hits(ran["no kprobes fire"], "pipe_fcntl")
    assert entry["cmd"] == fcntl.F_SETPIPE_SZ
    # A pipe's size is rounded up to a power of two.
    assert hits(ran["no kprobes fire"], "pipe_fcntl__return") == [{"arg1": 8192, "arg": 5000}]


def test_module_is_found_in_a_flat_symfs(ran):
    assert " tk_pid=" in ok(ran["flat"])
    assert " in /flat/sunrpc.ko " in ran["flat"].stderr


def test_inline_btf_is_not_opened(ran):
    assert " cmd=" in ok(ran["inline BTF"])


def test_missing_capability_is_named(ran):
    assert "CAP_SYS_ADMIN" in refusal(ran["capability"], "permission", 3)


def test_try_fires_a_tracepoint(kernel, probeproof):
    done = subprocess.run([probeproof, "try", "--arch", kernel.arch, "--kernel", kernel.suite, "-a",
                           "%task_rename +0($arg2):string", "--", "env", "true"],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert {"arg1": '"true"'} in [hit for _, _, hit in parse_trace(done.stdout)]
