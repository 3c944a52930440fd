"""`trace -p PID -x NAME` for a process in mount and PID namespaces of its own."""

import json
import shutil

import pytest
from product import ok

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.util import paths

pytestmark = pytest.mark.arches("aarch64")

OUTER, BOXED, NEWER = 1, 2, 3
# Its root exists only in its own namespace, so no path of ours leads there.
START = """
unshare -m -p -f sh -c 'mount -t tmpfs box /mnt; cp -a /box/* /lib /mnt; cd /mnt; {enter}' >ready &
for _ in $(seq 300); do [ -s ready ] || sleep 0.1; done; rm ready
pidof ticker >pid"""
ENTER = {"moved": "mount --move . /; exec chroot . /bin/ticker",
         "chrooted": "exec chroot /mnt /bin/ticker"}
ROOT = "/proc/$(cat pid)/root"


def trace(name, spec="tick mark"):
    return f"probeproof trace --json --count 1 --duration 20 -p $(cat pid) -x {name} '{spec}'"


def requests(state):
    return {f"{state} name": trace("ticker"), f"{state} path": trace("/bin/ticker"),
            f"{state} library": trace("libc", "usleep mark=%x0:s32")}


STEPS = {
    "chrooted": START.format(enter=ENTER["chrooted"]), **requests("chrooted"),
    "stop": "kill -9 $(cat pid); for _ in $(seq 300); do pidof ticker || break; sleep 0.1; done",
    "moved": START.format(enter=ENTER["moved"]), **requests("moved"),
    "define": "probeproof probe --target-ns $(cat pid) -x ticker -D 'tick mark'",
    "replaced": f"""rm {ROOT}/bin/ticker {ROOT}/lib/libc.so.6
                    cp /newer {ROOT}/bin/ticker; cp /lib/libc.so.6 {ROOT}/lib""",
    **requests("replaced"),
    "command": "probeproof trace --json --count 1 -x ticker 'tick mark' -o /out/hit -- ticker"
               " >/dev/null; cat /out/hit",
}


@pytest.fixture(scope="module")
def ran(kernel, tmp_path_factory):
    def ticker(mark):
        return subjects.tool(kernel.guest, paths.FIXTURES / "trace" / "ticker.c", "-g",
                             f"-DMARK={mark}", f"-Wl,--build-id=0x{mark:040x}")

    boxed = tmp_path_factory.mktemp("box") / "ticker"
    shutil.copy(ticker(BOXED), boxed)
    debug_file = subjects.split_debug_file(kernel.guest, boxed)
    return run_steps(kernel, STEPS, {
        **product_files(kernel), **toolchain.runtime_files(kernel.guest, boxed), "/mnt/empty": b"",
        "/bin/ticker": ticker(OUTER), "/newer": ticker(NEWER), "/box/bin/ticker": boxed,
        f"/box/usr/lib/debug/.build-id/00/{BOXED:038x}.debug": debug_file})


def mark(step):
    hit, _ = map(json.loads, ok(step).splitlines())
    return hit["values"]["mark"]


@pytest.mark.parametrize("state", ["chrooted", "moved", "replaced"])
def test_the_files_that_the_process_runs(ran, state):
    ok(ran[state])
    steps = [ran[name] for name in requests(state)]
    assert list(map(mark, steps)) == [BOXED, BOXED, 20000 + BOXED]
    assert not any("warning" in step.stderr for step in steps)


def test_probe_finds_it_too(ran):
    assert "/root/bin/ticker:0x" in ok(ran["define"])


def test_without_a_process_it_is_the_one_in_path(ran):
    assert mark(ran["command"]) == OUTER
