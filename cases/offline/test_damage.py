"""Damaged input gets an answer or a message: no fault, no hang, and no more than 2 GB.

DAMAGE_ROUNDS multiplies the number of files, and DAMAGE_SEED picks others. A fault inside libdw or
libelf is an expected failure, whose reason names the input.
"""

import contextlib
import os
import random
import re
import shutil
import signal
import subprocess

import damage
import fake_kernel
import offline
import probeproof
import pytest
import test_btf
import test_markers
import test_target_files
import through_python

from probeproof_runner.util import paths, process

ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "1"))
SEED = os.environ.get("DAMAGE_SEED", "1")
CLASSES = {"usage": 2, "bad-spec": 2, "io": 3, "corrupt": 3, "missing-tool": 3}
CONTROL = re.compile(rb"[\0-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")
# What the command's handler of fatal signals prints.
FAULT = re.compile(r"internal error|faulted|shrank")
# Processor time, which a loaded machine does not stretch.
LIMITS = ["prlimit", f"--as={2 << 30}", "--cpu=10"]


class ElfutilsFault(AssertionError):
    """The faulting instruction is libdw's or libelf's."""


def survives(*args, env=None):
    """Runs the command, checks how it ends, and returns what it said."""
    command, env = [paths.probeproof(), *args], {**os.environ, "DEBUGINFOD_URLS": "", **(env or {})}
    done = subprocess.run([*LIMITS, *command], capture_output=True, env=env, timeout=300)
    said = done.stderr.decode(errors="replace")
    context = f"{process.quote([os.fsdecode(arg) for arg in done.args])}\n{said}"
    # The Python package gets the same input, in the interpreter that runs this test.
    with contextlib.suppress(probeproof.Error):
        answer = through_python.ask(args)
        if "-D" in args and "--bootconfig" not in args and not done.returncode:
            assert answer == os.fsdecode(done.stdout).split("\n")[:-1], context
    if FAULT.search(said) and damage.faults_inside_elfutils(command, env):
        raise ElfutilsFault(context)
    assert done.returncode in (0, 1, 2, 3) and not FAULT.search(said), context
    assert not CONTROL.search(done.stdout + done.stderr), context
    if done.returncode:
        reasons = re.findall(r"^probeproof: (?!warning).+ \[([a-z-]+)\]$", said, re.M)
        assert len(reasons) == 1 and reasons != ["no-memory"], context
        assert (done.returncode, done.stdout) == (CLASSES.get(reasons[0], 1), b""), context
    elif "-D" in args and "--bootconfig" not in args:
        assert re.fullmatch(rb"([pr]\d*:\w+/\w+ [^\n#]+\n)+", done.stdout), context
    return done.returncode, done.stdout, done.stderr


@pytest.fixture
def rng(request):
    return random.Random(f"{SEED} {request.node.name}")


@pytest.fixture
def attempt(rng, tmp_path):
    """Gives `count` damaged forms of a file to the commands that `commands(path)` lists."""
    def run(original, count, commands, sections=None):
        data, path = original.read_bytes(), tmp_path / "damaged"
        regions = [(0, len(data))]
        if sections:
            regions = [region for name, region in damage.parts(data).items()
                       if re.search(sections, name)]
        answers, faults = {}, []
        for _ in range(count * ROUNDS):
            command = tuple(rng.choice(commands(path)))
            if command not in answers:
                path.write_bytes(data)
                answers[command] = survives(*command)
            path.write_bytes(damage.binary(rng, data, regions) if b"\0" in data
                             else damage.text(rng, data))
            try:
                survives(*command)
            except ElfutilsFault as fault:
                faults.append(f"{shutil.copy(path, f'{path}{len(faults)}')}: {fault}")
        # Else the requests stop short of the damage.
        assert any(code == 0 for code, _, _ in answers.values()), answers
        # Many would mean that we hand libdw what it cannot take.
        assert len(faults) <= ROUNDS, faults
        if faults:
            pytest.xfail(f"libdw or libelf faulted on {''.join(faults)}")
    return run


def requests(*target):
    return [*(["probe", *target, "-D", spec] for spec in damage.SPECS),
            *(["probe", *target, "-D", f"*{place} $vars"] for place in ("", ":2", ":3", ":4")),
            ["probe", *target, "-V", "*", "--externs"], ["probe", *target, "-V", "*:2", "--range"],
            ["probe", *target, "-L", "shadows"], ["probe", *target, "-F"],
            ["bpf", "header", *target, "e=* $params"]]


@pytest.mark.parametrize("abi, cc, flags", [
    ("x86_64", "gcc", "-O2 -g"), ("s390x", "gcc", "-O2 -gdwarf-4"), ("i386", "gcc", "-O0 -g"),
    ("aarch64", "clang", "-O2 -g")])
@pytest.mark.parametrize("sections", ["debug_info", "debug_(?!info)|eh_frame"])
def test_dwarf(attempt, build, abi, cc, flags, sections):
    attempt(build(damage.SUBJECT, arch=abi, cc=cc, flags=flags), 12,
            lambda path: requests("-x", path), sections)


def test_dwarf_of_classes(attempt, build):
    attempt(build("scan/scopes.cc", cc="g++", flags="-O1 -g -shared -fPIC"), 12, lambda path: [
        ["probe", "-x", path, "-D", "* $vars"], ["probe", "-x", path, "-V", "*", "--externs"]],
        "debug_|strtab")


def knotted(build, type_name="pointer", place=".byte 0x55", *flags):
    return build("damage/knots.S", flags=["-nostdlib", "-static", "-Wl,-e,holder", *flags,
                                          f"-DTYPE={type_name}", f"-DPLACE={place}"])


@pytest.mark.parametrize("type_name, place, argument, code", [
    ("pointer", ".byte 0x55", "knot[0][0]", 0),
    *((name, ".byte 0x55", "knot", 3) for name in ("alias", "array", "enumeration")),
    ("record", ".byte 0x77, 0", "knot.member", 1),
    ("pointer", ".byte 0x91, 0", "knot", 1),  # A frame base that counts from itself.
    ("pointer", ".byte 0x2f, 0xfd, 0xff", "knot", 1),  # A jump to itself.
    ("pointer", ".byte 0xf2; .long self - unit; .byte 0", "knot" + "[0]" * 60, 1)])
def test_circle(build, type_name, place, argument, code):
    target = ["probe", "-x", knotted(build, type_name, place)]
    assert survives(*target, "-D", f"holder+1 {argument}")[0] == code
    survives(*target, "-V", "holder+1")


@pytest.mark.parametrize("spec", ["holder knot", "holder+1 knot", "h* knot"])
def test_sibling_among_the_children(build, spec):
    program = knotted(build, "pointer", ".byte 0x55", "-DOVERLAP")
    code, _, said = survives("probe", "-x", program, "-D", spec)
    assert code == 3 and b"overlaps" in said


def test_functions_without_line_rows(build, tmp_path):
    program = tmp_path / "no-rows"
    offline.tool("x86_64", "objcopy", "--remove-section=.debug_line",
                 build(damage.SUBJECT, flags="-O0 -g"), program)
    for command in requests("-x", program):
        survives(*command)
    # With no row to end the prologue, the probe stays where the calling convention holds.
    assert survives("probe", "-x", program, "-D", "plain first")[1].endswith(b" first=%di:s32\n")


def test_elf(attempt, build, arch):
    attempt(build(damage.SUBJECT, arch=arch), 8, lambda path: requests("-x", path),
            r"header|sym|strtab|\.rel|text|dynamic|opd|note|version")


@pytest.mark.parametrize("abi", ["x86_64", "riscv64"])
def test_module(attempt, build, abi):
    attempt(build("module/module.c", arch=abi, flags="-O2 -g -c -fno-pie"), 12, lambda path: [
        ["probe", "-m", path, "-D", spec] for spec in ("demo_* $vars", "count", "demo_open:2")],
        ".")


def test_kernel_tables(attempt):
    attempt(fake_kernel.vmlinux("aarch64"), 12,
            lambda path: [["probe", "-k", path, "-D", spec] for spec in ("*", "typed+4")], ".")


def test_notes(attempt, build, arch):
    attempt(test_markers.written(build, arch, [" ".join(test_markers.OPERANDS[arch])]), 3,
            lambda path: [["probe", "-x", path, "-D", "%sdt_app:m0"]], "stapsdt")


def test_types_in_btf(attempt, tmp_path):
    target = ["probe", "-k", fake_kernel.vmlinux(), "--btf"]
    attempt(test_btf.describe("x86_64", tmp_path), 24, lambda path: [
        [*target, path, "-V", "typed"],
        [*target, path, "-D", "typed $params box->hidden box->sizes[2] box->old.narrow box->flag"]])


def test_kallsyms(attempt, tmp_path):
    attempt(fake_kernel.kallsyms(fake_kernel.vmlinux(), tmp_path), 12, lambda path: [
        ["probe", "--arch", "x86_64", "--kallsyms", path, *words]
        for words in (["-D", "*"], ["-D", "typed+1 @_text"], ["-F"])])


@pytest.mark.parametrize("option", ["--tracefs-readme", "--blacklist"])
def test_target_file(attempt, tmp_path, option):
    blacklist = test_target_files.save(tmp_path, test_target_files.BLACKLIST)
    kernel = fake_kernel.vmlinux()
    attempt(blacklist if option == "--blacklist" else test_target_files.README, 10,
            lambda path: [["probe", "-k", kernel, option, path, "-D", "typed n=\\5"]])


def test_objdump_text(attempt, build, arch, tmp_path):
    program, listing = build("calls/graph.c", arch=arch), tmp_path / "listing"
    listing.write_text(offline.tool(arch, "objdump", "-d", "-j.text", program))
    objdump = tmp_path / "objdump"
    objdump.write_text('#!/bin/sh\nexec cat "${0%/*}/damaged"\n')
    objdump.chmod(0o755)
    attempt(listing, 2, lambda path: [[command, "-x", program, "--objdump", objdump, "main"]
                                      for command in ("calls", "annotate")])


def test_specs(rng, build):
    program = build(damage.SUBJECT)
    for spec in damage.SPECS * ROUNDS:
        survives("probe", "-x", program, rng.choice(["-D", "-D", "-D", "-V", "-L", "-F"]),
                 damage.text(rng, spec.encode()).replace(b"\0", b""))


@pytest.mark.parametrize("number, words", [
    (signal.SIGSEGV, "internal error"), (signal.SIGABRT, "internal error"),
    (signal.SIGFPE, "internal error"), (signal.SIGILL, "internal error"),
    (signal.SIGBUS, "shrank")])
def test_fault_ends_with_a_message(tmp_path, number, words):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen([paths.probeproof(), "probe", "-k", fake_kernel.vmlinux(), "--blacklist",
                           tmp_path / "pipe", "-D", "typed"], text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as run:
        # Opening returns once the command reads, and so has its handlers.
        with open(tmp_path / "pipe", "w"):
            run.send_signal(number)
            stdout, stderr = run.communicate(timeout=300)
    assert (run.returncode, stdout) == (3, "") and words in stderr


def test_fault_in_libdw_is_told_apart(pp, build):
    preload = build("damage/faulting_libdw.c", flags="-shared -fPIC")
    done = pp("probe", "-x", build(damage.SUBJECT), "-D", "plain first", code=3,
              env={"LD_PRELOAD": str(preload)})
    assert "libdw or libelf faulted" in done.stderr and done.stdout == ""
    with pytest.raises(ElfutilsFault):
        survives("probe", "-x", build(damage.SUBJECT), "-D", "plain first",
                 env={"LD_PRELOAD": str(preload)})
