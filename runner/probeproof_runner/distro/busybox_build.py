"""Builds busybox from Debian's source, for a guest that Debian has no packages for."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from ..util.cache import cached, digest
from ..util.process import require_all
from ..util.terminal import note
from . import kbuild
from .debian import source_tree
from .guests import Guest


def built_busybox(guest: Guest) -> Path:
    asked = (kbuild.FRAGMENTS / "busybox.config").read_text()

    def fill(folder: Path) -> None:
        require_all(["make", "bzip2", "dpkg-source"], "kernels")
        tree = source_tree(guest.suites[0], "busybox")
        note(f"building busybox for {guest.arch}")
        with TemporaryDirectory(dir=folder) as scratch:
            objects = Path(scratch)
            kbuild.make(tree, objects, "allnoconfig")
            # Its kconfig is an old one, whose allnoconfig turns off even what is asked for.
            wanted = kbuild.enabled_options(asked)
            config = objects / ".config"
            config.write_text(re.sub(r"# (\w+) is not set",
                                     lambda line: f"{line[1]}=y" if line[1] in wanted else line[0],
                                     config.read_text()))
            kbuild.make(tree, objects, f"CROSS_COMPILE={guest.triple}-", "busybox")
            shutil.copy(objects / "busybox", folder)

    return cached(f"busybox/{guest.arch}-{digest(asked)}", fill) / "busybox"
