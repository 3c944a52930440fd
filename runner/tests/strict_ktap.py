"""Reads KTAP version 1 as Documentation/dev-tools/ktap.rst has it, and takes no unknown line."""

import re
from dataclasses import dataclass

RESULT = re.compile(r"(ok|not ok) (\d+) ([^#]+?)(?: # (?:(SKIP|XFAIL|ERROR)\b ?)?(.*))?")


@dataclass
class Outcome:
    passed: bool
    directive: str | None
    remark: str | None
    subtests: dict


def parse(text):
    """Returns each test by its description."""
    lines = [line for line in text.removesuffix("\n").split("\n")
             if not line.lstrip().startswith("# ")]
    tests = _level(lines, "")
    assert not lines
    return tests


def _level(lines, indent):
    assert lines.pop(0) == f"{indent}KTAP version 1"
    count = int(re.fullmatch(rf"{indent}1\.\.(\d+)", lines.pop(0))[1])
    tests = {}
    for number in range(1, count + 1):
        subtests = _level(lines, indent + "  ") if lines[0].startswith(indent + " ") else {}
        line = RESULT.fullmatch(lines.pop(0), len(indent))
        status, given, name, directive, remark = line.groups()
        assert int(given) == number and name not in tests
        assert status == "not ok" or all(each.passed for each in subtests.values())
        tests[name] = Outcome(status == "ok", directive, remark, subtests)
    return tests
