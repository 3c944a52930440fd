"""Sound inputs with the requests that reach deepest into them, and seeded ways to damage them."""

import io
import re
import subprocess

from elftools.elf.elffile import ELFFile

import offline

SUBJECT = "resolve/subject.c"
SPECS = [
    "plain first second counter hidden[1]", "plain%return $retval", "plain+0 %sp:x8 +8($stack):s16",
    "members node->grid[1][2] node->flags.middle node->bytes[3] node->next->name:string",
    "members node->label:string node->grid[1]:s16[4]", "by_value pair.second", "wide value",
    "constants:6 $vars", "computed:4 $vars", "dying:4 early", "copied value", "repeated:2 value",
    "in_macro:3 value", "opens_with_loop count", "many $params", "shadows;use(name)* name",
    f"subject.c:{offline.line_of(SUBJECT, '/* copied */')} value", "g:e=*@subject.c $params",
]
EDGES = [0, 1, 2, 8, 0x40, 0x7f, 0x80, 0xff, 0xffff, 2**31 - 1, 2**31, 2**32 - 16, 2**32 - 1,
         2**63 - 1, 2**63, 2**64 - 1]
WORDS = [b"\n", b"\r", b" ", b"\t", b"\0", b"\x1b[2J", b"\xff", b"9" * 30, b"f" * 16, b"-", b"0x",
         b"(" * 2000, b"a" * 5000, b"%n%s", *(bytes([each]) for each in b"\"'#;:@+*[]()<>\\$,=")]


def parts(data):
    """Returns an ELF file's headers and sections as {name: (offset, size)}."""
    elf = ELFFile(io.BytesIO(data))
    found = {"header": (0, elf["e_ehsize"] + elf["e_phnum"] * elf["e_phentsize"]),
             "section headers": (elf["e_shoff"], elf["e_shnum"] * elf["e_shentsize"])}
    return found | {each.name: (each["sh_offset"], each["sh_size"]) for each in elf.iter_sections()
                    if each["sh_size"] and each["sh_type"] != "SHT_NOBITS"}


def binary(rng, data, regions):
    """Overwrites a few fields in one of the regions, or now and then cuts the file there."""
    start, size = rng.choice(regions)
    if rng.random() < 0.04:
        return data[:start + rng.randrange(size)]
    result = bytearray(data)
    for _ in range(rng.choice([1, 2, 4, 8])):
        at, width = start + rng.randrange(size), rng.choice([1, 1, 1, 2, 4, 8])
        value = rng.choice([rng.choice(EDGES), rng.randrange(size), data[at] + rng.choice([-1, 1])])
        result[at:at + width] = (value % 256**width).to_bytes(width, rng.choice(["little", "big"]))
    return bytes(result[:len(data)])


def text(rng, data):
    """Inserts awkward words, and drops or repeats stretches."""
    for _ in range(rng.choice([1, 1, 2, 6])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 4, 20, len(data)])
        middle = rng.choice([rng.choice(WORDS), b"", data[start:end] * 2])
        data = data[:start] + middle + data[end:]
    return data


def faults_inside_elfutils(command, env):
    """Asks gdb, since the command's own handler also blames libdw for a fault in our callback."""
    script = ("f = gdb.newest_frame()\n"
              "while re.search(r'/libc[.-]', gdb.solib_name(f.pc()) or ''): f = f.older()\n"
              "print('faulted in', gdb.solib_name(f.pc()))")
    done = subprocess.run(["gdb-multiarch", "-nx", "-batch", "-iex", "set debuginfod enabled off",
                           "-ex", "run", "-ex", "python import re", "-ex",
                           f"python exec({script!r})", "--args", *command],
                          capture_output=True, text=True, errors="replace", env=env, timeout=300)
    return bool(re.search(r"^faulted in .*/lib(dw|elf)[.-]", done.stdout, re.MULTILINE))
