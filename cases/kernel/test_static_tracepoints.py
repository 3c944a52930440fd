"""A probe must show what the kernel's own tracepoint beside it shows, hit for hit."""

import re
import shlex

import pytest

from probeproof_runner.grade.resolver import Request, Resolver
from probeproof_runner.guest.boot import boot
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace

# For each tracepoint: a spec, and a pattern for the same values in the tracepoint's text.
PAIRS = {
    "sched/sched_wakeup_new": ("wake_up_new_task p->pid", r" pid=(\d+)"),
    "task/task_rename": ("__set_task_comm tsk->comm:string buf:string",
                         r"oldcomm=(\S+) newcomm=(\S+)"),
    "task/task_newtask": ("uprobe_copy_process t->pid t->signal->oom_score_adj",
                          r"pid=(\d+) .* oom_score_adj=(\S+)"),
    "sched/sched_process_exit": ("exit_sem tsk->comm:string tsk->pid", r"comm=(\S+) pid=(\d+)"),
    "signal/signal_generate": ("__send_signal_locked sig t->pid", r"sig=(\d+) .* pid=(\d+)"),
    "sched/sched_process_fork": ("kernel_clone%return $retval", r"child_pid=(\d+)"),
}
WORKLOAD = """
echo -77 >/proc/self/oom_score_adj
for signal in TERM USR1 HUP; do sleep 9 & usleep 200000; kill -$signal $!; wait; date; done
"""


@pytest.fixture(scope="module")
def trace(kernel):
    if survey(kernel).kprobes_need_perf:
        pytest.skip("this kernel's kprobes write nothing to the trace file")
    script = "set -e; cd /sys/kernel/tracing; echo 0 >tracing_on\n"
    for number, (event, (spec, _)) in enumerate(PAIRS.items()):
        answer = Resolver().ask(Request(spec, kernel, "vmlinux", kernel.vmlinux()))
        assert answer.definitions and not answer.refusals, answer
        for definition in answer.definitions:
            line = f"{definition[0]}:beside/probe{number} {definition.partition(' ')[2]}"
            script += f"echo {shlex.quote(line)} >>kprobe_events\n"
        script += f"echo 1 >events/{event}/enable\n"
    done = boot(kernel, f"{script}echo 1 >events/beside/enable; echo 1 >tracing_on\n{WORKLOAD}"
                        "echo 0 >tracing_on; cat trace >/out/trace")
    assert done.status == 0, done.stderr
    return done.text("trace")


@pytest.mark.parametrize("event", PAIRS)
def test_the_probe_agrees_with_the_tracepoint(trace, event):
    name, pattern = event.partition("/")[2], PAIRS[event][1]
    static = [match.groups() for match in re.finditer(rf": {name}: .*?{pattern}", trace)]
    probed = [tuple(str(value).strip('"') for value in hit.values())
              for _, probe, hit in parse_trace("\n".join(
                  line for line in trace.split("\n") if ": probe" in line))
              if probe == f"probe{list(PAIRS).index(event)}"]
    assert len(static) >= 6 and probed == static
