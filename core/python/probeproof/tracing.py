"""Plans, and running them.

A plan runs in the caller's process, since a trace leaves out the hits of only its own process and
follows only that one's children.
"""

from __future__ import annotations

import ctypes
import os
import resource
import select
import subprocess
import time
import warnings
import weakref
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, fields

from . import _library as lib
from ._library import AnyPath, Fields
from .errors import EnvironmentFailure, UsageError
from .hits import Hit, read_hit
from .results import Report

BATCH = 256
# While hits keep coming, waking for each would cost the traced thread more than its probe.
BATCH_S = 0.005
# A tally's count and another thread's stop() wake nothing.
CHECK_S = 0.1


def check_pids(pids: Iterable[int]) -> list[int]:
    listed = list(pids)
    if wrong := [pid for pid in listed if not 0 < pid < 2**31]:
        raise UsageError("usage", f"{wrong[0]} is no process ID")
    return listed


@dataclass(frozen=True)
class Summary:
    hits: int
    lost: int  # a buffer or table was full
    throttled: int  # past `rate`
    unreadable: int  # their condition could not be read
    missed: int  # by the kernel, in any process; Linux 6.7 and later tell
    unfollowed: int  # children past the most that can be followed at once


@dataclass(frozen=True)
class Plan:
    """What a trace records where; see `Image.plan` and `open_plan`."""

    text: str = field(repr=False)  # its JSON
    reports: list[Report]  # one for each spec; a saved plan has none
    _image_options: Fields = field(repr=False, compare=False)
    _vmlinux: str | None = field(repr=False, compare=False)
    _pids: list[int] = field(repr=False, compare=False)

    def save(self, path: AnyPath) -> None:
        with open(path, "w") as file:
            print(self.text, file=file)

    def trace(self, *, command: Sequence[AnyPath] | None = None, pids: Iterable[int] | None = None,
              count: int | None = None, duration: float | None = None, rate: int | None = None,
              stack: bool = False, tally: bool = False, histogram: str | None = None) -> Trace:
        """Attaches the probes, and then starts the command. With neither that nor processes,
        everything is traced but this process. A histogram's hits have the values "low" and "high".
        """
        for name, limit in {"count": count, "duration": duration, "rate": rate}.items():
            if limit is not None and not 0 < limit < 2**63:
                raise UsageError("usage", f"{name}={limit} is out of range")
        if command is not None and (isinstance(command, (str, bytes)) or not command):
            raise UsageError("usage", "a command is a list of its program and its arguments")
        traced = self._pids if pids is None else check_pids(pids)
        if pids is not None and not traced and not command:
            raise UsageError("usage", "pids is empty; leave it out to trace everything")
        return Trace(self.text, self._image_options, command, traced, duration, {
            "count": count or 0, "rate": rate or 0, "stack": stack, "tally": tally,
            "histogram": histogram, "vmlinux": self._vmlinux})


def open_plan(path: AnyPath, *, symfs: AnyPath | None = None,
              vmlinux: AnyPath | None = None) -> Plan:
    """Reads what `Plan.save` or `--save-plan` wrote. The other files serve the names of frames."""
    plan = lib.make("trace_plan_open", os.fsdecode(path))
    try:
        return Plan(lib.take_text(lib.make("trace_plan_json", plan)), [],
                    {"symfs": lib.path_text(symfs)}, lib.path_text(vmlinux), [])
    finally:
        lib.call("trace_plan_free", plan)


@contextmanager
def _raised(kind: int) -> Iterator[None]:
    usual = resource.getrlimit(kind)
    for limit in (usual[1], resource.RLIM_INFINITY):
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, limit))
    try:
        yield
    finally:
        resource.setrlimit(kind, usual)


def _load(text: str) -> ctypes.c_void_p:
    with open(os.memfd_create("plan"), "w") as file:
        print(text, file=file, flush=True)
        return lib.make("trace_plan_open", f"/proc/self/fd/{file.fileno()}")


class Trace:
    """An iterator of hits, for one thread; see `Plan.trace`. A tally's come at its end."""

    def __init__(self, plan: str, image_options: Fields, command: Sequence[AnyPath] | None,
                 pids: list[int], duration: float | None, options: Fields) -> None:
        self._held = ExitStack()
        self._end = weakref.finalize(self, self._held.close)
        self._waiting: deque[Hit] = deque()
        self._watched = select.poll()
        self._living: set[int] = set()  # a descriptor for each process that is waited for
        self._child: subprocess.Popen[bytes] | None = None
        self._waits_for_processes = bool(command or pids)
        self._wants_stop = self._is_stopped = False
        try:
            self._attach(plan, image_options, children=bool(command), **lib.pid_fields(pids),
                         **options)
            for pid in [self._spawn(command)] if command else pids:
                self._watch(pid)
        except BaseException:
            self._end()
            raise
        self._deadline = time.monotonic() + (duration or float("inf"))

    def _attach(self, text: str, image_options: Fields, **options: object) -> None:
        self._images = lib.new("image_options", **image_options)
        self._held.callback(lib.call, "trace_plan_free", plan := _load(text))
        # Probes take descriptors, and before Linux 5.11 locked memory.
        with _raised(resource.RLIMIT_NOFILE), _raised(resource.RLIMIT_MEMLOCK):
            self._trace = lib.make("trace_start", plan, lib.new(
                "trace_options", images=ctypes.addressof(self._images), **options))
        self._held.callback(lib.call, "trace_close", self._trace)
        self._info = lib.describe("trace_describe", "trace_info", self._trace)
        if self._info["fd"] >= 0:
            self._watched.register(self._info["fd"], select.POLLIN)

    def _spawn(self, command: Sequence[AnyPath]) -> int:
        try:
            self._child = subprocess.Popen(command)
        except OSError as error:
            raise EnvironmentFailure(
                "permission" if isinstance(error, PermissionError) else "io",
                f"cannot run {os.fsdecode(command[0])}: {error.strerror}") from None
        self._held.callback(self._child.terminate)
        return self._child.pid

    def _watch(self, pid: int) -> None:
        with suppress(ProcessLookupError):
            self._held.callback(os.close, descriptor := os.pidfd_open(pid))
            self._living.add(descriptor)
            self._watched.register(descriptor, select.POLLIN)

    def _describe(self) -> Fields:
        if self._end.alive:
            self._info = lib.describe("trace_describe", "trace_info", self._trace)
        return self._info

    def _read(self) -> None:
        def take(_: int, hit: int) -> bool:
            # ctypes would print an exception, even an interrupt, and go on.
            try:
                self._waiting.append(read_hit(hit))
            except BaseException as error:
                failures.append(error)
            return not failures and len(self._waiting) < BATCH

        failures: list[BaseException] = []
        lib.check("trace_read", self._trace, lib.TAKE_HIT(take), None)
        if failures:
            raise failures[0]

    def _wait(self, seconds: float) -> None:
        seconds = max(0, min(seconds, self._deadline - time.monotonic()))
        for descriptor, _ in self._watched.poll(1000 * seconds):
            if descriptor in self._living:
                self._living.remove(descriptor)
                self._watched.unregister(descriptor)

    def _stop_if_over(self) -> None:
        if not self._is_stopped and (
                self._wants_stop or self._describe()["is_complete"]
                or time.monotonic() >= self._deadline
                or (self._waits_for_processes and not self._living)):
            lib.call("trace_stop", self._trace)
            self._is_stopped = True
            if self._child:
                self._child.terminate()

    def __iter__(self) -> Trace:
        return self

    def __next__(self) -> Hit:
        pause = 0.0
        while not self._waiting:
            if not self._end.alive:
                raise StopIteration
            self._wait(pause)
            self._stop_if_over()
            self._read()
            if self._is_stopped and not self._waiting:
                self.close()
            elif not self._waiting and not pause:
                time.sleep(BATCH_S)
            pause = CHECK_S
        return self._waiting.popleft()

    def stop(self) -> None:
        """Ends it after the hits that wait. Any thread or signal handler may call this."""
        self._wants_stop = True

    def close(self) -> None:
        """Removes the probes, and sends SIGTERM to a command that still runs."""
        if not self._end.alive:
            return
        summary = self.summary
        self._waiting.clear()
        self._end()
        if summary.lost or summary.missed or summary.unfollowed:
            warnings.warn(f"the trace is incomplete: {summary}", RuntimeWarning, stacklevel=2)

    def __enter__(self) -> Trace:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def summary(self) -> Summary:
        """So far; it can still be read once the trace is closed."""
        info = self._describe()
        return Summary(*(info[each.name] for each in fields(Summary)))

    @property
    def returncode(self) -> int | None:
        """The command's, as subprocess gives it; None while it runs, or if there is none."""
        return self._child.poll() if self._child else None
