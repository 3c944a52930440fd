"""The options of `conform`, and the settings that they make."""

import os
import shlex
import shutil
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..distro.guests import GUESTS
from ..generated.further import check_settings
from ..grade.settings import DEFAULT_SEED, OUTPUTS, Settings
from ..host.toolchain import FAMILIES, compiler
from ..programs.run import check_program_settings
from ..util.errors import RunnerError, UsageError
from ..util.paths import probeproof
from ..util.process import require_all
from .options import add_kernel_options, chosen_kernels


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 1 << 64):
        raise ArgumentTypeError(f"'{text}' is not a number from 0 to 2^64-1")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def _compiler(text: str) -> tuple[str, str]:
    family, _, command = text.partition("=")
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        raise ArgumentTypeError(f"'{text}' is not FAMILY=COMMAND") from None
    if family not in FAMILIES:
        raise ArgumentTypeError(f"'{family}' is not one of {', '.join(FAMILIES)}")
    return family, shlex.join([_anywhere(program), *arguments])


def _program(name: str) -> str:
    return os.path.abspath(name) if "/" in name or "." in name else name


def _anywhere(program: str) -> str:
    """Returns a name that finds the program from other directories too."""
    return os.path.abspath(program) if "/" in program else program


def add_options(parser: ArgumentParser) -> None:
    add_kernel_options(parser)
    parser.add_argument("--kernel-source", type=lambda name: os.path.abspath(name), metavar="DIR",
                        help="build a small kernel from this Linux tree, and test it")
    parser.add_argument("--cc", action="append", default=[], type=_compiler,
                        metavar="FAMILY=COMMAND",
                        help="the compiler for gcc or clang builds; {triple} is the guest's")
    parser.add_argument("--resolver", metavar="CMD", help="grade this tool, such as 'perf probe'")
    parser.add_argument("--seed", type=_seed, default=DEFAULT_SEED, metavar="N",
                        help="the source of all values (default: %(default)s)")
    parser.add_argument("--out", type=Path, default=Path("conform-report"), metavar="DIR",
                        help="where reports go (default: %(default)s)")
    parser.add_argument("--cases", action="append", default=[], metavar="DIR",
                        help="run the case files there instead of the built-in ones")
    parser.add_argument("--only", action="append", default=[], metavar="PATTERN",
                        help="run the topics, cases or checks that match this glob")
    parser.add_argument("--generate", type=_count, default=0, metavar="N",
                        help="run N programs made from the seed on each guest, instead of cases")
    parser.add_argument("--program", action="append", default=[], type=_program, metavar="NAME",
                        help="probe a real program, such as zlib, or one that this file describes")
    parser.add_argument("--no-reduce", action="store_true",
                        help="with --generate, save no failure as a reduced case")
    parser.add_argument("--output", action="append", default=[], choices=list(OUTPUTS),
                        help="get values only this way (default: all; with --resolver, tracefs)")
    # A guest sleeps for a sixth of its time, and the last to start would leave cores idle.
    parser.add_argument("--jobs", type=_count, default=len(os.sched_getaffinity(0)) + 1,
                        metavar="N", help="guests to run at once (default: %(default)s)")
    parser.add_argument("--bundle", type=Path, metavar="FILE",
                        help="fire nothing; write a tar file whose ./run does so on any machine")
    parser.add_argument("--bisect", action="store_true",
                        help="exit as `git bisect run` needs: 0, 1, or 125 if untestable")
    parser.add_argument("--compare", nargs=2, type=Path, metavar=("OLD.json", "NEW.json"),
                        help="run nothing; show what differs between two reports")
    parser.add_argument("--merge", nargs="+", action="extend", type=Path, metavar="REPORT.json",
                        help="run nothing; join these reports, or logs of a bundle, under --out")
    parser.add_argument("pytest_args", nargs="*", metavar="-- PYTEST-ARG",
                        help="passed to pytest, such as pytest-xdist's --tx")


def _resolver_words(command: str | None) -> list[str]:
    if command is None:
        if not os.access(probeproof(), os.X_OK):
            raise RunnerError(f"{probeproof()} is missing; run make first")
        return []
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        raise UsageError(f"--resolver: cannot split '{command}' into words") from None
    if not shutil.which(program):
        raise RunnerError(f"--resolver: {program} is not a program that can be run")
    return [_anywhere(program), *arguments]


def chosen_settings(options: Namespace) -> Settings:
    kernels = chosen_kernels(options, list(GUESTS))
    outputs = options.output or (
        ["tracefs"] if options.resolver or options.bundle or options.program else OUTPUTS)
    settings = Settings(
        guests=[[kernel.arch, kernel.suite] for kernel in kernels], seed=options.seed,
        resolver=_resolver_words(options.resolver), only=options.only,
        outputs=[name for name in OUTPUTS if name in outputs],
        cases=list(dict.fromkeys(map(os.path.abspath, options.cases))),
        kernel_image=str(kernels[0].own_image or ""), vmlinux=str(kernels[0].own_vmlinux or ""),
        kernel_source=options.kernel_source or "",
        programs=list(dict.fromkeys(options.program)),
        generate=options.generate, compilers=dict(options.cc), sysroot=options.sysroot or "")
    if settings.programs:
        check_program_settings(settings)
    elif settings.generate:
        check_settings(settings)
    else:
        checks = [check for kernel in kernels for output in settings.outputs
                  for check in settings.checks(kernel.arch, output=output)]
        for pattern in settings.only:
            if not any(check.matches(pattern) for check in checks):
                raise UsageError(f"--only: no topic, case or check matches '{pattern}'")
    guests = [kernel.guest for kernel in settings.kernels()]
    require_all([*(guest.qemu.split()[0] for guest in guests),
                 *(compiler(guest, family)[0] for guest in guests
                   for family in ("gcc", *settings.compilers))])
    return settings


def allow_only(options: Namespace, mode: str, *others: str) -> None:
    """Refuses every option but `mode` and `others`."""
    parser = ArgumentParser()
    add_options(parser)
    for name, default in vars(parser.parse_args([])).items():
        if name not in (mode, *others) and getattr(options, name) != default:
            flag = "pytest arguments" if name == "pytest_args" else f"--{name.replace('_', '-')}"
            raise UsageError(f"--{mode} and {flag} exclude each other")
