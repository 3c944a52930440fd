"""The DWARF scanner against the plain walk, and both against what the subjects hold."""

import json
import shutil
import subprocess

import offline
import pytest

from probeproof_runner.util import paths, process

C_SOURCES = ("scan/main.c", "scan/other.c", "scan/third.c")
C_PATTERNS = ("*", "*_item", "fls", "add_item", "assembler_name", "absent", "f")
CXX_PATTERNS = ("*", "get", "::get", "outer::get", "outer::*", "*Box*", "outer::inner::Box::~Box",
                "Box<long>::get", "operator+", "operator()", "Local::method", "_ZN5outer*")


def compare(program, patterns, scanned=True):
    """Returns how many answers of each kind were compared and found equal."""
    done = subprocess.run([paths.probeproof().with_name("scan_oracle"), "-x", program, "1000",
                           *patterns], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    counts = json.loads(done.stdout)
    assert counts.pop("scanned") == scanned
    return counts


def with_dwz(program):
    """Returns a copy whose common DIEs and strings have moved to a dwz file."""
    def fill(folder):
        for name in ("one", "two"):
            shutil.copy(program, folder / name)
        process.output(["dwz", "-m", str(folder / "common"), "one", "two"], folder)

    return offline.cached("scan-dwz", [program.read_bytes()], fill) / "one"


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_scanner_agrees_on_every_abi(build, arch, cc):
    assert all(compare(build(*C_SOURCES, arch=arch, cc=cc), C_PATTERNS).values())


@pytest.mark.parametrize("cc, flags", [
    ("gcc", "-gdwarf-2 -gstrict-dwarf"), ("gcc", "-gdwarf-4 -gz"), ("gcc", "-gdwarf64"),
    ("gcc", "-flto"), ("gcc", "-fno-merge-debug-strings"), ("clang", "-gdwarf-4"),
    ("gcc", "-gno-as-locview-support -gvariable-location-views"), ("clang", "-flto -fuse-ld=lld")])
def test_scanner_agrees_on_every_format(build, cc, flags):
    assert all(compare(build(*C_SOURCES, cc=cc, flags=f"-O2 -g {flags}"), C_PATTERNS).values())


def test_64_bit_line_table_is_read_or_refused(pp, build):
    """libdw 0.188 reads it, and 0.192 and 0.196 do not."""
    program = build(*C_SOURCES, cc="clang", flags="-O2 -g -gdwarf64")
    if pp("probe", "-x", program, "-L", "main", code=None).returncode == 0:
        assert all(compare(program, C_PATTERNS).values())
        return
    for spec in "main:1", "main.c;*":
        assert "libdw cannot read a 64-bit line table" in pp.refusal(program, spec)["message"]
    assert len(pp.sites(program, "main argc")) == 1


@pytest.mark.parametrize("cc, flags", [
    ("g++", ""), ("g++", "-flto"), ("g++", "-gdwarf-4 -fdebug-types-section"),
    ("g++", "-fdebug-types-section"), ("clang++", "")])
def test_scanner_agrees_on_cxx(build, cc, flags):
    program = build("scan/scopes.cc", cc=cc, flags=f"-O2 -g {flags}")
    counts = compare(program, CXX_PATTERNS)
    assert counts["instances"] and counts["globals"] and counts["lines"]


def test_scanner_agrees_after_dwz(build):
    assert all(compare(with_dwz(build(*C_SOURCES)), C_PATTERNS).values())
    assert all(compare(with_dwz(build("scan/scopes.cc", cc="g++")), CXX_PATTERNS).values())


@pytest.mark.parametrize("version", [4, 5])
def test_split_dwarf_is_left_to_the_walk(build, version):
    program = build(*C_SOURCES, flags=f"-O2 -gdwarf-{version} -gsplit-dwarf")
    assert all(compare(program, C_PATTERNS, scanned=False).values())


def odd(build, *oddities):
    return build("scan/odd.S", flags=["-nostdlib", "-static", "-Wl,-e,holder",
                                      *(f"-D{oddity}" for oddity in oddities)])


@pytest.mark.parametrize("oddities, scanned", [((), True), (("CYCLE",), False),
                                               (("SPARSE",), False)])
def test_odd_dwarf_is_read(build, oddities, scanned):
    # `holder` and `wanted` by their own names, then both by the glob.
    assert compare(odd(build, *oddities), ["*"], scanned)["instances"] == 4


@pytest.mark.parametrize("oddity", ["CYCLE", "SPARSE"])
def test_odd_dwarf_gives_the_inlined_copy(pp, build, oddity):
    [site] = pp.sites(odd(build, oddity), "wanted")
    assert (site["symbol"], site["offset"], site["inlined"]) == ("holder", "0x1", True)


@pytest.mark.parametrize("oddity", ["DEEP", "BACKWARD"])
def test_broken_tree_is_an_error(pp, build, oddity):
    assert pp.refusal(odd(build, oddity), "wanted", code=3)["reason"] == "corrupt"


@pytest.mark.parametrize("flags", ["", "-flto", "-gsplit-dwarf"])
def test_every_inlined_copy_is_found(pp, build, flags):
    program = build(*C_SOURCES, flags=f"-O2 -g {flags}".strip())
    copies = {name: len(pp.sites(program, name)) for name in ("fls", "add_item", "list_add_item")}
    assert copies == {"fls": 4, "add_item": 3, "list_add_item": 2}


@pytest.mark.parametrize("cc", ["g++", "clang++"])
def test_cxx_scopes_choose_the_function(pp, build, cc):
    program = build("scan/scopes.cc", cc=cc, flags="-O2 -g")
    expected = {"get": 4, "::get": 1, "outer::get": 1, "Box::get": 2, "Box<long>::get": 1,
                "Local::method": 1, "operator()": 1, "unnamed_scope": 1}
    assert {name: len(pp.sites(program, name)) for name in expected} == expected


def test_type_is_completed_from_another_unit_unless_they_disagree(pp, build):
    program = build(*C_SOURCES, flags="-O2 -g -no-pie")
    [definition] = pp.definitions(program, "main handle->second")
    assert " second=+8(" in definition
    assert pp.refusal(program, "main undecided->only")["reason"] == "no-member"


def test_extern_gets_its_type_from_another_unit(pp, build):
    program = build(*C_SOURCES, flags="-O2 -g -no-pie")
    assert pp.definitions(program, "main from_assembly")[0].endswith(":s16")
