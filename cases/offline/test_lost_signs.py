"""gcc's DWARF divides and shifts an int as if it filled a 64-bit register."""

import offline
import pytest

SOURCE = "types/quotients.c"


@pytest.mark.parametrize("abi, variable, is_doubtful", [
    ("x86_64", "quotient", True), ("x86_64", "shifted", True), ("x86_64", "sum", False),
    ("x86_64", "high", False), ("x86_64", "whole", False), ("arm", "quotient", False)])
def test_only_a_narrow_signed_operation_is_cautioned(pp, build, abi, variable, is_doubtful):
    library = build(SOURCE, arch=abi, flags="-O2 -g -shared -fPIC" + " -marm" * (abi == "arm"))
    spec = f"quotients.c:{offline.line_of(SOURCE, '@computed')} {variable}"
    [answer] = pp.json("trace", "-n", "-x", library, spec)["specs"]
    assert [each["code"] for each in answer["cautions"]] == ["unchecked"] * is_doubtful
