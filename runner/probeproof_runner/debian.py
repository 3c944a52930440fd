"""Packages of any Debian suite and architecture, fetched without root.

apt runs on a private state in the cache, and checks every file against the archive's signatures.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from .cache import cache_root, locked
from .errors import RunnerError
from .process import output, require

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
DEBIAN_RELEASES = ("bullseye", "bookworm", "trixie", "forky", "sid",
                   "oldstable", "stable", "testing", "unstable")
INDEX_LIFETIME_S = 6 * 3600


def mirror() -> str:
    """Returns the Debian archive that this machine's apt is configured with."""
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


@dataclass(frozen=True)
class Archive:
    suite: str
    arch: str

    @property
    def _state(self) -> Path:
        return cache_root() / "apt" / f"{self.suite}-{self.arch}"

    def _options(self) -> list[str]:
        settings = {
            "Dir::State::Lists": self._state / "lists",
            "Dir::State::status": os.devnull,
            "Dir::Cache": self._state / "cache",
            "Dir::Cache::pkgcache": "",
            "Dir::Cache::srcpkgcache": "",
            "Dir::Etc::SourceList": self._state / "sources.list",
            "Dir::Etc::SourceParts": os.devnull,
            "APT::Architecture": self.arch,
            "APT::Architectures": self.arch,
            "APT::Default-Release": "",
            "APT::Sandbox::User": "root",
            "Acquire::Languages": "none",
            "Acquire::Retries": 3,
        }
        return [f"-o{key}={value}" for key, value in settings.items()]

    def _update(self) -> None:
        stamp = self._state / "updated"
        with locked(self._state):
            if stamp.exists() and time.time() - stamp.stat().st_mtime < INDEX_LIFETIME_S:
                return
            for folder in ("lists/partial", "cache/archives/partial"):
                (self._state / folder).mkdir(parents=True, exist_ok=True)
            (self._state / "sources.list").write_text(
                f"deb [arch={self.arch} signed-by={KEYRING} target=Packages] "
                f"{mirror()} {self.suite} main\n")
            output(["apt-get", *self._options(), "--error-on=any", "update"])
            stamp.touch()

    def describe(self, package: str) -> dict[str, str]:
        """Returns the one-line control fields of the package's newest version."""
        self._update()
        text = output(["apt-cache", *self._options(), "show", "--no-all-versions", package])
        lines = (line.partition(": ") for line in text.splitlines() if not line.startswith(" "))
        return {key: value for key, _, value in lines}

    def download(self, package: str, folder: Path) -> Path:
        """Saves NAME or NAME=VERSION in `folder`, and returns the .deb file."""
        self._update()
        print(f"fetching {package} ({self.suite}, {self.arch})", file=sys.stderr, flush=True)
        output(["apt-get", *self._options(), "download", package], cwd=folder)
        return next(folder.glob(package.partition("=")[0] + "_*.deb"))

    def download_with_dependencies(self, packages: Sequence[str], folder: Path) -> list[Path]:
        """Saves the packages and all that they need in `folder`, and returns the .deb files."""
        self._update()
        print(f"fetching {' '.join(packages)} ({self.suite}, {self.arch})", file=sys.stderr,
              flush=True)
        (folder / "partial").mkdir(parents=True)
        output(["apt-get", *self._options(), f"-oDir::Cache::Archives={folder}",
                "-oDebug::NoLocking=1", "--yes", "--download-only", "--no-install-recommends",
                "install", *packages])
        return sorted(folder.glob("*.deb"))


def extract(deb: Path, wanted: Mapping[str, Path]) -> None:
    """Copies the first file that matches each glob to its path, and unpacks no further."""
    missing = dict(wanted)
    with subprocess.Popen([require("dpkg-deb"), "--fsys-tarfile", deb], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as unpack:
        with tarfile.open(fileobj=unpack.stdout, mode="r|", bufsize=1 << 16) as members:
            for member in members:
                glob = next((glob for glob in missing if fnmatchcase(member.name, glob)), None)
                if glob and member.isfile() and (source := members.extractfile(member)):
                    with open(missing.pop(glob), "wb") as copy:
                        shutil.copyfileobj(source, copy)
                if not missing:
                    return
    raise RunnerError(f"{deb.name} holds no {', '.join(missing)}")
