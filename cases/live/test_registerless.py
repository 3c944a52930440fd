"""f: and t: events have no registers, and each architecture saves the arguments in its own way."""

import fcntl
import re
import subprocess

from product import SOURCE, ok, traced

from probeproof_runner.distro.guests import ALL_GUESTS
from probeproof_runner.guest import abilities
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.util import paths

# The ninth argument of the tracepoint is on the stack in every ABI.
SPECS = ["%percpu_alloc_percpu size=$arg4:u32 bytes=$arg9:u32",
         "pipe_fcntl cmd=$arg2:u32 size=$arg3:u32", "pipe_fcntl%return size=$arg3:u32"]
# On ppc64le, some kernels negate an fprobe's $retval.
RESULT = {arch: " result=$retval:s32" for arch in ALL_GUESTS if not arch.startswith("ppc64")}
PAGE_SIZES = {"loongarch64": 16384}  # where one page holds 5000 bytes


def define(kernel, folder):
    """Resolves as for a build of this kernel that has no kprobe events."""
    facts = survey(kernel)
    specs = [*SPECS[:-1], SPECS[-1] + RESULT.get(kernel.arch, "")]
    (folder / "README").write_text(facts.readme.read_text().replace("kprobe_events", ""))
    return subprocess.run([paths.probeproof(), "probe", "--arch", kernel.arch, "--kallsyms",
                           facts.kallsyms, "--tracefs-readme", folder / "README",
                           *(f"--definition={spec}" for spec in specs)],
                          capture_output=True, text=True)


def test_arguments(kernel, tmp_path):
    defined = define(kernel, tmp_path)
    if not abilities.has(kernel, "readme:t[:[<group>/][<event>]]"):
        assert defined.returncode == 1 and "needs a t: event" in defined.stderr
        return
    assert [line[0] for line in defined.stdout.splitlines()] == ["t", "f", "f"], defined.stderr

    program = subjects.tool(kernel.guest, SOURCE.with_name("resize_pipe.c"))
    script = ("set -e; mkdir -p /mnt; cat /definitions >>$T/dynamic_events\n"
              "echo 1 >$T/events/percpu/percpu_alloc_percpu/enable\n"
              + traced("probe", "resize_pipe 5000; mount -t tmpfs tmpfs /mnt"))
    files = {"/definitions": defined.stdout.encode(), "/bin/resize_pipe": program,
             **toolchain.runtime_files(kernel.guest, program)}
    trace = ok(run_steps(kernel, {"fire": script}, files)["fire"])
    fired = list(parse_trace(re.sub(r".*call_site=.*\n", "", trace)))
    hits = {name: [hit for _, event, hit in fired if event == name]
            for name in ("percpu_alloc_percpu", "pipe_fcntl", "pipe_fcntl__return")}
    assert hits["pipe_fcntl"] == [{"cmd": fcntl.F_SETPIPE_SZ, "size": 5000}]
    # A pipe's size is rounded up to a power of two pages.
    [left] = hits["pipe_fcntl__return"]
    rounded = PAGE_SIZES.get(kernel.arch, 8192)
    assert left == {"size": 5000, **({"result": rounded} if kernel.arch in RESULT else {})}

    # The kernel's own event is on for longer.
    theirs = re.findall(r"call_site=.* size=(\d+) .* bytes_alloc=(\d+)", trace)
    ours = [f"{hit['size']} {hit['bytes']}" for hit in hits["percpu_alloc_percpu"]]
    assert ours and "\n".join(ours) in "\n".join(map(" ".join, theirs))
