"""What the s390x emulator can single-step, and where the guests load their programs."""

import pytest

from probeproof_runner.guest.agent import Plan, harm
from probeproof_runner.host.emulator import cannot_step
from probeproof_runner.host.placeholders import expand
from probeproof_runner.host.subjects import Subject, build

SOURCE = r"""
__asm__(".text; answer: stmg %r14,%r15,112(%r15); lghi %r2,0\n"
        "call: brasl %r14,add\n"
        "jump: j 1f; aghi %r2,2\n"
        "1: lghi %r1,0\n"
        "compare: ltr %r1,%r1\n"
        "branch: je 2f; aghi %r2,4\n"
        "2: lmg %r14,%r15,112(%r15); br %r14\n"
        "add: aghi %r2,1; br %r14");
int answer(void);
int main(void) { return answer() != 1; }
"""


@pytest.mark.arches("s390x")
def test_only_what_is_skipped_does_harm(kernel, tmp_path):
    (tmp_path / "step.c").write_text(SOURCE)
    subject = Subject((tmp_path / "step.c",), (), "gcc", ("-O0",))
    built = build(subject, kernel.guest)
    plan, skipped = Plan(kernel), {}
    plan.add("run", "plain", plan.install(built, "/plain"))
    for label in ("call", "jump", "compare", "branch"):
        program = plan.install(built, f"/{label}")
        definition = expand(f"p:{label} {program}:{{symbol:{label}}}", subject, kernel.guest,
                            built.program)
        skipped[label] = bool(cannot_step(kernel.guest, built.program, [definition]))
        plan.add("write", label, "uprobe_events", definition)
        plan.add("write", label, f"events/uprobes/{label}/enable", "1")
        plan.add("run", label, program)
    log = plan.execute()
    assert log.run("plain").status == 0 and not any(log.lines("failed", step) for step in skipped)
    assert [label for label in skipped if skipped[label]] == ["branch"]
    assert {label: bool(harm(log.run("plain"), log.run(label))) for label in skipped} == skipped


@pytest.mark.arches("x86_64")
def test_a_subject_gets_random_addresses_under_a_tool_that_does_not(kernel):
    plan, inner = Plan(kernel), Plan(kernel)
    for name in ("a", "b"):
        plan.add("run-fixed", f"fixed-{name}", "/bin/grep", "stack", "/proc/self/maps")
        inner.add("run", name, "/bin/grep", "stack", "/proc/self/maps")
    plan.files["/bin/probeproof"] = b'#!/bin/sh\nshift\nexec "$@"\n'
    plan.run_around("tool", inner)
    log = plan.execute()
    assert log.run("fixed-a").output == log.run("fixed-b").output != ""
    assert log.inner("tool").run("a").output != log.inner("tool").run("b").output
