"""Where docs/perf-compat.md lists no difference, our output is the installed perf's.

perf only vouches for formats and names here. The live cases decide what is right.
"""

import re

import pytest
from offline import FIXTURES, line_of

from probeproof_runner.util import process

SOURCE = FIXTURES / "command/walk.c"
WALK = line_of(SOURCE, "int walk(")
SUM = line_of(SOURCE, "int sum")
CALL = line_of(SOURCE, "the call") - WALK


@pytest.fixture
def both(pp, build, tmp_path):
    """Returns the lines that we print and those that perf prints, for the same arguments."""
    def run(*args, flags="-O2 -g"):
        args = ["probe", "-x", build(SOURCE, flags=flags), *args]
        theirs = process.output(["env", f"HOME={tmp_path}", "DEBUGINFOD_URLS=", "perf", *args])
        return pp(*args).stdout.splitlines(), theirs.splitlines()
    return run


@pytest.mark.parametrize("spec", [
    "walk",
    "walk+0",
    "walk%return",
    "mine:event=walk@walk.c",
    "event=walk%return",
    "walk head limit",
    "walk head->weight head->next->next->label:string",
    "walk count=limit:u16 head->weight:x",
    "visit $params",
    "visit raw=%di:u8 +8(%sp):x64",
    "vis?t value",
])
def test_definitions(both, spec):
    ours, theirs = both("-D", spec)
    assert ours == theirs


@pytest.mark.parametrize("spec", [
    f"walk:{SUM - WALK} limit first.weight",
    f"walk.c:{SUM} head->label:string",
    "walk;*sum=0;",
])
def test_definitions_by_line(both, spec):
    ours, theirs = both("-D", spec, flags="-O0 -g")
    assert ours == theirs


def test_functions_but_for_data(both):
    ours, theirs = both("-F", "*a* & !_* & !*data* & !total")
    assert ours == theirs and "walk" in ours


@pytest.mark.parametrize("lines", [f"walk:{CALL - 3}+5", f"walk.c:{WALK + CALL}-{WALK + CALL + 1}"])
def test_lines(both, pp, build, lines):
    try:
        ours, theirs = both("-L", lines, flags="-O0 -g")
    except process.ToolFailed as failure:
        # perf 7.2 answers every line number with its usage text, but lists the whole.
        assert "Usage:" in str(failure)
        ours = pp("probe", "-x", build(SOURCE, flags="-O0 -g"), "-L", lines).stdout.splitlines()
        _, whole = both("-L", lines.partition(":")[0], flags="-O0 -g")
        theirs = [whole[0].replace(":0>", re.search(r":\d+", lines)[0] + ">"),
                  *whole[whole.index(ours[1]):][:len(ours) - 1]]
    assert ours == theirs


@pytest.mark.parametrize("args", [
    ["-V", "walk", "--filter", "head | limit"],
    ["-V", "walk", "--filter", "none"],
    ["-V", "walk", "--externs", "--filter", "total | head"],
    ["-V", "visit", "--range"],
])
def test_variables(both, args):
    ours, theirs = both(*args)
    assert ours == theirs
