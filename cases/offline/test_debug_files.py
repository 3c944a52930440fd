"""However its debug information is stored, a program gives the events that plain DWARF gives."""

import ctypes
import lzma
import shutil
import struct

import binutils
import offline
import pytest
from debug_files import SOURCE, build_split, debuginfod, objcopy, share_with_dwz, split

from probeproof_runner.util import process

SPECS = ["deposit amount account->balance account->owner:string", "audit", "hidden amount",
         f"program.c:{offline.line_of(SOURCE, 'deposited')}"]


def events(pp, program, *flags, **options):
    specs = [word for spec in SPECS for word in ("-D", spec)]
    lines = pp("probe", "--target-path", "/prog", "-x", program, *flags, *specs, **options).stdout
    assert "account->balance" not in lines and "balance=" in lines
    return [line.split(maxsplit=1)[1] for line in lines.splitlines()]


def move(file, destination):
    destination.parent.mkdir(parents=True, exist_ok=True)
    return file.rename(destination)


def in_build_id_tree(root, file):
    name = binutils.build_id(file)
    return root / f"usr/lib/debug/.build-id/{name[:2]}/{name[2:]}.debug"


def lacks_debug_info(pp, program, *flags, **options):
    error = pp.error("probe", "-x", program, *flags, "-D", "main argc", **options)
    assert error["reason"] in ("no-debug-info", "not-found")
    return error["message"]


def test_debug_link(pp, build, arch, tmp_path):
    whole = build(SOURCE, arch=arch)
    program, _ = split(whole, tmp_path, arch)
    assert events(pp, program) == events(pp, whole)
    assert "hidden" in pp("probe", "-x", program, "-F").stdout.split()


@pytest.mark.parametrize("place", ["usr/bin/.debug", "usr/lib/debug/usr/bin", "usr/lib/debug/bin"])
@pytest.mark.parametrize("flags", ["-O2 -g", "-O2 -g -Wl,--build-id=none"])
def test_debug_link_directories(pp, build, tmp_path, place, flags):
    whole = build(SOURCE, flags=flags)
    program, debug = split(whole, tmp_path / "usr/bin")
    move(debug, tmp_path / place / debug.name)
    assert events(pp, program, "--symfs", tmp_path) == events(pp, whole)


@pytest.mark.parametrize("link", [True, False])
def test_flat_symfs(pp, build, tmp_path, link):
    whole = build(SOURCE)
    program, debug = split(whole, tmp_path / "bin", link=link)
    flat = tmp_path / "flat"
    move(debug, flat / (debug.name if link else in_build_id_tree(flat, whole).name))
    lacks_debug_info(pp, program, "--symfs", f"{flat},hierarchy")
    assert events(pp, program, "--symfs", f"{flat},flat") == events(pp, whole)


def test_build_id_tree(pp, build, tmp_path):
    whole = build(SOURCE)
    program, debug = split(whole, tmp_path, link=False)
    expected = in_build_id_tree(tmp_path / "root", whole)
    assert str(expected) in lacks_debug_info(pp, program, "--symfs", tmp_path / "root")
    move(debug, expected)
    assert events(pp, program, "--symfs", tmp_path / "root") == events(pp, whole)


@pytest.mark.parametrize("flags, cause", [("", "build ID"), ("-Wl,--build-id=none", "checksum")])
def test_stale_debug_file_is_named(pp, build, tmp_path, flags, cause):
    program, debug = split(build(SOURCE, flags=f"-O2 -g {flags}"), tmp_path)
    objcopy("--only-keep-debug", build(SOURCE, flags=f"-O0 -g {flags}"), debug)
    message = lacks_debug_info(pp, program)
    assert str(debug) in message and f"its {cause} differs" in message


def test_symbols_alone_warn_of_a_stale_debug_file(pp, build, tmp_path):
    whole, program, debug = build(SOURCE), tmp_path / "prog", tmp_path / "prog.debug"
    objcopy("--only-keep-debug", build(SOURCE, flags="-O0 -g"), debug)
    objcopy("--strip-debug", f"--add-gnu-debuglink={debug}", whole, program)
    [note] = pp.resolve(program, "deposit")["notes"]
    assert str(debug) in note
    debug.unlink()
    assert pp.resolve(program, "deposit")["notes"] == []


def test_stale_debug_file_does_not_hide_the_right_one(pp, build, tmp_path):
    whole = build(SOURCE)
    program, debug = split(whole, tmp_path)
    move(debug, tmp_path / ".debug" / debug.name)
    objcopy("--only-keep-debug", build(SOURCE, flags="-O0 -g"), debug)
    assert events(pp, program) == events(pp, whole)


def test_damaged_or_missing_debug_file_is_named(pp, build, tmp_path):
    program, debug = split(build(SOURCE), tmp_path)
    debug.write_bytes(debug.read_bytes()[:1000])
    assert f"'{debug}' is truncated" in lacks_debug_info(pp, program)
    debug.unlink()
    assert "'prog.debug' is missing" in lacks_debug_info(pp, program)


@pytest.mark.parametrize("owner, package", [
    ("bank:amd64", "bank-dbgsym"), ("python3.11", "python3.11-dbgsym"),
    ("libc6:amd64", "libc6-dbg")])
def test_missing_package_is_named(pp, build, tmp_path, owner, package):
    program, debug = split(build(SOURCE), tmp_path / "usr/bin")
    debug.unlink()
    lists = tmp_path / "var/lib/dpkg/info"
    lists.mkdir(parents=True)
    (lists / "other.list").write_text("/.\n/usr/bin/prog2\n/opt/bin/prog\n")
    (lists / f"{owner}.list").write_text("/.\n/bin/prog\n")
    assert f"install the package {package}" in lacks_debug_info(pp, program, "--symfs", tmp_path)


def test_debug_file_itself_is_refused(pp, build, tmp_path):
    error = pp.refusal(split(build(SOURCE), tmp_path)[1], "deposit")
    assert error["reason"] == "bad-path" and "separate debug file" in error["message"]


@pytest.mark.parametrize("arch", ["x86_64", "i386", "s390x"])
@pytest.mark.parametrize("method", ["zlib", "zlib-gnu", "zstd"])
def test_compressed_sections(pp, build, tmp_path, arch, method):
    whole = build(SOURCE, arch=arch)
    objcopy(f"--compress-debug-sections={method}", whole, tmp_path / "prog", arch=arch)
    assert (tmp_path / "prog").stat().st_size < whole.stat().st_size
    assert events(pp, tmp_path / "prog") == events(pp, whole)


@pytest.mark.parametrize("method", ["zlib", "zstd"])
@pytest.mark.parametrize("at, data, code, cause", [
    (24, b"damage", 3, "cannot decompress .debug_info"),
    (8, struct.pack("<Q", 1 << 40), 1, "past the limit"),
], ids=["stream", "size"])
def test_damaged_compressed_section(pp, build, tmp_path, method, at, data, code, cause):
    program = tmp_path / "prog"
    objcopy(f"--compress-debug-sections={method}", build(SOURCE), program)
    with program.open("r+b") as file:
        file.seek(binutils.section(program, ".debug_info")[0] + at)
        file.write(data)
    assert cause in pp.refusal(program, "deposit amount", code=code)["message"]


@pytest.mark.parametrize("link, place", [
    ("shared.debug", "shared.debug"), ("/usr/lib/debug/.dwz/bank", "usr/lib/debug/.dwz/bank"),
    ("/elsewhere", None)], ids=["relative", "absolute", "build-id"])
def test_dwz(pp, build, tmp_path, link, place):
    whole = build(SOURCE)
    program, shared = share_with_dwz(whole, tmp_path, "-M", link)
    move(shared, tmp_path / place if place else in_build_id_tree(tmp_path, shared))
    assert events(pp, program, "--symfs", tmp_path) == events(pp, whole)


def test_stale_or_missing_dwz_file_is_named(pp, build, tmp_path):
    program, shared = share_with_dwz(build(SOURCE), tmp_path)
    shutil.copy(build(SOURCE), shared)
    assert f"'{shared}' is from another build" in lacks_debug_info(pp, program)
    shared.unlink()
    assert f"'{shared}', which is missing" in lacks_debug_info(pp, program)


def test_supplementary_file_needs_a_libdw_that_reads_it(pp, build, tmp_path):
    whole = build(SOURCE)
    program, shared = share_with_dwz(whole, tmp_path, "--dwarf-5")
    if not hasattr(ctypes.CDLL("libdw.so.1"), "dwelf_dwarf_debug_sup"):
        assert "supplementary file" in lacks_debug_info(pp, program)
        return
    assert events(pp, program) == events(pp, whole)
    other = tmp_path / "other"
    other.mkdir()
    shutil.copy(share_with_dwz(build(SOURCE, flags="-O0 -g"), other, "--dwarf-5")[1], shared)
    assert f"'{shared}' is from another build" in lacks_debug_info(pp, program)


@pytest.mark.parametrize("cc, version", [("gcc", 4), ("gcc", 5), ("clang", 5)])
def test_split_dwarf(pp, build, tmp_path, cc, version):
    flags = ["-O2", f"-gdwarf-{version}"]
    process.output([cc, *flags, "-gsplit-dwarf", "-c", offline.FIXTURES / SOURCE], tmp_path)
    process.output([cc, "program.o", "-o", "prog"], tmp_path)
    assert events(pp, tmp_path / "prog") == events(pp, build(SOURCE, cc=cc, flags=flags))
    (tmp_path / "program.dwo").unlink()
    assert "program.dwo is missing" in lacks_debug_info(pp, tmp_path / "prog")


@pytest.mark.parametrize("version", [4, 5])
def test_split_dwarf_gives_every_line_the_same_values(pp, tmp_path, version):
    """Its unit has several ranges, and its location lists have views and entries after calls."""
    source = offline.FIXTURES / "live/exits.c"

    def definitions(*flags):
        process.output(["gcc", "-O2", f"-gdwarf-{version}", "-ffunction-sections", *flags,
                        "-shared", "-fPIC", source, "-o", "exits.so"], tmp_path)
        return [pp("probe", "--max-probes", "9999", "-x", tmp_path / "exits.so", "-D", spec).stdout
                for spec in ("*:* $vars", "exits.c;return* $vars")]

    assert definitions("-gsplit-dwarf") == definitions()


@pytest.mark.parametrize("arch, version", [("x86_64", 4), ("x86_64", 5), ("i386", 5), ("s390x", 5)])
def test_split_dwarf_within_the_object(pp, tmp_path, arch, version):
    flags = [f"-gdwarf-{version}"]
    whole = build_split(tmp_path / "whole", arch, "clang", flags)
    program = build_split(tmp_path / "split", arch, "clang", [*flags, "-gsplit-dwarf=single"])
    assert events(pp, program) == events(pp, whole)
    shutil.copy(program.with_name("other.o"), program.with_name("program.o"))
    assert "program.o is missing, or is from another build" in lacks_debug_info(pp, program)


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("method", ["zlib", "zstd"])
def test_compressed_split_dwarf_that_has_moved(pp, tmp_path, cc, method):
    whole = build_split(tmp_path / "whole", "x86_64", cc, ["-g"])
    build_split(tmp_path / "built", "x86_64", cc, ["-g", "-gsplit-dwarf"])
    moved = move(tmp_path / "built", tmp_path / "moved")
    for name in "prog", "program.dwo":
        objcopy(f"--compress-debug-sections={method}", moved / name)
    assert events(pp, moved / "prog") == events(pp, whole)


def test_split_dwarf_under_the_symfs(pp, tmp_path):
    whole = build_split(tmp_path / "whole", "x86_64", "gcc", ["-g"])
    built = build_split(tmp_path / "built", "x86_64", "gcc", ["-g", "-gsplit-dwarf"])
    program = move(built, tmp_path / "prog")
    move(built.parent, tmp_path / "root" / built.parent.relative_to("/"))
    lacks_debug_info(pp, program)
    assert events(pp, program, "--symfs", tmp_path / "root") == events(pp, whole)


@pytest.mark.parametrize("method", ["none", "zlib"])
def test_package_needs_a_libdw_that_reads_it(pp, tmp_path, method):
    whole = build_split(tmp_path / "whole", "x86_64", "clang", ["-gdwarf-4"])
    program = build_split(tmp_path / "split", "x86_64", "clang", ["-gdwarf-4", "-gsplit-dwarf"])
    process.output(["llvm-dwp", "other.dwo", "program.dwo", "-o", "prog.dwp"], program.parent)
    objcopy(f"--compress-debug-sections={method}", program)
    for file in program.parent.glob("*.dwo"):
        file.unlink()
    if hasattr(ctypes.CDLL("libdw.so.1"), "dwarf_cu_dwp_section_info"):
        assert events(pp, program) == events(pp, whole)
    else:
        assert "prog.dwp' needs libdw 0.191" in lacks_debug_info(pp, program)


@pytest.mark.parametrize("arch", ["x86_64", "ppc64"])
def test_mini_debug_info(pp, build, tmp_path, arch):
    whole = build(SOURCE, arch=arch)
    program, debug = split(whole, tmp_path, arch, link=False)
    objcopy("--strip-all", "--keep-symbol=hidden", debug, arch=arch)
    packed = lzma.compress(debug.read_bytes(), preset=0)
    for name, data in ("good", packed), ("bad", packed[:-30]):
        debug.write_bytes(data)
        objcopy(f"--add-section=.gnu_debugdata={debug}", program, tmp_path / name, arch=arch)
    assert binutils.addresses(pp.sites(tmp_path / "good", "hidden")) == [
        binutils.code_address(arch, whole, "hidden")]
    assert "MiniDebugInfo" in pp.refusal(tmp_path / "bad", "hidden", code=3)["message"]


def test_debuginfod(pp, build, tmp_path):
    whole = build(SOURCE)
    small, shared = share_with_dwz(whole, tmp_path, "-M", "/elsewhere")
    program, debug = split(small, tmp_path / "bin", link=False)
    unknown, _ = split(build(SOURCE, flags="-O0 -g"), tmp_path / "other", link=False)
    with debuginfod([debug, shared]) as (url, requests):
        env = {"DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache"), "no_proxy": "*"}
        assert "DEBUGINFOD_URLS" not in lacks_debug_info(pp, program, env=env)
        env["DEBUGINFOD_URLS"] = url
        expected = events(pp, whole, env=env)
        assert requests == []
        assert events(pp, program, env=env) == expected
        assert len(requests) == 2
        assert "DEBUGINFOD_URLS did not supply" in lacks_debug_info(pp, unknown, env=env)
        env["DEBUGINFOD_CACHE_PATH"] = str(program / "below a file")
        assert "set DEBUGINFOD_CACHE_PATH" in lacks_debug_info(pp, program, env=env)


@pytest.mark.parametrize("arch", ["x86_64", "s390x"])
def test_dwarf_6_leaves_the_symbols(pp, build, tmp_path, arch):
    whole = build(SOURCE, arch=arch, flags="-O2 -gdwarf-5")
    data = bytearray(whole.read_bytes())
    version = binutils.section(whole, ".debug_info")[0] + 4 + offline.ABIS[arch].big_endian
    assert data[version] == 5
    data[version] = 6
    program = tmp_path / "prog"
    program.write_bytes(data)
    address = binutils.symbols(whole)["deposit"]
    for point in "deposit", "deposit%return", hex(address):
        assert [site["address"] for site in pp.sites(program, point)] == [hex(address)]
    assert "DWARF 6" in str(pp.resolve(program, "deposit")["notes"])
    for spec in "deposit amount", "deposit:1", "program.c:20":
        error = pp.refusal(program, spec)
        assert error["reason"] == "no-debug-info" and "DWARF 6" in error["message"]


def test_the_bound_on_inflating_can_be_raised(pp, build, tmp_path):
    whole, program = build(SOURCE), tmp_path / "prog"
    (tmp_path / "zeros").write_bytes(bytes(2 << 20))
    objcopy(f"--add-section=.debug_padding={tmp_path / 'zeros'}", whole, program)
    objcopy("--compress-debug-sections=zlib", program)
    error = pp.refusal(program, "deposit amount", "--max-debug-size", "2")
    assert error["reason"] == "limit" and "--max-debug-size" in error["message"]
    assert events(pp, program, "--max-debug-size", "3") == events(pp, whole)
