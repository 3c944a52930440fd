"""Reads the report.json of an earlier run, or the log of a bundle's.

Within a schema, keys are only ever added. So a key that the file lacks takes its default, and one
that this release does not know is ignored.
"""

import json
from collections.abc import Callable, Hashable
from dataclasses import MISSING, fields
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

from ..grade.results import VERDICTS, Result
from ..grade.settings import OUTPUTS
from ..util.errors import RunnerError
from ..util.tables import SCHEMA
from .bundle_log import BadLog, is_log, read_log
from .report import Part, Rate, Report, measure_rates

Record = TypeVar("Record", Report, Part, Rate, Result)
# These have defaults while a check runs, but mean nothing when guessed.
NEVER_DEFAULT = ("verdict", "passed")


class _Damaged(Exception):
    pass


def _type_test(kind: Any) -> Callable[[Any], bool]:
    """Returns a function that says whether a JSON value is of the annotated type."""
    tests = [_type_test(argument) for argument in get_args(kind)]
    if get_origin(kind) is list:
        return lambda value: type(value) is list and all(map(tests[0], value))
    if get_origin(kind) is dict:
        return lambda value: type(value) is dict and all(map(tests[1], value.values()))
    kinds = get_args(kind) if isinstance(kind, UnionType) else (
        (int, float) if kind is float else (kind,))
    return lambda value: type(value) in kinds


@cache
def _keys(record: Any) -> list[tuple[str, Callable[[Any], bool], bool]]:
    """Returns each field's name, the test of its type, and whether it must be there."""
    return [(each.name, _type_test(each.type),
             each.name in NEVER_DEFAULT or each.default is each.default_factory is MISSING)
            for each in fields(record)]


def _read(record: type[Record], where: str, table: object, **given: Any) -> Record:
    if not isinstance(table, dict):
        raise _Damaged(f"{where} is not an object")
    for name, fits, required in _keys(cast(Hashable, record)):
        if name in given or not (required or name in table):
            continue
        if name not in table:
            raise _Damaged(f"{where} has no '{name}'")
        if not fits(table[name]):
            raise _Damaged(f"'{name}' of {where} has the wrong type")
        given[name] = table[name]
    return record(**given)


def _entries(document: dict[str, Any], key: str) -> list[tuple[str, object]]:
    if not isinstance(document.get(key), list):
        raise _Damaged(f"'{key}' is missing or not an array")
    return [(f"{key}[{number}]", entry) for number, entry in enumerate(document[key])]


def _report(document: dict[str, Any]) -> Report:
    report = _read(Report, "the report", document,
                   parts=[_read(Part, *entry, results=[])
                          for entry in _entries(document, "guests")],
                   rates=[_read(Rate, *entry) for entry in _entries(document, "rates")])
    if not all(0 <= rate.right <= rate.total > 0 and 0 <= rate.minimum <= 1
               for rate in report.rates):
        raise _Damaged("a rate is not a share of its total")
    parts = {part.name: part for part in report.parts}
    seen = set()
    for where, entry in _entries(document, "results"):
        result = _read(Result, where, entry)
        name = f"{result.guest} {result.output}"
        if result.verdict not in VERDICTS:
            raise _Damaged(f"{where} has the unknown verdict '{result.verdict}'")
        if name not in parts:
            raise _Damaged(f"{where} is of {name}, which 'guests' does not list")
        if (name, result.id) in seen:
            raise _Damaged(f"{where} repeats {result.id} on {name}")
        seen.add((name, result.id))
        parts[name].results.append(result)
    if not seen:
        raise _Damaged("it has no results")
    return report


def read_report(path: Path) -> Report:
    try:
        data = path.read_bytes()
        from_log = is_log(data)
        document = read_log(data) if from_log else json.loads(data)
    except OSError as error:
        raise RunnerError(f"{path}: {error.strerror}") from None
    except BadLog as error:
        raise RunnerError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise RunnerError(f"{path}: not valid JSON: {error}; nor does it hold a bundle's "
                          "output") from None
    if not (isinstance(document, dict) and type(document.get("schema")) is int
            and (document["schema"] != SCHEMA or "resolver" in document)):
        raise RunnerError(f"{path}: not the report.json of `probeproof conform`")
    if document["schema"] != SCHEMA:
        raise RunnerError(f"{path}: has schema {document['schema']}, and this release reads "
                          f"reports of schema {SCHEMA}")
    try:
        report = _report(document)
    except _Damaged as error:
        raise RunnerError(f"{path}: damaged report: {error}") from None
    if from_log:
        report.rates = measure_rates(report.parts, OUTPUTS, enforce=False)
    return report
