"""Specs for trace whose hits are judged as JSON, all fired in one run of one plan."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from ..distro.kernels import Kernel
from ..grade.resolver import Answer, Request, ask, read_answer, target_flags
from ..grade.results import Result
from ..grade.trace_hits import read_lines
from ..grade.trace_plans import JoinedPlan, side_probes
from ..guest.agent import Plan
from ..host.emulator import cannot_step
from ..host.product import product_files
from ..host.subjects import Built, Subject, build
from ..util.errors import RunnerError
from ..util.paths import probeproof
from .trials import TOPIC

DEPTH = 8


@dataclass(frozen=True)
class Resolved:
    answer: Answer
    sites: Sequence[Any] = ()  # as `trace -n --json` lists them
    plan: str = ""


@dataclass(frozen=True, eq=False)
class Inquiry:
    program: str
    name: str
    subject: Subject
    spec: str
    judge: Callable[[Result, Sequence[Any]], None]  # takes the hits
    suffix: str = ""

    @property
    def id(self) -> str:
        return f"{TOPIC}/{self.program}-{self.name}/{self.subject.name}{self.suffix}"


def resolve(kernel: Kernel, subject: Subject, spec: str) -> Resolved:
    try:
        built = build(subject, kernel.guest)
    except RunnerError as error:
        return Resolved(Answer(error=str(error)))
    request = Request(spec, kernel, "program", built.library or built.program)
    sites = []

    def read(shown: str, document: Any) -> Answer:
        (found,) = document["specs"]
        sites.extend(found["sites"])
        return read_answer(shown, found, sites, [f"trace {site['place']}" for site in sites])

    with NamedTemporaryFile(prefix="probeproof-") as saved:
        answer = ask([str(probeproof()), "trace", "-n", "--json", f"--depth={DEPTH}",
                      *target_flags(request), spec, "--save-plan", saved.name], read)
        return Resolved(answer, sites, Path(saved.name).read_text())


def _cannot_step(kernel: Kernel, subject: Subject, resolved: Resolved) -> str:
    built = build(subject, kernel.guest)
    return cannot_step(kernel.guest, built.library or built.program,
                       (*resolved.answer.definitions, *side_probes(json.loads(resolved.plan))))


def _fire(kernel: Kernel, plans: dict[Inquiry, str]) -> dict[Inquiry, list[Any]]:
    guest, joined = Plan(kernel), JoinedPlan()
    folders: dict[Built, str] = {}
    numbers = {}
    for inquiry, text in plans.items():
        built = build(inquiry.subject, kernel.guest)
        numbers[inquiry] = joined.add(text, folders.setdefault(built, f"/p{len(folders)}"))
    programs = [guest.install(built, folder) for built, folder in folders.items()]
    guest.files |= product_files(kernel) | {"/plan.json": joined.encode()}
    guest.enable_bpf_jit()
    # On s390x, the signals with which Go preempts make the kernel repeat hits.
    guest.add("run", "trace", "/bin/probeproof", "trace", "--plan=/plan.json", "--json",
              "-o", "/out/hits", "--", "/bin/sh", "-c",
              " && ".join(["export GODEBUG=asyncpreemptoff=1", *programs]))
    log = guest.execute()
    ran = log.run("trace")
    if ran.status or "warning: /bin/sh" in ran.output or log.kernel_trouble("trace"):
        raise RunnerError(f"trace {ran.ending}:\n{ran.output[-2000:]}{log.kernel_trouble('trace')}")
    owners = {str(number): inquiry for inquiry in plans for number in numbers[inquiry]}
    hits = defaultdict(list)
    for line in read_lines(log.finished.text("hits")):
        hits[owners[line["event"]]].append(line)
    return hits


def run_inquiries(kernel: Kernel, inquiries: Sequence[Inquiry]) -> dict[Inquiry, Result]:
    results, plans = {}, {}
    for inquiry in inquiries:
        resolved = resolve(kernel, inquiry.subject, inquiry.spec)
        answer = resolved.answer
        results[inquiry] = result = Result(
            inquiry.id, TOPIC, inquiry.program, inquiry.subject.name, kernel.arch, kernel.suite,
            "trace", spec=inquiry.spec, resolver_command=answer.command, message=answer.error,
            sources=list(map(str, inquiry.subject.sources + inquiry.subject.library)),
            definitions=list(answer.definitions),
            cautions={each.code: each.message for each in answer.cautions})
        if answer.definitions and (reason := _cannot_step(kernel, inquiry.subject, resolved)):
            result.set("skipped", reason, passed=True)
        elif answer.definitions:
            plans[inquiry] = resolved.plan
        elif answer.refusals:
            result.reason = answer.refusals[0].reason
            result.set("refused", answer.refusals[0].message)
    try:
        hits = _fire(kernel, plans) if plans else {}
    except (RunnerError, ValueError) as error:
        for inquiry in plans:
            results[inquiry].set("error", str(error))
        return results
    for inquiry in plans:
        inquiry.judge(results[inquiry], hits.get(inquiry, []))
    return results


def shown_rows(values: Sequence[Any]) -> list[list[int | str | None]]:
    return [[json.dumps(value, ensure_ascii=False)] for value in values]
