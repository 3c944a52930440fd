"""A large compressed file keeps only the units that a function needs, until more are needed."""

import offline
import pytest
from test_image_options import run

FIRST, SECOND, PADDING = (f"scan/partial/{name}" for name in ("first.c", "second.c", "padding.S"))
# Strings and abbreviations, then the units, then the other sections.
STEPS = 3


@pytest.fixture(scope="module", params=["gcc", "clang"])
def programs(request, build):
    """One program with plain DWARF, and the same with large and compressed DWARF."""
    flags = "-O2 -gdwarf-5"
    return (build(FIRST, SECOND, cc=request.param, flags=flags),
            build(FIRST, SECOND, PADDING, cc=request.param,
                  flags=f"{flags} -Wl,--compress-debug-sections=zlib"))


def inflations(lines):
    """Returns the numbers of the reports that start one."""
    return [number for number, report in enumerate(lines["progress"], 1)
            if report.startswith("inflating 0 ")]


def places(lines):
    return [line.rpartition(":")[2] for line in lines["definition"]]


@pytest.mark.parametrize("spec, sites, steps", [
    ("only_here", 1, STEPS), ("only_here:3", 1, STEPS), ("everywhere", 2, STEPS),
    ("by_another_name", 1, STEPS + 1), ("only_here handle->second", 1, 1), ("only_*", 1, 1)])
def test_units_are_inflated_again_only_if_needed(programs, spec, sites, steps):
    plain, large = (run(program, spec, max_threads=1) for program in programs)
    assert not large["error"] and len(large["definition"]) == sites
    assert places(large) == places(plain)
    assert len(inflations(large)) == steps


@pytest.mark.parametrize("source, mark", [(FIRST, "calls"), (SECOND, "reads")])
def test_a_later_spec_sees_every_unit(pp, programs, source, mark):
    later = f"at={source.rpartition('/')[2]}:{offline.line_of(source, mark)} handle->second"
    plain, large = (pp("probe", "-x", program, "--target-path", "/p", "-D", "only_here",
                       "-D", later).stdout for program in programs)
    assert large == plain and " second=+8(" in large


def test_each_step_can_be_cancelled_and_taken_again(programs):
    spec = "by_another_name:3"
    whole = run(programs[1], spec, max_threads=1)
    assert places(whole) == places(run(programs[0], spec)) != []
    assert len(inflations(whole)) == STEPS + 1
    for number in inflations(whole):
        cancelled = run(programs[1], spec, max_threads=1, cancel_at=number)
        assert cancelled["error"] == ["cancelled cancelled while inflating"]
        assert cancelled["definition"] == whole["definition"]
