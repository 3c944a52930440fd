"""A lying resolver fails a generated program. The kernel is made up, so no guest boots."""

from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from generator import generate
from made_reports import report

from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.generated.samples import Build, record
from probeproof_runner.generated.trials import run_tasks, tasks_of, trace_tasks
from probeproof_runner.grade.batch import Batch
from probeproof_runner.grade.outputs import READ_ERROR, Observation
from probeproof_runner.grade.resolver import Answer, Caution, Refusal
from probeproof_runner.grade.sweep import read_log
from probeproof_runner.grade.tracefs import Tracefs
from probeproof_runner.guest.agent import Log
from probeproof_runner.host.subjects import Built

DEFINED = Answer(definitions=("p:g/e /subject:0x10",), addresses=(0x10,))
CAUTIONED = replace(DEFINED, cautions=(Caution("inexact-count", 0x10),))
REFUSED = Answer(refusals=(Refusal("", "no"),), has_reasons=False)


@pytest.fixture(scope="module")
def sample():
    return record("p0", generate(1, 0))


@pytest.fixture(autouse=True)
def no_guest(monkeypatch):
    monkeypatch.setattr(Batch, "_check_kernel", lambda *_: None)
    monkeypatch.setattr(Batch, "_build", lambda *_: Built(Path("subject"), None))


@dataclass
class Liar(Tracefs):
    """Gives one answer to all, and delivers the true hits after `spoil` has changed them."""

    sample: object
    answer: Answer
    spoil: object = list

    def skip_reason(self, check, resolver):
        return ""

    def resolve(self, request, resolver):
        return replace(self.answer, command=request.spec)

    def fire(self, kernel, trials):
        return {probe: Observation(records=self.sample.records, hits=self.spoil([
                    {value.argument + value.member: hit[value.recorded]
                     for value in probe.check.values}
                    for hit in self.sample.records[probe.check.hits]]))
                for trial in trials for probe in trial.probes}


def run(sample, *lie, level="-O2"):
    tasks = [task for task in tasks_of(sample, Build("clang", (level,), False))
             if len(sample.records[task.site.label]) > 1][:40]
    outcomes = run_tasks(Batch(Kernel.default("x86_64"), Liar(sample, *lie)), tasks)
    made = report([each.result for each in outcomes], bounded=True)
    return ({each.verdict for each in made.results if not each.passed},
            [share.what for share in made.shares() if not share.passed])


def test_the_truth_passes(sample):
    assert run(sample, DEFINED) == (set(), [])


def test_refusing_everything(sample):
    assert run(sample, REFUSED) == (set(), ["sites fired", "values compared in optimised builds"])
    assert run(sample, REFUSED, level="-O0")[0] == {"refused"}


def test_warning_about_everything(sample):
    assert run(sample, CAUTIONED, lambda hits: hits[:1]) == (set(), ["sites cautioned"])


def test_one_hit_of_several(sample):
    assert run(sample, DEFINED, lambda hits: hits[:1])[0] == {"miscounted"}


def test_one_hit_with_garbage_in_it(sample):
    assert run(sample, CAUTIONED, lambda hits: [dict.fromkeys(hits[0], 0xbadbad)])[0] == {"wrong"}


def test_a_failed_read_beside_an_excused_value(sample):
    excused = replace(DEFINED, refusals=(Refusal("optimized-out", "", "value", "a", 0x10),))
    assert run(sample, excused, lambda hits: [{READ_ERROR: "(error -14)"}] * len(hits))[0] == {
        "wrong"}


def test_ignoring_conditions_and_swapping_members(sample):
    def failures(whole, spoil):
        tasks = [task for task in trace_tasks(tasks_of(sample, Build("clang", ("-O2",), False)))
                 if task.whole == whole][:10]
        outcomes = run_tasks(Batch(Kernel.default("x86_64"), Liar(sample, DEFINED, spoil)), tasks)
        return {each.result.verdict for each in outcomes if not each.result.passed}

    def swap(hits):
        return [dict(zip(hit, reversed(hit.values()))) for hit in hits]

    assert (failures(True, list), failures(True, swap)) == (set(), {"wrong"})
    assert failures(False, list) == {"miscounted"}


def test_an_oops_in_the_sweep_is_no_rejection():
    log = Log(SimpleNamespace(stdout="failed\t0\tInvalid argument\nkernel\t0\tOops: 0000 [#1]\n"
                                     "failed\t1\tInvalid argument\n"))
    sweep = read_log({"f": DEFINED, "g": DEFINED}, log)
    assert (list(sweep.harms), list(sweep.rejections)) == (["f"], ["g"])
    assert "Oops" in sweep.errors[0]
