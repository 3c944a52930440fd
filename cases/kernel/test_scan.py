"""The DWARF scanner against the plain walk, on each real kernel."""

import json
import subprocess

NAMES = 2000
PATTERNS = ("fls", "list_del", "kmalloc_array", "vfs_*", "no_such_function")


def test_scanner_agrees_with_the_walk(kernel, probeproof):
    done = subprocess.run([probeproof.with_name("scan_oracle"), "-k", kernel.vmlinux(), str(NAMES),
                           *PATTERNS], capture_output=True, text=True, timeout=3600)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert counts["functions"] == NAMES + len(PATTERNS)
    assert all(counts.values()), counts
