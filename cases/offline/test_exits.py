"""A `return` under an `if`, for which gcc has left no row."""

import json

import offline

SOURCE = "live/exits.c"
LINES = [f"exits.c:{offline.line_of(SOURCE, marker)}"
         for marker in ("@first_equal", "@second_equal")]


def test_the_source_finds_both_of_two_equal_returns(pp, build):
    flags = ["-O2", "-g", f"-fdebug-prefix-map={offline.FIXTURES}=/gone"]
    program = build(SOURCE, "live/subject.c", flags=flags)
    trace = ("trace", "-n", "--json", "-x", program)
    pp(*trace, "-s", offline.FIXTURES, *LINES)
    error = json.loads(pp(*trace, *LINES, code=1).stderr)["error"]
    assert error["reason"] == "no-line" and "only the source can show" in error["message"]
