"""The result of one check on one kernel, as reports show it."""

from dataclasses import dataclass, field

from ..guest.records import Datum

VERDICTS = ("right", "inexact", "refused", "skipped", "undecided", "wrong", "miscounted",
            "rejected", "harmed", "unstable", "error", "lost")

# One hit's values in the check's order; None stands for a value that was left out.
Row = list[Datum | None]


@dataclass
class Result:
    id: str
    topic: str
    case: str
    build: str
    arch: str
    kernel: str  # the suite
    output: str
    ordinary: bool = False
    verdict: str = "error"
    passed: bool = False
    reason: str = ""  # the resolver's code for a refusal
    message: str = ""
    known: str = ""  # whose fault an entry of known.toml says that this is
    cause: str = ""  # of a known or undecided fault, in a few words that its likes share
    quirks: list[str] = field(default_factory=list)  # the workarounds that shaped the probe
    case_file: str = ""
    sources: list[str] = field(default_factory=list)
    spec: str = ""
    resolver_command: str = ""
    definitions: list[str] = field(default_factory=list)
    cautions: dict[str, str] = field(default_factory=dict)  # a message, by code
    needless_caution: bool = False  # the count was exact, and the case asked for no such caution
    expected: list[Row] = field(default_factory=list)
    seen: list[Row] = field(default_factory=list)
    repeat: str = ""
    # For a site of a generated program: each value's verdict, or the reason for its refusal.
    values: dict[str, str] = field(default_factory=dict)
    gdb_agrees: bool = False  # gdb too reads a wrong value at that address
    gdb_confirms: bool = False  # it reads the same one at its own breakpoint, and no quirk applied

    def set(self, verdict: str, message: str = "", *, passed: bool = False) -> None:
        self.verdict, self.message, self.passed = verdict, message, passed

    @property
    def guest(self) -> str:
        return f"{self.arch}-{self.kernel}"
