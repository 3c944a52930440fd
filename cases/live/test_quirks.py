"""Each quirk has a case that passes with it and, where the compiler has the fault, fails without.

QUIRK_COMPILERS="gcc-13 clang-17" names other compilers than gcc and clang. The table in
docs/quirks.md says which releases need each quirk; a unit test holds it to the library's own.
"""

import functools
import os
import re
import shlex
from dataclasses import dataclass, replace
from itertools import chain

import pytest

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.grade.batch import Batch
from probeproof_runner.grade.cases import load_checks
from probeproof_runner.grade.settings import OUTPUTS
from probeproof_runner.host.toolchain import compiler
from probeproof_runner.testing import KERNELS
from probeproof_runner.util.paths import CASES, ROOT
from probeproof_runner.util.process import output

COMPILERS = os.environ.get("QUIRK_COMPILERS", "gcc clang").split()


@dataclass(frozen=True)
class Quirk:
    checked: frozenset
    needed: frozenset


def releases(spans):
    return frozenset(release for first, last in re.findall(r"(\d+)(?:-(\d+))?", spans)
                     for release in range(int(first), int(last or first) + 1))


QUIRKS = {name: Quirk(releases(checked), releases(needed)) for name, checked, needed in re.findall(
    r"^\| `([\w-]+)` \|.*\| ([-\d]+) \| ([-\d, ]+) \|$",
    (ROOT / "docs" / "quirks.md").read_text(), re.MULTILINE)}
CHECKS = {arch: [check for check in load_checks([CASES / "quirks"], guest) if not check.skip]
          for arch, guest in GUESTS.items()}
TRIALS = [(arch, replace(check, subject=replace(check.subject, compiler=cc)))
          for arch, checks in CHECKS.items() for check in checks
          for cc in COMPILERS if cc.partition("-")[0] == check.subject.compiler]


def trials_of(quirk, cc):
    return [(arch, check) for arch, check in TRIALS
            if (check.case, check.subject.compiler) == (quirk, cc)]


def pytest_generate_tests(metafunc):
    if "quirk" in metafunc.fixturenames:
        arches = metafunc.config.getoption("arch") or GUESTS
        pairs = sorted({(check.case, check.subject.compiler) for _, check in TRIALS})
        metafunc.parametrize("quirk, cc", [
            pair for pair in pairs if all(arch in arches for arch, _ in trials_of(*pair))])


def output_of(check):
    return "bpf" if check.topic == "computed" else "tracefs"


@functools.cache
def results_on(arch, through):
    """One boot gives the result of each check with its quirk, and without."""
    checks = [check for guest, check in TRIALS if (guest, output_of(check)) == (arch, through)]
    # The BPF programs of one run share their flags, and other arguments make another run.
    without = [replace(check, flags=("--no-quirk", check.case),
                       args=(check.case,) * (through == "bpf")) for check in checks]
    batch = Batch(KERNELS[arch, GUESTS[arch].suites[0]], OUTPUTS[through], confirm=False)
    results = batch.run(checks + without)
    return dict(zip(checks, zip(results, results[len(checks):])))


def quirks_named(result):
    return set(re.findall(r'"((?:gcc|llvm)-[\w-]+)"', output(shlex.split(result.resolver_command))))


def test_every_quirk_has_a_case():
    assert QUIRKS
    assert {check.case for checks in CHECKS.values() for check in checks} == set(QUIRKS)


def test_a_case_needs_its_quirk(quirk, cc):
    trials, row = trials_of(quirk, cc), QUIRKS[quirk]
    pairs = [results_on(arch, output_of(check))[check] for arch, check in trials]
    release = int(output([*compiler(GUESTS[trials[0][0]], cc), "-dumpversion"]).partition(".")[0])

    for result in chain(*pairs):
        assert result.verdict in ("right", "inexact", "refused", "wrong", "miscounted"), (
            result.message)
    shaped = [(with_it, without) for with_it, without in pairs
              if (with_it.verdict, with_it.definitions) != (without.verdict, without.definitions)]
    for with_it, _ in shaped:
        assert with_it.passed, f"{with_it.id} is {with_it.verdict}: {with_it.message}"
        assert not with_it.definitions or quirk in quirks_named(with_it)
    # A caution excuses a miscount, which the quirk still has to prevent.
    if all(without.passed and (with_it.verdict, without.verdict) != ("right", "inexact")
           for with_it, without in shaped):
        assert release not in row.needed, f"{cc} is listed, yet does as well without {quirk}"
        pytest.skip(f"{cc} ({release}) does not need {quirk}: the case is "
                    f"{' and '.join(without.verdict for _, without in pairs)} without it")
    assert release in row.needed or release not in row.checked, f"{cc} needs it, and is not listed"
