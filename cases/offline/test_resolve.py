"""Points and values on every ABI, as the psABIs, binutils and the source have them."""

import re
import struct

import offline
import pytest

SOURCE = "resolve/subject.c"
# The first two integer arguments at a function's entry, and the result.
CONVENTIONS = {
    "x86_64": ("%di", "%si", "$retval"),
    "i386": ("+4(%sp)", "+8(%sp)", "$retval"),
    "aarch64": ("%x0", "%x1", "$retval"),
    "arm": ("%r0", "%r1", "$retval"),
    "ppc64le": ("%gpr3", "%gpr4", "%gpr3"),
    "ppc64": ("%gpr3", "%gpr4", "%gpr3"),
    "s390x": ("%r2", "%r3", "$retval"),
    "riscv64": ("%a0", "%a1", "$retval"),
    "loongarch64": ("%r4", "%r5", "$retval"),
}


@pytest.fixture
def subject(build, arch):
    return build(SOURCE, arch=arch)


@pytest.fixture
def unoptimized(build, arch):
    return build(SOURCE, arch=arch, flags="-O0 -g")


@pytest.fixture
def native(build):
    return build(SOURCE)


def line(marker):
    return f"subject.c:{offline.line_of(SOURCE, f'/* {marker} */')}"


def fetches(pp, program, spec, *args):
    """Returns the arguments of each definition."""
    return [text.split()[2:] for text in pp.definitions(program, spec, *args)]


def address(pp, program, spec):
    [site] = pp.sites(program, spec)
    return int(site["address"], 16)


def symbol(arch, program, name):
    """Returns a symbol's value and the size of its global entry, as readelf shows them."""
    table = offline.tool(arch, "readelf", "-sW", program)
    value, rest = re.search(rf"\d+: (\w+) (.*) {name}$", table, re.M).groups()
    local = re.search(r"<localentry>: (\d+)", rest)
    return int(value, 16), int(local[1]) if local else 0


def test_parameters_are_where_the_abi_puts_them(pp, subject, unoptimized, arch):
    first, second, result = CONVENTIONS[arch]
    expected = [[f"first={first}:s32", f"second={second}:x8"]]
    assert fetches(pp, subject, "plain $params") == expected
    assert fetches(pp, unoptimized, "plain+0 first second") == expected
    assert fetches(pp, subject, "plain%return $retval") == [[f"{result}:s32"]]


def test_unoptimized_code_is_probed_after_its_spills(pp, unoptimized):
    assert address(pp, unoptimized, "plain first") == address(pp, unoptimized, line("plain body"))
    assert address(pp, unoptimized, "plain") < address(pp, unoptimized, "plain first")


def test_a_body_that_opens_with_a_loop_is_probed_at_the_entry(pp, unoptimized, arch):
    spec = "opens_with_loop count"
    assert address(pp, unoptimized, spec) == address(pp, unoptimized, "opens_with_loop")
    assert fetches(pp, unoptimized, spec) == [[f"count={CONVENTIONS[arch][0]}:s32"]]


def test_members(pp, subject, arch):
    node = CONVENTIONS[arch][0]
    # Bitfields fill their 16 bits from the top on big-endian. The pointers follow 48 bytes.
    middle = 6 if offline.ABIS[arch].big_endian else 3
    name = 52 if arch in ("i386", "arm") else 56
    spec = ("members node->flags.middle node->grid[1][2] node->bytes[1] node->next->name:string"
            " node->label:string")
    assert fetches(pp, subject, spec) == [[
        f"middle=+8({node}):b7@{middle}/16", f"grid=+24({node}):s16", f"bytes=+37({node}):x8",
        f"name=+0(+{name}(+48({node}))):string", f"label=+40({node}):string"]]


@pytest.mark.parametrize("abi", ["x86_64", "s390x"])
def test_bitfields_read_the_same_in_dwarf_4(pp, build, abi):
    spec = "members node->flags.low node->flags.middle node->flags.negative:u"
    assert (fetches(pp, build(SOURCE, arch=abi, flags="-O2 -gdwarf-4"), spec)
            == fetches(pp, build(SOURCE, arch=abi), spec))


def test_a_narrowing_cast_takes_the_low_bytes(pp, subject, arch):
    offset = 6 if offline.ABIS[arch].big_endian else 0
    assert fetches(pp, subject, "members node->wide:u16") == [
        [f"wide=+{offset}({CONVENTIONS[arch][0]}):u16"]]


def test_constants_are_extended_by_their_types(pp, subject):
    assert fetches(pp, subject, f"{line('constants')} minus high large") == [
        ["minus=\\-5:s8", "high=\\200:x8", "large=\\40000:s32"]]


def test_constants_need_the_kernel_feature(pp, native, tmp_path):
    readme = tmp_path / "README"
    readme.write_text("tracing mini-HOWTO:\n\n  uprobe_events\t\t- Add/remove/show\n"
                      "\t     args: <name>=fetcharg[:type]\n\t fetcharg: %<register>, @<address>\n"
                      "\t     type: s8/16/32/64, u8/16/32/64, x8/16/32/64, string,\n")
    error = pp.refusal(native, f"{line('constants')} minus", "--tracefs-readme", readme)
    assert error["reason"] == "kernel-feature" and "\\imm-value" in error["message"]


@pytest.mark.parametrize("spec", ["repeated value", f"{line('repeated')} value"])
def test_each_unrolled_call_is_a_site(pp, subject, spec):
    assert fetches(pp, subject, spec) == [[f"value=\\{value}:s32"] for value in (10, 11, 12)]


def test_the_declaring_line_is_the_entry(pp, subject):
    for name, declaration in (("plain", "int plain("), ("copied", "void copied(")):
        by_line = pp.sites(subject, f"subject.c:{offline.line_of(SOURCE, declaration)}")
        assert [site["address"] for site in by_line] == [
            site["address"] for site in pp.sites(subject, name)]


def test_inlined_copies_share_an_event(pp, subject):
    [event] = pp.resolve(subject, "copied value")["events"]
    assert [site["inlined"] for site in event["sites"]] == [True] * 3
    assert [site["definition"].split("=")[1] for site in event["sites"][1:]] == [
        "\\7:s32", "\\9:s32"]


def test_a_macro_of_two_statements_is_one_site(pp, subject):
    assert len(pp.sites(subject, line("macro"))) == 1


def test_the_innermost_name_wins(pp, subject):
    for marker, value in (("inner", 22), ("outer", 11)):
        assert {args[0] for args in fetches(pp, subject, f"{line(marker)} name")} == {
            f"name=\\{value}:s32"}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_members_of_a_struct_in_a_register(pp, build, cc):
    assert fetches(pp, build(SOURCE, cc=cc), "by_value pair.first pair.second") == [
        ["first=%di:x16", "second=%di:b16@16/32"]]


def test_a_packed_struct_is_not_taken_to_be_in_registers(pp, build):
    """The ABI passes it in memory, which leaves the first register to the next parameter."""
    assert fetches(pp, build(SOURCE, flags="-O0 -g"), "after_packed+0 next") == [["next=%di:s64"]]


@pytest.mark.parametrize("arch", ["x86_64", "s390x"])
@pytest.mark.parametrize("source", [SOURCE, "live/copies.c"])
def test_gccs_own_line_table_gives_what_the_assemblers_does(pp, build, arch, source):
    """GCC writes it for RISC-V, with other views and with columns a row late."""
    def answers(flags):
        library = build(source, arch=arch, flags=f"-O2 -g -shared -fPIC {flags}")
        return [pp.definitions(library, f"e={point} $vars", "--target-path", "/p",
                               "--max-probes", "999")
                for point in ("*", f"{source};*")]

    assert answers("-gno-as-locview-support -gvariable-location-views") == answers("")


def test_a_struct_is_not_read_from_the_slot_of_its_address(pp, build):
    program = build(SOURCE, arch="s390x", cc="clang", flags="-O0 -g")
    dies = offline.tool("s390x", "readelf", "-wi", program).partition(": late_record")[2]
    location = re.search(r"(.*)\n.*: node\n", dies)[1]
    # Newer versions of clang follow the address themselves.
    if slot := re.search(r"fbreg: (\d+); DW_OP_deref", location):
        assert fetches(pp, program, "late_record node.wide") == [[f"wide=+0(+{slot[1]}(%r11)):x64"]]
    else:
        assert pp.refusal(program, "late_record node.wide")["reason"] == "optimized-out"


def test_a_stack_argument_at_the_entry(pp, build):
    for abi, cc, fetch in (("x86_64", "gcc", "+32(%sp):s64"), ("i386", "clang", "+40(%sp):s32"),
                           ("s390x", "gcc", "+192(%r15):s64"), ("arm", "gcc", "+20(%sp):s32")):
        assert fetches(pp, build(SOURCE, arch=abi, cc=cc), "many last") == [[f"last={fetch}"]]


def test_globals_count_from_the_program_counter(pp, build, native):
    distance = symbol("x86_64", native, "counter")[0] - symbol("x86_64", native, "use")[0]
    assert fetches(pp, native, "use counter") == [[f"counter=+{distance}(%ip):s32"]]
    assert fetches(pp, native, "use c=@counter:s32") == [[f"c=+{distance}(%ip):s32"]]
    fixed = build(SOURCE, flags="-O2 -g -no-pie")
    assert fetches(pp, fixed, "use hidden[1]") == [
        [f"hidden=@{symbol('x86_64', fixed, 'hidden')[0] + 1:#x}:x8"]]


@pytest.mark.parametrize("flags", ["-O2 -g", "-O2"])
def test_ppc64le_probes_the_local_entry(pp, build, flags):
    program = build(SOURCE, arch="ppc64le", flags=flags)
    value, local = symbol("ppc64le", program, "plain")
    assert local == 8
    for spec in ("plain", "plain%return", "plain %gpr3", *["plain first"] * ("-g" in flags)):
        assert address(pp, program, spec) == value + 8
    for offset in (0, 4, 12):
        assert address(pp, program, f"plain+{offset}") == value + offset
    assert (address(pp, program, "members"), 0) == symbol("ppc64le", program, "members")


@pytest.mark.parametrize("flags", ["-O2 -g -no-pie", "-O2 -no-pie"])
def test_ppc64_follows_the_descriptor(pp, build, flags):
    program = build(SOURCE, arch="ppc64", flags=flags)
    descriptor = symbol("ppc64", program, "plain")[0]
    start, offset = re.search(r"\.opd +\w+ +(\w+) (\w+)",
                              offline.tool("ppc64", "readelf", "-SW", program)).groups()
    at = descriptor - int(start, 16) + int(offset, 16)
    assert (address(pp, program, "plain"),) == struct.unpack_from(">Q", program.read_bytes(), at)


def test_thumb_is_refused_by_name(pp, build):
    program = build(SOURCE, arch="arm", flags="-O2 -g -mthumb")
    for spec in ("plain", "plain+2", "plain%return", "copied", line("plain body")):
        error = pp.refusal(program, spec)
        assert error["reason"] == "thumb" and "-marm" in error["message"]


@pytest.mark.parametrize("abi, offset", [("x86_64", 0), ("ppc64le", 8), ("riscv64", 8)])
def test_kallsyms_entries_hold_after_a_reboot(pp, tmp_path, abi, offset):
    kallsyms = tmp_path / "kallsyms"
    kallsyms.write_text("c000 T _text\nc000 T _stext\nc100 T only\nc200 t twice\nc300 t twice\n"
                        "c400 T _etext\nd000 t modular\t[extra]\nd100 t last\t[extra]\n")
    target = ["--kallsyms", kallsyms, "--arch", abi]
    places = [text.split()[1] for spec in ("only", "only+16", "twice", "modular")
              for text in pp.definitions(target, spec)]
    assert places == [f"only+{offset}", "only+16", f"_text+{0x200 + offset}",
                      f"_text+{0x300 + offset}", f"extra:modular+{offset}"]


@pytest.mark.parametrize("spec, reason, advice", [
    ("plian", "not-found", "'plain'"),
    ("counter", "not-found", "is data"),
    ("plain@other.c", "not-found", "subject.c"),
    ("plain:40", "no-line", "try plain:"),
    ("other.c:1", "not-found", "other.c"),
    ("plain+1000", "not-boundary", "outside"),
    ("use+1", "not-boundary", "use+1"),
    ("copied%return", "inlined-return", "3 inlined copies"),
    ("plain frist", "no-variable", "'first'"),
    ("members node->nmae", "no-member", "'name'"),
    ("members node.wide", "bad-type", "'->'"),
    ("members node[0]", "bad-type", "wide, flags"),
    ("members node->grid[3]", "bad-type", "3 elements"),
    ("members node->wide:string", "bad-type", "characters"),
    ("members node->flags.negative", "signed-bitfield", ":u"),
    ("use%return $retval", "bad-type", "void"),
    ("real value", "float-register", "floating-point"),
    ("real%return $retval", "float-register", "floating-point"),
    ("use per_thread", "thread-local", "thread-local"),
    (f"{line('computed')} derived", "computed-value", "probeproof bpf"),
    (f"{line('dead')} early", "entry-value", "live at dying:1, dying:2"),
    ("plain %rdi", "no-variable", "'di'"),
    ("plain " + "x" * 33 + "=first", "limit", "32"),
    ("plain " + "first " * 129, "limit", "128"),
    ("members node" + "->next" * 12, "limit", "limit is 8"),
])
def test_refusals_name_the_cause(pp, native, spec, reason, advice):
    error = pp.refusal(native, spec)
    assert error["reason"] == reason and advice in error["message"], error


def test_a_value_in_a_register_pair_is_never_half_a_value(pp, build):
    program = build(SOURCE, arch="arm")
    assert pp.refusal(program, "wide value")["reason"] == "computed-value"
    assert fetches(pp, program, "wide low=value:u32") == [["low=%r0:u32"]]


def test_raw_arguments(pp, native):
    spec = 'plain %di:s8 +8(-16(%sp)):u8[4] $stack1 $comm \\"text" \\-3:s32 $arg2:u8'
    assert fetches(pp, native, spec) == [spec.split()[1:-1] + ["%si:u8"]]


def test_a_value_missing_at_some_sites_is_left_out_there(pp, native):
    answer = pp.resolve(native, "e=[pw][li][ad]* second")
    assert [(event["name"], event["args"]) for event in answer["events"]] == [
        ("e", ["second"]), ("e_1", [])]
    assert [(item["what"], item["name"], item["reason"]) for item in answer["omitted"]] == [
        ("value", "second", "no-variable")]
    assert pp.refusal(native, "e=[pw][li][ad]* second", "--strict")["reason"] == "no-variable"


def test_an_entry_that_is_a_loop_head_is_pointed_out(pp, native):
    for name in "spins", "waits":
        caution, = pp.resolve(native, name)["cautions"]
        assert caution["code"] == "inexact-count" and "on every pass" in caution["message"]
    for name in "plain", "copied":
        assert pp.resolve(native, name)["cautions"] == []


def test_names(pp, native):
    events = [pp.resolve(native, spec)["events"][0] for spec in (
        "plain:2 first first first:u8 n=second", "g:e=plain%return $retval", line("plain body"))]
    assert [(event["group"], event["name"], event["args"]) for event in events] == [
        ("probe_subject", "plain_L2", ["first", "first_1", "first_u8", "n"]),
        ("g", "e__return", ["arg1"]), ("probe_subject", "plain", [])]


def test_ppc64le_uprobes_avoid_setting_a_nonvolatile_register(pp, build):
    program = build(SOURCE, arch="ppc64le")
    listing = offline.tool("ppc64le", "objdump", "-d", "--no-show-raw-insn", program)
    setting = {int(at, 16) for at in re.findall(
        r"^ *(\w+):\s+(?:mr|li|ld|lwa|addi?|extsw|subf) +r(?:1[4-9]|[23]\d),", listing, re.M)}
    assert len(setting) > 5
    for at in sorted(setting)[-5:]:
        assert pp.refusal(program, hex(at))["reason"] == "bad-instruction"
    assert not setting & {int(site["address"], 16) for site in pp.sites(program, "subject.c;*")}
