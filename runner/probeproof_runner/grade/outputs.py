"""The interface between grading and the outputs (tracefs, BPF and trace)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..distro.kernels import Kernel
from ..guest.agent import Run, harm
from ..guest.records import Hit, parse_records
from ..host.subjects import Built
from .cases import Check
from .resolver import Answer, Request, Resolver

# What a hit holds in place of its values. No argument can have such a name.
READ_ERROR = "(error)"
NO_VALUES = "(no values)"


@dataclass(frozen=True, eq=False)
class Probe:
    check: Check
    request: Request
    answer: Answer


@dataclass(frozen=True)
class Trial:
    """A private copy of a subject, run once without its probes and once with them all."""

    built: Built
    args: tuple[str, ...]  # the seed comes first
    probes: Sequence[Probe]


@dataclass
class Observation:
    """What happened to one probe. Each problem is a message, or empty."""

    error: str = ""
    harmed: str = ""
    rejected: str = ""
    hits: list[Hit] = field(default_factory=list)
    records: dict[str, list[Hit]] = field(default_factory=dict)  # the subject's, by label
    missed: int | None = 0  # as the kernel counted them; None if it lost some and kept no count
    exact_hits: frozenset[int] = frozenset()  # indexes of hits known to be from uncautioned sites


def compare_runs(plain: Run, probed: Run) -> Observation:
    """Returns what a trial's two runs say for all its probes."""
    error = f"without probes the subject {plain.ending}:\n{plain.output[-500:]}"
    return Observation(error if plain.status else "", harm(plain, probed),
                       records=parse_records(probed.output))


class Output(Protocol):
    name: str
    # Reasons that cases may allow, but which are no excuse for this output.
    no_excuse: frozenset[str]
    # The share of ordinary requests that must be right: on each guest, and over all seven.
    guest_rate: float
    overall_rate: float

    def skip_reason(self, check: Check, resolver: Resolver) -> str:
        """Says why this output cannot run the check, or returns ""."""

    def resolve(self, request: Request, resolver: Resolver) -> Answer:
        ...

    def fire(self, kernel: Kernel, trials: Sequence[Trial]) -> dict[Probe, Observation]:
        """Runs all trials on one boot. Raises GuestLost."""
