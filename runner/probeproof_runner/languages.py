"""Builds the subjects that are in Rust or Go. They are for x86_64 alone."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from .cache import cache_root, cached, digest
from .process import output

# Debian's own, whatever else is on PATH.
TOOLS = {"rustc": "/usr/bin/rustc", "go": "/usr/bin/go"}


def build(compiler: str, flags: Sequence[str], sources: Sequence[Path], name: str,
          support: Path) -> Path:
    """Returns the program. One in Rust is linked with the object file `support`."""
    tool = TOOLS[compiler]
    if compiler == "go":
        version = output([tool, "version"])
        command = ["env", "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0", tool, "build", "-trimpath"]
    else:
        version = output([tool, "--version"])
        command = [tool, "-g", "--target=x86_64-unknown-linux-gnu", f"-Clink-arg={support}",
                   "-Clink-arg=-lc"]
    command += [*flags, "-o", name, *(source.name for source in sources)]

    def fill(folder: Path) -> None:
        for source in sources:
            shutil.copyfile(source, folder / source.name)
        output(["env", f"GOCACHE={cache_root() / 'go'}", *command], cwd=folder)

    key = digest(version, *command, *(source.read_bytes() for source in sources))
    return cached(f"subjects/x86_64/{key}", fill) / name
