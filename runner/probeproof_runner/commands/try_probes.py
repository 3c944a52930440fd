"""The `try` command."""

import os
import re
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..distro.guests import host_arch
from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..guest.stage import Stage, elf_arch, host_program
from ..guest.survey import survey
from ..guest.trace import decode_sample, dropped_records, missed_hits, parse_formats, parse_trace
from ..host.command import NEEDS_IMAGE, attempt, stdout_or_exit
from ..host.emulator import require_steppable
from ..util.errors import Refused, RunnerError, UsageError
from ..util.scratch import scratch_in_cache
from ..util.terminal import note, printable, relay
from . import try_trace
from .options import add_kernel_options, chosen_kernels, existing_file
from .try_bpf import BpfProgram

SUMMARY = "fire your own probes in a guest and print the trace"
EXAMPLE = "-x ./prog -a 'parse text:string' -- ./prog"
TRACEFS = "/sys/kernel/tracing"
# The agent's own system calls are not what the user asked about.
START_TRACING = f"echo $PPID >{TRACEFS}/set_event_notrace_pid\necho 1 >{TRACEFS}/tracing_on\n"
FPROBE_FORMAT = "f[:[<group>/][<event>]]"
NESTED_TOO_DEEP = "omit uretprobe due to nestedness limit"

Specs = dict[Path | None, list[str]]  # by the file that they are in; None is the kernel


class _Traced(str):
    """A spec that came with --trace."""


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION]... -- CMD [ARG]..."
    add_kernel_options(parser)
    parser.add_argument("-x", "--exec", dest="probes", action="append", default=[],
                        type=existing_file, metavar="BIN",
                        help="the program or library that the specs after it are in")
    parser.add_argument("-a", "--add", dest="probes", action="append", metavar="SPEC",
                        help="a probe; in the kernel unless -x is given")
    parser.add_argument("--trace", dest="probes", action="extend", nargs="+", type=_Traced,
                        metavar="SPEC", help="specs for 'probeproof trace', instead of -a")
    parser.add_argument("--bpf", type=existing_file, metavar="SRC",
                        help="a BPF source or object, whose sections hold specs")
    parser.add_argument("--copy", action="append", default=[], type=Path, metavar="DIR",
                        help="a folder or file that the command needs; repeatable")
    parser.add_argument("words", nargs="+", metavar="CMD",
                        help="a program of yours with its arguments, or one of busybox")
    try_trace.add_options(parser)


def _specs(probes: Sequence[Path | str]) -> Specs:
    specs: Specs = {}
    file = None
    for item in probes:
        if isinstance(item, Path):
            file = item
        else:
            specs.setdefault(file, []).append(item)
    # As in perf, a lone -x may also follow its specs.
    if file and list(specs) == [None]:
        specs[file] = specs.pop(None)
    return specs


def _kernel(options: Namespace, files: Sequence[Path]) -> Kernel:
    arches = {arch: file for file in files if (arch := elf_arch(file))}
    wanted = options.arch[0] if options.arch else next(iter(arches), host_arch())
    for arch, file in arches.items():
        if arch != wanted:
            raise UsageError(f"{file} is for {arch}, not {wanted}")
    kernels = chosen_kernels(options, [wanted])
    if len(kernels) > 1:
        raise UsageError("try boots one guest; give one --arch and one --kernel")
    return kernels[0]


def _resolve(kernel: Kernel, stage: Stage, file: Path | None, specs: Sequence[str]) -> list[str]:
    facts = survey(kernel)
    if file or FPROBE_FORMAT not in facts.readme.read_text():
        facts.require("CONFIG_UPROBE_EVENTS" if file else "CONFIG_KPROBE_EVENTS")
    command: list[str | Path] = ["probe", "--arch", kernel.arch, "--tracefs-readme", facts.readme,
                                 *(f"--definition={spec}" for spec in specs)]
    if file:
        command += ["--target-path", stage.add_probed(file), "-x", file]
    else:
        command += ["--kallsyms", facts.kallsyms, "--blacklist", facts.blacklist]
        command += ["-k", kernel.own_vmlinux] if kernel.own_vmlinux else []
    done = attempt(*command)
    # Debian's DWARF is a large download, so it waits until a spec needs it.
    if done.returncode and NEEDS_IMAGE.search(done.stderr) and not (file or kernel.own_image):
        done = attempt(*command, "-k", kernel.vmlinux())
    definitions = _lines(stdout_or_exit(done))
    if file:
        require_steppable(kernel.guest, file, definitions)
    return definitions


def _lines(text: str) -> list[str]:
    """Unlike str.splitlines, and like the kernel, this ends a line only at a newline."""
    return re.findall(r".+", text)


def _event(definition: str) -> str:
    return definition.split()[0].partition(":")[2]


def _events_file(file: Path | None, definition: str) -> str:
    if definition.startswith(("f", "t")):
        return "dynamic_events"
    return "uprobe_events" if file else "kprobe_events"


def _fire(kernel: Kernel, stage: Stage, command: str, definitions: Specs,
          bpf: BpfProgram | None) -> Log:
    plan = Plan(kernel)
    plan.files |= stage.files
    plan.files["/setup"] = os.fsencode(stage.setup_script())
    plan.files["/command"] = os.fsencode(f"cd {shlex.quote(stage.directory)}\n"
                                         f"{START_TRACING}exec {command}\n")
    plan.add("run", "setup", "/bin/sh", "-e", "/setup")
    plan.add("write", "setup", "tracing_on", "0")
    plan.add("write", "setup", "buffer_size_kb", "32768")
    afterwards = f"cat {TRACEFS}/trace >/out/trace\n: >/out/formats\n"
    afterwards += f"cat {TRACEFS}/kprobe_profile >/out/profile || true\n"
    if bpf:
        bpf.start(plan)
    for file, lines in definitions.items():
        for line in lines:
            plan.add("write", "define", _events_file(file, line), line)
        for event in dict.fromkeys(map(_event, lines)):
            if file or not survey(kernel).kprobes_need_perf:
                plan.add("write", "enable", f"events/{event}/enable", "1")
            else:
                plan.add("sample", "enable", event)
                layout = shlex.quote(f"{TRACEFS}/events/{event}/format")
                afterwards += f"cat {layout} >>/out/formats || true\n"
    plan.add("run", "command", "/bin/sh", "/command")
    plan.add("write", "stop", "tracing_on", "0")
    if bpf:
        bpf.stop(plan)
    return plan.execute(afterwards)


def _sampled_lines(kernel: Kernel, log: Log) -> Iterator[str]:
    formats = parse_formats(log.finished.text("formats"))
    for raw in log.lines("sample", "command"):
        event, hit = decode_sample(bytes.fromhex(raw), formats, kernel.guest.big_endian)
        yield f"{event}:" + "".join(f" {name}={value}" for name, value in hit.items())


def _report(kernel: Kernel, log: Log, bpf: BpfProgram | None) -> None:
    if log.run("setup").status:
        raise RunnerError(f"cannot set the guest up: {log.run('setup').output}")
    if failures := log.lines("failed", "define") or log.lines("failed", "enable"):
        raise Refused("the kernel rejected a probe: " + "\n".join(failures))

    ran, trace = log.run("command"), log.finished.text("trace")
    sampled = [*_sampled_lines(kernel, log), *(bpf.lines(log) if bpf else ())]
    relay(ran.output)
    for line in [*_lines(re.sub(r"\A(#.*\n)*", "", trace)), *sampled]:
        print(printable(line))
    sys.stdout.flush()
    hits = len(list(parse_trace(trace))) + len(sampled)
    note(f"{hits} hit{'s' * (hits != 1)} on {kernel.name}")
    for event, count in missed_hits(log.finished.text("profile")).items():
        note(f"warning: the kernel missed {count} hit{'s' * (count != 1)} of {event}")
    if any(NESTED_TOO_DEEP in message for message in log.lines("kernel", "command")):
        note("warning: the kernel missed returns, as a thread had over 64 pending; it does not "
             "count those")
    if dropped_records(trace) or log.lines("lost", "command"):
        raise RunnerError("the trace is not whole: there were more hits than its buffer holds")
    if trouble := log.kernel_trouble("command"):
        raise Refused(trouble)
    if ran.status:
        raise Refused(f"the command {ran.ending}")


def _wants_trace(options: Namespace) -> bool:
    kinds = {isinstance(item, _Traced) for item in options.probes if isinstance(item, str)}
    if True not in kinds:
        if flags := try_trace.own_flags(options):
            raise UsageError(f"{flags[0]} needs --trace")
        return False
    if False in kinds or options.bpf:
        raise UsageError("--trace goes with neither -a nor --bpf")
    return True


def run(options: Namespace) -> int:
    specs = _specs(options.probes)
    if not specs and not options.bpf:
        raise UsageError("there is nothing to try; give --trace SPEC, -a SPEC or --bpf SRC")
    traces = _wants_trace(options)
    probed = [item for item in options.probes if isinstance(item, Path)]
    program = host_program(options.words, probed)
    kernel = _kernel(options, [*probed, *filter(None, [program])])
    stage = Stage(kernel.guest)
    command = stage.add_command(options.words, program)
    for data in options.copy:
        stage.add_data(data)
    with scratch_in_cache():
        if traces:
            return try_trace.run(options, kernel, stage, command, specs)
        definitions = {file: _resolve(kernel, stage, file, texts) for file, texts in specs.items()}
        bpf = options.bpf and BpfProgram.prepare(kernel, stage, options.bpf,
                                                 probed[-1] if probed else program)
        _report(kernel, _fire(kernel, stage, command, definitions, bpf), bpf)
    return 0
