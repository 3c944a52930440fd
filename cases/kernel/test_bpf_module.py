"""A BPF program in a module, on a kernel whose kallsyms lists no data."""

import re

import pytest

from probeproof_runner.guest.boot import boot
from probeproof_runner.host.product import product_files
from probeproof_runner.util.paths import FIXTURES
from probeproof_runner.util.process import output

SCRIPT = """
run="probeproof bpf run --plan /plan /object"
$run -- true 2>/out/unloaded
insmod /dummy.ko numdummies=3
ip link set dummy1 mtu 1234 up
$run -- sh -c 'for state in 0 1; do echo $state >/sys/class/net/dummy1/carrier; done'
"""


@pytest.mark.arches("s390x")
def test_parameters_members_and_the_modules_own_data(kernel, probeproof, tmp_path):
    compiled = tmp_path / "module.o"
    output([probeproof, "bpf", "compile", "--arch", kernel.arch, "-o", compiled,
            FIXTURES / "bpf" / "module.bpf.c"])
    plan = output([probeproof, "bpf", "plan", "--arch", kernel.arch, compiled,
                   "-m", kernel.debug_modules(["dummy"]) / "dummy.ko"])
    done = boot(kernel, SCRIPT, product_files(kernel) | {
        "/object": compiled, "/plan": plan.encode(), "/dummy.ko": kernel.module("dummy")})
    assert "must be loaded" in done.text("unloaded")
    assert re.findall("bpf_trace_printk: (.*)", done.stdout) == [
        "mtu 1234, carrier 0, devices 3", "mtu 1234, carrier 1, devices 3"], done.stderr
