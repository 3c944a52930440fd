"""Entries of ppc64le functions with and without a global entry, when kallsyms is all there is."""

import pytest
from product import guest_files, ok, traced

from probeproof_runner.grade.resolver import Request, Resolver, target_flags
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.util.process import output

pytestmark = pytest.mark.arches("ppc64le")

# vfs_write has a global entry. write_null has none, and at once overwrites its first argument.
UNIQUE = ["vfs_write file=%gpr3 count=%gpr5", "write_null file=%gpr3 count=%gpr5"]
# Several functions have each name. /proc/cpuinfo's c_stop is empty, and /proc/consoles' is not.
REPEATED = ["c_stop", "c_stop%return"]
WRITE = "dd if=/dev/zero of=/dev/null bs=77 count=3 2>&1"
READ = "for file in cpuinfo consoles; do dd if=/proc/$file bs=1 count=1 2>&1; done"


def request(kernel, spec):
    return Request(spec, kernel, "kallsyms", survey(kernel).kallsyms)


def saved(kernel, specs):
    """Returns a script that adds the definitions that are made from the saved kallsyms."""
    return "".join(f"echo '{definition}' >>$T/kprobe_events\n" for spec in specs
                   for definition in Resolver().ask(request(kernel, spec)).definitions)


def live(specs):
    return "probeproof probe -q" + "".join(f" -a '{spec}'" for spec in specs) + "\n"


@pytest.fixture(scope="module")
def ran(kernel):
    scripts = {"saved unique": (saved(kernel, UNIQUE), WRITE),
               "saved repeated": (saved(kernel, REPEATED), READ),
               "live unique": (live(UNIQUE), WRITE), "live repeated": (live(REPEATED), READ)}
    return run_steps(kernel, {name: f"set -e; : >$T/kprobe_events\n{add}{traced('probe', fire)}"
                              for name, (add, fire) in scripts.items()}, guest_files(kernel))


def events(step):
    return [event for _, event, _ in parse_trace(ok(step))]


@pytest.mark.parametrize("source", ["saved", "live"])
def test_first_argument_is_still_the_callers(ran, source):
    hits = [(event, hit["file"]) for _, event, hit in parse_trace(ok(ran[f"{source} unique"]))
            if hit["count"] == 77]
    file = hits[0][1]
    assert hits == [("vfs_write", file), ("write_null", file)] * 3


def test_repeated_name_on_the_running_kernel(ran):
    assert events(ran["live repeated"]) == ["c_stop", "c_stop__return"] * 2


def test_repeated_name_from_a_saved_kallsyms_is_right_or_says_so(kernel, probeproof, ran):
    entry, at_return = (Resolver().ask(request(kernel, spec)) for spec in REPEATED)
    assert len(entry.definitions) > 1 and all("text+" in line for line in entry.definitions)
    warns = "one instruction late" in output(
        [probeproof, "probe", "--json", *target_flags(request(kernel, "")), "-D", "c_stop"])
    if events(ran["saved repeated"]) == ["c_stop", "c_stop__return"] * 2:
        assert not warns
    else:
        assert warns and [refusal.reason for refusal in at_return.refusals] == ["ambiguous"]
