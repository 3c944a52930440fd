"""The records in a bundle's output, and how a console log of them becomes a report again.

A record is "# record LENGTH CHECKSUM JSON". Number 0 describes the run, and each other a check.
"""

import json
import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from ..grade.results import Result
from ..grade.tracefs import Tracefs
from ..util.tables import SCHEMA

RECORD = re.compile(rb"# record (\d{1,9}) ([0-9a-f]{8}) (?=\{)")
# As in "[   12.345678] " or "<4>[   12.345678][  T123] ".
KERNEL_MESSAGE = re.compile(rb"(<\d+>)?\[ *\d+\.\d{6}\]")
SENT = ("id", "topic", "case", "build", "ordinary", "reason", "spec", "definitions", "cautions")
SENT_IF_DECIDED = ("message", "known", "cause")
KEPT_LINES = 200  # of the console, where results are missing


class BadLog(Exception):
    pass


def report_members(seed: int, resolver: str, resolver_version: str, arch: str,
                   versions: Mapping[str, str]) -> dict[str, object]:
    return {"schema": SCHEMA, "seed": seed, "resolver": resolver or "probeproof probe",
            "resolver_version": resolver_version, "arch": arch,
            "versions": {name: text for name, text in versions.items()
                         if name not in ("kernel", "qemu")}}


def result_members(result: Result, decided: bool) -> dict[str, object]:
    """A serial console is slow, so what is empty or only of use on the host stays behind."""
    members = {name: value for name in SENT + SENT_IF_DECIDED * decided
               if (value := getattr(result, name))}
    return members | {"verdict": result.verdict, "passed": result.passed} if decided else members


def _whole(line: bytes) -> bytes | None:
    for head in RECORD.finditer(line):
        body = line[head.end():head.end() + int(head[1])]
        if zlib.adler32(body) == int(head[2], 16):
            return body
    return None


def _spliced(broken: bytes, rest: bytes) -> bytes | None:
    """Mends a record that was interrupted once, by anything. Its length tells where."""
    if (head := RECORD.search(broken)) and rest.endswith(b"}"):
        return _whole(broken[:max(0, head.end() + int(head[1]) - len(rest))] + rest)
    return None


def _records(log: bytes) -> Iterator[bytes]:
    """The kernel writes its messages to a console at any moment, even in the middle of a line."""
    begun = broken = b""
    for line in re.split(rb"[\r\n]+", log.replace(b"\0", b"")):
        if body := _whole(line) or _whole(begun + line) or _spliced(broken, line):
            begun = broken = b""
            yield body
            continue
        message = KERNEL_MESSAGE.search(line)
        begun = begun + line[:message.start()] if message else b""
        broken = line if RECORD.search(line) else broken


def is_log(data: bytes) -> bool:
    return not data.lstrip().startswith(b"{") and any(_records(data))


def _lost(count: int, found: int) -> dict[str, object]:
    return {"id": "bundle/missing", "topic": "bundle", "case": "missing", "build": "",
            "verdict": "lost", "passed": False,
            "message": f"the log has no whole record of {count - found} of the {count} checks"}


def read_log(log: bytes) -> dict[str, Any]:
    """Returns the run as the document of a report.json, which the caller must check."""
    try:
        runs: list[dict[str, Any]] = []
        results: dict[int, dict[str, Any]] = {}
        for record in map(json.loads, _records(log)):
            if number := record.pop("number"):
                results[number] = record
            else:
                runs.append(record)
        if len(runs) != 1:
            raise BadLog(f"it holds {len(runs)} runs of a bundle; give each its own file" if runs
                         else "the start of the bundle's output is missing or damaged")
        (run,) = runs
        cut = len(results) < run["count"]
        part = {"arch": run["arch"], "kernel": run["kernel"], "output": Tracefs.name}
        tail = b"\n".join(log.split(b"\n")[-KEPT_LINES:]).decode(errors="replace")
        return run | {
            "rates": [],
            "guests": [part | {"versions": run["versions"] | {"kernel": run["kernel"]},
                               "console": tail * cut, "broken": cut}],
            "results": [result | part for result in (
                *results.values(), *[_lost(run["count"], len(results))] * cut)]}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise BadLog(f"a record is not a bundle's: {error}") from None
