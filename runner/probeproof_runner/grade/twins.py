"""Raw twins: probes that no resolver makes, put right on a fault that ours steps around."""

from pathlib import Path

from ..util import elf
from ..util.errors import RunnerError
from .results import Result

RAW = "raw"  # their target
SIGNS = ("harmed", "miscounted", "wrong")
PRESENT = "this kernel has the fault: "
ABSENT = "this kernel lacks the fault: "


def raw_definition(spec: str, program: Path) -> str:
    """Takes "ADDRESS[%return] [ARGUMENT...]". Only the address changes, to its file offset."""
    point, _, arguments = spec.partition(" ")
    address = point.removesuffix("%return")
    offset = elf.offset_of(program, int(address, 16))
    if offset is None:
        raise RunnerError(f"{program} loads nothing at {address}")
    kind = "p" if address == point else "r"
    return f"{kind}:twin /{program.name}:{offset:#x} {arguments}".strip()


def interpret(result: Result, fault: str) -> None:
    """A twin passes either way, and says which. A kernel may also mend a fault by refusing."""
    found = f"; {result.message}" * bool(result.message)
    if result.verdict in SIGNS:
        result.set(result.verdict, PRESENT + fault + found, passed=True)
        result.known, result.cause = "kernel", fault
    elif result.verdict in ("right", "rejected"):
        result.set(result.verdict, ABSENT + fault + found, passed=True)


def is_twin(result: Result) -> bool:
    return PRESENT in result.message or ABSENT in result.message
