"""Counts the guest instructions that a printed hit costs, beside bpftrace and tracefs."""

import argparse
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from probeproof_runner.distro.guests import Guest
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.distro.sysroot import sysroot
from probeproof_runner.guest.steps import Step, run_steps
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import command_files
from probeproof_runner.util.errors import RunnerError

US, WITH_COMMAND = "`trace`", "`trace -- COMMAND`"
TRACE = "probeproof trace -x /bin/meter 'hit first second' -o hits"
SCRIPT = shlex.quote(r'uprobe:/bin/meter:hit { printf("%s-%d  hit  first=%d second=%ld\n", comm, '
                     'tid, (int32)arg0, arg1); }')
BPFTRACE = {"bpftrace": "", "`bpftrace -B full`": "-B full"}
# The calls that only wait for the tracer to start have a negative number.
COUNT = "echo printed $(grep -c ' first=[0-9]* second=[0-9]*$' hits)"


class CountingKernel(Kernel):
    """Its nanoseconds are instructions."""

    @property
    def guest(self) -> Guest:
        return replace(super().guest, qemu=f"{super().guest.qemu} -icount shift=0,sleep=off")


def beside(tracer: str) -> str:
    return f": >hits; {tracer} &\nmeter $! hits; kill $!; wait; {COUNT}"


STEPS = {
    "version": "ln -s /proc/self/fd /dev/fd; bpftrace --version",
    "untraced": "meter",
    "tracefs": f"""set -e; echo 8192 >$T/buffer_size_kb
        probeproof probe -q -x /bin/meter 'hit first=first:s32 second=second:s64' >/dev/null
        echo 1 >$T/events/probe_meter/enable; meter; echo 0 >$T/events/probe_meter/enable
        cat $T/trace >hits; echo >$T/uprobe_events; {COUNT}""",
    **{name: beside(f"bpftrace -q {flags} -e {SCRIPT} >hits") for name, flags in BPFTRACE.items()},
    US: beside(TRACE),
    WITH_COMMAND: f": >hits; {TRACE} -- meter parent hits && {COUNT}",
}


@dataclass(frozen=True)
class Cost:
    """What tracefs lacks is None: it is measured without a reader."""

    start: float | None  # in millions
    thread: float
    total: float | None
    lone_thread: float
    lone_total: float | None
    peak_mb: float | None


def figures(name: str, step: Step) -> dict[str, int]:
    if step.status or "lone_reader" not in step.stdout:
        raise RunnerError(f"{name} was not measured:\n{step.stdout}{step.stderr}")
    return {key: int(value) for key, value in map(str.split, step.stdout.splitlines())}


def cost(own: dict[str, int], untraced: dict[str, int]) -> Cost:
    def each_hit(kind: str) -> tuple[float, float]:
        thread, calls = own[f"{kind}_thread"] - untraced[f"{kind}_thread"], own[f"{kind}_calls"]
        return thread / calls, (thread + own[f"{kind}_reader"]) / calls

    flood, lone = each_hit("flood"), each_hit("lone")
    if "start" not in own:
        return Cost(None, flood[0], None, lone[0], None, None)
    return Cost(own["start"] / 1e6, *flood, *lone, own["peak_kb"] / 1024)


def table(titles: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |" for cells in (titles, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(titles), *lines[1:]])


def cost_table(costs: dict[str, Cost]) -> str:
    columns = {"start": ("To the first hit", "{:,.0f} million"),
               "thread": ("A hit, in the thread", "{:,.0f}"),
               "total": ("With the reader", "{:,.0f}"),
               "lone_thread": ("A lone hit, in the thread", "{:,.0f}"),
               "lone_total": ("With the reader", "{:,.0f}"),
               "peak_mb": ("Peak memory", "{:,.1f} MB")}
    return table(["Tool", *(title for title, _ in columns.values())],
                 [[name, *("" if (value := getattr(each, field)) is None else form.format(value)
                           for field, (_, form) in columns.items())]
                  for name, each in costs.items()])


def target_table(costs: dict[str, Cost]) -> str:
    def verdict(name: str, field: str, peer: str, most: float) -> str:
        rivals = BPFTRACE if peer == "bpftrace" else [peer]
        ratio = getattr(costs[name], field) / min(getattr(costs[each], field) for each in rivals)
        return f"{ratio:.3f}: {'met' if ratio <= most else '**missed**'}"

    targets = [("A hit in the thread", "thread", "tracefs", 0.9),
               ("A hit in the thread", "thread", "bpftrace", 1),
               ("A hit with the reader", "total", "bpftrace", 0.8),
               ("To the first hit", "start", "bpftrace", 0.1),
               ("Peak memory", "peak_mb", "bpftrace", 0.1)]
    return table(["Target", "At most", US, WITH_COMMAND],
                 [[title, f"{most:g} of {peer}",
                   *(verdict(name, field, peer, most) for name in (US, WITH_COMMAND))]
                  for title, field, peer, most in targets])


def measure() -> str:
    kernel = CountingKernel("x86_64", "trixie-backports")
    guest = Kernel.default(kernel.arch).guest
    peer = sysroot(replace(guest, suites=("sid",)), ["bpftrace"])
    meter = subjects.tool(guest, Path(__file__).absolute().with_name("meter.c"), "-g")
    ran = run_steps(kernel, STEPS, {
        **command_files(guest, "-O2"), **peer.command_files(peer.root / "usr/bin/bpftrace"),
        **toolchain.runtime_files(guest, meter), "/bin/meter": meter})
    version = ran.pop("version").stdout.strip()
    counted = {name: figures(name, step) for name, step in ran.items()}
    untraced = counted.pop("untraced")
    calls = untraced["flood_calls"] + untraced["lone_calls"]
    for name, own in counted.items():
        if own["printed"] != calls:
            raise RunnerError(f"{name} printed {own['printed']} of {calls} hits")
    costs = {name: cost(own, untraced) for name, own in counted.items()}
    return (f"Instructions on {kernel.arch}, with Linux {kernel.package()[1]} and {version}:\n\n"
            f"{cost_table(costs)}\n\n{target_table(costs)}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--save", type=Path, help="also write the tables there")
    options = parser.parse_args()
    try:
        print(text := measure(), end="")
        if options.save:
            options.save.write_text(text)
    except (RunnerError, OSError) as error:
        print(f"bench-trace: {error}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
