"""Packages of any Debian suite and architecture, fetched without root.

apt runs on a private state in the cache, and checks every file against the archive's signatures.
"""

import os
import re
import shutil
import subprocess
import tarfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from ..util.cache import cache_root, cached, locked
from ..util.errors import RunnerError
from ..util.process import ToolFailed, output, require
from ..util.terminal import note

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
DEBIAN_RELEASES = ("bullseye", "bookworm", "trixie", "forky", "sid",
                   "oldstable", "stable", "testing", "unstable")
SOURCE = "source"
INDEX_LIFETIME_S = 6 * 3600
# The host's apt configuration is read for its proxies, but its hooks would change the host.
NO_HOOKS = "".join(f"#clear APT::Update::{hook};\n"
                   for hook in ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success",
                                "Post-Invoke-Stats"))


class NotServed(RunnerError):
    """The archive's index lacks a package, or lists one that the mirror does not have."""


def mirror() -> str:
    """Returns the Debian archive that this machine's apt is configured with."""
    if not shutil.which("apt-get"):
        raise RunnerError("Debian's kernels and packages are fetched with apt, which this machine "
                          "lacks; give your own with --kernel-image and --sysroot")
    if chosen := os.environ.get("PROBEPROOF_MIRROR"):
        return chosen
    targets = output(["apt-get", "indextargets", "--no-release-info",
                      "--format", "$(RELEASE) $(COMPONENT) $(REPO_URI)"])
    sources = [line.split(maxsplit=2) for line in targets.splitlines()]
    for wanted in DEBIAN_RELEASES:
        for release, component, uri in sources:
            if (release, component) == (wanted, "main"):
                return uri
    raise RunnerError("apt has no Debian source; set PROBEPROOF_MIRROR to a Debian mirror's URL")


def host_debian_arch() -> str:
    return output(["dpkg", "--print-architecture"]).strip()


@dataclass(frozen=True)
class Archive:
    suite: str
    arch: str  # or SOURCE

    @property
    def _state(self) -> Path:
        return cache_root() / "indexes" / f"{self.suite}-{self.arch}"

    def _options(self) -> list[str]:
        settings = {
            "Dir::State::Lists": self._state / "lists",
            "Dir::State::status": os.devnull,
            "Dir::Cache": self._state / "cache",
            "Dir::Cache::pkgcache": "",
            "Dir::Cache::srcpkgcache": "",
            "Dir::Etc::SourceList": self._state / "sources.list",
            "Dir::Etc::SourceParts": os.devnull,
            "Dir::Etc::Preferences": os.devnull,
            "Dir::Etc::PreferencesParts": os.devnull,
            "APT::Architecture": self.arch,
            "APT::Architectures": self.arch,
            "APT::Default-Release": "",
            "APT::Sandbox::User": "root",
            "Acquire::Languages": "none",
            "Acquire::Retries": 3,
        }
        return [f"--config-file={self._state / 'apt.conf'}",
                *(f"-o{key}={value}" for key, value in settings.items())]

    def _run(self, tool: str, *arguments: str, cwd: Path | None = None) -> str:
        try:
            return output(["env", "LC_ALL=C", tool, *self._options(), *arguments], cwd)
        except ToolFailed as error:
            absent = re.search(r"\b404\b|No packages found|was not found|Unable to find a source",
                               error.complaint)
            raise (NotServed if absent else RunnerError)(
                f"{tool} failed for Debian {self.suite} on {self.arch}:\n{error.complaint}"
            ) from None

    def _source(self) -> str:
        if self.arch == SOURCE:
            return f"deb-src [signed-by={KEYRING}] {mirror()} {self.suite} main\n"
        return (f"deb [arch={self.arch} signed-by={KEYRING} target=Packages] "
                f"{mirror()} {self.suite} main\n")

    def _has_recent_index(self) -> bool:
        with suppress(FileNotFoundError):
            return (time.time() - (self._state / "updated").stat().st_mtime < INDEX_LIFETIME_S
                    and (self._state / "sources.list").read_text() == self._source())
        return False

    def _fetch_index(self) -> None:
        # apt trusts the lists that it already has, so a damaged one must go first.
        shutil.rmtree(self._state, ignore_errors=True)
        for folder in ("lists/partial", "cache/archives/partial"):
            (self._state / folder).mkdir(parents=True, exist_ok=True)
        (self._state / "apt.conf").write_text(NO_HOOKS)
        (self._state / "sources.list").write_text(self._source())
        self._run("apt-get", "--error-on=any", "update")
        (self._state / "updated").touch()

    def _apt(self, tool: str, *arguments: str, cwd: Path | None = None) -> str:
        with locked(self._state):
            # A cached index may be damaged or stale, so a failure is retried with a new one.
            if self._has_recent_index():
                with suppress(RunnerError):
                    return self._run(tool, *arguments, cwd=cwd)
            self._fetch_index()
            return self._run(tool, *arguments, cwd=cwd)

    def refresh(self) -> None:
        with locked(self._state):
            self._fetch_index()

    def describe(self, package: str) -> dict[str, str]:
        """Returns the one-line control fields of the package's newest version."""
        text = self._apt("apt-cache", "show", "--no-all-versions", package)
        lines = (line.partition(": ") for line in text.splitlines() if not line.startswith(" "))
        return {key: value for key, _, value in lines}

    def download(self, package: str, folder: Path) -> Path:
        """Saves NAME or NAME=VERSION in `folder`, and returns the .deb file."""
        note(f"fetching {package} ({self.suite}, {self.arch})")
        self._apt("apt-get", "download", package, cwd=folder)
        return next(folder.glob(package.partition("=")[0] + "_*.deb"))

    def download_with_dependencies(self, packages: Sequence[str], folder: Path) -> list[Path]:
        """Saves the packages and all that they need in `folder`, and returns the .deb files."""
        note(f"fetching {' '.join(packages)} ({self.suite}, {self.arch})")
        (folder / "partial").mkdir(parents=True)
        self._apt("apt-get", f"-oDir::Cache::Archives={folder}", "-oDebug::NoLocking=1", "--yes",
                  "--download-only", "--no-install-recommends", "install", *packages)
        return sorted(folder.glob("*.deb"))

    def download_source(self, package: str, folder: Path) -> Path:
        """Saves the parts of a source package in `folder`, and returns its .dsc file."""
        note(f"fetching {package} ({self.suite}, {self.arch})")
        self._apt("apt-get", "--download-only", "--only-source", "source", package, cwd=folder)
        return next(folder.glob("*.dsc"))

    def take_files(self, package: str, folder: Path, names: Mapping[str, str]) -> None:
        """Saves in `folder` the package's file that matches each glob, under the given name."""
        deb = self.download(package, folder)
        extract(deb, {glob: folder / name for glob, name in names.items()})
        deb.unlink()


def source_tree(suite: str, package: str) -> Path:
    """Returns a source package, unpacked and with Debian's patches. Build outside it."""
    def fill(folder: Path) -> None:
        with TemporaryDirectory(dir=folder) as parts:
            control = Archive(suite, SOURCE).download_source(package, Path(parts))
            # apt has checked each part against the signed index. The uploader's key is not at hand.
            output(["dpkg-source", "--no-check", "--no-copy", "--extract", control,
                    folder / "tree"])

    return cached(f"sources/{suite}-{package}", fill) / "tree"


def extract(deb: Path, wanted: Mapping[str, Path]) -> None:
    """Extracts the first match of each glob to its path. Globs with one path are alternatives."""
    missing = dict(wanted)
    with subprocess.Popen([require("dpkg-deb"), "--fsys-tarfile", deb], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as unpack:
        try:
            with tarfile.open(fileobj=unpack.stdout, mode="r|", bufsize=1 << 16) as members:
                for member in filter(tarfile.TarInfo.isfile, members):
                    glob = next((glob for glob in missing if fnmatchcase(member.name, glob)), None)
                    if glob and (source := members.extractfile(member)):
                        with open(wanted[glob], "wb") as copy:
                            shutil.copyfileobj(source, copy)
                        missing = {other: path for other, path in missing.items()
                                   if path != wanted[glob]}
                    if not missing:
                        return
        except tarfile.TarError as error:
            raise RunnerError(f"dpkg-deb cannot unpack {deb}: {error}") from None
    raise RunnerError(f"{deb.name} holds no {' or '.join(missing)}")
