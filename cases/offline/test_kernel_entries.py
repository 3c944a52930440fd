"""A function's entry follows from what the target shows of how its kernel starts functions."""

import fake_kernel
import pytest

SOURCE = "kernel/entries.c"
RISCV_SITE = "-fpatchable-function-entry=4"
RISCV_SITE_WITH_PREFIX = "-fpatchable-function-entry=8,4"


@pytest.fixture
def ask(pp):
    """Gives each definition's place and arguments, or the reason of the refusal."""
    def answer(target, spec):
        done = pp("probe", *target, "-D", spec, code=None)
        if done.returncode:
            return done.stderr.rpartition("[")[2].partition("]")[0]
        return "; ".join(line.partition(" ")[2].removeprefix("entries:")
                         for line in done.stdout.splitlines())

    return answer


@pytest.fixture
def kallsyms(tmp_path):
    """Gives the flags for a kernel with these functions, 256 bytes apart, and one `plain`."""
    def flags(arch, *names):
        path = tmp_path / "kallsyms"
        path.write_text("".join(f"{0xc000000000000000 + 256 * number:x} T {name}\n" for number, name
                                in enumerate(["_text", "plain", *names, "_etext"])))
        return ["--arch", arch, "--kallsyms", path]

    return flags


def test_a_system_call_is_named_by_its_wrappers(pp, kallsyms):
    target = kallsyms("x86_64", "__x64_sys_openat", "__ia32_sys_openat", "__x64_sys_openat2")
    for typed in "sys_openat", "openat":
        message = pp("probe", *target, "-D", typed, code=1).stderr
        assert "__x64_sys_openat" in message and "__ia32_sys_openat" in message
        assert "openat2" not in message


def riscv_targets(kallsyms, sign):
    yield kallsyms("riscv64", *sign)
    yield ["-k", fake_kernel.vmlinux("riscv64", RISCV_SITE + "".join(f" -DSIGN={name}"
                                                                     for name in sign), SOURCE)]
    yield ["-m", fake_kernel.module("riscv64", RISCV_SITE, SOURCE), *kallsyms("riscv64", *sign)]
    if sign:
        yield ["-m", fake_kernel.module("riscv64", RISCV_SITE_WITH_PREFIX, SOURCE)]


def test_riscv_kernel_that_reserves_the_whole_site(ask, kallsyms):
    for target in riscv_targets(kallsyms, []):
        assert (ask(target, "plain"), ask(target, "plain%return")) == ("plain+8", "not-entry")
        if "-k" in target or "-m" in target:
            assert ask(target, "plain+0") == "bad-instruction"


def test_riscv_kernel_that_rewrites_only_the_call(ask, kallsyms):
    for target in riscv_targets(kallsyms, ["ftrace_call_adjust"]):
        assert [ask(target, spec) for spec in ("plain", "plain+0", "plain%return")] == [
            "plain+0"] * 3
        assert ask(target, "plain+8 b=$arg2") == "plain+8 b=%a1:x64"
        if "-k" in target or "-m" in target:
            assert {ask(target, f"plain+{offset}") for offset in (2, 4, 6)} == {"bad-instruction"}
            assert ask(target, "spins+8 $arg1") == "not-entry"


def test_ppc64le_kernel_with_a_site_of_two_words(pp, ask, kallsyms):
    target = kallsyms("ppc64le", "twin", "twin")
    assert ask(target, "plain") == ask(target, "plain%return") == "plain+8"
    assert ask(target, "twin") == ask(target, "twin%return") == "_text+520; _text+776"
    assert not any("late" in note for note in pp.resolve(target, "twin")["notes"])


def test_ppc64le_kernel_with_ftrace_out_of_line(pp, ask, kallsyms):
    target = kallsyms("ppc64le", "twin", "twin", "ftrace_ool_stub_text")
    assert ask(target, "plain") == ask(target, "plain%return") == "plain+0"
    assert ask(target, "plain+8 $arg1") == "not-entry"
    assert (ask(target, "twin"), ask(target, "twin%return")) == ("_text+520; _text+776",
                                                                 "ambiguous")
    assert any("one instruction late" in note for note in pp.resolve(target, "twin")["notes"])


def test_arguments_after_endbr64(ask, kallsyms):
    image = ["-k", fake_kernel.vmlinux("x86_64", "-fcf-protection=branch", SOURCE)]
    for target in image, kallsyms("x86_64", "ibt_selftest"):
        assert ask(target, "plain+4 b=$arg2") == "plain+4 b=%si:x64"
    assert ask(image, "plain+7 $arg2") == "not-entry"
    assert ask(kallsyms("x86_64"), "plain+4 $arg2") == "not-entry"


@pytest.mark.parametrize("protection, reserved", [("none", 4), ("bti", 8)])
@pytest.mark.parametrize("site", ["2", "4,2"])
def test_arm64_site_follows_the_landing_pad(ask, site, protection, reserved):
    target = ["-m", fake_kernel.module(
        "aarch64", f"-fpatchable-function-entry={site} -mbranch-protection={protection}", SOURCE)]
    assert [offset for offset in (0, 4, 8, 12)
            if ask(target, f"plain+{offset}") == "bad-instruction"] == [reserved]


@pytest.mark.parametrize("arch, site", [("aarch64", "-fpatchable-function-entry=4,2"),
                                        ("riscv64", RISCV_SITE_WITH_PREFIX)])
def test_prefix_belongs_to_the_function_after_it(ask, arch, site):
    # _stext is at the prefix of the first function.
    target = ["-k", fake_kernel.vmlinux(arch, f"{site} -DSIGN=ftrace_call_adjust", SOURCE)]
    assert (ask(target, "plain"), ask(target, "_stext")) == ("plain+0", "notrace")
