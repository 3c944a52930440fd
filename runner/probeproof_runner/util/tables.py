"""Reads the TOML files that users write. A mistake names the file, the key and the cause."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NoReturn

from .errors import UsageError

SCHEMA = 1
TYPE_NAMES = {str: "a string", bool: "true or false", int: "an integer", dict: "a table"}

# A type, a tuple of alternatives, or a list that holds the shape of each item.
Shape = type | tuple["Shape", ...] | list["Shape"]


def fail(where: str, key: str, cause: str) -> NoReturn:
    raise UsageError(f"{where}: key '{key}': {cause}")


def read_toml(path: Path) -> dict[str, Any]:
    """Returns the file's table without its `schema` key."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path}: {error}") from None
    schema = table.pop("schema", None)
    if type(schema) is not int or schema != SCHEMA:
        fail(str(path), "schema", f"must be {SCHEMA}" + (", and is missing" * (schema is None)))
    return table


def _fits(value: object, shape: Shape) -> bool:
    if isinstance(shape, tuple):
        return any(_fits(value, choice) for choice in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    return type(value) is shape


def _describe(shape: Shape) -> str:
    if isinstance(shape, tuple):
        return " or ".join(map(_describe, shape))
    if isinstance(shape, list):
        return f"an array (each item {_describe(shape[0])})"
    return TYPE_NAMES[shape]


def _hint(word: str, choices: Collection[str]) -> str:
    near = difflib.get_close_matches(word, choices, n=1)
    return f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(sorted(choices))}"


def check_shape(where: str, table: Mapping[str, object], shapes: Mapping[str, Shape]) -> None:
    for key, value in table.items():
        if key not in shapes:
            fail(where, key, f"unknown key; {_hint(key, shapes)}")
        if not _fits(value, shapes[key]):
            fail(where, key, f"must be {_describe(shapes[key])}")
        if any("\0" in item for item in (value if isinstance(value, list) else [value])
               if isinstance(item, str)):
            fail(where, key, "holds a NUL character, which no command line can")


def check_present(where: str, table: Mapping[str, object], *keys: str) -> None:
    for key in keys:
        if not table.get(key):
            fail(where, key, "is missing or empty")


def check_choice(where: str, key: str, word: str, choices: Collection[str]) -> None:
    if word not in choices:
        fail(where, key, f"'{word}' is unknown; {_hint(word, choices)}")
