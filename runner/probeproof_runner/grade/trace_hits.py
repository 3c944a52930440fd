"""Reads trace's JSON lines into hits that can be compared with a subject's records."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..guest.records import Datum, Hit, normal_name
from .cases import Check, Value
from .outputs import READ_ERROR, Observation

UNREADABLE_CONDITION = "the trace counts hits as unreadable: a condition failed to read its value"
MAX_EXACT = 1 << 53
# Every other reason in `missing` is the resolver's, whose answer must account for the gap.
FAILED_READS = ("fault", "not-captured", "corrupt")


def read_lines(text: str) -> list[Any]:
    """Returns the hits. Raises ValueError unless the summary vouches that they are all there."""
    *hits, last = [json.loads(line) for line in text.split("\n") if line] or [{}]
    if not (summary := last.get("summary")):
        raise ValueError("the trace ends without a summary")
    for kind in ("lost", "throttled"):
        if summary.get(kind):
            raise ValueError(f"the trace counts {summary[kind]} hits as {kind}")
    if summary.get("unreadable"):
        raise ValueError(UNREADABLE_CONDITION)
    if summary["hits"] != len(hits):
        raise ValueError(f"the trace counts {summary['hits']} hits, and shows {len(hits)}")
    return hits


def _leaves(path: str, shown: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(shown, dict):
        for name, member in shown.items():
            yield from _leaves(f"{path}.{name}", member)
    elif isinstance(shown, list):
        for index, element in enumerate(shown):
            yield from _leaves(f"{path}[{index}]", element)
    else:
        yield path, shown


def _holds(outer: str, path: str) -> bool:
    return path == outer or path.startswith((f"{outer}.", f"{outer}["))


def _key(argument: str, keys: Sequence[str]) -> str | None:
    """A case may name a value as tracefs does, by the last name in its text."""
    if argument in keys:
        return argument
    found = [key for key in keys
             if not argument or re.findall(r"[A-Za-z_]\w*", key)[-1:] == [argument]]
    return found[0] if found else None


class HitReader:
    def __init__(self, check: Check, common: Observation, enumerators: Mapping[str, int]) -> None:
        self.check, self.common, self.enumerators = check, common, enumerators
        self.record: Hit = next(iter(common.records.get(check.hits, ())), {})
        self.columns = check.columns(self.record)

    def observe(self, lines: Sequence[Any]) -> Observation:
        hits = [self._hit(line) for line in lines]
        # With no value to compare, a failed read would not show.
        faults = [f"{path} is missing: {reason}" for line in lines if not self.columns
                  for path, reason in line.get("missing", {}).items() if reason in FAILED_READS]
        return replace(self.common, hits=hits, error=self.common.error or next(iter(faults), ""))

    def _datum(self, shown: Any, column: Value) -> Datum:
        """Text that spells a number is that number, unless the subject recorded text."""
        if isinstance(self.record.get(normal_name(column.recorded)), str):
            return f'"{shown if isinstance(shown, str) else json.dumps(shown)}"'
        if isinstance(shown, int):
            return int(shown) if abs(shown) <= MAX_EXACT else f"({shown}, which readers round)"
        if not isinstance(shown, str):
            return json.dumps(shown)
        if re.fullmatch(r"0x[0-9a-f]+", shown) or (re.fullmatch(r"-?[1-9][0-9]*", shown)
                                                   and abs(int(shown)) > MAX_EXACT):
            return int(shown, 0)
        return self.enumerators.get(shown, f'"{shown}"')

    def _read(self, line: Any, key: str, leaves: Mapping[str, Any], column: Value) -> Datum | None:
        path = key + column.member
        for where, reason in line.get("missing", {}).items():
            if _holds(where, path):
                return f"({reason})" if reason in FAILED_READS else None
        if key in line.get("cut", ()):
            return "(cut)"
        if column.member:
            return self._datum(leaves[path], column) if path in leaves else "(no such member)"
        return self._datum(line["values"][key], column) if key in line["values"] else None

    def _hit(self, line: Any) -> Hit:
        keys = [*line["values"], *line.get("missing", ())]
        leaves = dict(leaf for pair in line["values"].items() for leaf in _leaves(*pair))
        hit = {column.argument + column.member: datum for column in self.columns
               if (key := _key(column.argument, keys)) is not None
               and (datum := self._read(line, key, leaves, column)) is not None}
        for value in self.check.values:
            if value.whole and (key := _key(value.argument, keys)) is not None:
                recorded = {key + column.member for column in self.columns}
                for path in leaves.keys() - recorded - line.get("missing", {}).keys():
                    if _holds(key, path):
                        return {READ_ERROR: f"(shows {path}, which the subject does not record)"}
        return hit
