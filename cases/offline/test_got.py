"""A library's global is read through its own slot in the GOT."""

import re

from elftools.elf.elffile import ELFFile


def test_the_stub_in_a_functions_slot_is_no_addend(pp, build, tmp_path):
    """With REL, the slot holds a stub's address. Here that and the function add up to `level`."""
    library = build("resolve/got.c", arch="arm", flags="-O2 -g -shared -fPIC")
    with library.open("rb") as stream:
        elf = ELFFile(stream)
        symbols = list(elf.get_section_by_name(".dynsym").iter_symbols())
        address = {symbol.name: symbol["st_value"] for symbol in symbols}
        slot = {symbols[relocation["r_info_sym"]].name: relocation["r_offset"]
                for table in (".rel.dyn", ".rel.plt")
                for relocation in elf.get_section_by_name(table).iter_relocations()}
        (offset,) = elf.address_offsets(slot["report"])
    contents = bytearray(library.read_bytes())
    contents[offset:offset + 4] = (address["level"] - address["report"]).to_bytes(4, "little")
    (tmp_path / "libgot.so").write_bytes(contents)

    (definition,) = pp.definitions(tmp_path / "libgot.so", "call_report level")
    distance = int(re.fullmatch(r".* level=\+0\(\+(\d+)\(%pc\)\):s32", definition)[1])
    assert address["call_report"] + distance == slot["level"]
