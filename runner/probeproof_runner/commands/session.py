"""Runs the tests of worker.py under pytest, so that pytest-xdist can spread them."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pytest

from ..grade.results import Result
from ..grade.settings import Settings
from ..host import product
from ..report.report import Part
from ..util.errors import RunnerError, UsageError
from ..util.paths import CASES, FIXTURES, ROOT, probeproof
from . import worker

PYTEST_FLAGS = ["-pxdist", "-pno:cacheprovider", "-pno:tmpdir", "--noconftest", "--capture=no",
                "--assert=plain"]


class _Plugin:
    def __init__(self, settings: Settings, on_part: Callable[[Part], None]) -> None:
        self.input = {"settings": settings.to_json()}
        self.on_part = on_part
        self.received = 0
        self.problems: list[str] = []

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[worker.WORKER_INPUT] = self.input

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput.update(self.input)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.problems.append(f"{report.nodeid}: {report.longreprtext}")
        elif report.when == "call":
            part = json.loads(str(dict(report.user_properties)["part"]))
            results = [Result(**result) for result in part.pop("results")]
            self.received += 1
            self.on_part(Part(**part, results=results))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.problems.append(report.longreprtext)

    def pytest_internalerror(self, excrepr: object) -> None:
        self.problems.append(str(excrepr))


def _ship(scratch: Path, settings: Settings) -> list[str]:
    """Returns the flags that copy a working checkout into each worker's own directory."""
    paths = [ROOT / "runner", CASES, FIXTURES]
    if not settings.resolver:
        (scratch / "build").mkdir()
        shutil.copy(probeproof(), scratch / "build" / "probeproof")
        # For BPF and trace, each worker builds the command for its guests.
        paths += [scratch / "build", ROOT / "ci", *product.SOURCES]
    return ["--dist=load", *(f"--rsyncdir={path}" for path in paths)]


def _isolate_pytest() -> None:
    """Neither installed plugins nor Python files in the current directory may change a run."""
    os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTHONSAFEPATH="1")
    for name in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(name, None)
    # pytest-xdist sends these to its workers, and can send only UTF-8.
    del sys.argv[1:]


def run_batches(settings: Settings, jobs: int, pytest_args: Sequence[str],
                on_part: Callable[[Part], None]) -> None:
    """Calls `on_part` as each batch ends. Returns only if they all did."""
    batches = len(settings.guests) * len(settings.outputs)
    plugin = _Plugin(settings, on_part)
    _isolate_pytest()
    with (tempfile.TemporaryDirectory(prefix="probeproof-") as scratch,
          open(os.devnull, "w") as silence, redirect_stdout(silence)):
        if any(arg.partition("=")[0] == "--tx" for arg in pytest_args):
            workers = _ship(Path(scratch), settings)
        else:
            workers = [f"--numprocesses={min(jobs, batches)}"] * (min(jobs, batches) > 1)
        status = pytest.main([*PYTEST_FLAGS, *workers, *pytest_args, worker.__file__], [plugin])
    if status == pytest.ExitCode.INTERRUPTED and not plugin.problems:
        raise KeyboardInterrupt
    if status == pytest.ExitCode.USAGE_ERROR:
        raise UsageError("pytest refused the arguments after --")
    if status != pytest.ExitCode.OK or plugin.received != batches:
        raise RunnerError("\n".join(plugin.problems)
                          or f"pytest ran {plugin.received} of {batches} guests")
