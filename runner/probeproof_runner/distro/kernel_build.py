"""Builds a small kernel from a source tree. The objects stay in the cache, for the next build."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..util.cache import cache_root, cached, digest, locked
from ..util.errors import RunnerError
from ..util.process import output, require_all
from ..util.terminal import note
from . import kbuild
from .borrowed import borrowed_root
from .debian import Archive, host_debian_arch
from .guests import Guest, host_arch

NEEDED = kbuild.FRAGMENTS / "probes.config"


@dataclass(frozen=True)
class BuiltKernel:
    image: Path
    vmlinux: Path


def _configuration(guest: Guest) -> str:
    """Returns the options that are asked for. All others are off, unless these select them.

    The first line is "# ARCH=NAME IMAGE": the tree's name for the guest, and the file that boots.
    """
    own = kbuild.FRAGMENTS / f"{guest.arch}.config"
    return "".join(file.read_text() for file in (own, NEEDED, kbuild.FRAGMENTS / "small.config"))


def _compiler_prefix(guest: Guest) -> str:
    if "CROSS_COMPILE" in os.environ:
        return os.environ["CROSS_COMPILE"]
    if guest.arch == host_arch() and not shutil.which(f"{guest.triple}-gcc"):
        return ""
    root = borrowed_root(guest)
    return f"{root}/usr/bin/{guest.triple}-" if root else f"{guest.triple}-"


def kernel_files(tree: Path, guest: Guest) -> BuiltKernel:
    """Says where `build_kernel` leaves them."""
    if not all((tree / name).is_file() for name in ("Kbuild", "Kconfig", "Makefile")):
        raise RunnerError(f"{tree} is not the top of a Linux source tree")
    objects = cache_root() / "kernel-builds" / f"{guest.arch}-{digest(bytes(tree.resolve()))}"
    return BuiltKernel(objects / _configuration(guest).split()[2], objects / "vmlinux")


def build_kernel(tree: Path, guest: Guest) -> BuiltKernel:
    """Compiles only what has changed since the last build of this tree, and never writes in it."""
    built = kernel_files(tree, guest)
    require_all(["make", "flex", "bison", "bc"], "kernels")
    asked = _configuration(guest)
    flags = asked.split()[1], f"CROSS_COMPILE={_compiler_prefix(guest)}"
    objects = built.vmlinux.parent
    with locked(objects):
        note(f"building the {guest.arch} kernel of {tree} in {objects}")
        objects.mkdir(exist_ok=True)
        (objects / "asked.config").write_text(asked)
        # Each time, since another commit may have other options.
        kbuild.make(tree, objects, *flags, f"KCONFIG_ALLCONFIG={objects}/asked.config",
                    "allnoconfig")
        if off := (kbuild.enabled_options(NEEDED.read_text())
                   - kbuild.enabled_options((objects / ".config").read_text())):
            raise RunnerError(f"{tree} cannot turn on {', '.join(sorted(off))} for {guest.arch}")
        kbuild.make(tree, objects, *flags, built.image.name)
    return built


def _debian_tree(suite: str) -> Path:
    def fill(folder: Path) -> None:
        archive = Archive(suite, host_debian_arch())
        package = archive.describe("linux-source")["Depends"].split()[0]
        archive.take_files(package, folder, {"./usr/src/linux-source-*.tar.xz": "tree.tar.xz"})
        (folder / "tree").mkdir()
        output(["tar", "--extract", "--no-same-owner", "--strip-components=1",
                "--file=../tree.tar.xz"], cwd=folder / "tree")
        (folder / "tree.tar.xz").unlink()

    return cached(f"sources/{suite}-linux-source", fill) / "tree"


def from_debian_source(guest: Guest, suite: str) -> BuiltKernel:
    """Returns the suite's kernel for a guest that Debian has no packages for."""
    def fill(folder: Path) -> None:
        built = build_kernel(_debian_tree(suite), guest)
        shutil.copy(built.image, folder / "image")
        shutil.copy(built.vmlinux, folder / "vmlinux")

    folder = cached(f"kernels/{guest.arch}-{suite}/built-{digest(_configuration(guest))}", fill)
    return BuiltKernel(folder / "image", folder / "vmlinux")
