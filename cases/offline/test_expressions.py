"""DWARF expressions, with the results that section 2.5 of the DWARF 5 standard gives them."""

import pytest
from elftools.dwarf.dwarf_expr import DW_OP_name2opcode

# Operations, with their operands as bytes. The types are those of the fixture.
VALUES = {
    "lit7 lit3 minus": 4, "lit7 lit3 swap minus": -4, "lit7 lit3 drop": 7, "lit7 dup mul": 49,
    "lit7 lit3 over": 7, "lit1 lit2 lit3 pick 2": 1, "lit1 lit2 lit3 rot": 2,
    "lit1 lit2 lit3 rot drop drop": 3, "lit5 nop neg": -5, "lit5 not": -6, "const1s -9 abs": 9,
    "lit5 plus_uconst 100": 105, "lit12 lit10 and": 8, "lit12 lit10 or": 14, "lit12 lit10 xor": 6,
    "const2u 0 128": 32768, "const2s 0 128": -32768, "const1s -7 lit2 div": -3, "lit7 lit4 mod": 3,
    "lit1 lit4 shl": 16, "lit1 const1u 64 shl": 0, "const1s -16 const1u 60 shr": 15,
    "const1s -16 lit2 shra": -4, "const1s -16 const1u 70 shra": -1,
    "const1s -1 lit1 lt": 1, "const1s -1 lit1 gt": 0, "lit1 lit1 le": 1, "lit0 lit1 ge": 0,
    "lit1 lit1 eq": 1, "lit1 lit1 ne": 0, "lit3 skip 1 0 neg": 3,
    "lit3 lit1 bra 1 0 neg": 3, "lit3 lit0 bra 1 0 neg": -3,
    "const_type s8 1 -2 convert s64": -2, "const_type u8 1 -2 convert s64": 254,
    "const_type s8 1 -1 const_type s8 1 1 lt": 1, "const_type u8 1 -1 const_type u8 1 1 lt": 0,
    "const_type u8 1 200 const_type u8 1 100 plus convert u64": 44,
    "const_type u8 1 -8 const_type u8 1 2 div convert 0": 124,
    "const_type s8 1 -7 const_type s8 1 4 mod convert s64": -3,
    "const_type u8 1 -2 reinterpret s8 convert s64": -2,
    "const1s -3 convert u128 const1s -5 convert u128 mul const1u 64 shr convert s64": (
        ((1 << 64) - 3) * ((1 << 64) - 5) >> 64) - (1 << 64),
    "const1s -3 convert s64 convert u128 lit5 convert u128 mul const1u 64 shr convert s64": -1,
    f"lit6 convert u128 const_type u128 16 {'0 ' * 7}128 2 {'0 ' * 7}mul "
    "const1u 64 shr convert 0": 6 * (2 << 64 | 1 << 63) >> 64,
}
# Register 5 is rdi, and 17 is xmm0.
PLACES = {
    "regx 5": "%di:s64", "bregx 5 8": "+8(%di):s64", "breg5 8 deref": "+0(+8(%di)):s64",
    "breg5 8 deref_size 2 stack_value": "+8(%di):u16",
    "breg5 0 deref_type 1 s8 convert s64 stack_value": "+0(%di):s8",
    "regval_type 5 s8 convert s64 stack_value": "%di:s8",
    "implicit_value 8 1 2 0 0 0 0 0 0": "\\513:s64",
    "lit1 stack_value piece 4 lit2 stack_value piece 4": f"\\{2 << 32 | 1}:s64",
    "lit1 stack_value bit_piece 4 0 lit12 stack_value bit_piece 60 2": "\\49:s64",
}
REFUSALS = {
    "regx 17": "float-register", "regval_type 5 f64 stack_value": "float-register",
    "lit1 convert u128 stack_value": "unsupported", "reg5 piece 4 piece 4": "optimized-out",
    "reg5 piece 4 reg4 piece 4": "computed-value", "lit8 form_tls_address": "thread-local",
    "GNU_parameter_ref 0 0 0 0 stack_value": "optimized-out", "plus": "unsupported",
    "lit1 convert u128 dup plus convert u64 stack_value": "unsupported",
    "lit1 swap": "unsupported", "push_object_address": "unsupported",
    "breg5 0 deref_size 9": "unsupported", "entry_value 1 reg5 stack_value": "entry-value",
    "fbreg 0": "no-debug-info", "call_frame_cfa": "no-debug-info",
    "breg5 0 stack_value piece 16": "optimized-out",
    "breg5 0 lit8 shl convert u8 stack_value piece 1 lit0 stack_value piece 7": "optimized-out",
    # No standard has an operation 1. What is not understood is neither skipped nor called absent.
    "1": "unsupported", "reg5 piece 8 lit1": "unsupported", "lit1 xderef piece 8": "unsupported",
    "implicit_value 8 1 0 0 0 0 0 0 0 neg": "unsupported", "fbreg 0 piece 8": "no-debug-info",
    " ".join(["lit1"] * 40): "unsupported",
}
# What LLVM means: the operand is the byte 0xa0, under bits that are not its own.
BY_LLVM = {
    "const2u 160 1 lit4 shr convert u8 convert u64 stack_value": 0xa0 >> 4,
    "const2u 160 1 lit4 shra convert s8 convert s64 stack_value": -96 >> 4,
    "const2u 160 1 lit8 shr convert u8 convert u64 stack_value": 1,
    "const_type u8 1 160 lit3 div convert s8 convert s64 stack_value": -32,
    # No byte is divided by this, so only the quotient is one.
    f"const8s {'0 ' * 7}-2 const8s {'0 ' * 7}-1 div convert u8 convert u64 stack_value": 2,
}
BITS_IN_MEMORY = "breg5 0 bit_piece 8 56 lit0 stack_value bit_piece 56 0"
NAMES = {operations: f"v{number}"
         for number, operations in enumerate(
             [*VALUES, *PLACES, *REFUSALS, *BY_LLVM, BITS_IN_MEMORY])}


def encode(word):
    if f"DW_OP_{word}" in DW_OP_name2opcode:
        return str(DW_OP_name2opcode[f"DW_OP_{word}"])
    return f"{word}-unit" if word[0].isalpha() else word


def assemble(build, producer):
    variables = ";".join(
        f"variable {name}, " + ",".join(
            map(encode, (operations + " stack_value" * (operations in VALUES)).split()))
        for operations, name in NAMES.items())
    return build("resolve/expressions.S",
                 flags=["-nostdlib", "-static", "-Wl,-e,holder", f"-DVARIABLES={variables}",
                        f'-DPRODUCER="{producer}"'])


@pytest.fixture(scope="module")
def program(build):
    return assemble(build, "hand")


def fetches(pp, program, expressions):
    [definition] = pp.definitions(program, " ".join(["holder+1", *map(NAMES.get, expressions)]))
    return dict(zip(expressions, (word.partition("=")[2] for word in definition.split()[2:])))


def test_arithmetic(pp, program):
    assert fetches(pp, program, VALUES) == {operations: f"\\{value}:s64"
                                            for operations, value in VALUES.items()}


def test_llvms_operations_have_their_own_width_and_sign(pp, build):
    assert fetches(pp, assemble(build, "clang version 14.0.6"), BY_LLVM) == {
        operations: f"\\{value}:s64" for operations, value in BY_LLVM.items()}


def test_places(pp, program):
    assert fetches(pp, program, PLACES) == PLACES


@pytest.mark.parametrize("producer, byte", [("hand", 7), ("GNU C17 12.2.0", 0)])
def test_gcc_keeps_a_bitfield_in_the_low_bits_of_its_slot(pp, build, producer, byte):
    assert fetches(pp, assemble(build, producer), [BITS_IN_MEMORY]) == {
        BITS_IN_MEMORY: f"+{byte}(%di):u8"}


def test_refusals(pp, program):
    assert {operations: pp.refusal(program, f"holder+1 {NAMES[operations]}")["reason"]
            for operations in REFUSALS} == REFUSALS


def listed(build, version, producer, *entries):
    return build("resolve/lists.S", flags=[
        "-nostdlib", "-static", "-Wl,-e,holder", f"-DVERSION={version}", f'-DPRODUCER="{producer}"',
        *(f"-D{name}={','.join(map(encode, entry.split()))}"
          for name, entry in zip(("FIRST", "SECOND", "THIRD", "FOURTH"), entries))])


@pytest.mark.parametrize("version", [4, 5])
def test_uninitialised_entries_hide_no_others(pp, build, version):
    # GCC's DW_OP_GNU_uninit is 240.
    program = listed(build, version, "hand", "reg0 240", "reg5",
                     "reg0 240 piece 4 reg1 240 piece 4", "reg4")
    for offset in 0, 2:
        assert pp.refusal(program, f"holder+{offset} kept")["reason"] == "optimized-out"
    assert [pp.definitions(program, f"holder+{offset} kept")[0].split()[-1]
            for offset in (1, 3)] == ["kept=%di:s64", "kept=%si:s64"]


@pytest.mark.parametrize("producer, last, code", [
    ("clang version 14.0.6", "reg0", 1), ("clang version 14.0.6", "", 0),
    ("GNU C17 12.2.0", "reg0", 1), ("GNU C17 12.2.0", "", 0)])
def test_without_markers_an_entry_value_may_outlast_an_assignment(pp, build, producer, last, code):
    passed = "entry_value 1 reg5 stack_value"
    program = listed(build, 5, producer, "reg5", passed, passed, last or passed)
    done = pp("trace", "-n", "-x", program, "holder+2 kept", code=code)
    assert ("may have been assigned" in done.stderr) == bool(code)
