"""Packs a guest's files for its kernel to unpack."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from ..util.process import output

# Absolute path in the guest -> a host file or the content. All become executable.
Files = Mapping[str, Path | bytes]


def pack(files: Files, scratch: Path) -> Path:
    """Returns the archive, which it makes in the empty directory `scratch`."""
    root = scratch / "root"
    for name, content in files.items():
        # Some names come from a user's ELF file, and their ".." must not lead out of the root.
        path = root / os.path.normpath(name).lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            shutil.copyfile(content, path)
        path.chmod(0o755)
    (root / "bin" / "sh").symlink_to("busybox")
    # A kernel boots even if it unpacked only part of the archive; with /init last, that fails.
    paths = sorted(root.rglob("*"), key=lambda path: (path == root / "init", path))
    output(["cpio", "--create", "--format=newc", "--owner=0:0", "--null", "--quiet",
            "-O", "../initrd"], cwd=root,
           given=b"".join(bytes(path.relative_to(root)) + b"\0" for path in paths))
    shutil.rmtree(root)
    return scratch / "initrd"


def memory_mb(archive: Path) -> int:
    """The archive stays in RAM while it is unpacked, and rootfs may use only half of the rest."""
    needed = 512 + 3 * (archive.stat().st_size >> 20)
    # The pseries machine takes only multiples of 256 MB.
    return max(1024, needed + -needed % 256)
