"""DWARF divides and shifts a narrow value as if it filled its register."""

import offline
import pytest

SOURCE = "types/quotients.c"


@pytest.mark.parametrize("cc, abi, variable, is_doubtful", [
    ("gcc", "x86_64", "quotient", True), ("gcc", "x86_64", "half", True),
    ("gcc", "x86_64", "shifted", False),  # the register holds a variable that tells the width
    ("gcc", "x86_64", "sum", False), ("gcc", "x86_64", "high", False),
    ("gcc", "x86_64", "whole", False), ("gcc", "arm", "quotient", False),
    ("clang", "aarch64", "nibble", True), ("clang", "aarch64", "cut", False)])
def test_only_a_narrow_operation_is_cautioned(pp, build, cc, abi, variable, is_doubtful):
    library = build(SOURCE, arch=abi, cc=cc, flags="-O2 -g -shared -fPIC")
    line = offline.line_of(SOURCE, "@shifted" if variable == "nibble" else "@computed")
    spec = f"quotients.c:{line} {variable}"
    [answer] = pp.json("trace", "-n", "-x", library, spec)["specs"]
    assert [each["code"] for each in answer["cautions"]] == ["unchecked"] * is_doubtful
