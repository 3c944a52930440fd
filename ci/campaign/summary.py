"""Joins the parts of a campaign that are done: a report for each seed, and a page over all."""

import subprocess
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from parts import CONFORM, Part

from probeproof_runner.generated.totals import GOAL, live_checks
from probeproof_runner.report import page
from probeproof_runner.report.findings import Findings, Table
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.files import whole_file


def _row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(
        f"<{tag}{' class=number' * cell[:1].isdecimal()}>{escape(cell)}</{tag}>"
        for cell in cells) + "</tr>"


def _section(table: Table) -> str:
    rows = "\n".join([_row("th", table.columns), *(_row("td", row) for row in table.rows)])
    return (f"<h2>{escape(table.title)}</h2><p>{escape(table.note)}</p>\n"
            f"<div class=wide><table class=findings>{rows}</table></div>")


def _write_page(path: Path, lines: Sequence[str], failures: dict[int, int],
                findings: Findings) -> None:
    links = " ".join(f"<a class='badge {'failed' if count else 'right'}' href={seed}/report.html>"
                     f"Seed {seed}: {count} failed</a>" for seed, count in failures.items())
    with whole_file(path) as draft:
        draft.write_text("\n".join([
            "<!DOCTYPE html><html lang=en><meta charset=utf-8><title>Probe campaign</title>",
            f"<style>{(page.HERE / 'page.css').read_text()}</style><h1>Probe campaign</h1>",
            *(f"<p>{escape(line)}</p>" for line in lines), f"<p>{links}</p>",
            *map(_section, findings.tables()), "</html>\n"]), encoding="utf-8")


def summarise(out: Path, parts: Sequence[Part]) -> int:
    """Returns 1 if a check failed, and else 3 if a part is not done."""
    done = [part for part in parts if part.is_done]
    if not done:
        raise RunnerError(f"{out} has no part that was done with these sources and options")
    findings, failures = Findings(), {}
    for seed in dict.fromkeys(part.seed for part in done):
        folder = out / str(seed)
        if subprocess.call([*CONFORM, "--out", folder, "--merge",
                            *(part.report for part in done if part.seed == seed)]) not in (0, 1):
            raise RunnerError(f"the reports of seed {seed} cannot be merged")
        findings.add(report := read_report(folder / "report.json"))
        failures[seed] = report.totals()["failed"]
    counts, missing = findings.counts(), [part for part in parts if part not in done]
    lines = [f"{live_checks(counts):,} of the goal's {GOAL:,} live value checks: "
             f"{counts['right']:,} right, {counts['compiler']:,} the compiler's, "
             f"{counts['undecided']:,} undecided, {counts['wrong']:,} wrong and ours",
             f"{len(done)} of {len(parts)} parts are done; failures: {sum(failures.values())}",
             *[f"Not done: {', '.join(map(str, missing))}"] * bool(missing)]
    _write_page(out / "index.html", lines, failures, findings)
    (out / "seeds").write_text(" ".join(map(str, failures)) + "\n")
    print(*lines, f"See {out / 'index.html'}", sep="\n")
    return 1 if any(failures.values()) else RunnerError.exit_code * bool(missing)
