"""Kernel modules, which are relocatable files, on every ABI."""

import re
import shutil

import binutils
import offline
import pytest

from probeproof_runner.util import process

# The register of a kernel function's second argument, by each ABI's calling convention.
SECOND = {arch: abi.kernel_args.split()[1] for arch, abi in offline.ABIS.items()}


def module(build, arch="x86_64", flags="", source="module/module.c"):
    regparm = "-mregparm=3" if arch == "i386" else ""
    return build(source, arch=arch, name="renamed.ko",
                 flags=f"-O2 -g -c -fno-pie -fno-asynchronous-unwind-tables {regparm} {flags}")


def answers(pp, path, *flags):
    return pp("probe", "-m", path, *flags, "-D", "demo_fail error device->id", "-D", "count").stdout


def test_each_text_section_has_its_own_dwarf(pp, build, arch):
    target = ["-m", module(build, arch)]
    for function, parameter in ("demo_open", "flags"), ("demo_fail", "error"):
        [definition] = pp.definitions(target, f"{function} {parameter}")
        assert re.fullmatch(
            rf"p:probe/{function} demo_mod:{function}\+\d+ {parameter}=%{SECOND[arch]}:s32",
            definition)
    assert {site["symbol"] for site in pp.sites(target, "count")} == {"demo_open", "demo_fail"}
    assert pp.refusal(target, "demo_first flags")["reason"] == "no-variable"


def test_lines_agree_with_the_disassembler(pp, build, arch):
    path = module(build, arch)
    line = offline.line_of("module/module.c", "return demo_opens++")
    [site] = pp.sites(["-m", path], f"module.c:{line}")
    address = binutils.code_address(arch, path, "demo_open") + int(site["offset"], 16)
    rows = offline.tool(arch, "objdump", "--dwarf=decodedline", path)
    assert site["symbol"] == "demo_open"
    assert re.search(rf"module.c +{line} +{address:#x}\b", rows)


@pytest.mark.parametrize("arch, base", [("riscv64", "s0"), ("loongarch64", "r22")])
def test_stack_slots_follow_relocated_frame_information(pp, build, arch, base):
    # These leave even the advances in .debug_frame to relocations, which libdw skips.
    line = offline.line_of("module/module.c", "return demo_opens++")
    relaxed, fixed = (
        pp.definitions(["-m", module(build, arch, f"-O0 {flag}")], f"module.c:{line} flags")
        for flag in ("-mrelax", "-mno-relax"))
    assert relaxed == fixed and f"(%{base}):s32" in fixed[0]


@pytest.mark.parametrize("arch", ["x86_64", "aarch64", "s390x", "loongarch64"])
def test_eh_frame_serves_as_debug_frame_does(pp, build, arch):
    line = offline.line_of("module/module.c", "return error")
    with_eh_frame, with_debug_frame = (
        pp.definitions(["-m", module(build, arch, f"-O0 {flags}")], f"module.c:{line} error")
        for flags in ("-fasynchronous-unwind-tables", "-fno-unwind-tables"))
    assert with_eh_frame == with_debug_frame


@pytest.mark.parametrize("packer", ["gzip", "xz", "zstd"])
def test_compressed_module(pp, build, tmp_path, packer):
    plain = module(build)
    process.output([packer, "-k", "-1", shutil.copy(plain, tmp_path)])
    [packed] = tmp_path.glob("*.ko.*")
    assert answers(pp, packed) == answers(pp, plain)
    packed.write_bytes(packed.read_bytes()[:-40])
    error = pp.refusal(["-m", packed], "demo_open", code=3)
    assert str(packed) in error["message"] and "truncated or damaged" in error["message"]


@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections_are_relocated(pp, build, tmp_path, method):
    plain, packed = module(build), tmp_path / "demo.ko"
    offline.tool("x86_64", "objcopy", f"--compress-debug-sections={method}", plain, packed)
    assert answers(pp, packed) == answers(pp, plain)


@pytest.mark.parametrize("arch", ["x86_64", "ppc64"])
def test_separate_debug_file_mirrors_the_path(pp, build, tmp_path, arch):
    whole, installed = tmp_path / "whole.ko", tmp_path / "usr/lib/modules/6.1/demo.ko"
    debug = tmp_path / "usr/lib/debug/lib/modules/6.1/demo.ko"
    for path in installed, debug:
        path.parent.mkdir(parents=True)
    offline.tool(arch, "ld", "-r", "--build-id", module(build, arch), "-o", whole)
    offline.tool(arch, "objcopy", "--only-keep-debug", whole, debug)
    offline.tool(arch, "objcopy", "--strip-debug", whole, installed)
    process.output(["xz", "-0", installed])
    assert answers(pp, f"{installed}.xz", "--symfs", tmp_path) == answers(pp, whole)
    assert "separate debug file" in pp.refusal(["-m", debug], "demo_open")["message"]


@pytest.mark.parametrize("arch", ["i386", "s390x"])
def test_name_without_modinfo(pp, build, arch):
    [definition] = pp.definitions(["-m", module(build, arch, "-DNO_MODINFO")], "demo_open")
    assert " demo_mod:demo_open+" in definition


@pytest.mark.parametrize("arch", ["x86_64", "i386", "s390x"])
def test_ftrace_table_is_read_through_its_relocations(pp, build, arch):
    target = ["-m", module(build, arch, source="module/traced.c")]
    assert len(pp.definitions(target, "demo_open")) == 1
    assert pp.refusal(target, "demo_first")["reason"] == "notrace"


def test_unknown_relocation_in_dwarf_is_refused(pp, build, tmp_path):
    data = bytearray(module(build).read_bytes())
    data[binutils.section(module(build), ".rela.debug_info")[0] + 8] = 200
    (tmp_path / "demo.ko").write_bytes(data)
    error = pp.refusal(["-m", tmp_path / "demo.ko"], "demo_open flags")
    assert "unknown type 200" in error["message"]
