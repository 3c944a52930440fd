"""Limits on the shares of cautions and refusals, so that neither can be used to pass a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..generated.totals import count_values, live_checks
from ..grade.results import Result

CAUTIONED_CEILING = 0.15
# Generated programs have more loops than the written cases.
GENERATED_CAUTIONED_CEILING = 0.30
UNDECIDED_CEILING = 0.01
FIRED_FLOOR = 0.70
COMPARED_FLOORS = {"unoptimised": 0.70, "optimised": 0.35}
# A share of fewer than these says little, and is not enforced.
ENOUGH_SITES = 15
ENOUGH_VALUES = 150


@dataclass(frozen=True)
class Share:
    name: str  # of the guest and the output
    what: str
    count: int
    total: int
    floor: float = 0
    ceiling: float = 1

    @property
    def passed(self) -> bool:
        return self.floor * self.total <= self.count <= self.ceiling * self.total

    def __str__(self) -> str:
        bound = (f"; at least {100 * self.floor:.3g}% needed" * (self.floor > 0)
                 + f"; at most {100 * self.ceiling:.3g}% allowed" * (self.ceiling < 1))
        return (f"{self.name}: {self.count} of {self.total} {self.what} "
                f"({self.count / self.total:.1%}{bound})")


def _sites(results: Sequence[Result]) -> int:
    """The checks of one point in one build differ only in their values, and count once."""
    return len({(each.guest, each.topic, each.case, each.build, each.spec.partition(" ")[0])
                for each in results})


def _generated_shares(name: str, results: Sequence[Result], bounded: bool) -> Iterator[Share]:
    sites = _sites(results)
    fired = _sites([each for each in results if each.definitions])
    yield Share(name, "sites fired", fired, sites,
                floor=FIRED_FLOOR * (bounded and sites >= ENOUGH_SITES))
    for kind, floor in COMPARED_FLOORS.items():
        counts = count_values(each for each in results
                              if ("-O0" in each.build) == (kind == "unoptimised"))
        yield Share(name, f"values compared in {kind} builds", live_checks(counts), counts.total(),
                    floor=floor * (bounded and counts.total() >= ENOUGH_VALUES))
    counts = count_values(results)
    enough = bounded and live_checks(counts) >= ENOUGH_VALUES
    yield Share(name, "compared values undecided", counts["undecided"], live_checks(counts),
                ceiling=UNDECIDED_CEILING if enough else 1)


def measure_shares(name: str, results: Sequence[Result], bounded: bool) -> list[Share]:
    ran = [each for each in results if each.verdict != "skipped"]
    generated = any(each.values for each in ran)
    defined = [each for each in ran if each.definitions]
    ceiling = GENERATED_CAUTIONED_CEILING if generated else CAUTIONED_CEILING
    shares = [Share(name, "sites cautioned", _sites([each for each in defined if each.cautions]),
                    _sites(defined),
                    ceiling=ceiling if bounded and _sites(defined) >= ENOUGH_SITES else 1)]
    if generated:
        shares += _generated_shares(name, ran, bounded)
    return [share for share in shares if share.total]
