"""Runs make on a tree that builds as Linux does, with the objects outside it."""

import os
import re
from pathlib import Path

from ..util.errors import RunnerError
from ..util.paths import FIXTURES
from ..util.process import ToolFailed, output

FRAGMENTS = FIXTURES / "kconfig"
# With these, equal sources give equal images, whose surveys are then in the cache.
STAMPS = ("KBUILD_BUILD_VERSION=1", "KBUILD_BUILD_TIMESTAMP=1970-01-01",
          "KBUILD_BUILD_USER=probeproof", "KBUILD_BUILD_HOST=probeproof")
SHOWN_LINES = 30


def enabled_options(configuration: str) -> set[str]:
    return set(re.findall(r"^(CONFIG_\w+)=y$", configuration, re.MULTILINE))


def make(tree: Path, objects: Path, *arguments: str) -> None:
    # With KCONFIG_CONFIG, the build would overwrite a configuration of the user's.
    command = ["env", "--unset=KCONFIG_CONFIG", "MAKEFLAGS=", *STAMPS, "make", "--silent",
               f"-j{len(os.sched_getaffinity(0))}", f"O={objects}", *arguments]
    try:
        output(command, cwd=tree)
    except ToolFailed as error:
        raise RunnerError("\n".join([f"{tree} does not build:",
                                     *error.complaint.splitlines()[-SHOWN_LINES:]])) from None
