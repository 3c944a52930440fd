"""probeproof-trace runs a plan from the host, on a stripped program, with no shared library."""

import json
from pathlib import Path

import pytest
from product import ok, refusal

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import built
from probeproof_runner.util import paths, process

pytestmark = pytest.mark.arches("aarch64")

SPECS = {"orders": "ship%return order->state order->customer count $retval",
         "names": "greet name if number < 7"}
STEPS = {
    "libraries": "find / -xdev -name '*.so*'",
    "text": "probeproof-trace --plan /orders -- shop",
    "json": "probeproof-trace --plan /orders --json --count 1 -- shop",
    "tally": "probeproof-trace --tally --plan /names -- shop",
    "spec": "probeproof-trace ship -- shop",
    "help": "probeproof-trace --help",
    "stack": "cp /unstripped /bin/shop; probeproof-trace --plan /names --stack --count 1 -- shop",
    "other build": "cp /other /bin/shop; probeproof-trace --plan /orders -- shop",
}


@pytest.fixture(scope="module")
def ran(kernel, probeproof, tmp_path_factory):
    folder, guest = tmp_path_factory.mktemp("board"), kernel.guest
    shop, other = (subjects.tool(guest, paths.FIXTURES / "trace" / "shop.c", "-g", "-static", level)
                   for level in ("-O2", "-O1"))
    for name, spec in SPECS.items():
        process.output([probeproof, "trace", "-x", shop, "--target-path", "/bin/shop", spec,
                        "--save-plan", folder / name])
    process.output([toolchain.binutil(guest, "objcopy"), "--strip-all", shop, folder / "shop"])
    # This links the objects that the other tests have built, and so spares `make static` its own.
    return run_steps(kernel, STEPS, {
        "/bin/probeproof-trace": built(guest, "static/probeproof-trace"), "/other": other,
        "/bin/shop": folder / "shop", "/unstripped": shop,
        **{f"/{name}": folder / name for name in SPECS}})


def test_text(ran):
    assert ok(ran["libraries"]) == ""
    assert [line.split("  ", 1)[1] for line in ok(ran["text"]).splitlines()] == [
        'ship%return  order->state=PAID order->customer="bob" count=2 retval=14',
        'ship%return  order->state=3 order->customer="bob" count=-1 retval=-8']
    assert ran["text"].stderr == "probeproof: 2 hits, 0 lost, 0 throttled\n"


def test_the_options_of_trace(ran):
    hit, last = map(json.loads, ok(ran["json"]).splitlines())
    assert (hit["values"]["$retval"], last["summary"]["hits"]) == (14, 1)
    assert [line.split() for line in ok(ran["tally"]).splitlines()[:2]] == [
        ["4", "greet", 'name="even"'], ["3", "greet", 'name="odd"']]
    assert "--tally" in ok(ran["help"]) and "--strict" not in ran["help"].stdout


def test_a_stack_where_the_board_has_debug_information(ran):
    frames = [line.split() for line in ok(ran["stack"]).splitlines()[1:3]]
    assert [function for function, _ in frames] == ["greet", "main"]
    file, line = frames[1][1].split(":")
    assert 'greet(i % 2' in Path(file).read_text().splitlines()[int(line) - 1]


def test_refusals(ran):
    assert "--save-plan" in refusal(ran["spec"], "usage", 2)
    assert "another build of /bin/shop" in refusal(ran["other build"], "usage", 2)
