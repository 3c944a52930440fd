"""Checks how trace shows generated values of C++, Rust and Go."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from generator.containers import generate_values

from ..distro.guests import Guest
from ..grade.results import Result
from ..host.languages import libcxx_flags
from ..host.subjects import Subject
from ..host.toolchain import compiler
from ..util.cache import cached, digest
from .inquiries import Inquiry, shown_rows


def _subject(guest: Guest, family: str, source: Path, random: Random) -> Subject:
    is_optimised = random.random() < 0.5
    if family == "go":
        return Subject((source,), (), family, () if is_optimised else ("-gcflags=-N",))
    if family == "rustc":
        return Subject((source,), (), family, ("-O",) * is_optimised)
    level, common = "-O2" if is_optimised else "-O0", ("-std=c++17", "-static", "-w")
    if random.random() < 0.5:
        return Subject((source,), (), "g++", (level,), common)
    return Subject((source,), (), "clang++", (level, "-stdlib=libc++"),
                   (*common, "-fstandalone-debug", *libcxx_flags(guest)))


def _agrees(shown: Any, due: Any, is_cut: bool) -> bool:
    """A hit that says it was cut may lack the end of any sequence."""
    if isinstance(due, list) and isinstance(shown, list):
        return (len(shown) == len(due) or is_cut and len(shown) < len(due)) and all(
            _agrees(*pair, is_cut) for pair in zip(shown, due))
    if isinstance(due, dict) and isinstance(shown, dict):
        return shown.keys() == due.keys() and all(_agrees(shown[key], due[key], is_cut)
                                                  for key in due)
    return bool(shown == due)


def judge(due: Sequence[Any], result: Result, hits: Sequence[Any]) -> None:
    shown = [hit.get("missing") or hit["values"]["a"] for hit in hits]
    result.expected, result.seen = shown_rows(due), shown_rows(shown)
    if len(hits) != len(due):
        result.set("miscounted", f"{len(hits)} hits instead of {len(due)}")
    elif not all(_agrees(one, other, "cut" in hit) for one, other, hit in zip(shown, due, hits)):
        result.set("wrong", "the value is not the one that the program was given")
        result.values = {"a": "wrong"}
    else:
        result.set("right", passed=True)
        result.values = {"a": "right" if shown == list(due) else "limit"}


def inquiries(guest: Guest, seed: int, number: int) -> Iterator[Inquiry]:
    """Yields none for C++ where the guest has no g++."""
    program = generate_values(seed, number)
    text = program.source()
    if program.COMPILER == "g++" and not shutil.which(compiler(guest, "g++")[0]):
        return

    def fill(folder: Path) -> None:
        (folder / program.SOURCE).write_text(text, encoding="utf-8")

    subject = _subject(guest, program.COMPILER,
                       cached(f"generated/{digest(text)}", fill) / program.SOURCE,
                       Random(f"{seed} {guest.arch} {number}"))
    for request in program.requests:
        yield Inquiry(f"p{number}", request.name, subject, request.spec,
                      partial(judge, request.due))
