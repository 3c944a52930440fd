"""Rarer constants, locations, copies and names, as the fixtures' source has them."""

import re
import struct

import fake_kernel
import offline
import pytest

SOURCE = "resolve/corners.c"
DATA = offline.FIXTURES / "kernel" / "data.c"


@pytest.fixture(params=["gcc", "clang"])
def program(request, build):
    return build(SOURCE, cc=request.param)


def line(marker):
    return offline.line_of(SOURCE, f"/* {marker} */")


def fetches(pp, program, marker, values):
    [definition] = pp.definitions(program, f"corners.c:{line(marker)} {values}")
    return [argument.partition("=")[2] for argument in definition.split()[2:]]


def float_bits(value):
    return struct.unpack("<I", struct.pack("<f", value))[0]


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("abi", ["x86_64", "s390x"])
def test_constants_of_every_form(pp, build, abi, cc):
    program = build(SOURCE, arch=abi, cc=cc)
    assert fetches(pp, program, "small", "wide top block:u64 changing real") == [
        "\\-5000000000:s64", f"\\{0xfedcba9876543210}:x64", "\\9:u64", "\\5:s16",
        f"\\{float_bits(1.5)}:x32"]
    [pair] = [die for die in offline.tool(abi, "readelf", "-wi", program).split("Abbrev Number")
              if ": pair\n" in die]
    if re.search("DW_AT_location|DW_AT_const_value", pair):
        assert fetches(pp, program, "small", "pair.low pair.high") == ["\\-2:s16", "\\3:s16"]
    else:
        error = pp.refusal(program, f"corners.c:{line('small')} pair.low")
        assert error["reason"] == "optimized-out"
    assert fetches(pp, program, "changed", "changing real") == [
        "\\-300:s16", f"\\{float_bits(-2)}:x32"]
    assert pp.refusal(program, f"corners.c:{line('small')} block")["reason"] == "bad-type"


def test_a_shift_pair_is_exact_and_an_xor_is_refused(pp, program):
    assert fetches(pp, program, "operations", "narrowed") == ["%di:s8"]
    error = pp.refusal(program, f"corners.c:{line('operations')} flipped")
    assert error["reason"] == "computed-value" and "probeproof bpf" in error["message"]


def test_an_entry_value_is_its_register_at_the_entry_only(pp, build):
    program = build("resolve/entry_value.S", flags="")
    assert pp.definitions(program, "main saved")[0].endswith(" saved=%si:s64")
    assert pp.refusal(program, "main+2 saved")["reason"] == "entry-value"


def test_return_of_a_function_that_is_also_inlined(pp, program):
    answer = pp.resolve(program, "both%return")
    assert [site["symbol"] for site in answer["events"][0]["sites"]] == ["both"]
    [omitted] = answer["omitted"]
    assert omitted["reason"] == "inlined-return" and "2 inlined copies" in omitted["message"]


def test_lines_that_run_together_share_an_address_without_a_warning(pp, build):
    program, lines = build(SOURCE), (line("first of two"), line("second of two"))
    first, second = (pp.resolve(program, f"corners.c:{number}") for number in lines)
    assert first["events"][0]["sites"][0]["address"] == second["events"][0]["sites"][0]["address"]
    for answer in (first, second):
        assert not answer["notes"] and not answer["cautions"]


def test_derived_names_are_valid_and_distinct(pp, program):
    fields = pp.resolve(program, "reserved $params")["events"][0]["args"]
    assert len(set(fields) - {"common_pid", "__probe_ip"}) == 5
    assert all(re.fullmatch(r"[a-z_]\w{,31}", field, re.ASCII) for field in fields)
    assert pp.resolve(program, "reserved größe")["events"][0]["args"] == [fields[2]]

    functions = [*pp("probe", "-x", program, "-F", "a_function*").stdout.split(), "zähle"]
    events = {pp.resolve(program, function)["events"][0]["name"] for function in functions}
    assert len(events) == 3
    assert all(re.fullmatch(r"[a-z_]\w{,62}", event, re.ASCII) for event in events)


@pytest.mark.parametrize("cc, flags, suffix", [("clang", "-flto=thin -fuse-ld=lld", "llvm"),
                                               ("gcc", "-flto", "constprop")])
def test_link_time_clone_by_either_name(pp, build, cc, flags, suffix):
    program = build("resolve/promoted.c", "resolve/promoting.c", cc=cc, flags=f"-O2 -g {flags}")
    address, symbol = re.search(rf"(\w+) . (helper\.{suffix}\.\d+)",
                                offline.tool("x86_64", "nm", program)).groups()
    for name in ("helper", symbol):
        [site] = pp.sites(program, f"{name} value")
        # The first parameter is gone, so the second has its register.
        assert site["definition"].endswith(" value=%di:s32")
        assert int(site["address"], 16) == int(address, 16)


def test_pointer_chain_of_a_narrower_program(pp, build):
    program, spec = build("resolve/subject.c", arch="arm"), "members node->next->grid[0][0]"
    assert pp.definitions(program, spec)[0].endswith(" grid=+12(+48(%r0)):s16")
    program, kernel = build("resolve/subject.c", arch="i386"), fake_kernel.vmlinux("x86_64")
    assert pp.refusal(program, spec, "-k", kernel)["reason"] == "pointer-width"


def test_kernel_globals(pp, tmp_path):
    image = fake_kernel.vmlinux(flags=f"-g {DATA}")
    at = fake_kernel.addresses("x86_64", image)
    assert pp.definitions(["-k", image], "plain shared_total")[0].endswith(
        f" shared_total=@_text+{at['shared_total'] - at['_text']}:s64")
    assert pp.refusal(["-k", image], "plain own_total")["reason"] == "per-cpu"
    for slide in (0x2e00000, None):
        target = ["--arch", "x86_64", "--kallsyms", fake_kernel.kallsyms(image, tmp_path, slide)]
        assert pp.refusal(target, "plain @own_total")["reason"] == "per-cpu"


def test_an_argument_that_clangs_callers_skip_is_refused(pp, build, arch):
    program = build("resolve/unpassed.c", arch=arch, cc="clang")
    for function in ("copied", "constant", "computed"):
        assert pp.refusal(program, f"{function} x")["reason"] == "optimized-out"
        assert pp.definitions(program, f"{function} y")


@pytest.mark.parametrize("abi, first", [("x86_64", "%di:s64"), ("i386", "+4(%sp):s32")])
def test_x86_callers_skip_the_unused_word_of_a_struct(pp, build, abi, first):
    program = build("resolve/unpassed.c", arch=abi, cc="clang")
    assert pp.refusal(program, "half pair.unused")["reason"] == "optimized-out"
    for spec in ("half pair.used", "changed x"):
        assert pp.definitions(program, spec)[0].endswith(f"={first}")
