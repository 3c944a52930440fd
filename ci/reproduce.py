"""Runs the scripts in cases/reproducers, and says which compilers and kernels have each fault."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from probeproof_runner.distro.guests import ALL_GUESTS, SUITE_ALIASES, Guest
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.grade.known import release_of
from probeproof_runner.guest.boot import boot
from probeproof_runner.guest.survey import survey
from probeproof_runner.host.toolchain import version
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.paths import CASES

IN_THE_GUEST = "# As root, on the kernel under test:"
TIMEOUT_S = 120
FAULTY, UNCLEAR = "faulty", "unclear"


@dataclass(frozen=True)
class Reproducer:
    path: Path

    @property
    def family(self) -> str:
        return self.path.stem.partition("-")[0]

    @property
    def guest(self) -> Guest:
        text = self.path.read_text()
        return next((each for each in ALL_GUESTS.values() if each.triple in text),
                    ALL_GUESTS["x86_64"])

    def header(self, key: str) -> str:
        if not (found := re.search(rf"^# {key}: (.+)", self.path.read_text(), re.M)):
            raise RunnerError(f"{self.path} has no '# {key}:' line")
        return found[1].strip()

    def verdict(self, printed: str) -> str:
        """Once its program has ended, gdb prints what the file holds, which shows nothing."""
        if "exited normally" in printed:
            return UNCLEAR
        signs = {"right": re.escape(self.header("Right")) + "$", "no value": "= <optimized out>$",
                 FAULTY: self.header("Faulty")}
        last = re.split(r"^\d+\t.*", printed, flags=re.M)[-1]  # gdb shows the line where it stops
        return next((name for name, sign in signs.items() if re.search(sign, last, re.M)), UNCLEAR)


def _shell(script: str, folder: Path, compiler: str = "") -> str:
    """Ends all that the script started, since QEMU would wait for a debugger for ever."""
    with (folder / "log").open("w") as log, subprocess.Popen(
            ["sh", "-ec", script], cwd=folder, env=os.environ | {"CC": compiler, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True) as shell:
        with suppress(subprocess.TimeoutExpired):
            try:
                shell.wait(TIMEOUT_S)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
    return (folder / "log").read_text(errors="replace")


def _with_compilers(fault: Reproducer, names: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    """Yields each release with what the script printed; None if it is not installed."""
    for name in (name for name in names if name.startswith(fault.family)):
        command = f"{fault.guest.triple}-{name}" if fault.family == "gcc" else name
        if not shutil.which(command):
            yield command, None
            continue
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            yield (f"{fault.family} {release_of(version(command))[0]}",
                   _shell(fault.path.read_text(), Path(scratch), command))


def _with_kernels(fault: Reproducer, names: Sequence[str]) -> Iterator[tuple[str, str | None]]:
    on_the_host, _, in_the_guest = fault.path.read_text().partition(IN_THE_GUEST)
    for suite in (SUITE_ALIASES.get(name, name) for name in names):
        if suite not in fault.guest.suites:
            yield suite, None
            continue
        kernel = Kernel(fault.guest.arch, suite)
        with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
            printed = _shell(on_the_host, Path(scratch))
            if (program := Path(scratch, "a.out")).exists():
                done = boot(kernel, f"cd /fault; set -e{in_the_guest}", {"/fault/a.out": program})
                printed = done.stdout + done.stderr
        yield f"Linux {'.'.join(map(str, release_of(survey(kernel).release)[:2]))}", printed


def _try(fault: Reproducer, compilers: Sequence[str], kernels: Sequence[str]) -> bool:
    """Returns False if a run was unclear, or the script's "Last seen" is no longer true."""
    found: dict[str, list[str]] = {}
    for release, printed in (_with_kernels(fault, kernels) if fault.family == "linux"
                             else _with_compilers(fault, compilers)):
        verdict = "not available" if printed is None else fault.verdict(printed)
        found.setdefault(verdict, []).append(release)
        if verdict == UNCLEAR:
            print(f"{fault.path.stem} with {release}:\n{printed}", file=sys.stderr)
    shown = [f"{verdict}: {', '.join(releases)}" for verdict, releases in sorted(found.items())]
    print(f"{fault.path.stem}: {'; '.join(shown) or 'not run'}", flush=True)
    last = fault.header("Last seen")
    outdated = [release for verdict, releases in found.items() for release in releases
                if (release_of(f"{release}.0") > release_of(f"{last}.0") if verdict == FAULTY
                    else release == last)]
    if outdated:
        print(f"  '# Last seen: {last}' is untrue for {', '.join(outdated)}")
    return not (outdated or UNCLEAR in found)


def main() -> int:
    parser = ArgumentParser(prog="reproduce", description=__doc__, allow_abbrev=False)
    parser.add_argument("--compilers", nargs="*", default=["gcc", "clang"], metavar="gcc-N|clang-N")
    parser.add_argument("--kernels", nargs="*", default=[], metavar="SUITE")
    parser.add_argument("--only", nargs="*", default=[], metavar="GLOB")
    options = parser.parse_args()
    paths = sorted({path for glob in options.only or ["*"]
                    for path in (CASES / "reproducers").glob(f"{glob}.sh")})
    if not paths:
        parser.error("--only matches no reproducer")
    if others := [name for name in options.compilers if not name.startswith(("gcc", "clang"))]:
        parser.error(f"'{others[0]}' is neither a gcc nor a clang")
    try:
        return not all([_try(Reproducer(path), options.compilers, options.kernels)
                        for path in paths])
    except (RunnerError, OSError) as error:
        print(f"reproduce: {error}", file=sys.stderr)
        return RunnerError.exit_code


if __name__ == "__main__":
    sys.exit(main())
