"""`bpf run` on real kernels, resolving in the guest; and `try --bpf`."""

import errno
import re
import shlex
import subprocess

import pytest

from probeproof_runner.distro.kernel_headers import kernel_headers
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.guest.boot import boot
from probeproof_runner.host import toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.util import paths
from probeproof_runner.util.process import output

FIXTURES = paths.FIXTURES / "bpf"
BOX_SPEC = "box=open_box box->inner->label:string y box->sign opened box->wide"

SCRIPT = r"""
run() {
    name=$1
    shift
    "$@" >/out/$name.out 2>/out/$name.err
    echo $? >/out/$name.status
}
run features probeproof bpf run /features.o -- sh -c '/boxes; renice -n 3 -p $$; exit 4'
run unsafe probeproof bpf run /unsafe.o -- touch /out/ran

# That function came with Linux 6.7, as the count did.
grep " objpool_init$" /proc/kallsyms >/out/counts_misses
run sleepers probeproof bpf run /sleepers.o -- sh -c 'for i in $(seq 40); do sleep 3 & done; wait'

for signal in TERM KILL; do
    mkfifo /messages
    probeproof bpf run /features.o >/dev/null 2>/messages &
    grep -q attached /messages
    cat /sys/kernel/debug/kprobes/list >/out/$signal.during
    kill -$signal $!
    run $signal wait $!
    cat /sys/kernel/debug/kprobes/list /sys/kernel/tracing/?probe_events >/out/$signal.after
    rm /messages
done

cp /rebuilt /boxes
run stale probeproof bpf run --plan /unsafe.json /unsafe.o -- true
run other probeproof bpf run --plan /unsafe.json /features.o -- true
"""


def build_boxes(guest, program, *flags):
    output([*toolchain.compiler(guest), "-O2", "-g", "-fPIE", "-pie", "-Wl,--build-id", *flags,
            FIXTURES / "boxes.c", "-o", program])
    return program


def run_scenarios(kernel, folder):
    command = [paths.probeproof(), "bpf"]
    boxes = build_boxes(kernel.guest, folder / "boxes")
    target = ["-x", boxes, "--target-path", "/boxes"]
    (folder / "box.h").write_text(output([*command, "header", *target, BOX_SPEC]))
    files = {"/boxes": boxes, "/rebuilt": build_boxes(kernel.guest, folder / "rebuilt", "-O1")}
    for name in "features", "sleepers", "unsafe":
        files[f"/{name}.o"] = folder / f"{name}.o"
        output([*command, "compile", *toolchain.bpf_options(kernel.guest),
                f"--clang-opt=-I{folder}", FIXTURES / f"{name}.bpf.c", "-o", folder / f"{name}.o"])
    files["/unsafe.json"] = output([*command, "plan", *target, folder / "unsafe.o"]).encode()
    return boot(kernel, SCRIPT,
                files | toolchain.runtime_files(kernel.guest, boxes) | product_files(kernel))


@pytest.fixture(scope="module")
def guest(kernel, tmp_path_factory):
    return run_scenarios(kernel, tmp_path_factory.mktemp("bpf"))


def printed(guest, word):
    assert guest.text("features.status") == "0\n", guest.text("features.err")
    return re.findall(rf"bpf_trace_printk: {word} ?(.*)", guest.text("features.out"))


def test_copies_share_maps_data_and_subprograms(guest):
    assert printed(guest, "weigh") == ["1 -9993 0", "2 51007 -10"]


def test_a_null_pointer_mid_chain_sets_err_and_zeroes_every_value(guest):
    assert printed(guest, "chain") == ["0 -2 -7", f"{-errno.EFAULT} 0 0"]


def test_a_page_that_was_never_touched_is_read(guest):
    assert printed(guest, "page") == ["0 1234"]


def test_a_return_probe_reaches_a_global_of_a_pie(guest):
    assert printed(guest, "result") == ["0 -12 1", "0 -20 2"]


def test_the_header_fetches_any_number_of_values(guest):
    assert printed(guest, "box") == ["0 core -5000000000", "2 0 1122334455667788",
                                     f"{-errno.EFAULT}  0", "0 0 0"]


def test_kprobes_and_ordinary_programs_attach_too(guest):
    assert printed(guest, "nice") == ["0"]
    assert len(printed(guest, "exit")) >= 2
    assert "on_fork() prints shows only in trace_pipe" in guest.text("features.err")


def test_returns_that_the_kernel_misses_are_told(guest):
    warnings = guest.text("sleepers.err")
    if "[not-entry]" in warnings:
        pytest.skip("this kernel takes no return probe")
    assert "[may-lose-hits]" in warnings
    if not guest.text("counts_misses"):
        pytest.skip("this kernel does not tell BPF programs' missed hits")
    [missed] = re.findall(r"the kernel missed (\d+) hits", warnings)
    assert int(missed) + guest.text("sleepers.out").count("woke") == 40


def test_a_failing_command_is_told(guest):
    assert "sh exited with 4" in guest.text("features.err")


def test_a_verifier_refusal_shows_the_source_line_and_the_spec(guest):
    messages = guest.text("unsafe.err")
    assert guest.text("unsafe.status") == "1\n"
    assert re.search(r"; return \*\(volatile int \*\)pointer \+ 1;.*\n.*= \*\(u32 \*\)\(r1 \+0\)\n"
                     r"(R1 invalid mem|misaligned) access", messages), messages
    assert re.search(r'SEC\("exec=/boxes;bad=open_box box->inner"\).*\[kernel-rejected\]\n$',
                     messages)
    assert "ran" not in guest.files


@pytest.mark.parametrize("signal, status", [("TERM", 0), ("KILL", 137)])
def test_a_signal_removes_everything(guest, signal, status):
    assert "set_user_nice" in guest.text(f"{signal}.during")
    assert int(guest.text(f"{signal}.status")) == status
    # A ppc64le kernel keeps a kprobe of its own, on its return trampoline.
    assert re.sub(r".* __kretprobe_trampoline\+0x0 .*\n", "", guest.text(f"{signal}.after")) == ""


def test_a_plan_is_only_for_its_own_build_and_object(guest):
    assert "another build of /boxes" in guest.text("stale.err")
    assert "another object's" in guest.text("other.err")
    assert guest.text("stale.status") == guest.text("other.status") == "2\n"


@pytest.mark.arches("x86_64")
def test_linux_5_10_has_no_sleepable_uprobes_but_takes_all_else(kernel, tmp_path):
    guest = run_scenarios(Kernel(kernel.arch, "bullseye"), tmp_path)
    assert printed(guest, "page") == [f"{-errno.EFAULT} 0"]
    test_copies_share_maps_data_and_subprograms(guest)
    test_a_null_pointer_mid_chain_sets_err_and_zeroes_every_value(guest)
    test_a_return_probe_reaches_a_global_of_a_pie(guest)
    test_the_header_fetches_any_number_of_values(guest)


@pytest.mark.arches("x86_64")
def test_a_32_bit_process_on_a_64_bit_kernel(kernel, probeproof, tmp_path):
    narrow = Kernel.default("i386").guest
    boxes = build_boxes(narrow, tmp_path / "boxes")
    output([probeproof, "bpf", "compile", "--arch", kernel.arch, "--clang-opt=-DNO_HEADER",
            FIXTURES / "features.bpf.c", "-o", tmp_path / "features.o"])
    guest = boot(kernel, "cd /out; probeproof bpf run /features.o -- /boxes >features.out "
                         "2>features.err; echo $? >features.status",
                 {"/boxes": boxes, "/features.o": tmp_path / "features.o"}
                 | toolchain.runtime_files(narrow, boxes) | product_files(kernel))
    test_copies_share_maps_data_and_subprograms(guest)
    test_a_null_pointer_mid_chain_sets_err_and_zeroes_every_value(guest)
    test_a_return_probe_reaches_a_global_of_a_pie(guest)


@pytest.mark.arches("s390x")
def test_the_documented_example(kernel, probeproof, tmp_path):
    text = (paths.ROOT / "docs" / "bpf.md").read_text()
    for name, source in re.findall(r"```c\n/\* (\S+\.c) \*/\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(f"/* {name} */\n{source}")
    session = re.search(r"```console\n(.*?)```", text, re.DOTALL)[1].splitlines()
    seen = ""
    for command in (line[2:] for line in session if line.startswith("$ ")):
        words = [probeproof if word == "probeproof" else word for word in shlex.split(command)]
        seen += output(words, cwd=tmp_path)
    wanted = re.findall(r"bpf_trace_printk: .*", "\n".join(session))
    assert wanted and re.findall(r"bpf_trace_printk: .*", seen) == wanted


def test_debians_kernel_headers_compile(kernel, probeproof, tmp_path):
    """Boots nothing. The headers name their architecture and version themselves."""
    compiled = tmp_path / "seek.o"
    done = subprocess.run([probeproof, "bpf", "compile",
                           *toolchain.kbuild_options(kernel.guest, kernel_headers(kernel)),
                           FIXTURES / "kernel_headers.bpf.c", "-o", compiled],
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert ("not laid out" in done.stderr) == (kernel.guest.bits == 32) == bool(done.stderr)
    dump = output(["readelf", "-x", "version", compiled])
    version = int.from_bytes(bytes.fromhex(re.search(r"0x0+ (\w{8})", dump)[1]),
                             "big" if kernel.guest.big_endian else "little")
    assert kernel.package()[1].startswith(f"{version >> 16}.{version >> 8 & 255}.")
