"""Pipes, parallel runs and relative paths, as users of a shell have them."""

import re

import pytest
from product import EVENTS, SOURCE, guest_files, names, ok

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.util import paths
from probeproof_runner.util.process import output

pytestmark = pytest.mark.arches("x86_64")

PROBE = "probeproof probe"
# The command's last words go to a pipe, which its reader sees end only when the command has.
PIPED = """mkfifo /ended
probeproof bpf run /scale.o -- sh -c 'exec 3>/ended; trap "echo ended >&3; exit" TERM
    scale >/dev/null; while :; do sleep 0.1; done' | head -n 1 &
timeout 300 cat /ended"""
STEPS = {
    "at once": f"""for n in 1 2 3 4; do {PROBE} -q -f -x /bin/scale main || echo failed >&2 & done
                   wait; {EVENTS}""",
    "two events": f"{PROBE} -x /bin/scale -a one=scale -a two=main",
    "module file": f"""insmod /dummy.ko; cd /; {PROBE} -q dummy:dummy_change_carrier &&
                       {PROBE} -l -m dummy.ko && {PROBE} -l -m missing.ko""",
    "piped": PIPED,
}


@pytest.fixture(scope="module")
def ran(kernel, tmp_path_factory):
    program = tmp_path_factory.mktemp("bpf") / "scale.o"
    output([paths.probeproof(), "bpf", "compile", "--arch", kernel.arch,
            SOURCE.with_name("printing.bpf.c"), "-o", program])
    return run_steps(kernel, STEPS, {**guest_files(kernel), "/scale.o": program,
                                     "/dummy.ko": kernel.module("dummy")})


def test_forced_adds_at_once_are_all_numbered(ran):
    assert names(ran["at once"]) == [f"probe_scale/main{end}" for end in ("", "_1", "_2", "_3")]
    assert ran["at once"].stderr == ""


def test_the_hint_for_perf_record_has_every_event(ran):
    assert "perf record -e probe_scale:one -e probe_scale:two -aR" in ran["two events"].stderr


def test_a_listing_takes_a_module_file_without_a_folder(ran):
    step = ran["module file"]
    assert "dummy_change_carrier in dummy" in step.stdout
    assert step.status == 3 and "missing.ko" in step.stderr


def test_a_closed_pipe_ends_the_command(ran):
    assert re.fullmatch(r".*bpf_trace_printk: called\nended\n", ok(ran["piped"]))
