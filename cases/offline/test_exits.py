"""A `return` under an `if`, for which gcc has left no row."""

import json

import offline
import pytest

SOURCE = "live/exits.c"
LINES = [f"exits.c:{offline.line_of(SOURCE, marker)}"
         for marker in ("@first_equal", "@second_equal")]
WITH_SOURCE = ("-s", offline.FIXTURES)


def returns():
    lines = (offline.FIXTURES / SOURCE).read_text().splitlines()
    return [number for number, text in enumerate(lines, 1) if "return -22;" in text]


@pytest.fixture
def program(build):
    return build(SOURCE, "live/subject.c",
                 flags=["-O2", "-g", f"-fdebug-prefix-map={offline.FIXTURES}=/gone"])


def traced(pp, program, *words):
    return json.loads(pp("trace", "-n", "--json", "-x", program, *words).stdout)["specs"]


def test_the_source_finds_both_of_two_equal_returns(pp, program):
    assert not any(spec["cautions"] for spec in traced(pp, program, *WITH_SOURCE, *LINES))
    error = json.loads(pp("trace", "-n", "--json", "-x", program, LINES[1], code=1).stderr)["error"]
    assert error["reason"] == "no-line" and "only the source can show" in error["message"]


def test_without_it_the_line_after_a_test_is_cautioned(pp, program):
    line = f"exits.c:{returns()[1]}"
    (guessed,), (known,) = (traced(pp, program, *flags, line) for flags in ((), WITH_SOURCE))
    assert guessed["sites"] == known["sites"]
    assert {each["code"] for each in guessed["cautions"]} == {"inexact-count"}


def test_a_pattern_takes_or_names_each_return(pp, program):
    (spec,) = traced(pp, program, *WITH_SOURCE, "exits.c;return-22*")
    taken = {site["line"] for site in spec["sites"]}
    (note,) = spec["notes"]
    skipped = set(map(int, note.rpartition(": ")[2].split(", ")))
    assert {f"exits.c:{line}" for line in taken} >= set(LINES)
    assert (taken | skipped, taken & skipped) == (set(returns()), set())


def test_a_listing_has_the_returns_that_probe_takes(pp, program):
    shown = pp("probe", "-x", program, *WITH_SOURCE, "-L", "exits.c").stdout
    listed = {int(line.split()[0]) for line in shown.splitlines()
              if "return -22" in line and line.split()[0].isdecimal()}
    assert listed and listed == {
        line for line in returns()
        if not pp("probe", "-x", program, *WITH_SOURCE, "-D", f"exits.c:{line}",
                  code=None).returncode}
