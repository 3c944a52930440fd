"""Each register's offset, against struct pt_regs in the DWARF of the guest's kernel."""

import json
import re

from elftools.elf.elffile import ELFFile

from probeproof_runner.util.process import output

# From asm/ptrace.h.
ARM_WORDS = [*(f"r{n}" for n in range(11)), "fp", "ip", "sp", "lr", "pc", "cpsr", "ORIG_r0"]


def member_of(arch, name):
    """Spells a register as the kernel's sources would."""
    if arch == "arm":
        return f"uregs[{ARM_WORDS.index(name)}]"
    array = {"aarch64": "regs", "ppc64le": "gpr", "s390x": "gprs", "loongarch64": "regs"}.get(arch)
    if array and (numbered := re.fullmatch(r"(?:x|gpr|r)(\d+)", name)):
        return f"{array}[{numbered[1]}]"
    return {"pswm": "psw.mask", "pswa": "psw.addr"}.get(name, name)


def bare_type(die):
    while "DW_AT_byte_size" not in die.attributes and die.tag != "DW_TAG_array_type":
        die = die.get_DIE_from_attribute("DW_AT_type")
    return die


def offsets(die, path="", start=0):
    """Yields the offset of everything inside a type."""
    die = bare_type(die)
    yield path.lstrip("."), start
    for child in die.iter_children():
        values = {name: attribute.value for name, attribute in child.attributes.items()}
        if child.tag == "DW_TAG_subrange_type":
            size = bare_type(die.get_DIE_from_attribute("DW_AT_type")).attributes["DW_AT_byte_size"]
            for index in range(values.get("DW_AT_upper_bound", -1) + 1):
                yield f"{path}[{index}]".lstrip("."), start + index * size.value
        elif child.tag == "DW_TAG_member" and "DW_AT_bit_size" not in values:
            name = values.get("DW_AT_name", b"").decode()
            yield from offsets(child.get_DIE_from_attribute("DW_AT_type"),
                               f"{path}.{name}" if name else path,
                               start + values.get("DW_AT_data_member_location", 0))


def find_pt_regs(stream):
    dwarf = ELFFile(stream).get_dwarf_info(relocate_dwarf_sections=False)
    return next(die for unit in dwarf.iter_CUs() for die in unit.get_top_DIE().iter_children()
                if die.tag == "DW_TAG_structure_type" and "DW_AT_byte_size" in die.attributes
                and "DW_AT_name" in die.attributes
                and die.attributes["DW_AT_name"].value == b"pt_regs")


def test_every_offset_is_the_kernels(kernel, probeproof):
    registers = json.loads(output([probeproof, "regs", "--json", "--arch", kernel.arch]))
    ours = {member_of(kernel.arch, row["name"]): row["offset"] for row in registers["registers"]}
    with open(kernel.vmlinux(), "rb") as stream:
        theirs = dict(offsets(find_pt_regs(stream)))
    assert len(ours) >= 16
    assert ours == {member: theirs.get(member) for member in ours}
