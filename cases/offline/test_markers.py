"""SDT markers: their notes, semaphores and operands, on every ABI."""

import re
import struct
from pathlib import Path

import pytest

import binutils
import offline

# Each operand, with its fetch text or the reason for leaving it out.
OPERANDS = {
    "x86_64": {
        "-4@%edi": "%di:s32", "1@%cl": "%cx:u8", "8@%r8": "%r8:u64", "%rdx": "%dx:u64",
        "-2@16(%rsi)": "+16(%si):s16", "8@-8(%rbp)": "-8(%bp):u64", "-4@$-5": "\\-5:s32",
        "1@$-1": "\\255:u8", "1@%ah": "%ax:b8@8/", "8@8(%rsi,%rdx,8)": "computed-value",
        "8f@%xmm0": "float-register", "4f@8(%rsp)": "+8(%sp):x32", "16@(%rax)": "bad-type",
        "8f@%rax": "%ax:x64", "-4f@%edx": "%dx:x32", "4f@$1": "unsupported",
        "4@%fs:level@tpoff": "thread-local", "4@nowhere(%rip)": "no-variable",
        "4@what?": "unsupported"},
    "i386": {"-4@%esi": "%si:s32", "8@44(%esp)": "+44(%sp):u64", "-8@%eax": "unsupported",
             "-8@$-5": "\\-5:s"},
    "aarch64": {"-4@x20": "%x20:s32", "2@[x1, 16]": "+16(%x1):u16", "8@[sp]": "+0(%sp):u64",
                "-4@-5": "\\-5:s32", "4@[x2, #:lo12:.LANCHOR0]": "no-variable"},
    "arm": {"-4@r5": "%r5:s32", "4@[fp, #-12]": "-12(%fp):u32", "-4@#-5": "\\-5:s32",
            "8@r2": "unsupported", "4@[r1, ip, lsl #2]": "computed-value"},
    "ppc64le": {"-4@3": "%gpr3:s32", "8@16(5)": "+16(%gpr5):u64", "-4@i-5": "\\-5:s32"},
    "ppc64": {"-4@%r3": "%gpr3:s32", "1@7(31)": "+7(%gpr31):u8", "4@i3": "\\3:u32"},
    "s390x": {"-4@%r8": "%r8:s32", "-2@16(%r3)": "+16(%r3):s16", "-4@-5": "\\-5:s32",
              "8@0(%r2,%r3)": "computed-value"},
    "riscv64": {"-4@s1": "%s1:s32", "-4@-36(s0)": "-36(%s0):s32", "-4@-5": "\\-5:s32"},
    "loongarch64": {"-4@$r23": "%r23:s32", "-4@$r22,-36": "-36(%r22):s32", "-4@-5": "\\-5:s32",
                    "8@$sp, 16": "+16(%r3):u64", "8@$r4,$r5": "computed-value"},
}


def written(build, arch, texts):
    """Builds a program with the markers m0, m1 and so on."""
    markers = " ".join(f'MARKER(m{number}, "{text.replace("%", "%%")}")'
                       for number, text in enumerate(texts))
    return build("markers/written.c", arch=arch, flags=["-O1", f"-DMARKERS={markers}"])


def with_system_header(build, arch="x86_64"):
    """Debian installs the header for the host alone, though it serves every architecture."""
    [header, *_] = Path("/usr/include").glob("*/sys/sdt.h")
    return build("markers/system.c", arch=arch, flags=["-O2", "-idirafter", header.parent])


def note(program, name):
    """Returns the marker's address and its semaphore's."""
    found = re.search(rf"Name: {name}\s+Location: (\w+), Base: \w+, Semaphore: (\w+)",
                      offline.tool("x86_64", "readelf", "-n", program))
    return int(found[1], 16), int(found[2], 16)


def test_operands(pp, build, arch):
    program = written(build, arch, [" ".join(OPERANDS[arch])])
    answer = pp.resolve(program, "%sdt_app:m0")
    [site] = answer["events"][0]["sites"]
    seen = dict(word.split("=") for word in site["definition"].split()[2:])
    seen |= {part["name"]: part["reason"] for part in answer["omitted"]}
    assert len(seen) == len(OPERANDS[arch])
    for number, (operand, expected) in enumerate(OPERANDS[arch].items(), 1):
        assert seen[f"arg{number}"].startswith(expected), operand


def test_system_header(pp, build, arch):
    program = with_system_header(build, arch)
    address, semaphore = (binutils.file_offset(program, at) for at in note(program, "integers"))
    [definition] = pp.definitions(program, "%sdt_app:integers")
    assert re.fullmatch(rf"p:sdt_app/integers \S+:{address:#x}\({semaphore:#x}\) "
                        r"arg1=\S+:s32 arg2=\S+:u8 arg3=\\-5:s32", definition)
    answer = pp.resolve(program, "%sdt_app:real")
    operand = re.search(r"8f@(\S+)", offline.tool(arch, "readelf", "-n", program))[1]
    in_float_register = re.fullmatch(r"%?(xmm|fa?|d|v)\d+", operand)
    is_half = offline.ABIS[arch].bits == 32 and re.fullmatch(r"%?\w+", operand)
    if in_float_register or is_half:
        assert answer["events"][0]["args"] == ["arg2"]
        assert [part["reason"] for part in answer["omitted"]] == [
            "float-register" if in_float_register else "unsupported"]
    else:
        assert re.search(r" arg1=\S+:x64 arg2=", answer["events"][0]["sites"][0]["definition"])


def test_global_operand_is_relative_to_the_probe(pp, build):
    program = written(build, "x86_64", ["-4@4+level(%rip)"])
    distance = binutils.symbols(program)["level"] + 4 - note(program, "m0")[0]
    assert pp.definitions(program, "%sdt_app:m0")[0].endswith(f" arg1={distance:+}(%ip):s32")


def test_argument_with_a_cast(pp, build):
    program = written(build, "x86_64", ["8@%rdi 8@16(%rsi) -4@%edx"])
    [definition] = pp.definitions(program, "%sdt_app:m0 a=arg1:string b=arg2:string c=arg3:x16")
    assert definition.endswith(" a=+0(%di):string b=+0(+16(%si)):string c=%dx:x16")
    assert pp.refusal(program, "%sdt_app:m0 arg1->next")["reason"] == "bad-type"


def test_no_arguments(pp, build):
    program = written(build, "x86_64", ["", ":"])
    for name in "m0", "m1":
        [definition] = pp.definitions(program, f"sdt_app:{name}")
        assert len(definition.split()) == 2


def first_note_changed(program, path, change):
    """Writes a copy whose first note has the addresses that `change` makes of the old ones."""
    data = bytearray(program.read_bytes())
    payload = binutils.section(program, ".note.stapsdt")[0] + 20
    struct.pack_into("<3Q", data, payload, *change(*struct.unpack_from("<3Q", data, payload)))
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("change", [
    lambda *addresses: [address + 0x5000 for address in addresses],
    lambda address, base, semaphore: (address, 0, semaphore),
], ids=["prelinked", "discarded-base"])
def test_recorded_base(pp, build, tmp_path, change):
    program = with_system_header(build)
    changed = first_note_changed(program, tmp_path / "prog", change)
    expected, seen = (pp.definitions(path, "%sdt_app:integers", "--target-path", "/prog")
                      for path in (program, changed))
    assert seen == expected


def test_marker_in_discarded_code(pp, build, tmp_path):
    changed = first_note_changed(with_system_header(build), tmp_path / "prog",
                                 lambda address, base, semaphore: (0, base, semaphore))
    assert pp.refusal(changed, "%sdt_app:integers")["reason"] == "not-found"


def test_damaged_note(pp, build, tmp_path):
    program = with_system_header(build)
    data = bytearray(program.read_bytes())
    struct.pack_into("<I", data, binutils.section(program, ".note.stapsdt")[0] + 4, 0xfffffffd)
    (tmp_path / "prog").write_bytes(data)
    assert "SDT note 1" in pp.refusal(tmp_path / "prog", "%sdt_app:real", code=3)["message"]


def test_misspelt_marker(pp, build):
    error = pp.refusal(with_system_header(build), "%sdt_app:integer")
    assert error["reason"] == "not-found" and "integers" in error["message"]


@pytest.mark.parametrize("flags, outcome", [
    ("", "refused"), ("-Wl,-z,separate-loadable-segments", []), ("-Wl,-z,norelro", []),
    ("-DPADDING=8192", []), ("-DPADDING=8192 -Wl,-z,max-page-size=65536", ["inexact-count"])])
def test_semaphore_on_a_page_that_two_segments_map(pp, build, flags, outcome):
    program = build("files/guarded.c", flags=f"-O2 -fuse-ld=lld {flags}")
    if outcome == "refused":
        assert "separate-loadable-segments" in pp.refusal(program, "%sdt_app:guarded")["message"]
    else:
        cautions = pp.resolve(program, "%sdt_app:guarded")["cautions"]
        assert [caution["code"] for caution in cautions] == outcome
