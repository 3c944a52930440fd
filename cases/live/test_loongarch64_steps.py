"""An instruction is refused if, and only if, the kernel rejects a uprobe there or mishandles it."""

import re
import subprocess

import pytest

from probeproof_runner.guest.agent import Plan, harm
from probeproof_runner.host.placeholders import expand
from probeproof_runner.host.subjects import Subject, build
from probeproof_runner.util.paths import FIXTURES

SOURCE = FIXTURES / "live" / "loongarch64_steps.S"
LABELS = re.findall(r"^([a-z_]+):", SOURCE.read_text(), re.MULTILINE)


@pytest.mark.arches("loongarch64")
def test_what_is_refused_is_what_goes_wrong(kernel, probeproof):
    subject = Subject((SOURCE,), (), "gcc", ("-mno-relax", "-fPIE", "-pie"))
    built = build(subject, kernel.guest)
    plan, accepted = Plan(kernel), set()
    plan.add("run", "plain", plan.install(built, "/plain"))
    for label in LABELS:
        function = "ends_before_atomic" if label == "return_before_atomic" else "main"
        program = plan.install(built, f"/{label}")
        definition, spec = (expand(text, subject, kernel.guest, built.program) for text in (
            f"p:{label} {program}:{{symbol:{label}}}", f"{function}+{{symbol:{label}-{function}}}"))
        asked = subprocess.run([probeproof, "probe", "-x", built.program, "-D", spec],
                               capture_output=True, text=True)
        if asked.returncode:
            assert "[bad-instruction]" in asked.stderr
        else:
            accepted.add(label)
        plan.add("write", label, "uprobe_events", definition)
        plan.add("write", label, f"events/uprobes/{label}/enable", "1")
        plan.add("run", label, program)
    log = plan.execute("cp /sys/kernel/tracing/uprobe_profile /out")
    hits = dict(line.split()[1:] for line in log.finished.text("uprobe_profile").splitlines())
    harmed = {label for label in LABELS if harm(log.run("plain"), log.run(label))}
    assert log.run("plain").status == 0 and harmed == {"backward_call"}
    assert accepted == {label for label in LABELS if hits[label] == "1"} - harmed
