"""Whose fault a wrong value is, from made-up readings of gdb."""

import pytest

from probeproof_runner.generated.blame import Reading, WrongValue

HELD, OURS, OTHER, NOTHING = [1000, 2000], [7000, 8000], [5000, 6000], [None, None]


@pytest.mark.parametrize("at_ours, at_its_own, blame", [
    (OURS, OURS, "compiler"),
    (OTHER, OTHER, "undecided"),  # an address or old stack
    (OURS, OTHER, "undecided"),
    (OURS, NOTHING, "undecided"),
    (OURS, [], "undecided"),
    (OURS, OURS + OURS, "undecided"),
    ([7000, 5000, 8000], [], "undecided"),  # at a branch, whose other way does not count
    ([8000, 5000, 7000], [], "wrong"),
    ([7000, 2000, 6000], [], "wrong"),
    (OURS, HELD, "wrong"),  # our choice of address
    (HELD, HELD, "wrong"),
    (NOTHING, NOTHING, "wrong"),  # a location of our own making
    ([5000, 2000], [5000, 2000], "wrong"),  # gdb is wrong in another way at half the hits
    ([], [], "wrong")])
def test_only_gdbs_own_breakpoint_convicts_the_compiler(at_ours, at_its_own, blame):
    assert WrongValue(OURS, HELD).blame([Reading(at_ours, at_its_own)] * 2) == blame


def test_a_site_that_we_corrected_is_never_the_compilers():
    assert WrongValue(OURS, HELD, corrected=True).blame([Reading(OURS, OURS)]) == "undecided"


def test_a_value_that_depends_on_the_stacks_filling_is_not_the_same():
    assert WrongValue(OURS, HELD).blame([Reading(OURS, OURS), Reading(OTHER, OTHER)]) == "undecided"


def test_a_few_bits_can_be_right_by_chance():
    assert WrongValue([0, 0], [1, 1]).blame([Reading([0, 1], [0, 1])]) == "undecided"
    assert WrongValue([0, 0], [1, 1]).blame([Reading([1, 1], [])]) == "wrong"


def test_a_failed_read_is_a_wrong_value_like_any_other():
    faults, value = ["(fault)"] * 2, WrongValue(["(error -14)"] * 2, HELD)
    assert value.blame([Reading(faults, faults)]) == "compiler"
    assert value.blame([Reading(HELD, HELD)]) == "wrong"
