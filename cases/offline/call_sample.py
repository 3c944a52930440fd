"""Checks `calls` on a seeded sample of a real file's functions, against its bytes and DWARF."""

import bisect
import collections
import json
import random
import re
import struct
import subprocess

import offline

from probeproof_runner.util import paths, process

SEED = 1
SAMPLE = 500
# A kernel's build puts these before the symbols of some objects, but not in their DWARF.
RENAMED = re.compile("^__(efistub|kvm_nvhe|pi)_")
# Parts of a function, and the padding before one, have symbols of the same type.
NO_FUNCTION = re.compile(r"\.cold|^__(pfx|cfi)_")


def oracle(name):
    return paths.probeproof().with_name(name)


def compare_steps(arch, file, copy=None):
    """Asserts that byte decoder and line parser agree on objdump's text; returns their counts.

    objdump reads `copy` instead, if one is given.
    """
    objdump = [offline.binutil(arch, "objdump"), "-dz", "--no-show-raw-insn", "-j.text",
               copy or file]
    with subprocess.Popen(objdump, stdout=subprocess.PIPE) as text:
        done = subprocess.run([oracle("step_oracle"), file], stdin=text.stdout, text=True,
                              capture_output=True)
    assert (text.returncode, done.returncode) == (0, 0), done.stdout[-3000:] + done.stderr
    return done.stdout.strip()


def signed(value, bits):
    return (value & (1 << bits) - 1) - ((value >> bits - 1 & 1) << bits)


class File:
    """An ELF file's functions and bytes, as readelf gives them."""

    def __init__(self, arch, path):
        self.arch, self.path = arch, path
        self.order = ">" if offline.ABIS[arch].big_endian else "<"
        text = offline.tool(arch, "readelf", "-WSs", path)
        self.sections = [(name, *(int(field, 16) for field in fields)) for name, *fields in
                         re.findall(r"\] (\S+) +PROGBITS +(\w+) (\w+) (\w+) \w+ +\w*A", text)]
        self.names = collections.defaultdict(set)  # by entry point
        self.functions = collections.defaultdict(set)  # by name: address, size, is Thumb
        for value, size, kind, local, name in re.findall(
                r"\d: (\w+) +(\w+) (I?FUNC|NOTYPE) +\w+ +\w+ +"
                r"(?:\[<localentry>: (\d+)\] +)?\d+ ([^@\s]+)", text):
            address = int(value, 16)
            if arch == "ppc64" and self.section(address)[0] == ".opd":
                address = self.read(address, "Q")
            thumb = arch == "arm" and kind != "NOTYPE" and address & 1
            address -= thumb
            for entry in (address, address + int(local or 0)):
                self.names[entry].add(name)
            if kind == "FUNC" and int(size, 0):
                self.functions[name].add((address, int(size, 0), thumb))

    def section(self, address):
        return next((section for section in self.sections
                     if 0 <= address - section[1] < section[3]), ("",))

    def read(self, address, form):
        _, start, offset, _ = self.section(address)
        with open(self.path, "rb") as file:
            file.seek(offset + address - start)
            return struct.unpack(self.order + form, file.read(struct.calcsize(form)))[0]

    def sample(self):
        """Returns {name: (address, size, is Thumb)}, of functions whose names are unique."""
        unique = {min(places): name for name, places in sorted(self.functions.items())
                  if len(places) == 1 and not NO_FUNCTION.search(name)}
        places = random.Random(SEED).sample(sorted(unique), SAMPLE)
        return {unique[place]: place for place in places}

    def branch_target(self, at, thumb):
        """Decodes the direct call or jump at `at`, from the architecture's manual."""
        decode = thumb_target if thumb else DECODERS[self.arch]
        return decode(self, at) % (1 << offline.ABIS[self.arch].bits)


def x86_target(file, at):
    while file.read(at, "B") in (0x2e, 0x48, 0x66, 0x67, 0xf2):
        at += 1
    opcode = file.read(at, "B")
    if opcode in (0xe8, 0xe9, 0x0f):
        at += 1 + (opcode == 0x0f)
        return at + 4 + file.read(at, "i")
    return at + 2 + file.read(at + 1, "b")


def aarch64_target(file, at):
    word = file.read(at, "I")
    if word >> 26 & 31 == 5:
        return at + 4 * signed(word, 26)
    return at + 4 * signed(word >> 5, 14 if word >> 25 & 63 == 27 else 19)


def arm_target(file, at):
    word = file.read(at, "I")
    return at + 8 + 4 * signed(word, 24) + (2 if word >> 24 == 0xfb else 0)


def thumb_target(file, at):
    first, second = file.read(at, "H"), file.read(at + 2, "H")
    if first < 0xe800:
        return at + 4 + 2 * signed(first, 11 if first >= 0xe000 else 8)
    sign, j1, j2, low = first >> 10 & 1, second >> 13 & 1, second >> 11 & 1, second & 0x7ff
    if second & 0x5000 == 0:
        return at + 4 + 2 * signed(sign << 19 | j2 << 18 | j1 << 17 | (first & 63) << 11 | low, 20)
    high = sign << 2 | (j1 == sign) << 1 | (j2 == sign)
    base = at + 4 if second & 0x1000 else (at + 4) & ~3
    return base + 2 * signed(high << 21 | (first & 0x3ff) << 11 | low, 24)


def ppc64_target(file, at):
    word = file.read(at, "I")
    return at + signed(word & ~3, 26 if word >> 26 == 18 else 16)


def s390x_target(file, at):
    return at + 2 * file.read(at + 2, "i" if file.read(at, "B") == 0xc0 else "h")


def riscv64_target(file, at):
    def gather(word, top, order):
        bits = sum((word >> top - i & 1) << bit for i, bit in enumerate(order))
        return signed(bits, order[0] + 1)

    if file.read(at, "H") & 0xe003 == 0xa001:
        return at + gather(file.read(at, "H"), 12, [11, 4, 9, 8, 10, 6, 7, 3, 2, 1, 5])
    word = file.read(at, "I")
    if word & 0x7f == 0x6f:
        return at + gather(word, 31, [20, *range(10, 0, -1), 11, *range(19, 11, -1)])
    return at - 4 + (file.read(at - 4, "i") & ~0xfff) + signed(word >> 20, 12)


def loongarch64_target(file, at):
    word = file.read(at, "I")
    low = word >> 10 & 0xffff
    if word >> 26 == 0x13:
        return at - 4 + (signed(file.read(at - 4, "I") >> 5, 20) << 18) + 4 * signed(low, 16)
    bits = 21 if word >> 26 < 0x13 else 26 if word >> 26 < 0x16 else 16
    return at + 4 * signed(word << 16 | low, bits)


DECODERS = {"x86_64": x86_target, "i386": x86_target, "aarch64": aarch64_target, "arm": arm_target,
            "ppc64le": ppc64_target, "ppc64": ppc64_target, "s390x": s390x_target,
            "riscv64": riscv64_target, "loongarch64": loongarch64_target}


def check_bytes(file, sample, rows, counts):
    thumb = {name for name, place in sample.items() if place[2]}
    for row in rows:
        if row["kind"] != "direct" and not row["target_address"]:
            counts["indirect"] += 1
            continue
        if not row["target_address"]:
            assert row["target"], row
            counts["through the GOT"] += 1
            continue
        target = int(row["target_address"], 16)
        assert target == file.branch_target(int(row["address"], 16), row["function"] in thumb), row
        counts["direct"] += 1
        names = {re.sub(r"^[0-9a-f]+\.(long|plt)_branch\.", "", name) for name in file.names[target]
                 if not name.startswith(("$", ".L"))}
        # A separate debug file may have further names for the same address.
        if names and not (row["symbol"] not in file.functions and row["symbol_offset"] == "0x0"
                          and row["symbol_address"] == row["target_address"]):
            assert row["symbol"] in names, (row, names)
        counts["named"] += bool(row["target"])
        if "plt" in file.section(target)[0]:
            counts["through the PLT"] += 1
            counts["through the PLT, unnamed"] += not row["target"]


def check_dwarf(file, sample, rows, counts):
    """Every call that DWARF records is a row, with that callee under one of its names."""
    places = [hex(address + size // 2) for address, size, _ in sample.values()]
    by_address = {int(row["address"], 16): row for row in rows}
    addresses = sorted(by_address)
    for line in process.output([oracle("call_sites_oracle"), file.path, *places]).splitlines():
        after, is_tail, callee = line.split()
        after = int(after, 16)
        address = addresses[bisect.bisect_left(addresses, after) - 1]
        row = by_address[address]
        assert 0 < after - address <= 8, f"no row for the call of {callee} before {after:#x}"
        assert (row["kind"] == "tail") == (is_tail == "1"), (line, row)
        if callee != "-":
            names = file.names[int(row["symbol_address"], 16)]
            aliases = {spelling.partition(".")[0] for name in names
                       for spelling in (name, RENAMED.sub("", name))}
            assert callee.partition(".")[0] in aliases, (line, row)
        counts["in DWARF"] += 1


def check(arch, path, option, *options, dwarf=False):
    """Returns the counts of what was checked."""
    file = File(arch, path)
    sample = file.sample()
    text = process.output([paths.probeproof(), "calls", "--json", option, path, *options,
                           *offline.objdump_options(arch), *sample])
    rows = json.loads(text)["calls"]
    counts = collections.Counter(functions=len(sample))
    check_bytes(file, sample, rows, counts)
    if dwarf:
        check_dwarf(file, sample, rows, counts)
    return counts
