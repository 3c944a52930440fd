"""What a kernel or a compiler can do, found by asking it. Cases choose by that, not by version."""

import functools
import shlex
from dataclasses import replace
from pathlib import Path

from ..distro.guests import Guest
from ..distro.kernels import Kernel
from ..host.subjects import Subject, build
from ..util.cache import cached, digest
from ..util.paths import FIXTURES
from ..util.process import ToolFailed
from .boot import boot
from .survey import survey

KINDS = ("readme", "symbol", "accepts", "compiles")
EMPTY_PROGRAMS = {"rustc": "empty.rs", "go": "empty.go"}
OFFER = """
cd /sys/kernel/tracing
file=dynamic_events
[ -e $file ] || file=kprobe_events
if printf '%s\\n' "$definition" >>$file; then echo yes; fi
"""


def has(kernel: Kernel, ability: str, subject: Subject | None = None) -> bool:
    """Answers for "KIND:TEXT". Only `compiles` needs the subject, whose build it tries."""
    kind, _, text = ability.partition(":")
    if kind == "readme":
        return text in survey(kernel).readme.read_text()
    if kind == "symbol":
        return text in _symbols(survey(kernel).kallsyms)
    if kind == "accepts":
        return _accepts(kernel, text)
    assert kind == "compiles" and subject
    empty = FIXTURES / "empty" / EMPTY_PROGRAMS.get(subject.compiler, "empty.c")
    return _builds(replace(subject, sources=(empty,), library=(), separate_debug=False,
                           cflags=(*subject.cflags, *shlex.split(text))), kernel.guest)


@functools.cache
def _symbols(kallsyms: Path) -> frozenset[str]:
    # With ELFv1, a function's code is ".NAME".
    return frozenset(line.split()[2].removeprefix(".")
                     for line in kallsyms.read_text().splitlines())


@functools.cache
def _builds(subject: Subject, guest: Guest) -> bool:
    # A missing compiler raises RunnerError, not ToolFailed, and so stays an error.
    try:
        build(subject, guest)
    except ToolFailed:
        return False
    return True


def _accepts(kernel: Kernel, definition: str) -> bool:
    script = f"definition={shlex.quote(definition)}{OFFER}"

    def fill(folder: Path) -> None:
        (folder / "answer").write_text(boot(kernel, script).stdout)

    folder = cached(f"{kernel.identity()}/accepts-{digest(script)}", fill)
    return (folder / "answer").read_text() == "yes\n"
