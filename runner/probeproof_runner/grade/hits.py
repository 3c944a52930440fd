"""Compares the hits that came with those that the subject recorded."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from .results import Row


@dataclass(frozen=True)
class Leeway:
    """How far the hits may stray from the records. By default, not at all."""

    missing: int = 0  # records that may have no hit
    surplus: frozenset[int] = frozenset()  # the indexes of the hits that may have no record
    any_order: bool = False


def count_is_allowed(count: int, wanted: int, leeway: Leeway) -> bool:
    return wanted - leeway.missing <= count <= wanted + len(leeway.surplus)


def _agrees(seen: Row, expected: Row) -> bool:
    return all(got is None or got == wanted for got, wanted in zip(seen, expected))


def _first_unmatched(seen: Sequence[Row], expected: Sequence[Row], any_order: bool) -> int | None:
    """Gives each hit a record of its own, and returns the first that gets none."""
    remaining = list(expected)
    # Out of order, a hit that lacks values must not take the only record that fits another.
    order = sorted(range(len(seen)), key=lambda index: any_order and seen[index].count(None))
    for index in order:
        found = next((at for at, row in enumerate(remaining) if _agrees(seen[index], row)), None)
        if found is None:
            return index
        del remaining[found if any_order else 0:found + 1]
    return None


def _first_misfit(seen: Sequence[Row], expected: Sequence[Row],
                  surplus: frozenset[int]) -> int | None:
    """Gives each record a hit in order, passing over only those in `surplus`."""
    matched = {0}  # how many records the hits so far can have accounted for
    for index, row in enumerate(seen):
        advanced = {count + 1 for count in matched
                    if count < len(expected) and _agrees(row, expected[count])}
        matched = advanced | matched if index in surplus else advanced
        if not matched:
            return index
    if len(expected) in matched:
        return None
    return next(index for index, (row, wanted) in enumerate(zip_longest(seen, expected))
                if wanted is None or not _agrees(row, wanted))


def first_wrong_hit(seen: Sequence[Row], expected: Sequence[Row], leeway: Leeway) -> int | None:
    """Returns the index of a hit with a value that the subject did not hold.

    The count must be allowed. Where it is exact, no leeway but that of order applies.
    """
    if len(seen) > len(expected):
        return _first_misfit(seen, expected, leeway.surplus)
    if len(seen) < len(expected) or leeway.any_order:
        return _first_unmatched(seen, expected, leeway.any_order)
    return _first_misfit(seen, expected, frozenset())
