"""`conform --bundle`: a tar file that fires the resolved cases on a machine that others boot."""

import io
import json
import os
import re
import tarfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..distro.guests import Guest
from ..distro.kernels import Kernel
from ..grade.batch import Batch
from ..grade.bundle_plan import Line, Rehearsal, firing_lines, plan_text, with_controls
from ..grade.known import apply_known, load_known
from ..grade.outputs import Trial
from ..grade.results import Result
from ..grade.settings import Settings
from ..guest.boot import boot
from ..guest.survey import survey
from ..host.subjects import Built, tool
from ..host.toolchain import runtime_files
from ..report import bundle_log, ktap
from ..report.report import describe_tools
from ..util import elf
from ..util.cache import cached, digest
from ..util.errors import RunnerError, UsageError
from ..util.files import whole_file
from ..util.paths import CASES, FIXTURES
from ..util.process import quote
from ..util.terminal import note

SOURCES = FIXTURES / "guest" / "bundle"
# A note of 20 bytes and type NT_GNU_BUILD_ID, in either byte order.
BUILD_ID = re.compile(rb"(?:\x14\0\0\0\x03\0\0\0|\0\0\0\x14\0\0\0\x03)GNU\0(.{20})", re.DOTALL)


class _Contents:
    """The files of a bundle. Subjects bring their libraries, since the machine may have none."""

    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        main, *others = sorted(SOURCES.glob("*.c"))
        self.files: dict[str, Path | bytes] = {
            "run": SOURCES / "run", "fire": tool(guest, main, *map(str, others), "-static", "-s")}
        self.links: dict[str, str] = {}
        self._folders: dict[Built, str] = {}

    def _share(self, library: Path, name: str) -> None:
        copy = f"lib/{digest(bytes(library.resolve()))}-{library.name}"
        self.files[copy] = library
        self.links[name] = "../" * name.count("/") + copy

    def install(self, built: Built) -> tuple[str, list[str]]:
        """Returns a subject's folder, and the command that starts it."""
        folder = self._folders.setdefault(built, f"subjects/{len(self._folders)}")
        for file in filter(None, (built.program, built.library)):
            self.files[f"{folder}/{file.name}"] = file
        command = [f"{folder}/{built.program.name}"]
        loader = next(filter(os.path.isabs, elf.needed(built.program)), None)
        for place, library in runtime_files(self.guest, built.program).items():
            if place == loader:
                # The process takes its name from the loader's, and cases read that name.
                command[:0] = f"{folder}/loader/{built.program.name}", "--library-path", folder
                self._share(library, command[0])
            elif library != built.library:
                self._share(library, f"{folder}/{os.path.basename(place)}")
        return folder, command

    def write(self, path: Path) -> None:
        with tarfile.open(path, "w", format=tarfile.GNU_FORMAT) as tar:
            for name, content in self.files.items():
                data = content if isinstance(content, bytes) else content.read_bytes()
                member = tarfile.TarInfo(name)
                member.size, member.mode = len(data), 0o644 if content is data else 0o755
                tar.addfile(member, io.BytesIO(data))
            for name, target in self.links.items():
                member = tarfile.TarInfo(name)
                member.type, member.linkname = tarfile.SYMTYPE, target
                tar.addfile(member)


def _build_id(kernel: Kernel) -> str:
    def fill(folder: Path) -> None:
        notes = boot(kernel, "cat /sys/kernel/notes >/out/notes").files["notes"]
        (folder / "notes").write_bytes(notes)

    found = BUILD_ID.search((cached(f"{kernel.identity()}/notes", fill) / "notes").read_bytes())
    return found[1].hex() if found else ""


def _check_line(result: Result, decided: bool) -> Line:
    members = _members(bundle_log.result_members(result, decided))
    return "check", ktap.description(result.id), members


def _members(table: dict[str, object]) -> str:
    """Leaves out the braces, so that the machine can add to it."""
    return json.dumps(table, separators=(",", ":"))[1:-1]


def _trial_lines(trials: Sequence[Trial], waiting: dict[str, Result], contents: _Contents,
                 excuse: Callable[[Result], None]) -> Iterator[Line]:
    for trial in trials:
        if pairs := [pair for pair in with_controls(trial) if pair[0].check.id in waiting]:
            folder, command = contents.install(trial.built)
            yield "trial", *command, *trial.args
            for probe, control in pairs:
                yield _check_line(rehearsed := waiting[probe.check.id], decided=False)
                yield from firing_lines(probe, control, rehearsed, folder, excuse)


def check_bundle_options(options: Namespace, settings: Settings) -> None:
    if len(settings.guests) != 1:
        raise UsageError("--bundle needs exactly one --arch, and at most one kernel")
    if settings.outputs != [Rehearsal.name]:
        raise UsageError("--bundle gets values only through tracefs")
    if settings.generate or settings.programs or options.bisect or options.pytest_args:
        raise UsageError("--bundle takes no --generate, --program, --bisect or pytest arguments")
    if options.bundle.is_dir() or not os.access(options.bundle.parent, os.W_OK | os.X_OK):
        raise RunnerError(f"--bundle: cannot write {options.bundle}")


def write_bundle(settings: Settings, resolver_version: str, path: Path) -> None:
    (kernel,), rehearsal = settings.kernels(), Rehearsal()
    batch = Batch(kernel, rehearsal, settings.make_resolver(), settings.seed, confirm=False)
    checks = settings.checks(kernel.arch, batch.has)
    note(f"{kernel.name}: building and resolving {len(checks)} checks")
    results = batch.run(checks)
    if batch.broken:
        raise RunnerError(next(result.message for result in results if not result.passed))
    versions = describe_tools(kernel, checks, results)
    known = [entry for entry in load_known(CASES / "known.toml") if entry.holds_for(versions)]

    def excuse(result: Result) -> None:
        apply_known(known, [result], must_fail=False)

    fired = {probe.check.id: probe.check for trial in rehearsal.trials
             for probe, _ in with_controls(trial)}
    in_kernel = [result for result in results if result.id in fired and fired[result.id].in_kernel]
    if in_kernel and survey(kernel).kprobes_need_perf:
        for result in in_kernel:
            result.set("skipped", "this kernel's kprobes write nothing to the trace", passed=True)
    waiting = {result.id: result for result in results
               if result.id in fired and result.passed and result.verdict != "skipped"}
    contents = _Contents(kernel.guest)
    lines: list[Line] = [
        ("report", _members(bundle_log.report_members(
            settings.seed, quote(settings.resolver), resolver_version, kernel.arch, versions)),
         _build_id(kernel) if in_kernel else ""),
        ("trial",)]
    for result in results:
        if result.id not in waiting:
            excuse(result)
            lines += [_check_line(result, decided=True),
                      ("decided", "ok" if result.passed else "not ok", ktap.remark(result))]
    lines += _trial_lines(rehearsal.trials, waiting, contents, excuse)
    contents.files["plan"] = os.fsencode(plan_text(lines))
    with whole_file(path) as draft:
        contents.write(draft)
    note(f"{path} holds {len(results)} checks for {kernel.arch}, of which {len(waiting)} fire")
