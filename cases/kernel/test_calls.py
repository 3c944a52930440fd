"""`calls` and the instruction decoders, on each real kernel."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "offline"))
pytest.register_assert_rewrite("call_sample")

import call_sample  # noqa: E402
import offline  # noqa: E402


def test_sample_agrees_with_bytes_and_dwarf(kernel):
    counts = call_sample.check(kernel.arch, kernel.vmlinux(), "-k", dwarf=True)
    print(kernel.arch, dict(counts))
    assert counts["named"] == counts["direct"] > 1000
    assert counts["in DWARF"] > 1000


def test_steps_agree_with_objdump(kernel, tmp_path):
    # objdump is far quicker without symbols, but on arm it needs them to tell code from data.
    copy = None if kernel.arch == "arm" else tmp_path / "text"
    if copy:
        offline.tool(kernel.arch, "objcopy", "--strip-all", "-j.text", kernel.vmlinux(), copy)
    print(kernel.arch, call_sample.compare_steps(kernel.arch, kernel.vmlinux(), copy))
