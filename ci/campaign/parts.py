"""The parts of a campaign: one seed on one kernel each. A part that is done is not run again."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

from probeproof_runner.distro.guests import ALL_GUESTS, SUITE_ALIASES
from probeproof_runner.util.cache import digest
from probeproof_runner.util.errors import UsageError
from probeproof_runner.util.paths import ROOT

CONFORM = (str(ROOT / "runner" / "probeproof-runner"), "conform")
# All that decides a part's results, besides its command and the system's packages.
SOURCES = ("arch", "core", "fixtures", "runner/probeproof_runner", "cases/known.toml")
SEEDS_OF_A_COMMIT = 6
# Guests that came later lack an old gcc there, and keep the default compilers.
SUITE_OF_THE_COMPILERS = "bookworm"


@cache
def _sources() -> str:
    files = sorted(file for name in SOURCES for file in (ROOT / name, *(ROOT / name).rglob("*"))
                   if file.is_file() and "__pycache__" not in file.parts)
    return digest(*map(Path.read_bytes, files))


@dataclass(frozen=True)
class Part:
    seed: int
    guest: str
    flags: tuple[str, ...]
    folder: Path

    def __str__(self) -> str:
        return f"seed {self.seed} on {self.guest}"

    @property
    def report(self) -> Path:
        return self.folder / "report.json"

    @property
    def _mark(self) -> Path:
        return self.folder / f"done-{digest(_sources(), *self.flags)}"

    @property
    def is_done(self) -> bool:
        return self._mark.exists() and self.report.exists()

    def run(self, flags: Sequence[str]) -> None:
        """Leaves it undone if the environment failed. `flags` must not change the results."""
        shutil.rmtree(self.folder, ignore_errors=True)
        mark = self._mark
        status = subprocess.call([*CONFORM, "--out", self.folder, *flags, *self.flags])
        if status == UsageError.exit_code:
            raise UsageError(f"{self} cannot run with these options")
        if status in (0, 1) and self.report.exists():
            mark.touch()


def seeds_of(commit: str) -> list[int]:
    """Nobody can have tuned on them, since any change gives others."""
    return [int(commit[6 * number:][:6], 16) for number in range(SEEDS_OF_A_COMMIT)]


def _guests(arches: Sequence[str], kernels: Sequence[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Yields each architecture with the name of a kernel, and the flags that choose that."""
    for arch in arches:
        yield arch, arch, ["--arch", arch]
        if arch == "x86_64":
            for suite in dict.fromkeys(SUITE_ALIASES.get(name, name) for name in kernels):
                if suite != ALL_GUESTS[arch].suites[0]:
                    yield arch, f"{arch}-{suite}", ["--arch", arch, "--kernel", suite]


def _compiler_flags(arch: str, pair: tuple[str, str]) -> list[str]:
    if ALL_GUESTS[arch].suites[0] != SUITE_OF_THE_COMPILERS:
        return []
    gcc, clang = pair
    return (["--cc", f"gcc={{triple}}-{gcc}"] * (gcc != "gcc")
            + ["--cc", f"clang={clang}"] * (clang != "clang"))


def plan(out: Path, seeds: Sequence[int], compilers: Sequence[tuple[str, str]],
         arches: Sequence[str], kernels: Sequence[str], flags: Sequence[str]) -> list[Part]:
    """The seeds take the pairs of compilers in turn."""
    return [Part(seed, guest, ("--seed", str(seed), *choice, *_compiler_flags(arch, pair), *flags),
                 out / str(seed) / guest)
            for seed, pair in zip(dict.fromkeys(seeds), cycle(compilers))
            for arch, guest, choice in _guests(arches, kernels)]
