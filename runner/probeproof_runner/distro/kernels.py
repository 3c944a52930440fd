"""Kernels to boot: Debian's, fetched into the cache on first use, or the user's own."""

import lzma
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ..util.cache import cached, digest
from ..util.errors import RunnerError, UsageError
from ..util.process import output
from .debian import Archive, NotServed, extract
from .guests import ALL_GUESTS, Guest, Tools
from .kernel_build import BuiltKernel, from_debian_source


def _unpack_zboot(image: Path) -> None:
    """Replaces an EFI zboot file with the kernel in it, since QEMU 10.0 unpacks only gzip."""
    data = image.read_bytes()
    if data[4:8] == b"zimg" and data[24:29] == b"zstd\0":
        start, size = struct.unpack_from("<II", data, 8)
        output(["zstd", "--decompress", "--force", "-o", image], given=data[start:start + size])


@dataclass(frozen=True)
class Kernel:
    """A guest with a kernel. Making one fetches nothing."""

    arch: str
    suite: str  # "custom" for the user's own
    own_image: Path | None = None
    own_vmlinux: Path | None = None
    tools: Tools = Tools()

    @staticmethod
    def default(arch: str) -> "Kernel":
        return Kernel(arch, ALL_GUESTS[arch].suites[0])

    @property
    def guest(self) -> Guest:
        return replace(ALL_GUESTS[self.arch], tools=self.tools)

    @property
    def name(self) -> str:
        return f"{self.arch}-{self.suite}"

    @property
    def archive(self) -> Archive:
        return Archive(self.suite, self.guest.debian_arch)

    def _built(self) -> BuiltKernel | None:
        if self.own_image or self.guest.debian_arch:
            return None
        return from_debian_source(self.guest, self.suite)

    def image(self) -> Path:
        if built := self._built():
            return built.image
        return self.own_image or self._image_entry() / "image"

    def identity(self) -> str:
        """Returns a cache path that changes whenever the kernel does."""
        if self.own_image or self._built():
            return f"kernels/{self.name}/{digest(self.image().read_bytes())}"
        return f"kernels/{self.name}/{self.package()[1]}"

    def vmlinux(self) -> Path:
        """Returns the image with DWARF. Debian's takes a download of up to 1.2 GB."""
        if self.own_vmlinux:
            return self.own_vmlinux
        if built := self._built():
            return built.vmlinux
        places = ("*/boot/vmlinux-*", "*/lib/modules/*/vmlinux")
        return self._debug_files("debug", dict.fromkeys(places, "vmlinux")) / "vmlinux"

    def module(self, name: str) -> Path:
        """Returns a module of Debian's kernel, uncompressed and ready to load."""
        def fill(folder: Path) -> None:
            module = folder / f"{name}.ko"
            extract(self._image_entry() / "package.deb", {f"*/{name}.ko*": module})
            if (data := module.read_bytes()).startswith(b"\xfd7zXZ"):
                module.write_bytes(lzma.decompress(data))

        return cached(f"{self.identity()}/module-{name}", fill) / f"{name}.ko"

    def debug_modules(self, names: Sequence[str]) -> Path:
        """Returns a directory of NAME.ko files with DWARF, from the same download as vmlinux."""
        return self._debug_files(f"debug-modules-{digest(*sorted(names))}",
                                 {f"*/{name}.ko": f"{name}.ko" for name in names})

    def _image_entry(self) -> Path:
        if self.own_image:
            raise UsageError("this needs one of Debian's kernels, or --vmlinux for your own")
        if not self.guest.debian_arch:
            raise RunnerError(f"this needs one of Debian's kernels, and {self.arch} has none")

        def fill(folder: Path) -> None:
            # The archive drops old kernels, so follow the metapackage and record what it gave.
            self.archive.refresh()
            depends = self.archive.describe(f"linux-image-{self.guest.flavour}")["Depends"]
            package = next(word for word in depends.split() if word.startswith("linux-image-"))
            control = self.archive.describe(package)
            # From Linux 7.0 on, that package is empty and depends on its parts.
            image, modules = (
                next((word for word in control.get("Depends", "").split()
                      if word.startswith(f"linux-{part}-")), package)
                for part in ("binary", "modules"))
            debs = {name: self.archive.download(f"{name}={control['Version']}", folder)
                    for name in dict.fromkeys((image, modules))}
            extract(debs[image], dict.fromkeys(("./boot/vmlinu[xz]-*", "*/modules/*/vmlinu[xz]"),
                                               folder / "image"))
            _unpack_zboot(folder / "image")
            debs.pop(modules).rename(folder / "package.deb")
            for deb in debs.values():
                deb.unlink()
            (folder / "package").write_text(f"{package} {control['Version']}\n")

        with self.fetching():
            return cached(f"kernels/{self.name}/current", fill)

    @contextmanager
    def fetching(self) -> Iterator[None]:
        """Turns a missing package into an error that suggests another suite."""
        try:
            yield
        except NotServed as error:
            others = [suite for suite in ("sid", "trixie", *self.guest.suites)
                      if suite != self.suite and suite in self.guest.suites]
            raise RunnerError(f"{error}\nThe mirror does not serve this part of {self.suite}'s "
                              f"{self.arch} kernel; try --kernel {others[0]}") from None

    def package(self) -> list[str]:
        """Returns the name and version of Debian's package."""
        return (self._image_entry() / "package").read_text().split()

    def _debug_package(self) -> Path:
        """Keeps the .deb, since the archive may drop it before another of its files is needed."""
        package, version = self.package()

        def fill(folder: Path) -> None:
            try:
                with self.fetching():
                    deb = self.archive.download(f"{package}-dbg={version}", folder)
            except RunnerError as error:
                raise RunnerError(f"{error}\nIf Debian has replaced this kernel, remove "
                                  f"{self._image_entry()} to fetch the new one.") from None
            deb.rename(folder / "package.deb")

        return cached(f"{self.identity()}/debug-package", fill) / "package.deb"

    def _debug_files(self, entry: str, names: dict[str, str]) -> Path:
        def fill(folder: Path) -> None:
            extract(self._debug_package(), {glob: folder / name for glob, name in names.items()})

        return cached(f"{self.identity()}/{entry}", fill)
