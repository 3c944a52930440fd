"""`try --trace`: saves a plan on the host, and runs `trace --plan` in the guest."""

import json
import os
import shlex
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..guest.stage import Stage
from ..guest.survey import saved_btf, survey
from ..host.command import NEEDS_IMAGE, attempt, stdout_or_exit
from ..host.emulator import require_steppable
from ..host.product import product_files
from ..util.errors import Refused, RunnerError
from ..util.terminal import relay


@dataclass(frozen=True)
class _Option:
    """One of trace's, which checks its value itself."""

    names: tuple[str, ...]  # the long one last
    value: str = ""
    goes_with_plan: bool = False

    def given(self, options: Namespace) -> list[str]:
        name = self.names[-1]
        return [f"{name}={value}" if self.value else name for value in getattr(options, name)]


OPTIONS = (
    _Option(("--json",), goes_with_plan=True),
    _Option(("--stack",), goes_with_plan=True),
    _Option(("--tally",), goes_with_plan=True),
    _Option(("--hist",), "NAME", goes_with_plan=True),
    _Option(("--count",), "N", goes_with_plan=True),
    _Option(("--duration",), "SECONDS", goes_with_plan=True),
    _Option(("--rate",), "N", goes_with_plan=True),
    _Option(("-q", "--quiet"), goes_with_plan=True),
    _Option(("-v", "--verbose"), goes_with_plan=True),
    _Option(("--depth",), "N"),
    _Option(("--max-bytes",), "N"),
    _Option(("--strict",)),
    _Option(("-n", "--dry-run")),
    _Option(("-s", "--source"), "DIR"),
    _Option(("--no-inlines",)),
    _Option(("--no-earlier",)),
    _Option(("--max-probes",), "N"),
    _Option(("--returns",), "HOW"),
    _Option(("--no-quirk",), "NAME"),
)


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("with --trace", "These are as in 'probeproof trace --help'.")
    group.add_argument("-o", "--output", metavar="FILE")
    for option in OPTIONS:
        if option.value:
            group.add_argument(*option.names, dest=option.names[-1], action="append", default=[],
                               metavar=option.value)
        else:
            group.add_argument(*option.names, dest=option.names[-1], action="append_const",
                               default=[], const="")


def own_flags(options: Namespace) -> list[str]:
    """Returns those that were given, of the flags that need --trace."""
    return (["--output"] * (options.output is not None)
            + [option.names[-1] for option in OPTIONS if option.given(options)])


def _resolve(kernel: Kernel, specs: Mapping[Path | None, Sequence[str]], flags: Sequence[str],
             saved: Path) -> str:
    facts = survey(kernel)
    command: list[str | Path] = ["trace", "--save-plan", saved, "--arch", kernel.arch,
                                 "--tracefs-readme", facts.readme, *flags]
    if None in specs:
        command += ["--kallsyms", facts.kallsyms, "--blacklist", facts.blacklist]
        command += ["--btf", btf] if (btf := saved_btf(kernel)) else []
        command += ["-k", kernel.own_vmlinux] if kernel.own_vmlinux else []
    for file, texts in specs.items():
        command += ["-x", file, *texts] if file else texts
    done = attempt(*command)
    # Debian's DWARF is a large download, so it waits until one of the kernel's specs needs it.
    if done.returncode and NEEDS_IMAGE.search(done.stderr) and None in specs:
        alone = command[:command.index("-x")] if len(specs) > 1 else []
        if not kernel.own_image and (not alone or attempt(*alone).returncode):
            done = attempt(*command, "-k", kernel.vmlinux())
    return stdout_or_exit(done)


def _staged(kernel: Kernel, stage: Stage, text: str, files: Sequence[Path]) -> bytes:
    """Points the plan at the guest's copies. JSON cannot hold every path, so they go by order."""
    plan = json.loads(text)
    programs = [number for number, file in enumerate(plan["files"]) if file["path"]]
    real_files = dict.fromkeys(file.resolve() for file in files)
    for number, file in zip(programs, real_files, strict=True):
        places = [site["place"] for site in plan["sites"]]
        places += [site["entry"]["place"] for site in plan["sites"] if site["entry"]]
        require_steppable(kernel.guest, file, [
            f"p /:{place['file_offset']}" for place in places if place["file"] == number])
        plan["files"][number]["path"] = stage.add_probed(file)
    for file in files:
        stage.add(file)
    return json.dumps(plan).encode()


def _fire(kernel: Kernel, stage: Stage, command: str, saved: bytes, flags: Sequence[str]) -> Log:
    plan = Plan(kernel)
    trace = shlex.join(["probeproof", "trace", "--plan", "/plan", "-o", "/out/hits", *flags])
    plan.files |= stage.files | product_files(kernel)
    plan.files |= {"/plan": saved, "/setup": os.fsencode(stage.setup_script()),
                   "/command": os.fsencode(f"cd {shlex.quote(stage.directory)}\n"
                                           f"exec {trace} -- {command}\n")}
    plan.add("run", "setup", "/bin/sh", "-e", "/setup")
    plan.enable_bpf_jit()
    plan.add("run", "command", "/bin/sh", "/command")
    log = plan.execute()
    if log.run("setup").status:
        raise RunnerError(f"cannot set the guest up: {log.run('setup').output}")
    return log


def run(options: Namespace, kernel: Kernel, stage: Stage, command: str,
        specs: Mapping[Path | None, Sequence[str]]) -> int:
    """Returns trace's exit code."""
    survey(kernel).require(*("CONFIG_UPROBE_EVENTS" if file else "CONFIG_KPROBE_EVENTS"
                             for file in specs))
    flags = [flag for option in OPTIONS for flag in option.given(options)]
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        path = Path(scratch, "plan")
        sys.stdout.write(_resolve(kernel, specs, flags, path))
        if "--dry-run" in flags:
            return 0
        saved = _staged(kernel, stage, path.read_text(), [file for file in specs if file])
    sys.stdout.flush()
    to_file = options.output is not None
    with open(options.output if to_file else sys.stdout.fileno(), "wb", closefd=to_file) as sink:
        log = _fire(kernel, stage, command, saved, [
            flag for option in OPTIONS if option.goes_with_plan for flag in option.given(options)])
        # trace has escaped these itself.
        sink.write(log.finished.files.get("hits", b""))
    ran = log.run("command")
    relay(ran.output)
    if trouble := log.kernel_trouble("command"):
        raise Refused(trouble)
    if not 0 <= ran.status <= RunnerError.exit_code:
        raise RunnerError(f"in the guest, trace {ran.ending}")
    return ran.status
