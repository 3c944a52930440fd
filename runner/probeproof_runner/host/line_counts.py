"""Carries gcov's counts into guests and back, for `make coverage`.

$PROBEPROOF_COVERAGE names the directory in which the guests' commands are built and counted. Each
boot starts from the counts of the last, so guests must not run side by side.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from ..util.paths import ROOT

DIRECTORY = Path(name).resolve() if (name := os.environ.get("PROBEPROOF_COVERAGE")) else None
FOLDER = "line-counts"


def compiler_flags() -> list[str]:
    """Maps the build's symlinks back to the real sources, so that gcov can merge the counts."""
    if not DIRECTORY:
        return []
    return ["--coverage", *(f"-fprofile-prefix-map={folder}/={ROOT / folder}/"
                            for folder in ("core", "arch", "./arch"))]


def counted(build: Path, files: Mapping[str, Path | bytes]) -> dict[str, Path | bytes]:
    """Returns the guest files of the command in `build`, set up to count under /out."""
    script = files["/bin/probeproof"]
    assert isinstance(script, bytes)
    # An unprivileged run cannot save its counts, and must not print an error about it.
    settings = (f"\nexport GCOV_PREFIX=/out/{FOLDER} GCOV_ERROR_FILE=/dev/null "
                f"GCOV_PREFIX_STRIP={len(build.parent.parts) - 1}\n")
    return {**files, "/bin/probeproof": script.replace(b"\n", settings.encode(), 1),
            **{f"/out/{FOLDER}/{path.relative_to(build.parent)}": path
               for path in build.rglob("*.gcda")}}


def save(files: Mapping[str, bytes]) -> None:
    """Saves the .gcda files from a guest's output."""
    if not DIRECTORY:
        return
    for notes in DIRECTORY.rglob("*.gcno"):
        counts = notes.with_suffix(".gcda")
        if (content := files.get(f"{FOLDER}/{counts.relative_to(DIRECTORY)}")) is not None:
            counts.write_bytes(content)
