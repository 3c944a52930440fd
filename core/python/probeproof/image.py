"""Opening a file, and asking it."""

from __future__ import annotations

import itertools
import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterable
from typing import Any, Literal, get_args

from ._library import AnyPath
from ._library import path_text as _text
from ._worker import Local, Worker
from .errors import Refusal, UsageError
from .results import (Call, Caution, Line, Omission, Report, Resolution, Site, SiteVariables, Value,
                      Variable)
from .tracing import Plan, check_pids
from .types import Type

Purpose = Literal["tracefs", "bpf"]
Returns = Literal["auto", "kernel", "instructions"]


def _check_purpose(purpose: str) -> str:
    if purpose not in ("tracefs", "bpf"):
        raise UsageError("usage", f"the purpose is 'tracefs' or 'bpf', not {purpose!r}")
    return purpose


def _number_returns(returns: str) -> int:
    if returns not in get_args(Returns):
        raise UsageError("usage", f"returns is 'auto', 'kernel' or 'instructions', not {returns!r}")
    return get_args(Returns).index(returns)


def _remarks(answer: Any) -> dict[str, Any]:
    return {"omitted": [Omission(**each) for each in answer["omitted"]],
            "cautions": [Caution(**each) for each in answer["cautions"]]}


class Image:
    """A program, library, kernel or module; see `open`. Threads take turns in it."""

    def __init__(self, opening: list[Any], isolated: bool) -> None:
        self._opening, self._isolated, self._directory = opening, isolated, os.getcwd()
        self._lock = threading.RLock()
        self._keys = itertools.count()
        self._unused: list[int] = []  # resolutions whose types nothing refers to any more
        self._closed = False
        info = self._start()
        self.path: str = info["path"]
        self.kind: str = info["kind"]  # "program", "kernel" or "module"
        self.arch: str = info["arch"]
        for message in info["warnings"]:
            warnings.warn(message, RuntimeWarning, stacklevel=4)

    def _start(self) -> Any:
        self._session: Worker | Local = Worker(self._directory) if self._isolated else Local()
        self._end = weakref.finalize(self, self._session.close)
        try:
            return self._session.ask("open", *self._opening)
        except BaseException:
            self._end()
            raise

    def _ask(self, method: str, *arguments: Any) -> Any:
        with self._lock:
            if self._closed:
                raise UsageError("usage", f"{self.path} has been closed")
            if not self._session.is_alive:
                self._start()
            if self._unused:
                self._session.ask("release", [self._unused.pop() for _ in self._unused[:]])
            return self._session.ask(method, *arguments)

    def _ask_for_types(self, method: str, *arguments: Any) -> tuple[Any, Callable[..., Any]]:
        """Also returns what the answer's types read on with, in the session that gave them."""
        def read_on(method: str, node: int) -> Any:
            with self._lock:
                if not self._closed and not (session is self._session and session.is_alive):
                    raise UsageError("usage", "the process that gave this type is gone; ask again")
                return self._ask(method, node)

        with self._lock:
            answer = self._ask(method, *arguments)
            session = self._session
        return answer, read_on

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._end()

    def __enter__(self) -> Image:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<probeproof.Image {self.path!r}: {self.kind} for {self.arch}>"

    def resolve(self, spec: str, *, purpose: Purpose = "tracefs", strict: bool = False,
                no_inlines: bool = False, max_probes: int = 0, source_dir: AnyPath | None = None,
                no_quirks: Iterable[str] = (), returns: Returns = "auto") -> Resolution:
        """A value that cannot be fetched exactly for the purpose is left out, or refuses it."""
        key = next(self._keys)
        answer, read_on = self._ask_for_types(
            "resolve", key, spec, _check_purpose(purpose), list(no_quirks),
            {"strict": strict, "no_inlines": no_inlines, "max_probes": max_probes,
             "source_dir": _text(source_dir), "returns": _number_returns(returns)})
        weakref.finalize(read_on, self._unused.append, key)

        def site(fields: Any) -> Site:
            return Site(**fields | {"values": [
                Value(**value | {"type": Type(**value["type"], _ask=read_on)})
                for value in fields["values"]]})

        return Resolution(**answer | _remarks(answer) | {"sites": list(map(site, answer["sites"]))})

    def plan(self, *specs: str, depth: int = 4, max_bytes: int = 256, strict: bool = False,
             no_inlines: bool = False, max_probes: int = 0, source_dir: AnyPath | None = None,
             no_quirks: Iterable[str] = (), returns: Returns = "auto",
             no_earlier: bool = False) -> Plan:
        """What a trace of these specs records. It needs no root, and outlasts the image."""
        if not (0 < depth < 2**32 and 0 < max_bytes < 2**32):
            raise UsageError("usage", f"depth={depth} or max_bytes={max_bytes} is out of range")
        answer = self._ask(
            "plan", list(specs), list(no_quirks),
            {"depth": depth, "max_bytes": max_bytes, "strict": strict, "no_inlines": no_inlines,
             "max_probes": max_probes, "source_dir": _text(source_dir),
             "returns": _number_returns(returns), "no_earlier": no_earlier})
        *_, image_options, kernel_files, pids = self._opening
        return Plan(answer["text"], [Report(**each | _remarks(each)) for each in answer["reports"]],
                    image_options, kernel_files["vmlinux"], pids or [])

    def functions(self, filter: str = "*", *, demangle: bool = True,
                  signatures: bool = False) -> list[str]:
        """Sorted, and spelt so that a spec takes them. A filter is globs joined by !, & and |."""
        return list(self._ask("functions",
                              {"filter": filter, "demangle": demangle, "signatures": signatures}))

    def lines(self, where: str) -> list[Line]:
        """Those that take a probe, in FUNC[@FILE] or FILE, then [:LINE[+COUNT|-LAST]]."""
        return [Line(**each) for each in self._ask("lines", where)]

    def variables(self, point: str, *, filter: str = "*", globals: bool = False,
                  purpose: Purpose = "tracefs") -> list[SiteVariables]:
        """What is in scope at each site of a point, and why any of it cannot be fetched."""
        sites = self._ask("variables", point, _check_purpose(purpose),
                          {"filter": filter, "globals": globals})
        return [SiteVariables(site["address"], [Variable(**each) for each in site["variables"]])
                for site in sites]

    def type(self, name: str) -> Type:
        """A struct, class or union, from the DWARF or the kernel's BTF."""
        answer, read_on = self._ask_for_types("type", name)
        return Type(**answer, _ask=read_on)

    def calls(self, function: str, *, depth: int = 1, objdump: AnyPath | None = None) -> list[Call]:
        """The calls in the functions that a name or glob picks, and in callees to that depth."""
        if not 1 <= depth < 2**31:
            raise UsageError("usage", f"a depth of {depth} is out of range")
        return [Call(**each) for each in self._ask("calls", function, depth, _text(objdump))]


def open(path: AnyPath | None = None, *, module: AnyPath | None = None,
         vmlinux: AnyPath | None = None, kallsyms: AnyPath | None = None, arch: str | None = None,
         readme: AnyPath | None = None, btf: AnyPath | None = None,
         blacklist: AnyPath | None = None, symfs: AnyPath | None = None,
         target_path: AnyPath | None = None, max_threads: int = 0, max_inflated_size: int = 0,
         debuginfod: bool = True, isolated: bool = True, live: bool = False,
         pids: Iterable[int] = ()) -> Image:
    """Opens a program, library, kernel or module; with no path, as `probeproof probe` does without
    -x. The other files describe the target kernel, as that command's options do.

    `live` says that the kernel is the running one, whatever files describe it. So do `pids`: the
    path or name then means the file that those processes run, and its plans trace only them.

    The library runs in a child process, so that a damaged file raises an error and cannot end the
    interpreter. `isolated=False` spares that for trusted files, or where Python is embedded.
    """
    def attempt(program: AnyPath | None, module: AnyPath | None, vmlinux: AnyPath | None) -> Image:
        files = {"vmlinux": vmlinux, "kallsyms": kallsyms, "readme": readme, "btf": btf,
                 "blacklist": blacklist, "arch": arch}
        options = {"symfs": _text(symfs), "max_threads": max_threads,
                   "max_inflated_size": max_inflated_size, "no_debuginfod": not debuginfod}
        return Image([_text(program), _text(module), _text(target_path), options,
                      {name: _text(file) for name, file in files.items()},
                      traced if traced or live else None], isolated)

    traced = check_pids(pids)
    if path is not None and module is not None:
        raise UsageError("usage", "give a path or a module, not both")
    try:
        return attempt(path, module, vmlinux)
    except Refusal as refusal:
        if path is None or refusal.hint not in ("give-kernel", "give-module"):
            raise
        is_kernel = refusal.hint == "give-kernel"
    return attempt(None, None, path) if is_kernel else attempt(None, os.path.abspath(path), vmlinux)
