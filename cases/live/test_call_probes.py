"""The spec that `calls` gives for a call site fires just before its callee's entry probe."""

import json
import re

from probeproof_runner.guest import boot
from probeproof_runner.host import toolchain
from probeproof_runner.util import paths, process


def test_call_sites_fire_before_their_callees(kernel, probeproof, tmp_path):
    program = tmp_path / "graph"
    process.output([*toolchain.compiler(kernel.guest), "-O2", "-g", "-static",
                    paths.FIXTURES / "calls" / "graph.c", "-o", program])
    text = process.output([probeproof, "calls", "--json", "-x", program, "twice", "tail",
                           "--objdump", toolchain.cross_tool(kernel.guest, "objdump")])
    rows = json.loads(text)
    specs = [f"calls:{row['function']}_to_{row['target']}={row['spec']}" for row in rows["calls"]
             if row["target"].endswith("leaf")]
    specs += ["calls:leaf=leaf", "calls:other_leaf=other_leaf"]
    definitions = process.output([probeproof, "probe", "-x", program, "--target-path", "/graph",
                                  *(word for spec in specs for word in ("-D", spec))])

    done = boot.boot(kernel, """
        set -e
        cd /sys/kernel/tracing
        cat /definitions >> uprobe_events
        echo 1 > events/calls/enable
        /graph
        cat trace
    """, {"/graph": program, "/definitions": definitions.encode()})

    assert done.status == 0, done.stderr
    # The last three hits come through pointers.
    assert re.findall(r": (\w+): \(0x", done.stdout) == [
        "twice_to_leaf", "leaf", "twice_to_other_leaf", "other_leaf", "tail_to_leaf", "leaf",
        "other_leaf", "other_leaf", "other_leaf"]
