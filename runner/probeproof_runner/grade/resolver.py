"""Asks a resolver for definitions: our own command, or any that takes perf's flags."""

import json
import re
import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..distro.kernels import Kernel
from ..guest.survey import survey
from ..util.paths import probeproof
from ..util.process import quote
from .twins import RAW, raw_definition

TIMEOUT_S = 300
DEFINITION = re.compile(r"([prft]\d*)(?::(\S+))?\s+(\S+)(.*)")
INEXACT_COUNT = "inexact-count"
MAY_LOSE_HITS = "may-lose-hits"
CAUTIONS = (INEXACT_COUNT, "unchecked", MAY_LOSE_HITS, "replaces-return")
# Behind a wrapper script, a crash shows as a shell's status, or as our handler's message.
FAULT_STATUSES = {128 + number for number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL,
                                              signal.SIGFPE, signal.SIGABRT)}
FAULT_MESSAGE = re.compile(r"^probeproof: (internal error|libdw or libelf faulted)", re.MULTILINE)


@dataclass(frozen=True)
class Request:
    spec: str
    kernel: Kernel
    target: str  # one of cases.TARGETS, or RAW
    file: Path  # the program, library, vmlinux or kallsyms
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Refusal:
    reason: str  # "" when the resolver has no reason codes
    message: str
    what: str = "spec"  # or the part that was left out: "site" or "value"
    name: str = ""  # of the value
    address: int | None = None  # of the site


@dataclass(frozen=True)
class Caution:
    code: str
    address: int
    message: str = ""


@dataclass(frozen=True)
class Answer:
    command: str = ""
    definitions: tuple[str, ...] = ()
    refusals: tuple[Refusal, ...] = ()
    error: str = ""  # the resolver crashed, hung or made no sense
    has_reasons: bool = True
    cautions: tuple[Caution, ...] = ()
    addresses: tuple[int, ...] = ()  # of each definition, if the resolver tells them
    quirks: frozenset[str] = frozenset()  # the workarounds that shaped any site
    events: tuple[str, ...] = ()  # their names, where the definitions do not hold them
    lifted: frozenset[str] = frozenset()  # reasons for which only the other outputs refuse this
    side_probes: tuple[str, ...] = ()  # further places at which a trace stops the program

    def counts_inexactly(self, index: int) -> bool:
        """Was that definition cautioned?"""
        return any(each.code == INEXACT_COUNT and each.address in self.addresses[index:index + 1]
                   for each in self.cautions)


JsonReader = Callable[[str, Any], Answer]  # takes the command and what it printed


def system_flags(request: Request) -> list[str]:
    """Returns the flags that do not name the request's file."""
    return ["--tracefs-readme", str(survey(request.kernel).readme), *request.flags]


def target_flags(request: Request) -> list[str]:
    """Returns the flags that describe the request's target to our own command."""
    facts = survey(request.kernel)
    flags: list[str | Path]
    if request.target == "kallsyms":
        flags = ["--blacklist", facts.blacklist,
                 "--arch", request.kernel.arch, "--kallsyms", request.file]
    elif request.target == "vmlinux":
        flags = ["--blacklist", facts.blacklist, "--kallsyms", facts.kallsyms, "-k", request.file]
    else:
        flags = ["--target-path", f"/{request.file.name}", "-x", request.file]
    return [*map(str, flags), *system_flags(request)]


@dataclass(frozen=True)
class Resolver:
    words: tuple[str, ...] = ()  # empty for our own

    @property
    def own(self) -> bool:
        return not self.words

    def ask(self, request: Request) -> Answer:
        if request.target == RAW:
            return Answer(definitions=(raw_definition(request.spec, request.file),))
        if self.own:
            command = [str(probeproof()), "probe", "--json", *target_flags(request)]
        else:
            command = [*self.words, "-k" if request.target == "vmlinux" else "-x",
                       str(request.file)]
        command += ["-D", request.spec]
        return ask(command, _read_definitions if self.own else None)


def ask(command: list[str], read_json: JsonReader | None) -> Answer:
    """Runs a resolver. Without `read_json` it answers as perf does."""
    shown = quote(command)
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, errors="replace", timeout=TIMEOUT_S)
    except subprocess.TimeoutExpired:
        return Answer(shown, error=f"the resolver gave no answer in {TIMEOUT_S} s")
    except OSError as error:
        return Answer(shown, error=f"cannot run the resolver: {error}")
    if done.returncode < 0:
        return Answer(shown, error=f"the resolver crashed: {signal.strsignal(-done.returncode)}"
                                   f"\n{done.stderr}".strip())
    if done.returncode in FAULT_STATUSES or FAULT_MESSAGE.search(done.stderr):
        return Answer(shown, error=f"the resolver crashed: {done.stderr.strip()}")
    return _read_json(shown, done, read_json) if read_json else _read_text(shown, done)


def _read_text(command: str, done: subprocess.CompletedProcess[str]) -> Answer:
    if done.returncode:
        return Answer(command, refusals=(Refusal("", done.stderr.strip()),), has_reasons=False)
    lines = (line.strip() for line in done.stdout.split("\n"))
    definitions = tuple(line for line in lines if line and not line.startswith("#"))
    if not definitions:
        return Answer(command, error="the resolver exited with 0 but printed no definition")
    return Answer(command, definitions, has_reasons=False)


def read_answer(command: str, spec: Any, sites: Sequence[Any],
                definitions: Sequence[str]) -> Answer:
    """Takes the JSON of one spec and of its sites."""
    addresses = tuple(int(site["address"], 16) for site in sites)
    cautions = tuple(Caution(each["code"], int(each["address"], 16), each["message"])
                     for each in spec.get("cautions", ()))
    if stray := {caution.address for caution in cautions}.difference(addresses):
        return Answer(command, error=f"the resolver gave a caution for {min(stray):#x}, "
                                     "which is none of its sites")
    omissions = tuple(Refusal(each["reason"], each["message"], each["what"], each["name"] or "",
                              int(each["address"], 16)) for each in spec["omitted"])
    return Answer(command, tuple(definitions), omissions, cautions=cautions, addresses=addresses,
                  quirks=frozenset(name for site in sites for name in site.get("quirks", ())))


def _read_definitions(command: str, document: Any) -> Answer:
    (spec,) = document["specs"]
    # Probes on return instructions start with 'p' too, so only the JSON tells a return.
    if "%return" in spec["spec"] and not all(event["return"] for event in spec["events"]):
        return Answer(command, error="the resolver does not call this event a return")
    sites = [site for event in spec["events"] for site in event["sites"]]
    return read_answer(command, spec, sites, [site["definition"] for site in sites])


def _read_json(command: str, done: subprocess.CompletedProcess[str], read: JsonReader) -> Answer:
    try:
        if done.returncode in (1, 2):
            error = json.loads(done.stderr.rstrip().rpartition("\n")[2])["error"]
            return Answer(command, refusals=(Refusal(error["reason"], error["message"]),))
        return read(command, json.loads(done.stdout))
    except (ValueError, LookupError, TypeError):
        return Answer(command, error=f"the resolver exited with {done.returncode} and no usable "
                                     f"answer: {done.stderr.strip() or done.stdout.strip()}")
