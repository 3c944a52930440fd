"""The suite can fail: spoilt definitions get their verdicts from a real kernel."""

import json
import re
from dataclasses import replace

import pytest

from probeproof_runner.grade.batch import Batch
from probeproof_runner.grade.cases import load_checks
from probeproof_runner.grade.trace import Trace
from probeproof_runner.grade.tracefs import Tracefs
from probeproof_runner.util.paths import CASES

# The check, the text to change in its definition, the replacement, and the verdict.
FAULTS = {
    "global entry": ("entries/program-no-arguments/gcc-O2", r"(?<=:)0x\w+",
                     lambda offset: hex(int(offset[0], 16) - 8), "miscounted"),
    "wrong register": ("parameters/signed-at-entry/gcc-O2/s32", r"%(gp)?r5", "%gpr6", "wrong"),
    "wrong constant": ("constants/narrow/gcc-O2/high_byte", r"\\\w+", r"\\201", "wrong"),
    "no such register": ("parameters/signed-at-entry/gcc-O2/s8", r"%\w+", "%nope", "rejected"),
    "untouched": ("parameters/signed-at-entry/gcc-O2/s16", r"^", "", "right"),
}


class Spoilt(Tracefs):
    def __init__(self, changes):
        self.changes = iter(changes)

    def resolve(self, request, resolver):
        answer = super().resolve(request, resolver)
        (definition,) = answer.definitions
        spoilt, count = re.subn(*next(self.changes), definition)
        assert count == 1, definition
        return replace(answer, definitions=(spoilt,))


@pytest.mark.arches("ppc64le")
def test_spoilt_definitions_fail(kernel):
    checks = {check.id: check for check in load_checks([CASES / "live"], kernel.guest)}
    output = Spoilt(fault[1:3] for fault in FAULTS.values())
    results = Batch(kernel, output).run([checks[fault[0]] for fault in FAULTS.values()])
    assert {name: (result.verdict, result.passed) for name, result in zip(FAULTS, results)} == {
        name: (fault[3], fault[3] == "right") for name, fault in FAULTS.items()}
    # The call through a pointer does pass the global entry; the local call does not.
    assert len(results[0].seen) * 2 == len(results[0].expected)


@pytest.mark.arches("aarch64")
def test_spoilt_plans_fail_and_spare_those_that_share_their_trace(kernel):
    faults = {
        "objects/struct/gcc-O2/*order": (lambda site: site["values"]["members"][0]["members"][0]
                                         .update(signed=False), "wrong"),
        "conditions/logic/gcc-O2/order->total if !order->gift":
            (lambda site: site.update(condition=None), "miscounted"),
        "objects/struct/gcc-O0/*order": (lambda site: site["reads"][0].update(size=0), "error"),
        "objects/struct/clang-O2/*order": (lambda site: None, "right")}
    changes = (change for change, _ in faults.values())

    class SpoiltTrace(Trace):
        def resolve(self, request, resolver):
            answer = super().resolve(request, resolver)
            plan = json.loads(answer.plan)
            next(changes)(*plan["sites"])
            return replace(answer, plan=json.dumps(plan))

    checks = {check.id: check for check in load_checks([CASES / "live" / "objects.toml",
                                                        CASES / "live" / "conditions.toml"],
                                                       kernel.guest, output="trace")}
    results = Batch(kernel, SpoiltTrace(), confirm=False).run([checks[name] for name in faults])
    assert [result.verdict for result in results] == [verdict for _, verdict in faults.values()]


@pytest.mark.arches("aarch64")
def test_a_probe_that_damages_the_subject_is_harmed(kernel, tmp_path):
    (tmp_path / "data.c").write_text("""
        #include "subject.h"
        const unsigned nop __attribute__((section(".text.nop"))) = 0xd503201f;
        OPAQUE void sound(void) { EXPECT_HIT("sound"); }
        int main(void) { sound(); return *(volatile const unsigned *)&nop != 0xd503201f; }""")
    (tmp_path / "harm.toml").write_text("""
        schema = 1
        sources = ["data.c"]
        builds = ["gcc -O0"]
        hits = "sound"
        case = [{ name = "in-data", point = "sound+{symbol:nop-sound}" },
                { name = "bystander", point = "sound+0" }]""".replace("\n        ", "\n"))

    class Unchecked(Tracefs):
        def resolve(self, request, resolver):
            answer = super().resolve(replace(request, spec="sound+0"), resolver)
            place, _, start = answer.definitions[0].rpartition(":")
            offset = int(start, 16) + int(request.spec.partition("+")[2], 16)
            return replace(answer, definitions=(f"{place}:{offset:#x}",))

    results = Batch(kernel, Unchecked()).run(load_checks([tmp_path], kernel.guest))
    assert [result.verdict for result in results] == ["harmed", "right"]
