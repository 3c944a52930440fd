"""The `conform` command."""

import os
import shlex
import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from .compare import compare_reports
from .errors import RunnerError, UsageError
from .generated.campaign import check_settings
from .generated.saved import save_failures
from .generated.totals import Meter
from .guests import GUESTS
from .junit import write_junit
from .known import apply_known, load_known
from .merge import merge_reports
from .options import add_kernel_options, chosen_kernels
from .page import write_html
from .paths import CASES, probeproof
from .process import quote, require
from .report import Part, Report, measure_rates, write_json
from .session import run_batches
from .settings import DEFAULT_SEED, OUTPUTS, Settings
from .text import printable, summary
from .toolchain import version

SUMMARY = "run the conformance cases in guests"
EXAMPLE = "--arch aarch64"
WRITERS = {"report.json": write_json, "junit.xml": write_junit, "report.html": write_html}


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 1 << 64):
        raise ArgumentTypeError(f"'{text}' is not a number from 0 to 2^64-1")
    return int(text)


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def add_options(parser: ArgumentParser) -> None:
    add_kernel_options(parser)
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
    parser.add_argument("--output", action="append", default=[], choices=list(OUTPUTS),
                        help="get values only this way (default: both; with --resolver, tracefs)")
    parser.add_argument("--jobs", type=_count, default=len(os.sched_getaffinity(0)), metavar="N",
                        help="guests to run at once (default: %(default)s)")
    parser.add_argument("--compare", nargs=2, type=Path, metavar=("OLD.json", "NEW.json"),
                        help="run nothing; show what differs between two reports")
    parser.add_argument("--merge", nargs="+", action="extend", type=Path, metavar="REPORT.json",
                        help="run nothing; join these reports into one under --out")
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
    return [os.path.abspath(program) if "/" in program else program, *arguments]


def _resolver_version(words: list[str]) -> str:
    # Another tool is only promised perf's flags, so only perf itself is asked.
    if words and Path(words[0]).name != "perf":
        return ""
    try:
        return version(words[0] if words else str(probeproof()))
    except RunnerError:
        return ""


def _settings(options: Namespace) -> Settings:
    kernels = chosen_kernels(options, list(GUESTS))
    outputs = options.output or (["tracefs"] if options.resolver else OUTPUTS)
    settings = Settings(
        guests=[[kernel.arch, kernel.suite] for kernel in kernels], seed=options.seed,
        resolver=_resolver_words(options.resolver), only=options.only,
        outputs=[name for name in OUTPUTS if name in outputs],
        cases=list(dict.fromkeys(map(os.path.abspath, options.cases))),
        kernel_image=str(options.kernel_image or ""), vmlinux=str(options.vmlinux or ""),
        generate=options.generate)
    if settings.generate:
        check_settings(settings)
    else:
        checks = [check for kernel in kernels for check in settings.checks(kernel.arch)]
        for pattern in settings.only:
            if not any(check.matches(pattern) for check in checks):
                raise UsageError(f"--only: no topic, case or check matches '{pattern}'")
    for kernel in kernels:
        require(kernel.guest.qemu.split()[0])
    return settings


def _exit_code(report: Report) -> int:
    if not report.totals()["failed"]:
        return 0
    environment_failed = any(part.broken for part in report.parts)
    return RunnerError.exit_code if environment_failed else 1


def _allow_only(options: Namespace, mode: str, *others: str) -> None:
    parser = ArgumentParser()
    add_options(parser)
    for name, default in vars(parser.parse_args([])).items():
        if name not in (mode, *others) and getattr(options, name) != default:
            flag = "pytest arguments" if name == "pytest_args" else f"--{name.replace('_', '-')}"
            raise UsageError(f"--{mode} and {flag} exclude each other")


def _finish(report: Report, out: Path) -> int:
    out.mkdir(parents=True, exist_ok=True)
    for name, write in WRITERS.items():
        write(report, out / name)
    print(f"reports are in {out}", file=sys.stderr)
    print(printable("\n".join(summary(report))))
    if all(result.verdict == "skipped" for result in report.results):
        raise RunnerError("every case was skipped, so nothing was checked")
    return _exit_code(report)


def run(options: Namespace) -> int:
    if options.compare:
        _allow_only(options, "compare")
        return compare_reports(*options.compare)
    if options.merge:
        _allow_only(options, "merge", "out")
        return _finish(merge_reports(options.merge), options.out)
    settings = _settings(options)
    known = load_known(CASES / "known.toml")
    options.out.mkdir(parents=True, exist_ok=True)
    report = Report(settings.seed, quote(settings.resolver) or "probeproof probe",
                    _resolver_version(settings.resolver))
    order = [[*guest, output] for guest in settings.guests for output in settings.outputs]
    print(f"seed {settings.seed}, resolver {report.resolver}", file=sys.stderr)

    def on_part(part: Part) -> None:
        apply_known(known, part.results, must_fail=not settings.resolver)
        for result in part.results:
            result.repeat = settings.repeat_command(result)
        report.parts.append(part)
        failed = sum(not result.passed for result in part.results)
        print(f"{part.name}: done, {failed} of {len(part.results)} checks fail "
              f"[{len(report.parts)}/{len(order)}]", file=sys.stderr)
        if part.console:
            log = options.out / f"console-{part.arch}-{part.kernel}-{part.output}.log"
            log.write_text(part.console)
            print(f"{part.name}: the lost guest's console is in {log}", file=sys.stderr)

    meter = Meter() if settings.generate else None
    run_batches(settings, options.jobs, options.pytest_args, on_part)
    if meter:
        print(meter.finish(report.results), flush=True)
    report.parts.sort(key=lambda part: order.index([part.arch, part.kernel, part.output]))
    report.rates = measure_rates(report.parts, OUTPUTS, settings.whole_set)
    status = _finish(report, options.out)
    if settings.generate:
        sys.stdout.flush()
        for line in save_failures(settings, report.results, options.out):
            print(line, file=sys.stderr)
    return status
