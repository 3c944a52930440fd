"""Names and places in real kernels that users of probe tools trip over."""

import json
import re
import subprocess

import pytest

from probeproof_runner.grade.resolver import Request, Resolver
from probeproof_runner.grade.sweep import sweep
from probeproof_runner.guest import abilities
from probeproof_runner.guest.survey import survey

# Inlined all over a kernel, so their copies meet init code, jump labels, traps and alternatives.
INLINED = ["might_alloc", "trace_sched_switch", "trace_kmalloc", "get_mm_counter",
           "page_ref_dec_and_test"]


@pytest.fixture
def ask(kernel):
    return lambda spec: Resolver().ask(Request(spec, kernel, "vmlinux", kernel.vmlinux()))


def test_the_kernel_takes_every_site_that_is_kept(kernel, ask):
    # Newer kernels have a macro in place of the first.
    with_value = "kmalloc_array* n" if ask("kmalloc_array*").definitions else "dget dentry"
    result = sweep(kernel, [*INLINED, with_value, "name_show", "name_show@kernel/irq/irqdesc.c",
                            "vfs_read jiffies", "vfs_read init_task.pid"])
    assert (result.errors, result.rejections) == ([], {})
    sites = {spec: len(answer.definitions) for spec, answer in result.answers.items()}
    assert sites[with_value] > 20
    assert sites["name_show"] >= survey(kernel).kallsyms.read_text().count(" name_show\n") > 1
    assert sites["name_show@kernel/irq/irqdesc.c"] == 1
    assert sites["vfs_read jiffies"] == sites["vfs_read init_task.pid"] == 1


# On a boot of its own: s390x runs out of room for kprobes at a little over 600.
def test_the_kernel_takes_the_sites_of_a_function_with_a_warning(kernel):
    result = sweep(kernel, ["check_copy_size"])
    assert (result.errors, result.rejections) == ([], {})
    assert len(result.answers["check_copy_size"].definitions) > 20


@pytest.mark.parametrize("spec, reason", [
    ("start_kernel", "init-code"), ("trace_clock_local", "notrace"),
    ("notify_die", "blacklisted"), ("set_user_nice @runqueues", "per-cpu")])
def test_refusals(ask, spec, reason):
    answer = ask(spec)
    assert (answer.definitions, [each.reason for each in answer.refusals]) == ((), [reason])


def test_image_alone_knows_the_blacklist(kernel, probeproof):
    # The padding before a function is listed too.
    names = re.findall(r"\t(?!__pfx_)(\w+)$", survey(kernel).blacklist.read_text(), re.MULTILINE)
    kallsyms = survey(kernel).kallsyms.read_text()
    unique = [name for name in names[::10] if kallsyms.count(f" {name}\n") == 1]
    assert len(unique) > 5
    for name in unique:
        done = subprocess.run([probeproof, "probe", "--json", "--no-inlines", "-k",
                               kernel.vmlinux(), "-D", name], capture_output=True, text=True)
        if done.returncode:
            assert json.loads(done.stderr)["error"]["reason"] in ("blacklisted", "init-code"), name
        else:
            [spec] = json.loads(done.stdout)["specs"]
            assert {event["kind"] for event in spec["events"]} == {"fprobe"}, name


def test_a_listed_line_of_getname_flags_gives_the_name(kernel, probeproof, ask):
    # Newer kernels have moved its body.
    function = "do_getname" if abilities.has(kernel, "symbol:do_getname") else "getname_flags"
    listing = subprocess.run([probeproof, "probe", "-k", kernel.vmlinux(), "-L", function],
                             capture_output=True, text=True, check=True).stdout
    specs = (f"{function}:{line} result->name:string"
             for line in reversed(re.findall(r"^ *(\d+)", listing, re.MULTILINE)))
    spec = next(spec for spec in specs if ask(spec).definitions)
    result = sweep(kernel, [spec])
    assert (result.errors, result.rejections) == ([], {})
