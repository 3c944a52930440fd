"""Files that cannot be probed, and the layouts and symbols of those that can."""

import os
import re
import shutil

import pytest

import binutils
import offline

SOURCE = "files/program.c"


def patched(data, offset, replacement):
    return data[:offset] + replacement + data[offset + len(replacement):]


@pytest.mark.parametrize("damage, code, reason, cause", [
    (lambda elf: b"", 3, "corrupt", "it is empty"),
    (lambda elf: b"#!/bin/sh\n", 3, "corrupt", "not an ELF file"),
    (lambda elf: elf[:20], 3, "corrupt", "truncated"),
    (lambda elf: elf[:len(elf) // 2], 3, "corrupt", "truncated"),
    (lambda elf: elf[:-1], 3, "corrupt", "truncated"),
    (lambda elf: patched(elf, 18, b"\x08\0"), 1, "unsupported", "unknown architecture"),
    (lambda elf: patched(elf, 16, b"\x04\0"), 1, "bad-path", "core dump"),
], ids=["empty", "script", "header", "half", "last-byte", "mips", "core"])
def test_bad_file_is_named_with_the_cause(pp, build, tmp_path, damage, code, reason, cause):
    path = tmp_path / "prog"
    path.write_bytes(damage(build(SOURCE).read_bytes()))
    error = pp.refusal(path, "deposit", code=code)
    assert error["reason"] == reason
    assert str(path) in error["message"] and cause in error["message"]


@pytest.mark.parametrize("make, cause", [
    (lambda path: None, "No such file"), (os.mkdir, "directory"), (os.mkfifo, "not a regular file"),
], ids=["missing", "directory", "fifo"])
def test_what_is_no_file(pp, tmp_path, make, cause):
    make(tmp_path / "prog")
    error = pp.refusal(tmp_path / "prog", "main", code=3)
    assert error["reason"] == "io"
    assert str(tmp_path / "prog") in error["message"] and cause in error["message"]


def test_wrong_kind_of_file_names_the_right_flag(pp, build, tmp_path):
    program, module = build(SOURCE), build("module/module.c", flags="-O2 -g -c", name="demo.ko")
    kernel = tmp_path / "vmlinux"
    offline.tool("x86_64", "objcopy", "--rename-section=.init=.init.text",
                 "--rename-section=.rodata=__ksymtab", program, kernel)
    for target, advice in [(["-x", kernel], "-k"), (["-x", module], "-m"), (["-k", module], "-m"),
                           (["-m", program], "-x"),
                           (["-x", build(SOURCE, flags="-c")], "object file")]:
        error = pp.refusal(target, "deposit")
        assert error["reason"] == "bad-path" and advice in error["message"]


@pytest.mark.parametrize("flags", ["", "-fno-pie -no-pie"])
def test_entry_is_in_the_code_on_every_abi(pp, build, arch, flags):
    program = build(SOURCE, arch=arch, flags=["-O2", *flags.split()])
    entry = binutils.code_address(arch, program, "deposit")
    local = re.search(r"<localentry>: (\d+)\] +\d+ deposit$",
                      offline.tool(arch, "readelf", "-sW", program), re.M)
    [definition] = pp.definitions(program, "deposit")
    assert binutils.place(definition) == binutils.file_offset(
        program, entry + (int(local[1]) if local else 0))


@pytest.mark.parametrize("flags", ["-fuse-ld=lld", "-fuse-ld=lld -no-pie", "-fuse-ld=gold",
                                   "-no-pie -Wl,--section-start=.text=0x900000"])
def test_offset_goes_through_the_segment(pp, build, flags):
    program = build(SOURCE, flags=f"-O2 -g {flags}")
    [definition] = pp.definitions(program, "deposit amount")
    assert binutils.place(definition) == binutils.file_offset(
        program, binutils.symbols(program)["deposit"])


def test_descriptor_is_read_through_its_relocation(pp, build, tmp_path):
    program = build(SOURCE, arch="ppc64", flags="-O2")
    offset, size = binutils.section(program, ".opd")
    blank = tmp_path / "prog"
    blank.write_bytes(patched(program.read_bytes(), offset, bytes(size)))
    assert binutils.addresses(pp.sites(blank, "deposit")) == [
        binutils.code_address("ppc64", program, "deposit")]


def test_thumb_is_refused(pp, build):
    program = build(SOURCE, arch="arm", flags="-O2 -mthumb")
    assert pp.refusal(program, "deposit")["reason"] == "thumb"


def test_markers_of_code_and_data_are_not_listed(pp, build, arch):
    names = pp("probe", "-x", build(SOURCE, arch=arch, flags="-O2"), "-F", "*").stdout.split()
    assert names.count("deposit") == 1
    assert [name for name in names if name.startswith(("$", ".L"))] == []


def test_address_in_a_file_without_sections(pp, build, tmp_path):
    program, bare = build(SOURCE), tmp_path / "prog"
    # e_shoff, then e_shnum and e_shstrndx.
    bare.write_bytes(patched(patched(program.read_bytes(), 40, bytes(8)), 60, bytes(4)))
    address = binutils.symbols(program)["deposit"]
    [definition] = pp.definitions(bare, hex(address))
    assert binutils.place(definition) == binutils.file_offset(program, address)


def test_relative_path_is_made_absolute(pp, build, tmp_path):
    shutil.copy(build(SOURCE), tmp_path / "prog")
    assert f" {tmp_path}/prog:0x" in pp("probe", "-x", "./prog", "-D", "main", cwd=tmp_path).stdout


KALLSYMS = """\
ffffffff81000000 T _stext
ffffffff81000000 T _text
ffffffff81000ff0 T __pfx_vfs_read
ffffffff81001000 T vfs_read
ffffffff81002000 t name_show
ffffffff81003000 t name_show
ffffffff81004000 T _etext
ffffffff82000000 D jiffies
ffffffffc0000000 t dummy_xmit\t[dummy]
ffffffffc0000100 t dummy_setup\t[dummy]
"""
HIDDEN = re.sub(r"(?m)^\w+", "0" * 16, KALLSYMS)


def saved(tmp_path, text, arch="x86_64"):
    (tmp_path / "kallsyms").write_bytes(text.encode())
    return ["--arch", arch, "--kallsyms", tmp_path / "kallsyms"]


def places(pp, target, spec):
    return [line.split()[1] for line in pp.definitions(target, spec)]


@pytest.mark.parametrize("text", [
    KALLSYMS, KALLSYMS.replace("\n", "\r\n"), KALLSYMS.replace("\n", "\n \n\n"), KALLSYMS.rstrip(),
    KALLSYMS.replace(" ", " \t ").replace("\n", "  \n  "), "\ufeff" + KALLSYMS,
    "".join(reversed(KALLSYMS.splitlines(keepends=True))),
], ids=["plain", "crlf", "blank-lines", "no-final-newline", "spacing", "bom", "unsorted"])
def test_kallsyms_as_people_save_it(pp, tmp_path, text):
    target = saved(tmp_path, text)
    assert places(pp, target, "*vfs_read") == ["vfs_read+0"]
    assert places(pp, target, "name_show") == ["_text+8192", "_text+12288"]
    assert places(pp, target, "dummy:dummy_xmit") == ["dummy:dummy_xmit+0"]


def test_hidden_addresses_serve_where_names_suffice(pp, tmp_path):
    target = saved(tmp_path, HIDDEN)
    assert places(pp, target, "vfs_read") == ["vfs_read+0"]
    assert sorted(places(pp, target, "dummy_*")) == ["dummy:dummy_setup+0", "dummy:dummy_xmit+0"]
    assert re.search("hid(es|den)", pp.refusal(target, "name_show")["message"])


@pytest.mark.parametrize("text, cause", [
    ("", "no symbols"), (KALLSYMS + "ffffffff81005000 T\n", "line 11"),
    ("hello there world\n", "line 1"), ("ffffffff81000000 T " + "x" * 5000 + "\n", "line 1"),
    ("\0\0\0\n", "line 1"),
], ids=["empty", "cut", "prose", "long", "binary"])
def test_bad_kallsyms_names_the_line(pp, tmp_path, text, cause):
    error = pp.refusal(saved(tmp_path, text), "vfs_read", code=3)
    assert error["reason"] == "corrupt" and cause in error["message"]


def test_kallsyms_of_a_wider_kernel(pp, tmp_path):
    error = pp.refusal(saved(tmp_path, KALLSYMS, "i386"), "vfs_read", code=2)
    assert "64-bit address" in error["message"]
