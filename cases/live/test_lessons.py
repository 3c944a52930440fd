"""The manual's examples that need root, run as they are written in a guest."""

import re

import pytest
from tracing import trace_files

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.util import paths

PAGES = [paths.ROOT / "README.md", *sorted((paths.ROOT / "docs").glob("*.md"))]
SHOWN = dict(example.partition("\n")[::2] for page in PAGES
             for block in re.findall(r"^```shell-session\n(.*?)^```", page.read_text(), re.M | re.S)
             for example in re.split(r"^# ", block, flags=re.M)[1:])
# Process IDs, durations and the source tree's place differ from run to run.
VARYING = re.compile(r"(?<=\w-)\d+(?=  )|(?<=duration=)[\d.]+[num]?s|(?<=  )\S*/(?=shop\.c)")

pytestmark = pytest.mark.arches("x86_64")


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, {command: f"cd /bin; {command}" for command in SHOWN},
                     trace_files(kernel, "shop"))


@pytest.mark.parametrize("command", SHOWN)
def test_example(ran, command):
    assert ran[command].status == 0, ran[command].stderr
    assert VARYING.sub("", ran[command].stdout) == VARYING.sub("", SHOWN[command])
