"""Decides whose fault a wrong value is, from what gdb reads. docs/generated.md has the rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..guest.records import Datum

Column = Sequence[Datum | None]  # one value at each hit; None where there was none
FAULT = "(fault)"


@dataclass(frozen=True)
class Reading:
    """What gdb read in one run."""

    at_our_addresses: Column
    at_its_own: Column  # at its own breakpoint for the line


@dataclass(frozen=True)
class WrongValue:
    seen: Column
    held: Column
    corrected: bool = False  # a quirk shaped the site
    # Could a better address for the same point exist? Not if gdb stops at a later statement.
    same_point: bool = True

    def _is_wrong(self, hit: int, value: Datum | None) -> bool:
        """If the counts differ, hits cannot be paired with records, so any record will do."""
        if value is None:
            return False
        return value != self.held[hit] if len(self.seen) == len(self.held) else (
            value not in self.held)

    @property
    def wrong_hits(self) -> list[int]:
        return [hit for hit, value in enumerate(self.seen) if self._is_wrong(hit, value)]

    def _repeats(self, values: Column) -> bool:
        """Does `values` equal what the probe saw, at every hit where the probe was wrong?"""
        hits = self.wrong_hits or [hit for hit, ours in enumerate(self.seen) if ours is not None]
        return len(values) == len(self.seen) and bool(hits) and all(
            values[hit] == (FAULT if str(self.seen[hit]).startswith("(error") else self.seen[hit])
            for hit in hits)

    def _is_narrow(self, hit: int) -> bool:
        return all(isinstance(value, int) and abs(value) < 256
                   for value in (self.seen[hit], *self.held[hit:hit + 1]))

    def is_repeated(self, readings: Sequence[Reading]) -> bool:
        """Does every run read just what the probe saw, at our addresses?"""
        return all(self._repeats(each.at_our_addresses) for each in readings)

    def _is_among(self, values: Column) -> bool:
        """A probe on a branch fires for one way only, and gdb stops for both."""
        rest = iter(values)
        return (len(values) > len(self.seen) and all(ours in rest for ours in self.seen)
                and not all(map(self._is_narrow, self.wrong_hits)))

    def misdescribed(self, readings: Sequence[Reading]) -> bool:
        """Does the debug information give a wrong value at our addresses too?

        A wrong location often holds an address or old stack, which differs from run to run. Only a
        few bits of that can be right by chance.
        """
        runs = [each.at_our_addresses for each in readings
                if len(each.at_our_addresses) == len(self.seen)]
        if any(map(self._repeats, runs)) or any(self._is_among(each.at_our_addresses)
                                                for each in readings):
            return True
        hits = self.wrong_hits
        others = [hit for hit in hits if not any(self._is_wrong(hit, run[hit]) for run in runs)]
        return bool(hits) and 2 * len(others) <= len(hits) and all(
            self._is_narrow(hit) and runs[0][hit] is not None for hit in others)

    def blame(self, readings: Sequence[Reading]) -> str:
        """Returns "compiler", "undecided", or "wrong" for a fault of the resolver."""
        own = [each.at_its_own for each in readings]
        if not self.corrected and own and all(map(self._repeats, own)):
            return "compiler"
        if self.same_point and own and all(list(values) == list(self.held) for values in own):
            return "wrong"
        return "undecided" if self.misdescribed(readings) else "wrong"
