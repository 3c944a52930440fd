"""The expected values that a subject prints: tab-separated lines of "@LABEL NAME VALUE..."."""

import re

Datum = int | str  # strings keep their quotes
Hit = dict[str, Datum]


def parse_datum(text: str) -> Datum:
    return int(text, 0) if re.fullmatch(r"-?(0|[1-9][0-9]*)|0x[0-9a-f]+", text) else text


def normal_name(expression: str) -> str:
    return "".join(expression.split())


def parse_records(stdout: str) -> dict[str, list[Hit]]:
    """Returns the hits of each label, in order."""
    records: dict[str, list[Hit]] = {}
    for line in stdout.split("\n"):
        if line.startswith("@"):
            label, *items = line[1:].split("\t")
            records.setdefault(label, []).append(
                {normal_name(name): parse_datum(text)
                 for name, text in zip(items[::2], items[1::2])})
    return records


def without_addresses(stdout: str) -> str:
    """Drops the values in hex, which may differ between two unharmed runs."""
    return re.sub(r"\t0x[0-9a-f]+", "\t", stdout)
