"""The pytest tests of a conformance run: one for each kernel and output.

Results go back inside the test's report, so a worker needs no directory in common with the
process that started it.
"""

import json
from collections.abc import Callable
from dataclasses import asdict
from itertools import product

import pytest

from ..distro.kernels import Kernel
from ..generated.campaign import run_programs
from ..generated.further import run_further
from ..grade.batch import Batch
from ..grade.settings import OUTPUTS, Settings
from ..grade.tracefs import Tracefs
from ..programs.run import compiler_versions, run_real_programs
from ..report.report import Part, describe_tools, read_sources
from ..util.terminal import note

WORKER_INPUT = pytest.StashKey[dict[str, str]]()


def _place(batch: tuple[Kernel, str]) -> tuple[bool, bool]:
    """The slow batches go first, so that no processor idles while the last one ends."""
    kernel, output = batch
    return "nochain" not in kernel.guest.qemu, output == Tracefs.name


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    config = metafunc.config
    # pytest-xdist delivers `workerinput`; without it the session's own plugin is at hand.
    source = getattr(config, "workerinput", None) or config.stash[WORKER_INPUT]
    settings = Settings.from_json(source["settings"])
    metafunc.parametrize("settings, kernel, output", [
        pytest.param(settings, kernel, output, id=f"{kernel.name}-{output}")
        for kernel, output in sorted(product(settings.kernels(), settings.outputs), key=_place)])


def test_batch(settings: Settings, kernel: Kernel, output: str,
               record_property: Callable[[str, object], None]) -> None:
    def progress(message: str) -> None:
        note(f"{kernel.name} {output}: {message}")

    batch = Batch(kernel, OUTPUTS[output], settings.make_resolver(), settings.seed, progress)
    if settings.generate:
        checks, results = run_programs(batch, settings)
        results += run_further(batch, settings)
    elif settings.programs:
        checks, results = [], run_real_programs(batch, settings)
    else:
        checks = settings.checks(kernel.arch, batch.has, output)
        results = batch.run(checks)
    tools = compiler_versions(kernel.guest, settings) | describe_tools(kernel, checks, results)
    bounded = settings.whole_set or bool(settings.generate or settings.programs)
    record_property("part", json.dumps(asdict(
        Part(kernel.arch, kernel.suite, output, tools, batch.console, batch.broken, results,
             read_sources(results), bounded))))
