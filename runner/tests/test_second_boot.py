"""What a batch makes of two boots, with a made-up output in place of the guest."""

from dataclasses import replace

import pytest

from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.grade import batch
from probeproof_runner.grade.cases import Check
from probeproof_runner.grade.outputs import Observation
from probeproof_runner.grade.resolver import Answer, Resolver
from probeproof_runner.grade.tracefs import Tracefs
from probeproof_runner.guest.boot import GuestLost
from probeproof_runner.host.subjects import SUPPORT, Subject

SUBJECT = Subject((SUPPORT / "variables.c",), (), "gcc", ("-O0",))
A, B = (Check("topic", name, SUBJECT, "program", name, hits="f") for name in "ab")


class Scripted(Tracefs):
    """`behave(boot, point, points)` gives the fields of one probe's observation."""

    def __init__(self, behave):
        self.behave, self.boots = behave, 0

    def resolve(self, request, resolver):
        return Answer(definitions=("p:g/e /subject:0x10",))

    def fire(self, kernel, trials):
        self.boots += 1
        return {probe: Observation(**{"hits": [{}], "records": {"f": [{}]}} | self.behave(
                    self.boots, probe.check.point, [each.check.point for each in trial.probes]))
                for trial in trials for probe in trial.probes}


@pytest.fixture(autouse=True)
def no_kernel(monkeypatch):
    monkeypatch.setattr(batch.Batch, "_check_kernel", lambda *_: None)


def run(behave, checks=(A, B), resolver=Resolver()):
    output = Scripted(behave)
    results = batch.Batch(Kernel.default("x86_64"), output, resolver).run(checks)
    return [result.verdict for result in results], output.boots


def test_success_takes_one_boot():
    assert run(lambda *_: {}) == (["right", "right"], 1)


def test_a_failure_that_repeats_keeps_its_verdict():
    assert run(lambda _, point, __: {"hits": []} if point == "a" else {}) == (
        ["miscounted", "right"], 2)


def test_a_failure_that_goes_away_is_unstable():
    assert run(lambda boot, point, _: {"hits": []} if (boot, point) == (1, "a") else {}) == (
        ["unstable", "right"], 2)


def test_harm_is_laid_on_the_probe_that_does_it():
    assert run(lambda _, __, points: {"harmed": "x" * ("a" in points)})[0] == ["harmed", "right"]


def test_harm_that_no_probe_repeats_is_unstable():
    assert run(lambda boot, *_: {"harmed": "x" * (boot == 1)})[0] == ["unstable", "unstable"]


def test_a_lost_guest_is_not_retried():
    def die(*_):
        raise GuestLost("died", "console")
    assert run(die) == (["lost", "lost"], 1)


def test_silence_needs_a_control_that_fires():
    silent = [replace(A, hits="never", control="b")]
    assert run(lambda _, point, __: {"hits": [{}] * (point == "b")}, silent)[0] == ["right"]
    assert run(lambda *_: {"hits": []}, silent)[0] == ["error"]
    assert run(lambda *_: {}, silent)[0] == ["miscounted"]


def test_a_subject_that_does_not_build_spares_the_others():
    broken = replace(A, subject=replace(SUBJECT, flags=("-fno-such-flag",)))
    assert run(lambda *_: {}, [broken, B])[0] == ["error", "right"]


def test_another_resolver_is_spared_our_own_flags():
    checks = [replace(A, target="kallsyms"), replace(A, flags=("--strict",)), B]
    assert run(lambda *_: {}, checks, Resolver(("perf",)))[0] == ["skipped", "skipped", "right"]
