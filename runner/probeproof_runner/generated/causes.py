"""Names the kind of fault behind a value that gdb reads wrongly too."""

from collections.abc import Collection, Sequence

from ..guest.records import Datum
from .blame import FAULT, Column, Reading, WrongValue

UNWRITTEN = "a stack slot is named before it is written"
BAD_ADDRESS = "the location leads to an unmapped address"
HIGH_BITS = "the low bits are right, and the high bits are not"
MOVED_STORE = "a store to memory is on the other side of the line, or gone"
OTHER_TIME = "the location has the variable's earlier or later value"
OTHER_SLOT = "a stack slot holds something else"
OTHER_VALUE = "a register, constant or formula gives something else"


def _share_low_byte(seen: Datum | None, held: Datum | None) -> bool:
    return isinstance(seen, int) and isinstance(held, int) and not (seen ^ held) & 0xff


def cause_of(value: WrongValue, readings: Sequence[Reading], places: Column,
             ever_held: Collection[Datum]) -> str:
    """Takes the first sign that fits.

    `readings` differ in what filled the stack. `places` has "stack" or "memory" for each hit at
    which gdb found the value there, and `ever_held` the variable's values at all of its sites.
    """
    first, *others = (list(each.at_our_addresses) for each in readings)
    hits = value.wrong_hits
    if any(other != first for other in others):
        return UNWRITTEN
    if FAULT in first:
        return BAD_ADDRESS
    if hits and len(value.seen) == len(value.held) and all(
            _share_low_byte(value.seen[hit], value.held[hit]) for hit in hits):
        return HIGH_BITS
    if "memory" in places:
        return MOVED_STORE
    if all(value.seen[hit] in ever_held for hit in hits):
        return OTHER_TIME
    return OTHER_SLOT if "stack" in places else OTHER_VALUE
