"""Fetches that a kernel rejects or misreads as they are typed, and values typed by its BTF."""

import fcntl
import shlex

import pytest
from product import guest_files, ok, refusal, scale, traced

from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.guest import abilities
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.guest.trace import parse_trace

pytestmark = pytest.mark.arches("x86_64")

WORDS = " +0(%di):u64[64]" * 6
# The kernel rejects each as it stands, and the product says why.
REFUSED = {
    "too large": (f"vfs_read{WORDS} %di:u8", "limit"),
    "symstr of a constant": ("vfs_read \\4096:symstr", "bad-type"),
    "no result": ("kfree%return +0($retval)", "bad-type"),
}
ADDED = {
    "largest": f"vfs_read{WORDS}",
    "array": "getname_flags start=+u0(%di):u8[4]",
    "symstr": "getname_flags $stack:symstr +u0(%di):symstr",
    "numbered": "pipe_fcntl $arg2:u32 $arg2:x32",
    "name": "shmem_file_llseek file:%pD",
    "saved": "pipe_fcntl%return cmd arg $retval",
    "current": "pipe_fcntl current->comm:string",
}


def add(spec, *flags):
    return shlex.join(["probeproof", "probe", "-q", *flags, "-a", spec])


def fired(spec, commands, *flags):
    """Returns a script that adds the probe, prints its hits, and removes it."""
    return (f"{add(f'forms:it={spec}', *flags)} || exit\n{traced('forms', commands)}\n"
            "probeproof probe -q -d 'forms:*'")


@pytest.fixture(scope="module")
def ran(kernel):
    narrow = scale(Kernel.default("i386").guest, "-static")
    commands = "resize_pipe 5000; echo text >/dev/file; dd if=/dev/file bs=1 skip=1"
    steps = {name: add(spec) for name, (spec, _) in REFUSED.items()}
    steps |= {name: fired(spec, f"{commands} 2>&1") for name, spec in ADDED.items()}
    steps["narrow"] = fired("scale factor second=$stack2 word=+8(%sp)", "/narrow 7", "-x",
                            "/narrow")
    return run_steps(kernel, steps, {**guest_files(kernel), "/narrow": narrow})


def hits(step):
    return [hit for _, _, hit in parse_trace(ok(step))]


@pytest.mark.parametrize("name", REFUSED)
def test_refused_before_the_kernel_sees_it(ran, name):
    refusal(ran[name], REFUSED[name][1])


def test_the_largest_event(ran):
    ok(ran["largest"])


def test_an_array_in_user_memory(ran):
    assert {"start": "{" + ",".join(map(str, b"/bin")) + "}"} in hits(ran["array"])


def test_symstr_after_the_stack_and_user_memory(kernel, ran):
    if abilities.has(kernel, "readme:symstr"):
        assert hits(ran["symstr"])
    else:
        refusal(ran["symstr"], "kernel-feature")


def test_numbered_arguments_keep_their_names(ran):
    assert hits(ran["numbered"]) == [{"arg1": fcntl.F_SETPIPE_SZ, "arg2": fcntl.F_SETPIPE_SZ}]


def test_a_files_name_from_btf(ran):
    assert {"file_pD": '"file"'} in hits(ran["name"])


def test_parameters_at_a_return_from_btf(kernel, ran):
    if abilities.has(kernel, "readme:return probes support"):
        assert hits(ran["saved"]) == [{"cmd": fcntl.F_SETPIPE_SZ, "arg": 5000, "arg3": 8192}]
    else:
        refusal(ran["saved"], "not-entry")


def test_the_current_task_from_btf(kernel, ran):
    if abilities.has(kernel, "readme:$current"):
        assert hits(ran["current"]) == [{"comm": '"resize_pipe"'}]
    else:
        refusal(ran["current"], "kernel-feature")


def test_stack_slots_of_a_32_bit_program(ran):
    assert hits(ran["narrow"]) == [{"factor": 7, "second": 7, "word": 7}]
