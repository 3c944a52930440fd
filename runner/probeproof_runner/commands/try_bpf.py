"""`try --bpf`: compiles and plans on the host, and keeps `bpf run` going beside the command."""

import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..distro.kernel_headers import kernel_headers
from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..guest.stage import Stage
from ..guest.survey import survey
from ..host.command import attempt, stdout_or_exit
from ..host.emulator import require_steppable
from ..host.product import product_files
from ..host.toolchain import bpf_options, kbuild_options
from ..util.errors import RunnerError
from ..util.terminal import relay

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
# A placeholder for the program's path, since a real one may not be valid UTF-8 for JSON.
STAND_IN = "/probed/program"
# How libbpf's own section names, and so those of `bpf header`, name a program.
LIBBPF_UPROBE = re.compile(rb"\0u(?:ret)?probe(?:\.s)?/(/[^:\0]+):")


def _compile(kernel: Kernel, source: Path, compiled: Path) -> None:
    major, minor, patch = map(int, re.findall(r"\d+", (
        survey(kernel).release if kernel.own_image else kernel.package()[1]) + ".0.0")[:3])
    command: list[str | Path] = [
        "bpf", "compile", *bpf_options(kernel.guest), "-o", compiled,
        "--clang-opt=-ULINUX_VERSION_CODE",
        f"--clang-opt=-DLINUX_VERSION_CODE={major << 16 | minor << 8 | min(patch, 255)}"]
    done = attempt(*command, "--", source)
    if done.returncode and "--kbuild-dir" in done.stderr and not kernel.own_image:
        done = attempt(*command, *kbuild_options(kernel.guest, kernel_headers(kernel)),
                       "--", source)
    stdout_or_exit(done)


def _plan(kernel: Kernel, compiled: Path, program: Path | None) -> str:
    facts = survey(kernel)
    command: list[str | Path] = [
        "bpf", "plan", compiled, "--arch", kernel.arch, "--tracefs-readme", facts.readme,
        "--kallsyms", facts.kallsyms, "--blacklist", facts.blacklist]
    command += ["-x", program, "--target-path", STAND_IN] if program else []
    command += ["-k", kernel.own_vmlinux] if kernel.own_vmlinux else []
    done = attempt(*command)
    # Debian's DWARF is a large download, so it waits until a kernel probe needs it.
    if (done.returncode and not kernel.own_image
            and re.search(r'SEC\("(?!(.*;)?\s*exec=).*\[no-debug-info\]', done.stderr)):
        done = attempt(*command, "-k", kernel.vmlinux())
    return stdout_or_exit(done)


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
                file = program if program and probe["path"] == STAND_IN else Path(probe["path"])
                places = [f"p /:{site['file_offset']}" for site in probe["sites"]]
                require_steppable(kernel.guest, file, places)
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
        """Returns the BPF program's output, without hits in the guest's set-up processes."""
        text = log.finished.text
        relay(text("bpf.err"))
        if status := int(text("bpf.status")):
            raise SystemExit(min(status, RunnerError.exit_code))
        agent, first, last = int(text("bpf.agent")), log.run("command").pid, log.run("bpf-stop").pid
        return [line for line in text("bpf.out").split("\n")[:-1]
                if (pid := int(line.split()[0])) < agent or first <= pid < last]
