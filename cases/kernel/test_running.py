"""probeproof inside a guest that has its kernel's debug files installed."""

import re

import pytest

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.survey import survey
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.host.product import product_files

# Its image is the smallest, and it has no BTF that could stand in.
pytestmark = pytest.mark.arches("s390x")

STEPS = {
    "add": """probeproof probe -a 'do_sys_openat2 filename:ustring' \\
              -a 'sought=filename_lookup name->name:string' \\
              -m dummy -a 'early=dummy_change_carrier new_carrier dev->name:string'""",
    "load": """insmod /lib/modules/*/kernel/drivers/net/dummy.ko; ip link set dummy0 up
               probeproof probe 'late=dummy:dummy_change_carrier $params'""",
    "fire": """touch /tmp/a_file; echo 1 >$T/events/probe/enable; cat /tmp/a_file; ls /tmp/a_file
               for up in 0 1; do echo $up >/sys/class/net/dummy0/carrier; done
               echo 0 >$T/events/probe/enable; cat $T/trace""",
    "list": "probeproof probe -l",
}


@pytest.fixture(scope="module")
def ran(kernel):
    release = survey(kernel).release
    module = f"/lib/modules/{release}/kernel/drivers/net/dummy.ko"
    steps = run_steps(kernel, STEPS, {
        **product_files(kernel),
        f"/usr/lib/debug/boot/vmlinux-{release}": kernel.vmlinux(),
        module: kernel.module("dummy"),
        f"/usr/lib/debug{module}": kernel.debug_modules(["dummy"]) / "dummy.ko",
        f"/lib/modules/{release}/modules.dep": b"kernel/drivers/net/dummy.ko:\n"})
    assert {name: step.stderr for name, step in steps.items() if step.status} == {}
    return steps


def hits(ran, event):
    return [hit for _, name, hit in parse_trace(ran["fire"].stdout) if name == event]


def test_installed_image_is_found(ran):
    assert ['"/tmp/a_file"'] in [list(hit.values()) for hit in hits(ran, "do_sys_openat2")]
    assert {"name": '"/tmp/a_file"'} in hits(ran, "sought")


def test_module_before_and_after_its_load(ran):
    assert hits(ran, "early") == [{"new_carrier": up, "name": '"dummy0"'} for up in (0, 1)]
    assert [hit["new_carrier"] for hit in hits(ran, "late")] == [0, 1]


def test_list_names_the_source(ran):
    listed = ran["list"].stdout
    assert re.search(r"probe:sought +\(on filename_lookup@\S*fs/namei.c with name\)", listed)
    assert re.search(r"probe:late +\(on dummy_change_carrier@\S*dummy.c in dummy with dev ", listed)
