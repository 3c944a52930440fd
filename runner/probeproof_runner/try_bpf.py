"""`try --bpf`: compiles and plans on the host, and keeps `bpf run` going beside the command."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .agent import Log, Plan
from .emulator import cannot_step
from .errors import Refused, RunnerError
from .kernel_headers import kernel_headers
from .kernels import Kernel
from .paths import probeproof
from .product import product_files
from .stage import Stage
from .survey import survey
from .text import printable

# The loader holds its probes until a line comes through the second pipe.
START = """\
echo $PPID >/out/bpf.agent
mkfifo /bpf/ready /bpf/stop /bpf/done
(
    probeproof bpf run --plan /bpf/plan /bpf/object -- sh -c 'echo 0 >&3; read _ </bpf/stop' \\
        >/out/bpf.out 2>/out/bpf.err
    echo $? >/out/bpf.status
    echo 1 >&3
) 3>/bpf/ready &
exec 3</bpf/ready
read failed <&3
cat <&3 >/bpf/done &
exit $failed
"""
STOP = "[ -e /out/bpf.status ] || echo >/bpf/stop; cat /bpf/done"
# How libbpf's own section names, and so those of `bpf header`, name a program.
LIBBPF_UPROBE = re.compile(rb"\0u(?:ret)?probe(?:\.s)?/(/[^:\0]+):")


def _run(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([probeproof(), "bpf", *arguments], capture_output=True, text=True,
                          errors="surrogateescape")


def _stdout(done: subprocess.CompletedProcess[str]) -> str:
    print(printable(done.stderr), end="", file=sys.stderr)
    if done.returncode:
        raise SystemExit(done.returncode if done.returncode > 0 else RunnerError.exit_code)
    return done.stdout


def _compile(kernel: Kernel, source: Path, compiled: Path) -> None:
    major, minor, patch = map(int, re.findall(r"\d+", (
        survey(kernel).release if kernel.own_image else kernel.package()[1]) + ".0.0")[:3])
    command: list[str | Path] = [
        "compile", "--arch", kernel.arch, "-o", compiled, "--clang-opt=-ULINUX_VERSION_CODE",
        f"--clang-opt=-DLINUX_VERSION_CODE={major << 16 | minor << 8 | min(patch, 255)}"]
    done = _run(*command, "--", source)
    if done.returncode and "--kbuild-dir" in done.stderr and not kernel.own_image:
        done = _run(*command, "--kbuild-dir", kernel_headers(kernel), "--", source)
    _stdout(done)


def _plan(kernel: Kernel, compiled: Path, program: Path | None) -> str:
    facts = survey(kernel)
    command: list[str | Path] = [
        "plan", compiled, "--arch", kernel.arch, "--tracefs-readme", facts.readme,
        "--kallsyms", facts.kallsyms, "--blacklist", facts.blacklist]
    command += ["-x", program] if program else []
    done = _run(*command, "-k", kernel.own_vmlinux) if kernel.own_vmlinux else _run(*command)
    # Debian's DWARF is a large download, so it waits until a kernel probe needs it.
    if (done.returncode and not kernel.own_image
            and re.search(r'SEC\("(?!(.*;)?\s*exec=).*\[no-debug-info\]', done.stderr)):
        done = _run(*command, "-k", kernel.vmlinux())
    return _stdout(done)


@dataclass(frozen=True)
class BpfProgram:
    compiled: bytes
    sites: bytes

    @staticmethod
    def prepare(kernel: Kernel, stage: Stage, source: Path, program: Path | None) -> "BpfProgram":
        """Stages the probed files. `program` stands in for an exec= of the same name."""
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            path = Path(scratch, f"{source.stem}.o")
            if source.read_bytes().startswith(b"\x7fELF"):
                path = source.absolute()
            else:
                _compile(kernel, source, path)
            compiled, sites = path.read_bytes(), json.loads(_plan(kernel, path, program))
        for probe in sites["probes"]:
            if probe["path"]:
                file = Path(probe["path"])
                places = [f"p /:{site['file_offset']}" for site in probe["sites"]]
                if reason := cannot_step(kernel.guest, file, places):
                    raise Refused(f"{reason}, and the program would go wrong")
                probe["path"] = stage.add_probed(file)
        for name in set(map(os.fsdecode, LIBBPF_UPROBE.findall(compiled))):
            if os.path.isfile(name):
                stage.add(Path(name), name)
        return BpfProgram(compiled, json.dumps(sites).encode())

    def start(self, plan: Plan) -> None:
        plan.files |= product_files(plan.kernel)
        plan.files |= {"/bpf/object": self.compiled, "/bpf/plan": self.sites,
                       "/bpf/start": START.encode()}
        plan.add("run", "bpf-start", "/bin/sh", "/bpf/start")
        # Loading turns this on for the main trace, where every line would come a second time.
        plan.add("write", "bpf-start", "events/bpf_trace/enable", "0")

    @staticmethod
    def stop(plan: Plan) -> None:
        plan.add("run", "bpf-stop", "/bin/sh", "-c", STOP)

    @staticmethod
    def lines(log: Log) -> Sequence[str]:
        """Returns what was printed, but not in the processes that only set the guest up."""
        text = log.finished.text
        print(printable(text("bpf.err")), end="", file=sys.stderr)
        if status := int(text("bpf.status")):
            raise SystemExit(min(status, RunnerError.exit_code))
        agent, first, last = int(text("bpf.agent")), log.run("command").pid, log.run("bpf-stop").pid
        return [line for line in text("bpf.out").splitlines()
                if (pid := int(line.split()[0])) < agent or first <= pid < last]
