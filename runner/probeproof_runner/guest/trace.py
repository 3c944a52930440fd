"""Reads probe hits from the kernel: the text of `trace`, or raw records and their formats."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from .records import Datum, Hit, parse_datum

# TASK-THREAD (PROCESS) [CPU] FLAGS TIME: EVENT: (PLACE)
HEADER = re.compile(r"^.*?-(\d+) +(?:\((?: *(\d+)|-+)\) +)?\[\d+\] (?:\S+ +)? *\d+\.\d+: +(\w+): "
                    r"\([^)\n]*\)", re.MULTILINE)
ARGUMENT = re.compile(r' (\w+)=(".*?"(?= \w+=|$)|\S*)', re.DOTALL)
FIELD = re.compile(r"field:(.*) (\w+)(\[\d*\])?;\s+offset:(\d+);\s+size:(\d+);\s+signed:(\d)")


def parse_trace(text: str) -> Iterator[tuple[int, str, Hit]]:
    """Yields each hit's process id, event and values. Without record-tgid, the id is a thread's."""
    parts = HEADER.split(text)
    for thread, process, event, rest in zip(*(parts[start::4] for start in range(1, 5))):
        yield int(process or thread), event, {
            name: parse_datum(value) for name, value in ARGUMENT.findall(rest.rstrip("\n"))}


def dropped_records(text: str) -> int:
    counts = re.search(r"entries-in-buffer/entries-written: (\d+)/(\d+)", text)
    return int(counts[2]) - int(counts[1]) if counts else 0


def missed_hits(profile: str) -> Counter[str]:
    """Reads kprobe_profile, which has a line of "EVENT HITS MISSES" for each site."""
    missed: Counter[str] = Counter()
    for event, count in re.findall(r"^ *(\S+) +\d+ +([1-9]\d*)$", profile, re.MULTILINE):
        missed[event] += int(count)
    return missed


@dataclass(frozen=True)
class Field:
    name: str
    offset: int
    size: int
    signed: bool
    string: bool


@dataclass(frozen=True)
class Format:
    event: str
    fields: list[Field]


def parse_formats(text: str) -> dict[int, Format]:
    """Reads events' `format` files, one after another, into a table by event id."""
    parts = re.split(r"^name: (\w+)\nID: (\d+)\n", text, flags=re.MULTILINE)
    return {int(number): Format(event, [
        Field(name, int(offset), int(size), signed == "1", kind.startswith("__data_loc"))
        for kind, name, _, offset, size, signed in FIELD.findall(body)
        if not name.startswith(("common_", "__probe_"))])
        for event, number, body in zip(parts[1::3], parts[2::3], parts[3::3])}


def decode_sample(raw: bytes, formats: Mapping[int, Format], big_endian: bool) -> tuple[str, Hit]:
    """Returns the event and the values of a raw record, as `trace` would show them."""
    order: Literal["big", "little"] = "big" if big_endian else "little"

    def decode(field: Field) -> Datum:
        number = int.from_bytes(raw[field.offset:][:field.size], order, signed=field.signed)
        if not field.string:
            return number
        length, start = divmod(number, 1 << 16)
        text = raw[start:][:length].partition(b"\0")[0].decode(errors="replace")
        return f'"{text}"' if length else "(fault)"

    layout = formats[int.from_bytes(raw[:2], order)]
    return layout.event, {field.name: decode(field) for field in layout.fields}
