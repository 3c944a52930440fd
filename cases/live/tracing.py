"""What the tests that run `probeproof trace` inside a guest share."""

import json
import shlex

from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.util import paths

SOURCES = paths.FIXTURES / "trace"


def trace_files(kernel, name):
    program = subjects.tool(kernel.guest, SOURCES / f"{name}.c", "-g", "-pthread")
    return {**product_files(kernel), **toolchain.runtime_files(kernel.guest, program),
            f"/bin/{name}": program}


def trace(*words):
    return shlex.join(["probeproof", "trace", *words])


def line_of(name, text):
    [number] = [number for number, line in enumerate(
        (SOURCES / f"{name}.c").read_text().splitlines(), 1) if text in line]
    return number


def records(step, status=0):
    """Returns the JSON lines before the summary, and the summary."""
    assert step.status == status, step.stderr
    *lines, last = map(json.loads, step.stdout.splitlines())
    return lines, last["summary"]


def hits(step, event=None):
    """Returns the hits of a trace that lost none."""
    lines, summary = records(step)
    assert (summary["hits"], summary["lost"]) == (len(lines), 0)
    return [line for line in lines if event in (None, line["event"])]


def values(step, event=None):
    return [hit["values"] for hit in hits(step, event)]
