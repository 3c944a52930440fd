"""Debian's linux-headers packages for a guest's kernel."""

from pathlib import Path

from ..util.cache import cached
from ..util.process import output
from .kernels import Kernel


def kernel_headers(kernel: Kernel) -> Path:
    """Returns the directory for --kbuild-dir."""
    image, version = kernel.package()
    package = image.replace("linux-image", "linux-headers").removesuffix("-unsigned")

    def fill(folder: Path) -> None:
        depends = kernel.archive.describe(f"{package}={version}")["Depends"].split()
        for name in (package, *(word for word in depends if word.endswith("-common"))):
            deb = kernel.archive.download(f"{name}={version}", folder)
            output(["dpkg-deb", "--extract", deb, folder])
            deb.unlink()

    with kernel.fetching():
        return cached(f"{kernel.identity()}/headers", fill) / "usr" / "src" / package
