"""The report as one HTML page that needs no other file.

The page holds data and a script that shows it, so no text of a run is ever parsed as markup. Each
cell of the matrix is compressed on its own and unpacked when it is opened, which keeps a report of
100,000 results small and quick.
"""

import base64
import gzip
import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from string import Template

from ...generated.totals import value_lines
from ...grade.results import VERDICTS, Result
from ..findings import Findings
from ..report import Report, plain_result

HERE = Path(__file__).parent


def _pack(data: object) -> str:
    return base64.b64encode(gzip.compress(json.dumps(data).encode(), 6, mtime=0)).decode()


def _cell(topic: str, guest: str, results: Sequence[Result],
          sources: dict[str, str]) -> dict[str, object]:
    checks: dict[str, list[dict[str, object]]] = defaultdict(list)
    for result in results:
        checks[result.id].append(plain_result(result))
    used = {name for result in results for name in (result.case_file, *result.sources)}
    counts = Counter((each.output, each.verdict, each.passed, each.known) for each in results)
    return {"topic": topic, "guest": guest,
            "tallies": [dict(zip(("output", "verdict", "passed", "known"), kind), count=count)
                        for kind, count in counts.items()],
            "packed": _pack({"checks": list(checks.values()),
                             "sources": [item for item in sources.items() if item[0] in used]})}


def _data(report: Report) -> dict[str, object]:
    cells: dict[tuple[str, str], list[Result]] = defaultdict(list)
    sources: dict[str, dict[str, str]] = defaultdict(dict)
    for part in report.parts:
        for result in part.results:
            cells[result.topic, result.guest].append(result)
        sources[f"{part.arch}-{part.kernel}"] |= part.sources
    return {
        "seed": str(report.seed), "resolver": report.resolver,
        "resolverVersion": report.resolver_version, "totals": report.totals(), "verdicts": VERDICTS,
        "parts": [{key: getattr(part, key) for key in ("arch", "kernel", "output", "versions",
                                                       "console")} for part in report.parts],
        "notes": [*({"text": str(each), "passed": each.passed} for each in report.figures()
                    if not each.passed or each.name.startswith("all ")),
                  *({"text": line, "passed": True} for line in value_lines(report.results))],
        "tables": list(map(asdict, Findings(report).tables())),
        "cells": [_cell(topic, guest, results, sources[guest])
                  for (topic, guest), results in cells.items()]}


def write_html(report: Report, path: Path) -> None:
    template, style, script = ((HERE / f"page.{kind}").read_text(encoding="utf-8")
                               for kind in ("html", "css", "js"))
    path.write_text(Template(template).substitute(
        style=style, script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Without a "<", nothing in the data can end its element.
        data=json.dumps(_data(report)).replace("<", r"\u003c")), encoding="utf-8")
