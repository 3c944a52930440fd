"""Attributes of types, with the meanings that section 5 of the DWARF 5 standard gives them.

Each variable is at the address in rdi. The types are written here, since the compilers at hand do
not emit most of them.
"""

import itertools

import pytest
from elftools.dwarf import enums

SIGNED, UNSIGNED, SIGNED_FIXED, DECIMAL_FLOAT = 5, 7, 13, 15
C99, FORTRAN90, PASCAL83, UNASSIGNED_LANGUAGE = 0x0c, 0x08, 0x09, 0x7777
BIG, LITTLE = 1, 2
OBJECT_ADDRESS, DEREF = 0x97, 0x06


class Die:
    def __init__(self, tag, *children, **attributes):
        self.tag, self.children, self.attributes = tag, children, attributes


def base(byte_size=4, encoding=SIGNED, **attributes):
    return Die("base_type", byte_size=byte_size, encoding=encoding, **attributes)


def array(*dimensions, element=base(), **attributes):
    return Die("array_type", *(Die("subrange_type", **each) for each in dimensions), type=element,
               **attributes)


def record(**attributes):
    return Die("structure_type", Die("member", name="m", **attributes), byte_size=16)


def assembly(language, variables):
    """Returns a program whose function `holder` has these variables, by name and type."""
    abbreviations, entries, numbers = [], [], itertools.count(1)

    def add(die, types):
        number = next(numbers)
        abbreviations.append(f".uleb128 {number}, {enums.ENUM_DW_TAG['DW_TAG_' + die.tag]}, 1")
        entries.append(f".uleb128 {number}")
        for name, value in die.attributes.items():
            if isinstance(value, Die):
                types.append((f".Ltype{number}_{name}", value))
                form, text = 0x13, f".long {types[-1][0]} - .Lunit"
            elif isinstance(value, bytes):
                form, text = 0x18, ".byte " + ", ".join(map(str, [len(value), *value]))
            elif name.endswith("_pc"):
                form, text = 0x01, f".quad {value}"
            elif isinstance(value, str):
                form, text = 0x08, f'.asciz "{value}"'
            else:
                form, text = 0x0d, f".sleb128 {value}"
            code = int(name[2:], 16) if name[:2] == "x_" else enums.ENUM_DW_AT[f"DW_AT_{name}"]
            abbreviations.append(f".uleb128 {code}, {form}")
            entries.append(text)
        abbreviations.append(".byte 0, 0")
        for child in die.children:
            add(child, types)
        while die.tag == "compile_unit" and types:
            label, pending = types.pop()
            entries.append(f"{label}:")
            add(pending, types)
        entries.append(".byte 0")

    code = {"low_pc": "holder", "high_pc": "holder + 2"}
    declared = (Die("variable", name=name, type=type, location=bytes([0x75, 0]))
                for name, type in variables.items())
    add(Die("compile_unit", Die("subprogram", *declared, name="holder", **code), language=language,
            **code), [])
    return "\n".join([
        ".globl holder; .type holder, @function; holder: nop; ret; .size holder, 2",
        ".section .debug_abbrev", *abbreviations, ".byte 0", ".section .debug_info",
        ".Lunit: .long .Lend - .Lunit - 4; .short 4; .long 0; .byte 8", *entries, ".Lend:", ""])


# The type, what follows the variable's name, and the fetch or the reason for its refusal.
IN_C = {
    "own_order": (base(endianity=LITTLE), "", "+0(%di):s32"),
    "other_order": (base(endianity=BIG), "", "computed-value"),
    "other_order_copied": (array({"count": 4}, element=base(endianity=BIG)), ":s32[4]",
                           "unsupported"),
    "vendor_order": (base(endianity=0x40), "", "unsupported"),
    "order_of_a_typedef": (Die("typedef", name="t", type=base(), endianity=BIG), "", "unsupported"),
    "narrow": (base(2, UNSIGNED, bit_size=12), "", "+0(%di):b12@0/16"),
    "narrow_signed": (base(2, bit_size=12), "", "signed-bitfield"),
    "narrow_on_top": (base(2, UNSIGNED, bit_size=12, data_bit_offset=4), "", "unsupported"),
    "narrow_old_style": (base(2, UNSIGNED, bit_size=12, bit_offset=4), "", "+0(%di):b12@0/16"),
    "width_not_told": (base(2, name="_BitInt"), "", "unsupported"),
    "width_not_told_cast": (base(2, name="_BitInt"), ":s16", "unsupported"),
    "width_not_told_bits": (base(2, name="_BitInt"), ":x16", "+0(%di):x16"),
    "scaled": (base(encoding=SIGNED_FIXED, binary_scale=-3), "", "unsupported"),
    "decimal_scale": (base(decimal_scale=2), "", "unsupported"),
    "decimal_float": (base(encoding=DECIMAL_FLOAT), "", "unsupported"),
    "biased": (Die("subrange_type", type=base(), lower_bound=100, x_2305=100), "", "unsupported"),
    "range": (Die("subrange_type", type=base(), lower_bound=-5), "", "+0(%di):s32"),
    "range_without_sign": (Die("subrange_type", type=base(), lower_bound=5, byte_size=1), "",
                           "+0(%di):x8"),
    "unknown_attribute": (base(x_3abc=1), "", "unsupported"),
    "unknown_on_a_member": (record(type=base(), x_3abc=1), ".m", "unsupported"),
    "unknown_tag": (Die("packed_type", type=base(), byte_size=4), "", "unsupported"),
    "set": (Die("set_type", type=base(), byte_size=4), "", "bad-type"),
    "member_pointer": (Die("ptr_to_member_type", type=base(), byte_size=8), "", "bad-type"),
    "member_pointer_cast": (Die("ptr_to_member_type", type=base()), ":s64", "+0(%di):s64"),
    "short_pointer": (Die("pointer_type", type=base(), byte_size=4), "[0]", "unsupported"),
    "segment": (Die("pointer_type", type=base(), address_class=1), "[0]", "thread-local"),
    "record_elsewhere": (Die("structure_type", Die("member", name="m", type=base()),
                             data_location=bytes([OBJECT_ADDRESS, DEREF])), ".m", "unsupported"),
    "member_behind_a_pointer": (record(type=base(), data_member_location=bytes([DEREF])), ".m",
                                "+0(+0(%di)):s32"),
    "computed_bit_offset": (record(type=base(), bit_size=3, data_bit_offset=bytes([0x31])), ".m",
                            "unsupported"),
    "rows": (array({"count": 2}, {"count": 3}), "[1][0]", "+12(%di):s32"),
    "columns": (array({"count": 2}, {"count": 3}, ordering=1), "[1][2]", "+20(%di):s32"),
    "row_of_columns": (array({"count": 2}, {"count": 3}, ordering=1), "[1]:s32[3]", "bad-type"),
    "stride": (array({"count": 4}, byte_stride=12), "[2]", "+24(%di):s32"),
    "stride_copied": (array({"count": 4}, byte_stride=12), ":s32[2]", "bad-type"),
    "backwards": (array({"count": 4, "byte_stride": -8}), "[2]", "-16(%di):s32"),
    "packed": (array({"count": 4}, bit_stride=3), "[1]", "unsupported"),
    "descriptor": (array({"count": 4}, data_location=bytes([OBJECT_ADDRESS, DEREF])), "[2]",
                   "+8(+0(%di)):s32"),
    "descriptor_copied": (array({"count": 4}, data_location=bytes([OBJECT_ADDRESS, DEREF])),
                          ":s32[2]", "+0(+0(%di)):s32[2]"),
    # GNAT means the address of a fat pointer here, and not the array's.
    "bound_without_descriptor": (array({"lower_bound": bytes([OBJECT_ADDRESS, DEREF])}), "[2]",
                                 "unsupported"),
    "any_rank": (array(rank=bytes([0x31])), "[0]", "unsupported"),
}
CASES = {
    C99: IN_C,
    FORTRAN90: {
        "from_one": (array({"upper_bound": 3}), "[3]", "+8(%di):s32"),
        "zero": (array({"upper_bound": 3}), "[0]", "bad-type"),
        "past_the_only_one": (array({"upper_bound": 1}), "[2]", "bad-type"),
        "negative": (array({"lower_bound": -2, "upper_bound": 2}), "[-1]", "+4(%di):s32"),
        "columns": (array({"upper_bound": 2}, {"upper_bound": 3}), "[1][2]", "+8(%di):s32")},
    PASCAL83: {"rows": (array({"upper_bound": 2}, {"upper_bound": 3}), "[2][1]", "+12(%di):s32")},
    UNASSIGNED_LANGUAGE: {
        "first_not_told": (array({"count": 3}), "[1]", "unsupported"),
        "first_told": (array({"lower_bound": 1, "count": 3}), "[2]", "+4(%di):s32")},
}


@pytest.mark.parametrize("language", CASES)
def test_an_attribute_is_followed_or_refused(pp, build, tmp_path, language):
    cases = CASES[language]
    source = tmp_path / "types.s"
    source.write_text(assembly(language, {name: case[0] for name, case in cases.items()}))
    program = build(source, flags="-nostdlib -static -Wl,-e,holder")

    def outcome(argument):
        done = pp("probe", "-x", program, "-D", f"holder+1 v={argument}", code=None)
        return (done.stderr.split()[-1].strip("[]") if done.returncode
                else done.stdout.split()[-1].removeprefix("v="))

    assert ({name: outcome(name + suffix) for name, (_, suffix, _) in cases.items()}
            == {name: wanted for name, (_, _, wanted) in cases.items()})
