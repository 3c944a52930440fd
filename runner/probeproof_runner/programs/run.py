"""One kernel's share of a `--program` run."""

import shlex
from contextlib import suppress

from ..distro.guests import Guest
from ..grade.batch import Batch
from ..grade.results import Result
from ..grade.settings import Settings
from ..grade.tracefs import Tracefs
from ..guest.boot import GuestLost
from ..guest.survey import survey
from ..host.toolchain import compiler_version
from ..util.errors import RunnerError, UsageError
from ..util.process import require_all
from .builds import prepare
from .description import load_program
from .trial import TOPIC, Trial


def check_program_settings(settings: Settings) -> None:
    for flag, is_given in (("--cases", settings.cases), ("--generate", settings.generate),
                           ("--resolver", settings.resolver),
                           ("any --output but tracefs", settings.outputs != [Tracefs.name])):
        if is_given:
            raise UsageError(f"--program and {flag} exclude each other")
    programs = list(map(load_program, settings.programs))
    if len({program.name for program in programs}) < len(programs):
        raise UsageError("--program: two descriptions have one name")
    require_all(["gdb-multiarch", *(f"qemu-{arch}" for arch, _ in settings.guests)])
    for program in programs:
        prepare(program)


def compiler_versions(guest: Guest, settings: Settings) -> dict[str, str]:
    names = {shlex.split(command)[0] for name in settings.programs
             for command in load_program(name).builds}
    versions = {}
    for name in sorted(names):
        with suppress(RunnerError):
            versions[name] = compiler_version(guest, name)
    return versions


def run_real_programs(batch: Batch, settings: Settings) -> list[Result]:
    """`batch` learns whether the environment failed."""
    kernel, results = batch.kernel, []
    for program in map(load_program, settings.programs):
        for command in program.builds:
            name = "".join(command.split())
            failure = Result(f"{TOPIC}/{program.name}/{name}", TOPIC, program.name, name,
                             kernel.arch, kernel.suite, Tracefs.name, case_file=str(program.file))
            try:
                survey(kernel).require("CONFIG_UPROBE_EVENTS")
                results += Trial(prepare(program), kernel, command, settings.seed, settings.only,
                                 batch.progress).run()
                continue
            except GuestLost as lost:
                batch.console = lost.console
                failure.set("lost", lost.args[0])
            except (RunnerError, OSError) as error:
                failure.set("error", str(error))
            batch.broken = True
            results.append(failure)
    return results
