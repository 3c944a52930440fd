"""The parts of a spec that depend on the source text, the build or the architecture."""

import functools
import re
from collections.abc import Callable
from pathlib import Path

from ..distro.guests import Guest
from ..util.errors import RunnerError
from ..util.process import output
from .subjects import Subject

PLACEHOLDER = re.compile(r"\{(\w+):([^}]*)\}")
MARKER = re.compile(r"(?:/\*|//)\s*@(\w+)")


@functools.cache
def _markers(subject: Subject) -> list[tuple[str, Path, int]]:
    return [(name, file, number) for file in subject.inputs
            for number, line in enumerate(file.read_text(errors="replace").split("\n"), 1)
            for name in MARKER.findall(line)]


def find_marker(subject: Subject, name: str) -> tuple[Path, int]:
    places = [(file, line) for marker, file, line in _markers(subject) if marker == name]
    if len(places) != 1:
        raise ValueError(f"the sources have {len(places)} comments '@{name}', and need one")
    return places[0]


@functools.cache
def symbols(binary: Path) -> dict[str, int]:
    """With ELFv1 a function's name is that of its descriptor, and nm calls its code ".NAME"."""
    listing = output(["nm", "-P", "--defined-only", "--synthetic", binary])
    found = {row[0]: int(row[2], 16) for row in map(str.split, listing.splitlines()) if row[2:]}
    return {name: found.get(f".{name}", address) for name, address in found.items()}


def _substitute(text: str, subject: Subject, guest: Guest, address: Callable[[str], int]) -> str:
    def line(marker: str) -> int:
        return find_marker(subject, marker)[1]

    def replace(match: re.Match[str]) -> str:
        kind, operand = match.groups()
        first, _, second = operand.partition("-")
        if kind == "line":
            return str(line(first) - (line(second) if second else 0))
        if kind == "symbol":
            return hex(address(first) - (address(second) if second else 0))
        if kind == "arg" and operand in ("1", "2", "3"):
            return "%" + guest.kernel_args.split()[int(operand) - 1]
        raise ValueError(f"{match[0]} is not {{line:MARKER}}, {{symbol:NAME}} or {{arg:1..3}}")

    return PLACEHOLDER.sub(replace, text)


def validate(text: str, subject: Subject, guest: Guest) -> None:
    """Raises ValueError for a mistake that shows without building."""
    _substitute(text, subject, guest, lambda _: 0)


def expand(text: str, subject: Subject, guest: Guest, binary: Path) -> str:
    def address(symbol: str) -> int:
        if symbol not in symbols(binary):
            raise RunnerError(f"{binary} has no symbol {symbol}")
        return symbols(binary)[symbol]

    return _substitute(text, subject, guest, address)
