"""What the runner needs to know of ELF files."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_E_MACHINE

from .errors import RunnerError


@dataclass(frozen=True)
class Machine:
    number: int  # e_machine
    bits: int
    big_endian: bool


@contextmanager
def _opened(file: Path) -> Iterator[Any]:
    with open(file, "rb") as stream:
        try:
            yield ELFFile(stream)
        except ELFError as error:
            raise RunnerError(f"{file} is not a sound ELF file: {error}") from None


def machine(file: Path) -> Machine | None:
    """Returns None for a file that is not ELF, such as a script."""
    with open(file, "rb") as stream:
        if stream.read(4) != b"\x7fELF":
            return None
    with _opened(file) as elf:
        # pyelftools gives the name of a machine that it knows.
        number = ENUM_E_MACHINE.get(elf["e_machine"], elf["e_machine"])
        return Machine(number, elf.elfclass, not elf.little_endian)


def needed(file: Path) -> tuple[str, ...]:
    """Returns the path of the file's loader, and the names of its shared libraries."""
    return _needed(file, file.stat().st_ctime_ns)


@functools.cache
def _needed(file: Path, _version: int) -> tuple[str, ...]:
    """pyelftools takes milliseconds, and every subject leads to the same libraries."""
    with _opened(file) as elf:
        return (*(segment.get_interp_name() for segment in elf.iter_segments("PT_INTERP")),
                *(tag.needed for segment in elf.iter_segments("PT_DYNAMIC")
                  for tag in segment.iter_tags("DT_NEEDED")))


def addresses_of(file: Path, offsets: list[int]) -> list[int]:
    """Returns the link-time address of each file offset that is loaded."""
    with _opened(file) as elf:
        segments = list(elf.iter_segments("PT_LOAD"))
    return [segment["p_vaddr"] + offset - segment["p_offset"] for offset in offsets
            for segment in segments if 0 <= offset - segment["p_offset"] < segment["p_filesz"]]


def offset_of(file: Path, address: int) -> int | None:
    """Returns where the file holds what is loaded at a link-time address."""
    with _opened(file) as elf:
        return next(elf.address_offsets(address), None)


def function_names(file: Path) -> set[str]:
    with _opened(file) as elf:
        return {symbol.name for table in elf.iter_sections("SHT_SYMTAB")
                for symbol in table.iter_symbols() if symbol["st_info"]["type"] == "STT_FUNC"}
