"""What binutils say of a file: expected values that owe nothing to the resolver."""

import re

import offline


def symbols(path, *flags):
    """Returns each defined symbol's value, by name."""
    rows = offline.tool("x86_64", "nm", "-P", "--defined-only", *flags, path).splitlines()
    return {row.split()[0]: int(row.split()[2], 16) for row in rows if len(row.split()) > 2}


def code_address(arch, path, name):
    """Returns where the disassembler starts a function, whatever its symbol's value is."""
    text = offline.tool(arch, "objdump", "-d", "-j", ".text", path)
    return int(re.search(rf"^(\w+) <\.?{re.escape(name)}>:$", text, re.M)[1], 16)


def file_offset(path, address):
    for row in offline.tool("x86_64", "readelf", "-lW", path).splitlines():
        if row.split()[:1] == ["LOAD"]:
            offset, start, _, size = (int(field, 16) for field in row.split()[1:5])
            if start <= address < start + size:
                return address - start + offset
    raise AssertionError(f"no segment of {path} holds {address:#x}")


def section(path, name):
    """Returns the file offset and the size of a section."""
    text = offline.tool("x86_64", "readelf", "-SW", path)
    found = re.search(rf"\] {re.escape(name)} +\S+ +\w+ (\w+) (\w+)", text)
    return int(found[1], 16), int(found[2], 16)


def build_id(path):
    return re.search(r"Build ID: (\w+)", offline.tool("x86_64", "readelf", "-n", path))[1]


def place(definition):
    """Returns the file offset at which a uprobe is defined."""
    return int(re.search(r":(0x\w+)", definition.split()[1])[1], 16)


def addresses(sites):
    return sorted(int(site["address"], 16) for site in sites)
