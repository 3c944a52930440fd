"""Arguments in tracefs's own syntax, by the kernel's kprobetrace and uprobetracer documents."""

import re

import fake_kernel
import pytest


def kernel(arch="x86_64"):
    return ["-k", fake_kernel.vmlinux(arch), "--tracefs-readme", fake_kernel.FOLDER / "README"]


def fetch(pp, target, point, argument):
    [definition] = pp.definitions(target, f"{point} n={argument}")
    return definition.partition(" n=")[2]


def test_what_the_kernel_takes_is_passed_on(pp):
    arguments = ["$stack", "$stack3:s32", "+0($stack):x8[4]", "$arg2", "+8($arg1):string", "$comm",
                 "@0x1000:u16", "\\-5", '\\"text"', "-8(+u16(%di)):b3@2/32", "%ip:symbol"]
    [definition] = pp.definitions(kernel(), " ".join(["typed", *arguments]))
    assert definition.split()[2:] == arguments


def test_a_uprobe_has_no_numbered_arguments_so_the_convention_places_them(pp, build):
    for arch, argument, place in [
            ("x86_64", "$arg2", "%si:x64"), ("x86_64", "$arg7", "+8(%sp):x64"),
            ("i386", "$arg2", "+8(%sp):x32"), ("arm", "$arg5", "+0(%sp):x32"),
            ("s390x", "$arg6", "+160(%r15):x64")]:
        assert fetch(pp, build("bpf/boxes.c", arch=arch), "open_box", argument) == place


def test_what_the_kernel_would_misread_is_spelt_otherwise(pp):
    assert fetch(pp, kernel(), "typed", "$stack2:u") == "+16(%sp):u64"
    assert fetch(pp, kernel(), "typed", "+8(+0(%di)):u8@user") == "+u8(+u0(%di)):u8"
    # There, $retval negates the register when a flag of the system call convention is set.
    assert fetch(pp, kernel("ppc64le"), "typed%return", "+8($retval):u8") == "+8(%gpr3):u8"
    assert fetch(pp, kernel("arm"), "typed", "\\-5:s64") == "\\-5:s32"


def test_a_result_without_a_type_is_the_whole_register(pp):
    assert fetch(pp, kernel(), "typed%return", "$retval") == "$retval:x64"
    assert fetch(pp, kernel(), "typed%return", "$retval:string") == "+0($retval):string"


@pytest.mark.parametrize("spec, reason", [
    ("typed $arg0", "bad-spec"), ("typed $argument", "bad-spec"), ("typed $retval", "bad-spec"),
    ("typed +0($retval)", "bad-spec"), ("typed +8%di", "bad-spec"), ("typed +0(%di", "bad-spec"),
    ("typed +0(%di))", "bad-spec"), ("typed +0(di)", "bad-spec"), ("typed +0($comm)", "bad-spec"),
    ("typed $stack2048", "limit"), ("typed +0x80000000(%di)", "limit"),
    (f"typed {'+0(' * 15}%di{')' * 15}", "limit"), ("typed @+0x10", "kernel-feature"),
    ("typed $comm:u8", "bad-type"), ("typed %di:string", "bad-type"),
    ("typed +0(%di):b1@0/8[2]", "bad-type"), ("typed+1 $arg1", "not-entry"),
    ("typed %rdi", "no-variable"), ("typed @nowhere", "no-variable")])
def test_refusals(pp, spec, reason):
    assert pp.refusal(kernel(), spec, code=2 if reason == "bad-spec" else 1)["reason"] == reason


def test_an_argument_at_a_return_needs_a_kernel_that_saves_it(pp, tmp_path):
    text = re.sub(r".*return probes support.*", "", (fake_kernel.FOLDER / "README").read_text())
    target = ["-k", fake_kernel.vmlinux(), "--tracefs-readme", tmp_path / "README"]
    (tmp_path / "README").write_text(text)
    assert pp.refusal(target, "typed%return $arg1")["reason"] == "kernel-feature"
    (tmp_path / "README").write_text(f"{text}\t  kernel return probes support: $retval, $arg<N>\n")
    assert fetch(pp, target, "typed%return", "$arg1") == "$arg1"


def test_an_address_of_one_boot_is_taken_back_to_the_image(pp, tmp_path):
    image, slide = fake_kernel.vmlinux(), 0x2e00000
    address = fake_kernel.addresses("x86_64", image)["typed"]
    [site] = pp.sites(["-k", image, "--kallsyms", fake_kernel.kallsyms(image, tmp_path, slide)],
                      hex(address + slide))
    assert (site["symbol"], int(site["address"], 16)) == ("typed", address)
