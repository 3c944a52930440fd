"""`trace` on what has no place at the probe: earlier values, and the C library's errno."""

import json

import pytest
from product import ok
from tracing import hits, line_of, records, trace, trace_files, values

from probeproof_runner.guest.steps import run_steps

pytestmark = pytest.mark.arches("i386", "s390x", "ppc64le")

DROPPED = f"ledger.c:{line_of('ledger', '/* dropped */')}"
FIRST, NAMED, SECOND = (line_of("ledger", f"/* {name} */") for name in ("first", "named", "second"))


def ledger(*words):
    return trace("-x", "/bin/ledger", *words, "--", "ledger")


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, {
        "values": ledger("--json", f"dropped={DROPPED} amount name", "report errno:errno",
                         "bad=report if errno == 9"),
        "inlined": ledger("--json", f"ledger.c:{line_of('ledger', 'share lost')} share"),
        "stale": ledger("--json", f"ledger.c:{line_of('ledger', 'bonus lost')} bonus"),
        "passes": ledger("--json", f"ledger.c:{line_of('ledger', 'step lost')} step"),
        "text": ledger(f"{DROPPED} amount"),
        "tally": ledger("--json", "--tally", f"{DROPPED} name"),
        "save": trace("-x", "/bin/ledger", "--save-plan=/tmp/plan", f"{DROPPED} amount name"),
        "plan": trace("--json", "--plan=/tmp/plan", "--", "ledger"),
        "strict": ledger("--strict", f"{DROPPED} amount"),
        "off": ledger("--no-earlier", f"{DROPPED} amount"),
        "condition": ledger(f"{DROPPED} if amount > 0"),
        "library": trace("--json", "-x", "libc", "close%return errno if (int)$retval < 0",
                         "--", "ledger"),
    }, trace_files(kernel, "ledger"))


@pytest.mark.parametrize("step, event", [("values", "dropped"), ("plan", None)])
def test_each_call_has_its_own_earlier_values(ran, step, event):
    seen = hits(ran[step], event)
    assert [hit["values"] for hit in seen] == [{}] * 3
    assert [hit["earlier"]["amount"]["value"] for hit in seen] == [10, 70, 30]
    assert [hit["earlier"]["amount"]["line"] for hit in seen] == [FIRST, SECOND, FIRST]
    assert [hit["earlier"]["name"] for hit in seen] == [
        {"value": name, "line": NAMED} for name in ("odd", "even", "odd")]


def test_each_inlined_call_has_its_own(ran):
    assert [hit["earlier"]["share"] for hit in hits(ran["inlined"])] == [
        {"value": value, "line": line_of("ledger", "share kept")} for value in (10, 20, 90)]


def test_the_last_of_the_passes_at_one_address_counts(ran):
    assert [hit["earlier"]["step"] for hit in hits(ran["passes"])] == [
        {"value": 42, "line": line_of("ledger", "step kept")}]


def test_none_comes_from_another_inlined_call(ran):
    """Only where the compiler has copied the line for each path can one of the copies have it."""
    if ran["stale"].status:
        assert json.loads(ran["stale"].stderr)["error"]["reason"] == "optimized-out"
    else:
        first, second = hits(ran["stale"])
        assert (first["earlier"]["bonus"]["value"], second["missing"]) == (
            10, {"bonus": "optimized-out"})


def test_the_text_and_a_warning_say_so(ran):
    assert ok(ran["text"]).splitlines()[1].endswith(f"amount=<earlier, at line {SECOND}: 70>")
    assert "as it was at an earlier line [optimized-out]" in ran["text"].stderr


def test_a_tally_keeps_them_apart(ran):
    assert [(line["count"], line["earlier"]["name"]["value"])
            for line in records(ran["tally"])[0]] == [(2, "odd"), (1, "even")]


@pytest.mark.parametrize("step", ["strict", "off", "condition"])
def test_where_they_will_not_do(ran, step):
    assert ran[step].status == 1 and "[optimized-out]" in ran[step].stderr


def test_errno_in_a_program(ran):
    assert values(ran["values"], "report") == [{"errno": "ENOENT"}, {"errno": "EBADF"}]
    assert len(hits(ran["values"], "bad")) == 1


def test_errno_in_the_c_library(ran):
    assert values(ran["library"]) == [{"errno": 9}]
