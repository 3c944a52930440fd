"""Places that a kernel would reject are refused offline, with the reason."""

import fake_kernel
import pytest

FUNCTIONS = {"in_init": "init-code", "in_exit": "init-code", "in_kprobes": "blacklisted",
             "in_noinstr": "blacklisted", "marked": "blacklisted", "marked.isra.0": "blacklisted",
             "untraced": "notrace", "orphan.isra.0": "notrace",
             "plain.isra.0": None, "listed": None}
# Where ftrace's site is closed to kprobes, by the label of the instruction.
FTRACE_SITES = {"aarch64": ["ftrace_second"], "arm": ["ftrace_first"],
                "riscv64": ["ftrace_first", "ftrace_second"], "loongarch64": ["ftrace_second"]}
# The architectures whose blacklists hold each function's section.
ENTRY_TEXT = {"in_entry": ["x86_64", "i386", "aarch64", "arm"],
              "in_irqentry": ["x86_64", "i386", "aarch64", "arm", "s390x", "riscv64",
                              "loongarch64"]}


def verdict(pp, target, spec):
    done = pp("probe", *target, "-D", spec, code=None)
    return done.stderr.rpartition("[")[2].partition("]")[0] if done.returncode else None


@pytest.fixture(params=["-k", "-m"])
def image(request, arch):
    build = fake_kernel.vmlinux if request.param == "-k" else fake_kernel.module
    return lambda flags="": [request.param, build(arch, flags)]


def test_functions(pp, arch, image):
    target = image()
    expected = {**FUNCTIONS, **{name: "blacklisted" if "-k" in target and arch in arches else None
                                for name, arches in ENTRY_TEXT.items()}}
    assert {name: verdict(pp, target, name) for name in expected} == expected


@pytest.mark.parametrize("tables", ["", "-DABSOLUTE"])
def test_instructions(pp, arch, image, tables):
    target = image(tables)
    expected = {"ftrace_first": None, "ftrace_second": None, "jump_label": "bad-instruction",
                "static_call": "bad-instruction", "bug": "bad-instruction",
                "faulting": "bad-instruction" if arch == "aarch64" else None,
                "alternative_first": None, "alternative_second": "not-boundary", "ordinary": None,
                **dict.fromkeys(FTRACE_SITES.get(arch, []), "bad-instruction")}
    assert verdicts_at_labels(pp, arch, target, "patched", expected) == expected


def verdicts_at_labels(pp, arch, target, function, labels):
    at = fake_kernel.addresses(arch, target[1])
    return {label: verdict(pp, target, f"{function}+{at[label] - at[function]}")
            for label in labels}


@pytest.mark.parametrize("arch", ["s390x"])
def test_alternatives_with_a_feature_word(pp, arch, image):
    expected = {"alternative_first": None, "alternative_second": "not-boundary", "ordinary": None}
    assert verdicts_at_labels(pp, arch, image("-DWIDE_FEATURE"), "patched", expected) == expected


def test_faulting_instruction_on_a_recent_kernel(pp, arch, tmp_path):
    readme = tmp_path / "README"
    readme.write_text("tracing mini-HOWTO:\n fetcharg: this_cpu_read(<fetcharg>)\n")
    target = ["-k", fake_kernel.vmlinux(arch), "--tracefs-readme", readme]
    assert verdicts_at_labels(pp, arch, target, "patched", ["faulting"]) == {
        "faulting": "bad-instruction" if arch in ("aarch64", "s390x") else None}


@pytest.mark.parametrize("arch", ["x86_64"])
def test_cfi_check_of_an_indirect_call(pp, arch, image):
    expected = {"cfi_before": None, "cfi_call": None,
                **dict.fromkeys(["cfi_mov", "cfi_add", "cfi_je", "cfi_trap"], "bad-instruction")}
    assert verdicts_at_labels(pp, arch, image(), "checked", expected) == expected


@pytest.mark.parametrize("arch", ["arm", "aarch64"])
def test_constants_between_instructions(pp, arch, image):
    expected = {"before_pool": None, "pool": "not-boundary", "pool_second": "not-boundary",
                "after_pool": None}
    assert verdicts_at_labels(pp, arch, image(), "with_pool", expected) == expected


def test_padding_is_not_taken_for_ftrace_sites(pp):
    target = ["-m", fake_kernel.module(flags="-DCALL_PADDING")]
    assert (verdict(pp, target, "plain"), verdict(pp, target, "untraced")) == (None, "notrace")


def test_kernel_built_to_take_notrace_functions(pp):
    assert verdict(pp, ["-k", fake_kernel.vmlinux(flags="-DEVENTS=1")], "untraced") == "notrace"
    assert verdict(pp, ["-k", fake_kernel.vmlinux(flags="-DEVENTS=2")], "untraced") is None


def test_other_sites_of_a_glob_are_kept(pp):
    answer = pp.resolve(["-k", fake_kernel.vmlinux()], "[lu][in][st][tr]*")
    assert len(answer["events"]) == 1
    assert [part["reason"] for part in answer["omitted"]] == ["notrace"]


def test_kallsyms_alone(pp, tmp_path):
    kallsyms = fake_kernel.kallsyms(fake_kernel.vmlinux(), tmp_path)
    target = ["--arch", "x86_64", "--kallsyms", kallsyms]
    expected = {"in_init": "init-code", "in_kprobes": "blacklisted", "in_noinstr": "blacklisted",
                "in_entry": "blacklisted", "plain": None}
    assert {name: verdict(pp, target, name) for name in expected} == expected


def blacklist(folder, names, slide):
    at = fake_kernel.addresses("x86_64", fake_kernel.vmlinux())
    ranges = [(0, 0) if slide is None else (at[name] + slide, at[name] + slide + 8)
              for name in names]
    path = folder / "blacklist"
    path.write_text("".join(f"{start:#018x}-{end:#018x}\t{name}\n"
                            for (start, end), name in zip(ranges, names)))
    return path


@pytest.mark.parametrize("slide", [0, 0x1c000000, None])
@pytest.mark.parametrize("symbols", ["vmlinux", 0x2e00000, None])
def test_saved_blacklist_of_any_boot(pp, tmp_path, slide, symbols):
    kernel = fake_kernel.vmlinux()
    target = ["--blacklist", blacklist(tmp_path, ["marked", "listed"], slide), "--arch", "x86_64"]
    target += (["-k", kernel] if symbols == "vmlinux"
               else ["--kallsyms", fake_kernel.kallsyms(kernel, tmp_path, symbols)])
    assert verdict(pp, target, "listed") == "blacklisted"
    assert verdict(pp, target, "typed") is None
    if symbols and (slide is not None or symbols == "vmlinux"):
        assert verdict(pp, target, "listed_alias") == "blacklisted"


def test_blacklist_line_of_a_module(pp, tmp_path):
    path = tmp_path / "blacklist"
    path.write_text("0xffffffffc0001000-0xffffffffc0001010\tlisted [text]\n"
                    "0xffffffffc0002000-0xffffffffc0002010\ttyped [other]\n")
    in_module = ["--blacklist", path, "-m", fake_kernel.module()]
    assert verdict(pp, in_module, "listed") == "blacklisted"
    assert verdict(pp, in_module, "typed") is None
    assert verdict(pp, ["--blacklist", path, "-k", fake_kernel.vmlinux()], "listed") is None


def test_a_descriptors_size_is_not_its_functions(pp):
    """ELFv1 kernels are built so. The size of "NAME" is then 24, and that of ".NAME" the code's."""
    kernel = fake_kernel.vmlinux("ppc64", "-mcall-aixdesc", "kernel/long_function.c")
    code = fake_kernel.addresses("ppc64", kernel)
    assert pp("probe", "-k", kernel, "-D", "plain").stdout.split()[1] == (
        f"_text+{code['plain'] - code['_text']}")


def test_a_kallsyms_of_dot_symbols_counts_from_the_text(pp, tmp_path):
    (tmp_path / "kallsyms").write_text("c000000000000000 T _stext\nc000000000001000 T .plain\n"
                                       "c000000000002000 T _etext\n")
    done = pp("probe", "--arch", "ppc64", "--kallsyms", tmp_path / "kallsyms", "-D", "plain")
    assert done.stdout.split()[1] == "_stext+4096"
