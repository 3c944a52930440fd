"""`conform` on a kernel image and vmlinux that the user names."""

import json
import subprocess


def test_a_named_vmlinux_adds_the_kernel_cases(kernel, probeproof, tmp_path):
    done = subprocess.run(
        [probeproof, "conform", "--arch", kernel.guest.arch, "--kernel-image", kernel.image(),
         "--vmlinux", kernel.vmlinux(), "--output", "tracefs", "--only", "vmlinux/task/*/p->pid",
         "--out", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    [result] = json.loads((tmp_path / "report.json").read_text())["results"]
    assert result["verdict"] == "right"
    assert str(kernel.vmlinux()) in result["resolver_command"]
