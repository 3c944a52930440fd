"""A line that runs twice in a loop with no loop left has a site for each pass, or a caution."""

import pytest
from offline import line_of

SOURCE = "trace/unrolled.c"


def probed(pp, program, mark):
    spec = f"unrolled.c:{line_of(SOURCE, f'/* {mark} */')}"
    [found] = pp.json("trace", "-n", "-x", program, spec)["specs"]
    return len(found["sites"]), {caution["code"] for caution in found["cautions"]}


@pytest.mark.parametrize("mark", ["merged", "adjacent", "threaded"])
def test_no_pass_is_lost_in_silence(pp, build, arch, mark):
    sites, cautions = probed(pp, build(SOURCE, arch=arch, cc="clang"), mark)
    assert sites >= 2 or cautions == {"inexact-count"}


def test_passes_that_keep_their_calls_need_no_caution(pp, build):
    assert probed(pp, build(SOURCE, cc="clang"), "intact") == (2, set())


def test_a_way_past_the_second_pass(pp, build):
    """gcc tests once, and jumps over both passes."""
    assert probed(pp, build(SOURCE, flags="-O1 -g"), "skipped")[1] == {"inexact-count"}


def test_one_marker_for_all_passes(pp, build):
    sites, cautions = probed(pp, build(SOURCE), "vectorised")
    assert sites == 4 or cautions == {"inexact-count"}


def test_each_call_of_two_instantiations(pp, build):
    """Each has one DIE for both passes, and their entry markers are alike."""
    library = build("trace/twins.cpp", cc="g++", flags="-O3 -g -shared -fPIC")
    answer = pp.resolve(library, "twin")
    assert sum(len(event["sites"]) for event in answer["events"]) == 4
    assert not answer["cautions"]
