"""Tracepoints, and fprobe events where no kprobe serves."""

import re

import fake_kernel
import offline
import pytest

FORMATS = "f[:[<group>/][<event>]] <func-name>[%return]\nt[:[<group>/][<event>]] <tracepoint>\n"


def image(arch="x86_64", module=False):
    layout = ["-r", "-DMODULE"] if module else [
        "-no-pie", "-static", "-Wl,-e,plain", f"-T{fake_kernel.FOLDER / 'vmlinux.lds'}"]
    return offline.build("kernel/text.c", "kernel/tracepoints.c", arch=arch,
                         name="text.ko" if module else "vmlinux",
                         flags=["-O2", "-g", "-fno-pie", "-nostdlib", *layout,
                                *["-mregparm=3"] * (arch == "i386")])


@pytest.fixture
def readme(tmp_path):
    def write(formats=FORMATS, kprobes=True):
        text = (fake_kernel.FOLDER / "README").read_text() + formats
        path = tmp_path / f"README-{len(formats)}-{kprobes}"
        path.write_text(text if kprobes else text.replace("kprobe_events", "dynamic_events"))
        return ["--tracefs-readme", path]
    return write


@pytest.fixture
def kernel(readme):
    return ["-k", image(), *readme()]


@pytest.mark.parametrize("option", ["-k", "-m"])
def test_tracepoint_arguments_by_name(pp, arch, readme, option):
    target = [option, image(arch, module=option == "-m"), *readme()]
    assert pp.definitions(target, "%swap prev->pid next->comm:string") == [
        "t:probe/swap swap pid=+0($arg1):s32 comm=+4($arg2):string"]


def test_tracepoint_arguments_by_number_and_on_the_stack(pp, kernel):
    # The kernel's pointer and five arguments fill the registers, and the return address is at +0.
    assert pp.definitions(kernel, "%swarm $arg5 e $arg9 last") == [
        "t:probe/swarm swarm arg1=$arg5:x64 e=$arg5:s64 arg3=+32($stack):x64 last=+32($stack):s64"]


def test_only_the_tracepoints_own_arguments_are_listed(pp, kernel):
    [site] = pp.json("probe", *kernel, "-V", "%swap")["points"][0]["sites"]
    assert [(each["type"], each["name"]) for each in site["variables"]] == [
        ("struct task*", "next"), ("struct task*", "prev")]
    answer = pp.resolve(kernel, "%swap $vars")
    assert [(event["kind"], event["args"]) for event in answer["events"]] == [
        ("tprobe", ["prev", "next"])]
    assert not answer["omitted"]


def test_each_tracepoint_of_a_glob_has_its_own_event(pp, kernel):
    assert sorted(pp.definitions(kernel, "%swa*")) == ["t:probe/swap swap", "t:probe/swarm swarm"]
    assert len(pp.resolve(kernel, "one=%swa*")["events"]) == 2


@pytest.mark.parametrize("spec, reason, words", [
    ("%swop", "not-found", "did you mean 'swap'"),
    ("%sched:swap", "not-found", "write '%swap'"),
    ("%swap +0(%si)", "kernel-feature", "names a register"),
    ("%swap __data", "kernel-feature", "only arguments"),
    ('%swap \\"$retval"', "unsupported", "probe a return"),
])
def test_tracepoint_refusals(pp, kernel, spec, reason, words):
    error = pp.refusal(kernel, spec)
    assert error["reason"] == reason and words in error["message"]


def test_kernel_without_these_events(pp, readme):
    target = ["-k", image(), *readme("")]
    assert pp.refusal(target, "%swap prev")["reason"] == "kernel-feature"
    assert pp.refusal(target, "in_kprobes")["reason"] == "blacklisted"


def test_blacklisted_function_with_an_ftrace_site(pp, arch, readme):
    target = ["-k", image(arch), *readme()]
    assert pp.definitions(target, "in_kprobes%return") == [
        "f:probe/in_kprobes__return in_kprobes%return"]
    answer = pp.resolve(target, "in_kprobes")
    assert [event["kind"] for event in answer["events"]] == ["fprobe"]
    assert any("(blacklisted), so it is an fprobe event" in note for note in answer["notes"])


def test_fprobe_has_arguments_for_registers(pp, kernel):
    assert pp.definitions(kernel, "in_kprobes +8(%si):u8 $stack1") == [
        "f:probe/in_kprobes in_kprobes arg1=+8($arg2):u8 arg2=+8($stack):x64"]
    assert pp.refusal(kernel, "in_kprobes %bx")["reason"] == "kernel-feature"


@pytest.mark.parametrize("spec, reason", [
    ("in_kprobes+1", "blacklisted"), ("untraced", "notrace"), ("in_init", "init-code")])
def test_places_that_no_fprobe_serves_either(pp, kernel, spec, reason):
    assert pp.refusal(kernel, spec)["reason"] == reason


def test_spec_with_any_kprobe_has_only_kprobes(pp, kernel, readme):
    assert pp.definitions(kernel, "[mt][ay]*ed") == pp.definitions(
        ["-k", image(), *readme("")], "[mt][ay]*ed")
    assert any("gets an fprobe event" in part["message"]
               for part in pp.resolve(kernel, "[mt][ay]*ed")["omitted"])


def test_fprobe_cannot_pick_among_namesakes(pp, kernel, tmp_path):
    kallsyms = fake_kernel.kallsyms(image(), tmp_path)
    kallsyms.write_text(kallsyms.read_text() + "00000000c0000000 t in_kprobes\t[other]\n")
    error = pp.refusal([*kernel, "--kallsyms", kallsyms], "in_kprobes")
    assert "would fire in all" in error["message"]


def test_kernel_with_fprobes_but_no_kprobes(pp, readme):
    target = ["-k", image(), *readme(kprobes=False)]
    assert pp.definitions(target, "plain") == ["f:probe/plain plain"]
    assert pp.refusal(target, "plain+1")["reason"] == "kernel-feature"


@pytest.mark.parametrize("spec, for_bpf", [("%swap", "unsupported"),
                                           ("in_kprobes", "blacklisted")])
def test_outputs_that_take_only_kprobes(pp, kernel, spec, for_bpf):
    assert f"[{for_bpf}]" in pp("bpf", "header", *kernel, f"e={spec}", code=1).stderr
    assert re.search(r"bootconfig cannot define [ft]probes",
                     pp("probe", *kernel, "--bootconfig", "-D", spec, code=1).stderr)


def test_hyphen_in_a_group_is_doubted_only_on_an_old_kernel(pp, kernel, readme):
    assert pp.resolve(kernel, "a-b:e=plain")["notes"] == []
    [note] = pp.resolve(["-k", image(), *readme("")], "a-b:e=plain")["notes"]
    assert "may reject the '-'" in note
