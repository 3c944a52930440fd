"""The `conform` command."""

import os
import re
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from ..distro.kernel_build import build_kernel
from ..generated.saved import save_failures
from ..generated.totals import Meter
from ..grade.known import apply_known, load_known
from ..grade.settings import OUTPUTS, Settings
from ..host.toolchain import version
from ..report.compare import compare_reports
from ..report.junit import write_junit
from ..report.ktap import write_ktap
from ..report.merge import merge_reports
from ..report.page import write_html
from ..report.report import Part, Report, measure_rates, write_json
from ..report.text import summary
from ..util.errors import RunnerError
from ..util.files import whole_file
from ..util.paths import CASES, probeproof
from ..util.process import quote
from ..util.scratch import scratch_in_cache
from ..util.terminal import note, printable
from . import bisect
from .bundle import check_bundle_options, write_bundle
from .conform_options import add_options, allow_only, chosen_settings
from .session import run_batches

__all__ = ["EXAMPLE", "SUMMARY", "add_options", "run"]

SUMMARY = "run the conformance cases in guests"
EXAMPLE = "--arch aarch64"
WRITERS = {"report.json": write_json, "junit.xml": write_junit, "report.html": write_html,
           "results.ktap": write_ktap}


def _resolver_version(words: list[str]) -> str:
    # Another resolver need not have --version, so only perf itself is asked.
    if words and Path(words[0]).name != "perf":
        return ""
    try:
        return version(words[0] if words else str(probeproof()))
    except RunnerError:
        return ""


def _exit_code(report: Report) -> int:
    if not report.totals()["failed"]:
        return 0
    environment_failed = any(part.broken for part in report.parts)
    return RunnerError.exit_code if environment_failed else 1


def _make_writable(out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if not os.access(out, os.W_OK | os.X_OK):
        raise RunnerError(f"--out: cannot write in {out}")


def _write_reports(report: Report, out: Path) -> None:
    """Keeps all the earlier files unless every new one is whole."""
    with ExitStack() as drafts:
        for name, write in WRITERS.items():
            write(report, drafts.enter_context(whole_file(out / name)))
        for part in report.parts:
            if part.console:
                # With --merge, these names come from a file.
                name = re.sub(r"[^\w.]", "-", part.name)
                log = out / f"console-{name}.log"
                drafts.enter_context(whole_file(log)).write_text(
                    printable(part.console.replace("\r", "")), encoding="utf-8")
                note(f"{part.name}: the lost guest's console is in {log}")
    note(f"reports are in {out}")


def _finish(report: Report, options: Namespace) -> int:
    try:
        _write_reports(report, options.out)
    finally:
        print(printable("\n".join(summary(report))), flush=True)
    if all(result.verdict == "skipped" for result in report.results):
        raise RunnerError("every case was skipped, so nothing was checked")
    return bisect.exit_code(report) if options.bisect else _exit_code(report)


def _run_guests(settings: Settings, jobs: int, pytest_args: Sequence[str]) -> Report:
    known = load_known(CASES / "known.toml")
    report = Report(settings.seed, quote(settings.resolver) or "probeproof probe",
                    _resolver_version(settings.resolver))
    order = [[*guest, output] for guest in settings.guests for output in settings.outputs]
    note(f"seed {settings.seed}, resolver {report.resolver}")

    def on_part(part: Part) -> None:
        apply_known([entry for entry in known if entry.holds_for(part.versions)], part.results,
                    must_fail=not settings.resolver)
        for result in part.results:
            result.repeat = settings.repeat_command(result)
        report.parts.append(part)
        failed = sum(not result.passed for result in part.results)
        note(f"{part.name}: done, {failed} of {len(part.results)} checks fail "
             f"[{len(report.parts)}/{len(order)}]")

    meter = Meter() if settings.generate else None
    run_batches(settings, jobs, pytest_args, on_part)
    if meter:
        print(meter.finish(report.results), flush=True)
    report.parts.sort(key=lambda part: order.index([part.arch, part.kernel, part.output]))
    report.rates = measure_rates(report.parts, OUTPUTS, settings.whole_set)
    return report


def run(options: Namespace) -> int:
    if options.compare:
        allow_only(options, "compare")
        return compare_reports(*options.compare)
    if options.merge:
        allow_only(options, "merge", "out", "bisect")
        report = merge_reports(options.merge)
        _make_writable(options.out)
        return _finish(report, options)
    settings = chosen_settings(options)
    if options.bundle:
        check_bundle_options(options, settings)
    else:
        _make_writable(options.out)
    with scratch_in_cache():
        if settings.kernel_source:
            build_kernel(Path(settings.kernel_source), settings.kernels()[0].guest)
        if options.bundle:
            write_bundle(settings, _resolver_version(settings.resolver), options.bundle)
            return 0
        report = _run_guests(settings, options.jobs, options.pytest_args)
        status = _finish(report, options)
        if settings.generate and not options.no_reduce:
            for line in save_failures(settings, report.results, options.out):
                note(line)
    return status
