"""A trace's hits, as plain values."""

import ctypes
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _library as lib
from ._library import Fields


@dataclass(frozen=True)
class Frame:
    function: str | None
    file: str | None
    line: int | None
    object: str | None  # the program, library or module; None for the kernel
    address: int
    inlined: bool  # into the next frame


@dataclass(frozen=True)
class Hit:
    event: str
    label: str  # its place, for people
    spec: int  # its index in the plan
    file: str | None
    line: int | None
    values: dict[str, Any]  # without the missing ones; a missing element is None
    missing: dict[str, str]  # the reason for each key, or path such as "box.sides[2]"
    cut: list[str]  # the keys of what a limit has shortened
    stack: list[Frame]
    stack_end: str | None  # why no further frame follows
    count: int = 1  # in a tally, how many had these values; it has none of what follows
    time_ns: int | None = None  # as time.monotonic_ns() counts
    pid: int | None = None
    tid: int | None = None
    cpu: int | None = None
    comm: str | None = None
    # For a key with no value here: the line that this call last had one at, and that value.
    earlier: dict[str, tuple[int, Any]] = field(default_factory=dict)


def _bytes(datum: Fields) -> bytes:
    return ctypes.string_at(datum["text"], datum["size"]) if datum["size"] else b""


def _text(datum: Fields) -> str:
    return os.fsdecode(_bytes(datum))


# enum pp_datum_kind
KINDS = """missing null signed unsigned hex character nanoseconds bool address float name digits
           string bytes record array earlier""".split()
SCALARS: dict[str, Callable[[Fields], Any]] = {
    **dict.fromkeys(["unsigned", "hex", "character", "nanoseconds", "address"],
                    lambda datum: datum["number"]),
    "null": lambda datum: None, "signed": lambda datum: ctypes.c_int64(datum["number"]).value,
    "bool": lambda datum: bool(datum["number"]), "float": lambda datum: datum["real"],
    "digits": lambda datum: int(_text(datum)), "name": _text, "string": _text, "bytes": _bytes}


class _Values:
    def __init__(self, data: list[Fields]) -> None:
        self.missing: dict[str, str] = {}
        self.cut: dict[str, None] = {}  # an ordered set
        self.plain = self._record([each for each in data if KINDS[each["kind"]] != "earlier"],
                                  None, "")
        self.earlier = {each["name"]: (each["number"], value)
                        for each in data if KINDS[each["kind"]] == "earlier"
                        for value in self._record(lib.read_array("datum", each["members"], 1),
                                                  None, "").values()}

    def _record(self, members: list[Fields], key: str | None, prefix: str) -> dict[str, Any]:
        named = [(each, self._value(each, key or each["name"], prefix + each["name"]))
                 for each in members]
        return {each["name"]: value for each, value in named if KINDS[each["kind"]] != "missing"}

    def _value(self, datum: Fields, key: str, path: str) -> Any:
        kind = KINDS[datum["kind"]]
        if datum["is_cut"]:
            self.cut[key] = None
        if kind == "missing":
            self.missing[path] = _text(datum)
            return None
        if kind in SCALARS:
            return SCALARS[kind](datum)
        members = lib.read_array("datum", datum["members"], datum["size"])
        if kind == "record":
            return self._record(members, key, f"{path}.")
        return [self._value(each, key, f"{path}[{index}]") for index, each in enumerate(members)]


def read_hit(address: int) -> Hit:
    """Copies a struct pp_hit."""
    [hit] = lib.read_array("hit", address, 1)
    values = _Values(lib.read_array("datum", hit["values"], hit["value_count"]))
    stack = [Frame(line=each.pop("line") or None, **each)
             for each in lib.read_array("frame", hit["frames"], hit["frame_count"])]
    origin = {"count": hit["count"]} if hit["count"] else {
        "time_ns": hit["time"], **{key: hit[key] for key in ("pid", "tid", "cpu", "comm")}}
    return Hit(hit["event"], hit["label"], hit["spec"], hit["file"], hit["line"] or None,
               values.plain, values.missing, list(values.cut), stack, hit["stack_end"],
               earlier=values.earlier, **origin)
