"""A line with no code, whose marker gcc has lifted above the branch that may skip it."""

import offline
import pytest

SOURCE = "types/lifted.c"


@pytest.mark.parametrize("marker, codes", [("@lifted", ["inexact-count"]), ("@before", [])])
def test_only_the_lifted_line_is_cautioned(pp, build, marker, codes):
    library = build(SOURCE, arch="riscv64", flags="-O3 -g -shared -fPIC")
    answer = pp.resolve(library, f"lifted.c:{offline.line_of(SOURCE, marker)}")
    assert [caution["code"] for caution in answer["cautions"]] == codes
