"""Case files, expanded into checks: one spec on one build. docs/cases.md has the format."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import product
from pathlib import Path
from typing import Any

from ..distro.guests import ALL_GUESTS, Guest
from ..guest import abilities
from ..guest.records import Hit, normal_name
from ..host import placeholders
from ..host.subjects import SUPPORT, Subject
from ..util.errors import UsageError
from ..util.tables import Shape, check_choice, check_present, check_shape, fail, read_toml
from .resolver import CAUTIONS
from .twins import RAW

DEFAULT_BUILDS = ["gcc -O0", "gcc -O2", "clang -O2"]
KERNEL_TARGETS = ("kallsyms", "vmlinux")
TARGETS = ("program", "library", *KERNEL_TARGETS)
OUTPUT_NAMES = ("tracefs", "bpf", "trace")
# What an optimiser can do to any value.
OPTIMISER_REASONS = frozenset({"optimized-out", "entry-value", "computed-value", "float-register"})

WITHOUT_KEYS: dict[str, Shape] = {
    "cflags": [str], "args": [str], "target": str, "point": str, "hits": str,
    "values": [(str, dict)], "event": str, "control": str, "flags": [str], "ordinary": bool,
    "required": bool, "refuse": str, "may_refuse": [str], "skip": str, "own_resolver": str,
    "tracefs_only": str, "separate_debug": bool, "caution": [str], "no_caution": [str],
    "min_hits": int, "conditions": [(str, dict)], "kernel_fault": str,
}
ARCH_KEYS: dict[str, Shape] = {**WITHOUT_KEYS, "sources": [str], "library": [str], "builds": [str],
                               "without": dict, "through": dict}
SHARED_KEYS: dict[str, Shape] = {**ARCH_KEYS, "on": dict}
FILE_KEYS: dict[str, Shape] = {**SHARED_KEYS, "case": [dict]}
CASE_KEYS: dict[str, Shape] = {**SHARED_KEYS, "name": str}
VALUE_KEYS: dict[str, Shape] = {"fetch": str, "expect": (str, dict), "whole": str}
CONDITION_KEYS: dict[str, Shape] = {"test": str, "expect": str}
# What follows an object's name in that of a member or element.
MEMBER_PATH = re.compile(r"(->|\.|(?=\[))(\w+|\[\d+\])(\.\w+|\[\d+\])*")

Has = Callable[[str, Subject], bool]  # takes an ability, and the subject that would need it


def has_everything(ability: str, subject: Subject) -> bool:
    return True


@dataclass(frozen=True)
class Value:
    argument: str  # its name in the trace, or "" for the definition's only argument
    recorded: str  # the expression under which the subject records it
    whole: bool = False  # the subject records each of its members
    member: str = ""  # the part of the argument that is meant, such as ".sides[2]"


@dataclass(frozen=True)
class Condition:
    test: str
    recorded: str  # the expression that is not 0 in the records of the hits that pass


@dataclass(frozen=True)
class Check:
    topic: str
    case: str
    subject: Subject
    target: str
    point: str  # may hold placeholders, as may `fetch` and `control`
    fetch: str = ""
    hits: str = ""  # the label of the subject's records
    values: tuple[Value, ...] = ()
    args: tuple[str, ...] = ()
    event: str = ""
    control: str = ""
    flags: tuple[str, ...] = ()
    ordinary: bool = False
    refuse: str = ""
    may_refuse: frozenset[str] = frozenset()
    skip: str = ""
    own_resolver: str = ""  # why another resolver cannot be asked
    tracefs_only: str = ""  # why BPF cannot be asked
    file: Path | None = None
    caution: frozenset[str] = frozenset()  # codes that the probe must carry
    no_caution: frozenset[str] = frozenset()  # and those that it must not
    required: bool = False  # only a code in `caution` excuses an inexact count
    min_hits: int | None = None  # where sites are left out; by default the others' even share
    any_order: bool = False  # of hits, where several sites share an address
    condition: Condition | None = None
    kernel_fault: str = ""  # what a raw twin looks for

    @property
    def request(self) -> str:
        """Returns what follows the point in the spec."""
        return f"{self.fetch} if {self.condition.test}".strip() if self.condition else self.fetch

    @property
    def spec(self) -> str:
        return f"{self.point} {self.request}".strip()

    @property
    def trace_only(self) -> str:
        """Says why no other output can be asked, or returns ""."""
        if self.condition:
            return "only trace takes a condition"
        return "only trace shows whole objects" * any(value.whole or bool(value.member)
                                                      for value in self.values)

    def columns(self, record: Hit) -> list[Value]:
        """Returns the values, with each whole one as the members that the record has of it."""
        columns = []
        for value in self.values:
            name = normal_name(value.recorded)
            members = [Value(value.argument, each, member=each[len(name):].replace("->", "."))
                       for each in record if value.whole and each.startswith(name)
                       and MEMBER_PATH.fullmatch(each, len(name))]
            columns += members or [value]
        return columns

    def due(self, records: dict[str, list[Hit]]) -> list[Hit]:
        """Returns the records that must each have a hit. Raises KeyError."""
        return [record for record in records.get(self.hits, ())
                if not self.condition or record[normal_name(self.condition.recorded)]]

    @property
    def id(self) -> str:
        return "/".join(filter(None, (self.topic, self.case, self.subject.name, self.request)))

    @property
    def in_kernel(self) -> bool:
        return self.target in KERNEL_TARGETS

    def matches(self, pattern: str) -> bool:
        """Does the pattern name this check, its build, its case or its topic?"""
        case = f"{self.topic}/{self.case}"
        names = (self.id, f"{case}/{self.subject.name}", case, self.case, self.topic)
        return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def load_checks(folders: Iterable[Path], guest: Guest, only: Sequence[str] = (),
                has: Has = has_everything, output: str = OUTPUT_NAMES[0]) -> list[Check]:
    checks: dict[str, Check] = {}
    for folder in folders:
        files = [folder] if folder.is_file() else sorted(folder.rglob("[!.]*.toml"))
        if not files:
            raise UsageError(f"{folder}: no case files (*.toml) there")
        for path in files:
            for check in _load_file(path, guest, only, has, output):
                if checks.setdefault(check.id, check) is not check:
                    fail(f"{path}: case '{check.case}'", "name",
                         f"{check.id} is already defined in {checks[check.id].file}")
    return [check for check in checks.values() if not only or any(map(check.matches, only))]


def _load_file(path: Path, guest: Guest, only: Sequence[str], has: Has,
               output: str) -> Iterator[Check]:
    table = read_toml(path)
    shared = _for_arch(str(path), table, FILE_KEYS, guest)
    check_present(str(path), shared, "case")
    for number, case in enumerate(shared.pop("case"), 1):
        where = f"{path}: case {repr(case['name']) if 'name' in case else number}"
        keys = _overlay(shared, _for_arch(where, case, CASE_KEYS, guest))
        check_present(where, keys, "name", "sources", "point")
        for subject in _subjects(where, path, keys, guest):
            # Each alternative is expanded, so that a mistake shows whatever the kernel.
            variants = [list(_expand(where, path, keys | changes, subject, guest))
                        for changes in ({}, *keys["without"].values(), *keys["through"].values())]
            # Filter first, since testing an ability may cost a boot.
            if only and not any(check.matches(pattern) for variant in variants
                                for check in variant for pattern in only):
                continue
            own = keys["through"].get(output, {})
            adapted = keys | own
            for ability, changes in keys["without"].items():
                if not (adapted.get("skip") or has(ability, subject)):
                    adapted |= changes | own
            yield from _expand(where, path, adapted, subject, guest)


def _overlay(general: dict[str, Any], special: dict[str, Any]) -> dict[str, Any]:
    through = {name: general.get("through", {}).get(name, {}) | changes
               for name, changes in special.get("through", {}).items()}
    return general | special | {"without": general.get("without", {}) | special.get("without", {}),
                                "through": general.get("through", {}) | through}


def _for_arch(where: str, table: dict[str, Any], shapes: dict[str, Shape],
              guest: Guest) -> dict[str, Any]:
    """Checks a table, and applies its `on.ARCH` keys."""
    check_shape(where, table, shapes)
    overrides = table.pop("on", {})
    check_shape(f"{where}: on", overrides, dict.fromkeys(ALL_GUESTS, dict))
    for arch, keys in overrides.items():
        check_shape(f"{where}: on.{arch}", keys, ARCH_KEYS)
    for keys in (table, *overrides.values()):
        lacking = keys.get("without", {})
        check_shape(f"{where}: without", lacking, dict.fromkeys(lacking, dict))
        for ability, changes in lacking.items():
            check_choice(where, "without", ability.partition(":")[0], abilities.KINDS)
            check_shape(f"{where}: without.'{ability}'", changes, WITHOUT_KEYS)
        check_shape(f"{where}: through", keys.get("through", {}), dict.fromkeys(OUTPUT_NAMES, dict))
        for output, changes in keys.get("through", {}).items():
            check_shape(f"{where}: through.{output}", changes, WITHOUT_KEYS)
    return _overlay(table, overrides.get(guest.arch, overrides.get(guest.cases_like, {})))


def _expand(where: str, path: Path, case: dict[str, Any], subject: Subject,
            guest: Guest) -> Iterator[Check]:
    if not re.fullmatch(r"[\w.+-]+", case["name"]):
        fail(where, "name", "may hold only letters, digits and . _ + -")
    if not (case.get("refuse") or case.get("skip")):
        check_present(where, case, "hits")
    if any(re.search(r"[\t\n]", word) for word in case.get("args", ())):
        fail(where, "args", "may hold no tab or newline")
    target = case.get("target", "program")
    check_choice(where, "target", target, TARGETS)
    if target == "library":
        check_present(where, case, "library")
    if case.get("kernel_fault"):
        case, target = _as_twin(where, case), RAW
    for key in ("caution", "no_caution"):
        for code in case.get(key, ()):
            check_choice(where, key, code, CAUTIONS)
    caution, no_caution = (frozenset(case.get(key, ())) for key in ("caution", "no_caution"))
    if caution & no_caution:
        fail(where, "no_caution", f"'{min(caution & no_caution)}' is in 'caution' too")
    if case.get("min_hits", 1) < 1:
        fail(where, "min_hits", "must be at least 1")
    values = [_value(where, value) for value in case.get("values", [])] or [("", ())]
    conditions: Sequence[Condition | None] = [_condition(where, each)
                                              for each in case.get("conditions", ())]

    subject = replace(subject, cflags=tuple(case.get("cflags", ())),
                      separate_debug=case.get("separate_debug", False))
    texts = [(key, case.get(key, "")) for key in ("point", "control")]
    texts += [("conditions", each.test) for each in conditions if each]
    for key, text in texts + [("values", fetch) for fetch, _ in values]:
        try:
            placeholders.validate(text, subject, guest)
        except ValueError as error:
            fail(where, key, str(error))
    may_refuse = frozenset(case.get("may_refuse", ()))
    optimised = subject.optimised or target in KERNEL_TARGETS
    if case.get("ordinary") and optimised and not case.get("required"):
        may_refuse |= OPTIMISER_REASONS
    for (fetch, expected), condition in product(values, conditions or [None]):
        yield Check(
            topic=path.stem, case=case["name"], subject=subject, target=target,
            point=case["point"], fetch=fetch, hits=case.get("hits", ""), values=expected,
            args=tuple(case.get("args", ())), event=case.get("event", ""),
            control=case.get("control", ""), flags=tuple(case.get("flags", ())),
            ordinary=case.get("ordinary", False), refuse=case.get("refuse", ""),
            may_refuse=may_refuse, skip=case.get("skip", ""),
            own_resolver=case.get("own_resolver", ""),
            tracefs_only=case.get("tracefs_only", ""), file=path, caution=caution,
            no_caution=no_caution, required=case.get("required", False),
            min_hits=case.get("min_hits"), condition=condition,
            kernel_fault=case.get("kernel_fault", ""))


def _as_twin(where: str, case: dict[str, Any]) -> dict[str, Any]:
    if not re.fullmatch(r"(\{symbol:[^}]+\}|0x[0-9a-f]+)(%return)?", case["point"]):
        fail(where, "point", "must be an address such as {symbol:NAME}, with or without %return")
    for key in ("target", "control", "refuse", "event", "flags", "ordinary"):
        if case.get(key):
            fail(where, key, "cannot go with 'kernel_fault'")
    return case | {"tracefs_only": "it is a raw definition", "own_resolver": "it asks no resolver"}


def _condition(where: str, condition: str | dict[str, Any]) -> Condition:
    if isinstance(condition, str):
        return Condition(condition, condition)
    where += ": conditions"
    check_shape(where, condition, CONDITION_KEYS)
    check_present(where, condition, *CONDITION_KEYS)
    return Condition(condition["test"], condition["expect"])


def _value(where: str, value: str | dict[str, Any]) -> tuple[str, tuple[Value, ...]]:
    if isinstance(value, str):
        return value, (Value("", value),)
    where += ": values"
    check_shape(where, value, VALUE_KEYS)
    if "whole" in value:
        if "expect" in value:
            fail(where, "whole", "cannot go with 'expect'")
        return value.get("fetch", value["whole"]), (Value("", value["whole"], whole=True),)
    check_present(where, value, "expect")
    expect = {"": value["expect"]} if isinstance(value["expect"], str) else value["expect"]
    check_shape(f"{where}: expect", expect, dict.fromkeys(expect, str))
    return value.get("fetch", ""), tuple(
        Value(argument := re.split(r"[.\[]", path)[0], recorded, member=path[len(argument):])
        for path, recorded in expect.items())


def _subjects(where: str, path: Path, case: dict[str, Any], guest: Guest) -> Iterator[Subject]:
    def find(key: str) -> Iterator[Path]:
        for name in case.get(key, ()):
            places = [folder / name.replace("{arch}", guest.arch)
                      for folder in (path.parent, SUPPORT)]
            yield Path(os.path.abspath(next(filter(Path.is_file, places), None) or fail(
                where, key, f"'{name}' is neither in {path.parent} nor in {SUPPORT}")))

    sources, library = tuple(find("sources")), tuple(find("library"))
    if len({source.name for source in sources + library}) < len(sources + library):
        fail(where, "sources", "two sources have the same file name")
    case = {"builds": DEFAULT_BUILDS} | case
    check_present(where, case, "builds")
    for build in case["builds"]:
        try:
            compiler, *flags = shlex.split(build)
        except ValueError:
            fail(where, "builds", f"'{build}' is not a compiler followed by its flags")
        yield Subject(sources, library, compiler, tuple(flags), tuple(case.get("cflags", ())),
                      case.get("separate_debug", False))
