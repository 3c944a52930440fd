"""The manual's examples on a real kernel image."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "offline"))
pytest.register_assert_rewrite("manual")

import manual  # noqa: E402


# The manual shows this kernel's offsets.
@pytest.mark.suites("bookworm")
@pytest.mark.arches("x86_64")
def test_examples(kernel, tmp_path):
    (tmp_path / "vmlinux").symlink_to(kernel.vmlinux())
    (tmp_path / "fat.ko").symlink_to(kernel.debug_modules(["fat"]) / "fat.ko")
    manual.check([example for page in manual.PAGES for example in manual.examples(page)
                  if manual.needs_kernel(example[0])], tmp_path)
