"""What an image answers. The C headers describe each field under the same name."""

from dataclasses import dataclass

from .types import Type


@dataclass(frozen=True)
class Value:
    name: str  # of its field in the event
    text: str  # what was asked for
    type: Type  # before any cast
    size: int
    elements: int
    is_signed: bool
    is_string: bool


@dataclass(frozen=True)
class Site:
    definition: str | None  # None only when resolving for BPF what tracefs cannot express
    group: str
    event: str
    is_return: bool
    address: int
    function: str | None
    inlined: bool
    symbol: str | None
    symbol_offset: int
    file: str | None
    line: int | None
    quirks: list[str]
    values: list[Value]


@dataclass(frozen=True)
class Omission:
    value: str | None  # None when the whole site is left out
    address: int
    reason: str
    message: str
    hint: str | None


@dataclass(frozen=True)
class Caution:
    code: str
    address: int
    message: str


@dataclass(frozen=True)
class Resolution:
    spec: str
    kind: str  # "kprobe", "uprobe", "fprobe" or "tprobe"
    sites: list[Site]
    omitted: list[Omission]
    cautions: list[Caution]
    notes: list[str]


@dataclass(frozen=True)
class Report:
    """What a plan leaves out of one spec, and what may be off."""

    spec: str
    omitted: list[Omission]
    cautions: list[Caution]
    notes: list[str]


@dataclass(frozen=True)
class Line:
    file: str
    line: int
    number: int  # for a spec: counted from the function, if one was named


@dataclass(frozen=True)
class Variable:
    name: str
    type_name: str
    scope: str  # "parameter", "local" or "global"
    reason: str | None  # why it cannot be fetched
    message: str | None

    @property
    def fetchable(self) -> bool:
        return self.reason is None


@dataclass(frozen=True)
class SiteVariables:
    address: int
    variables: list[Variable]


@dataclass(frozen=True)
class Call:
    function: str  # the caller
    address: int
    kind: str  # "direct", "indirect" or "tail"
    target: str | None  # demangled
    symbol: str | None
    file: str | None
    line: int | None
    spec: str | None  # probes just this instruction
    reason: str | None  # why no spec does
