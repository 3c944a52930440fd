"""What .eh_frame and Go's own tables tell of a program that has lost its symbols."""

import random
import re

import binutils
import offline
import pytest

SOURCE = "stripped/frames.c"
GO_SOURCE = "stripped/shop.go"
# Debian's compilers for arm and riscv64 write .eh_frame only when asked.
FLAGS = "-O2 -fasynchronous-unwind-tables"


def strip(whole, folder, arch="x86_64", how="--strip-all"):
    offline.tool(arch, "objcopy", how, whole, folder / "stripped")
    return folder / "stripped"


@pytest.mark.parametrize("function", ["leaf", "framed"])
def test_return_from_an_entry(pp, build, arch, tmp_path, function):
    whole = build(SOURCE, arch=arch, flags=FLAGS)
    program = strip(whole, tmp_path, arch)
    start = binutils.code_address(arch, whole, function)
    local = re.search(rf"entry>: (\d+)\].* {function}$",
                      offline.tool(arch, "readelf", "-sW", whole), re.M)
    entry = start + int(local[1] if local else 0)
    if arch == "arm":
        assert pp.refusal(program, f"{entry:#x}")["reason"] == "thumb"
        return
    assert binutils.addresses(pp.sites(program, f"{entry:#x}%return")) == [entry]
    assert pp.cautions(program, f"{entry:#x}") == []
    for other in {start, entry + 4} - {entry}:
        error = pp.refusal(program, f"{other:#x}%return")
        assert error["reason"] == "not-entry" and f"here {entry:#x}" in error["message"]
    if local:
        assert pp.cautions(program, f"{start:#x}") == ["inexact-count"]


@pytest.mark.parametrize("arch", [name for name in offline.ABIS if name != "arm"])
def test_only_starts_of_instructions_are_taken(pp, build, arch, tmp_path):
    whole = build(SOURCE, arch=arch, flags=FLAGS)
    program = strip(whole, tmp_path, arch)
    start = binutils.code_address(arch, whole, "framed")
    listing = offline.tool(arch, "objdump", "-d", "--no-show-raw-insn", f"--start-address={start}",
                           f"--stop-address={start + 14}", whole)
    starts = {int(address, 16) for address in re.findall(r"^ +(\w+):\t", listing, re.M)}
    for address in range(start, start + 12):
        done = pp("probe", "-x", program, "-D", f"{address:#x}", code=None)
        assert ("[not-boundary]" in done.stderr) == (address not in starts)


@pytest.mark.parametrize("name", ["framed.cold", "_start"])
def test_code_that_is_not_called_has_no_return(pp, build, tmp_path, name):
    whole = build(SOURCE, flags=FLAGS)
    error = pp.refusal(strip(whole, tmp_path), f"{binutils.symbols(whole)[name]:#x}%return")
    assert error["reason"] == "not-entry" and "not entered by a call" in error["message"]


def test_code_without_frame_information_is_unchecked(pp, build, tmp_path):
    whole = build(SOURCE, flags="-O2 -fno-asynchronous-unwind-tables")
    program, leaf = strip(whole, tmp_path), binutils.symbols(whole)["leaf"]
    assert pp.cautions(program, f"{leaf:#x}") == ["unchecked"]
    assert pp.refusal(program, f"{leaf:#x}%return")["reason"] == "not-entry"


@pytest.mark.parametrize("flags", ["-O2", "-O2 -g -fno-asynchronous-unwind-tables"])
def test_a_sizeless_symbol_does_not_hold_the_next_function(pp, build, tmp_path, flags):
    whole = build(SOURCE, flags=f"{flags} -fcf-protection=none -fno-reorder-functions")
    symbols = binutils.symbols(whole)
    first = min((name for name in symbols if symbols[name] > symbols["frame_dummy"]),
                key=symbols.get)
    program = strip(whole, tmp_path, how=f"--strip-symbol={first}")
    [site] = pp.sites(program, f"{symbols[first]:#x}")
    assert site["symbol"] is None
    assert pp.sites(program, f"{symbols['frame_dummy']:#x}")[0]["symbol"] == "frame_dummy"


def build_go(goarch, *flags):
    """Returns the program with its symbols, and one of the same code without."""
    return (offline.build_go(GO_SOURCE, goarch=goarch, flags=flags),
            offline.build_go(GO_SOURCE, goarch=goarch, flags=[*flags, "-ldflags=-s -w"]))


def go_symbols(path):
    """Their names may hold spaces."""
    rows = re.findall(r"^(\w+) [tT] (.*)", offline.tool("x86_64", "nm", path), re.M)
    return {name: int(address, 16) for address, name in rows}


@pytest.mark.parametrize("arch, options", [
    ("x86_64", ["amd64"]), ("x86_64", ["amd64", "-buildmode=pie"]), ("i386", ["386"]),
    ("s390x", ["s390x"])], ids=["plain", "pie", "32-bit", "big-endian"])
def test_go_functions_and_lines(pp, arch, options):
    whole, program = build_go(*options)
    assert {"main.price", "main.tax", "runtime.main"} <= set(pp("probe", "-x", program,
                                                                "-F").stdout.split())
    [site] = pp.sites(program, "main.price")
    assert site["file"].endswith("shop.go")
    assert site["line"] == offline.line_of(GO_SOURCE, "func price")
    # There the kernel repeats a hit that one of the scheduler's signals interrupts.
    assert pp.cautions(program, "main.price") == ["inexact-count"] * (arch == "s390x")

    # After growing the stack, the function jumps back to its start; the probe must come later.
    listing = offline.tool(arch, "objdump", "--disassemble=main.price", whole)
    rows = re.findall(r"^ +\w+:\t.*<main\.price(?:\+(\w+))?>", listing, re.M)
    offset = int(site["offset"], 16)
    assert "" in rows and offset > 0
    assert pp.sites(whole, f"main.price+{offset}")
    assert int(site["address"], 16) - offset == go_symbols(whole)["main.price"]


def test_go_function_that_is_also_inlined(pp):
    whole, program = build_go("amd64")
    assert any(site["inlined"] for site in pp.sites(whole, "main.tax"))
    assert pp.cautions(program, "main.tax") == ["inexact-count"]


def test_go_wrapper_has_a_name_of_its_own(pp):
    whole, program = build_go("amd64")
    assert {"runtime.args", "runtime.args.abi0"} <= go_symbols(whole).keys()
    [site] = pp.sites(program, "runtime.args")
    assert site["file"].endswith(".go")


def test_damaged_go_table(pp, tmp_path):
    _, program = build_go("amd64")
    start, size = binutils.section(program, ".gopclntab")
    rng = random.Random(1)
    for reach, count in [(72, 1)] * 10 + [(size, 2000)] * 10:
        data = bytearray(program.read_bytes())
        for _ in range(count):
            data[start + rng.randrange(reach)] = rng.choice([0, 0x80, 0xff])
        (tmp_path / "prog").write_bytes(data)
        assert pp("probe", "-x", tmp_path / "prog", "-D", "main.*", code=None).returncode in (0, 1)
