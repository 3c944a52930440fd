"""A location that holds for only some of the paths to a line is refused, or cautioned."""

import pytest
from offline import line_of

SOURCE = "trace/paths.c"


def answer(pp, build, cc, mark, values):
    library = build(SOURCE, cc=cc, flags="-O2 -g -shared -fPIC")
    spec = f"paths.c:{line_of(SOURCE, f'/* {mark} */')} {values}"
    [found] = pp.json("trace", "-n", "--no-earlier", "-x", library, spec)["specs"]
    return found


def doubts(found):
    return [caution["message"] for caution in found["cautions"] if caution["code"] == "unchecked"]


def test_a_constant_for_the_result_of_a_call(pp, build):
    """clang says INVALID, with which the line is never reached."""
    assert "another path" in doubts(answer(pp, build, "clang", "decoded", "operation"))[0]


def test_a_constant_for_a_first_value_that_a_test_chooses(pp, build):
    """clang says 0, also where there are options."""
    assert "by a test" in doubts(answer(pp, build, "clang", "chosen", "features"))[0]


def test_a_constant_for_a_parameter_that_is_assigned_later(pp, build):
    """Were it not passed at all, clang 19 would say 74 from the start in just this way."""
    assert "assigned to it later" in doubts(answer(pp, build, "clang", "unassigned", "level"))[0]


@pytest.mark.parametrize("mark, value", [("initial", "operation"), ("counted", "pass"),
                                         ("assigned", "level")])
def test_other_constants_are_trusted(pp, build, mark, value):
    assert not doubts(answer(pp, build, "clang", mark, value))


def test_a_marker_before_a_label(pp, build):
    found = answer(pp, build, "gcc", "joined", "$vars")
    assert any("'size' is known on only one of the paths" in omission["message"]
               for omission in found["omitted"])
    assert "'result' may be wrong on some of the paths" in doubts(found)[0]


def test_tracefs_does_not_read_through_a_null_pointer(pp, build):
    library = build("live/reordered.c", flags="-O2 -g -shared -fPIC")
    spec = f"reordered.c:{line_of('live/reordered.c', '@null')} decoder->stage"
    assert "null here" in pp("probe", "-x", library, "-D", spec, code=1).stderr
