"""`calls` and `annotate`. cases/live/test_disassembly.py has the slower cases."""

import lzma
import os
import pty
import re
import shutil
import subprocess

import call_graph
import offline
import pytest

from probeproof_runner.util import paths

GRAPH = "calls/graph.c"


@pytest.mark.parametrize("cc, flags", [("gcc", "-fPIE -pie"), ("clang", "-static")])
def test_known_graph(pp, build, arch, cc, flags):
    rows = call_graph.check(pp, build(GRAPH, arch=arch, cc=cc, flags=f"-O2 -g {flags}"),
                            *offline.objdump_options(arch))
    # clang makes no tail call from one i386 calling convention to another.
    kind = "direct" if (arch, cc) == ("i386", "clang") else "tail"
    assert [row["kind"] for row in rows if row["function"] == "tail"] == [kind]
    assert [row["line"] for row in rows if row["function"] == "twice"] == [
        offline.line_of(GRAPH, "first call"), offline.line_of(GRAPH, "second call")]


@pytest.mark.parametrize("abi, flags", [("x86_64", "-no-pie"), ("ppc64le", "-pie")])
def test_each_spec_probes_its_call_alone(pp, build, abi, flags):
    program = build(GRAPH, "calls/namesake.c", arch=abi, flags=f"-O2 -g {flags}")
    rows = pp.json("calls", "-x", program, "twice", "library")["calls"]
    assert len(rows) == 6
    for row in rows:
        assert [site["address"] for site in pp.sites(program, row["spec"])] == [row["address"]]


def test_a_name_with_the_grammars_punctuation_is_escaped(pp, build, tmp_path):
    program = tmp_path / "renamed"
    offline.tool("x86_64", "objcopy", "--redefine-sym=twice=type:twice",
                 build(GRAPH, flags="-O2"), program)
    rows = pp.json("calls", "-x", program, "type:twice")["calls"]
    assert [pp.sites(program, row["spec"])[0]["address"] for row in rows] == [
        row["address"] for row in rows] != []


def test_thumb_calls_are_listed_without_a_spec(pp, build):
    rows = call_graph.check(pp, build(GRAPH, arch="arm", flags="-O2 -g -mthumb"))
    assert {(row["spec"], row["refusal"]["reason"]) for row in rows} == {(None, "thumb")}


def module(build, arch="x86_64", flags=""):
    return build("calls/module.c", arch=arch, flags=f"-O2 -g -fno-PIE -c {flags}", name="calls.ko")


def test_module_calls_follow_relocations(pp, build, arch):
    rows = pp.json("calls", "-m", module(build, arch), *offline.objdump_options(arch), "caller",
                   "far")["calls"]
    assert sorted((row["function"], row["target"], row["symbol_offset"]) for row in rows) == [
        *(("caller", name, "0x0") for name in ("exported", "far", "imported", "near")),
        ("far", "near", "0x0")]
    assert [row["target"] for row in rows if row["target_address"] is None] == ["imported"]


def test_compressed_module(pp, build, tmp_path):
    packed = tmp_path / "calls.ko.xz"
    packed.write_bytes(lzma.compress(module(build).read_bytes()))
    plain = pp.json("calls", "-m", module(build), "caller")
    assert pp.json("calls", "-m", packed, "caller") == plain


@pytest.mark.parametrize("flags", ["-mindirect-branch=thunk -mfunction-return=thunk",
                                   "-fno-plt", "-fcf-protection -Wl,-z,ibtplt"])
def test_x86_thunks_and_prefixes(pp, build, flags):
    call_graph.check(pp, build(GRAPH, flags=f"-O2 -g {flags}"))


def test_tree_lists_each_function_once(pp, build):
    program = build(GRAPH)
    rows = pp.json("calls", "-x", program, "--depth", "3", "main")["calls"]
    assert [(row["depth"], row["target"]) for row in rows[:5]] == [
        (1, "twice"), (2, "leaf"), (2, "other_leaf"), (1, "tail"), (2, "leaf")]
    assert len(rows) == sum(map(len, call_graph.GRAPH.values()))
    text = pp("calls", "-x", program, "--depth", "2", "main").stdout.splitlines()
    assert text[2].index("leaf") == text[1].index("twice") + 2
    assert re.fullmatch(r"0x\w+ +direct +leaf +graph\.c:\d+ +twice\+0x\w+", text[2])


def test_dot(pp, build):
    text = pp("calls", "-x", build(GRAPH), "--dot", "--depth", "2", "main").stdout
    assert set(re.findall(r'"(.+)" -> "(.+)"', text)) == {
        (caller, callee or "(indirect)")
        for caller, callees in call_graph.GRAPH.items() for callee in callees}


def test_cpp_names_stay_text(pp, build, tmp_path):
    program = build("calls/names.cc", cc="g++", flags="-O1 -g")
    assert [row["target"] for row in pp.json("calls", "-x", program, "compare")["calls"]] == [
        "box<box<int> >::operator<(box<box<int> > const&) const",
        'operator"" _x(unsigned long long)']
    assert r'"operator\"\" _x(' in pp("calls", "-x", program, "--dot", "compare").stdout
    pp("annotate", "-x", program, "--html", tmp_path / "page.html", "compare")
    page = (tmp_path / "page.html").read_text()
    assert "<script" not in page and "<int>" not in page and "&#60;script&#62;" in page


def test_annotate(pp, build):
    text = pp("annotate", "-x", build(GRAPH, arch="s390x"), "twice", "looping").stdout
    assert re.search(r"graph\.c:\d+  int first = leaf.*\n(.*\n)*.*brasl .*; call leaf\n", text)
    assert re.search(r"\+(0x\w+) .*,-+> .*\n(.*\n)*?.*`--+ .*; up to \+\1\n", text)
    assert "\033" not in text


def test_annotate_marks_the_local_entry(pp, build):
    text = pp("annotate", "-x", build(GRAPH, arch="ppc64le"), "twice").stdout
    assert re.findall(r"\+(0x\w+) .*; entry probe", text) == ["0x8"]


def test_annotate_marks_what_takes_no_probe(pp, build):
    text = pp("annotate", "-x", build(GRAPH, flags="-O2 -g -fcf-protection"), "choose").stdout
    [line] = [line for line in text.splitlines() if "no probe" in line]
    assert "notrack jmp" in line and "jump through a table" in line


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal(build, no_color, coloured):
    terminal, child = pty.openpty()
    subprocess.run([paths.probeproof(), "annotate", "-x", build(GRAPH), "leaf"], stdout=child,
                   env={**os.environ, "TERM": "xterm", "NO_COLOR": no_color}, check=True)
    text = os.read(terminal, 4096)
    os.close(child)
    os.close(terminal)
    assert b"leaf:" in text and (b"\033[" in text) == coloured


def test_missing_objdump_names_its_packages(pp, build, tmp_path):
    error = pp.error("calls", "-x", build(GRAPH, arch="s390x"), "main", code=3,
                     env={"PATH": str(tmp_path)})
    assert error["reason"] == "missing-tool"
    assert "binutils-multiarch or binutils-s390x-linux-gnu" in error["message"]


def test_objdump_is_kept_from_reading_the_dwarf(pp, build, tmp_path):
    objdump = tmp_path / "objdump"
    objdump.write_text('#!/bin/sh\necho "$@" >"$0.log"\nexec objdump "$@"\n')
    objdump.chmod(0o755)
    pp("calls", "-x", build(GRAPH), "--objdump", objdump, "leaf")
    assert "--dwarf=no-follow-links" in (tmp_path / "objdump.log").read_text().split()


def test_objdump_of_another_architecture(pp, build):
    error = pp.error("calls", "-x", build(GRAPH, arch="s390x"), "--objdump",
                     "riscv64-linux-gnu-objdump", "main", code=3)
    assert error["reason"] == "missing-tool" and "binutils-s390x-linux-gnu" in error["message"]


def test_unknown_instruction_is_shown_as_it_is(pp, build, tmp_path):
    objdump = tmp_path / "objdump"
    objdump.write_text('#!/bin/sh\nobjdump "$@" | sed "s/\\tret.*/\\tfrobnicate 1,2 <x>/"\n')
    objdump.chmod(0o755)
    text = pp("annotate", "-x", build(GRAPH), "--objdump", objdump, "leaf").stdout
    assert "frobnicate 1,2 <x>\n" in text


def test_path_is_not_given_to_a_shell(pp, build, tmp_path):
    program = shutil.copy(build(GRAPH), tmp_path / "-a $(b); 'c")
    assert [row["target"] for row in pp.json("calls", "-x", program, "tail")["calls"]] == ["leaf"]


def test_bad_requests(pp, build):
    program = build(GRAPH)
    assert "twice" in pp.error("calls", "-x", program, "twise")["message"]
    for arguments in ([], ["--depth", "0", "main"], ["--dot", "main"]):
        assert pp.error("calls", "-x", program, *arguments, code=2)["reason"] == "usage"


def test_page_does_not_replace_the_program(pp, build, tmp_path):
    program = shutil.copy(build(GRAPH), tmp_path)
    pp("annotate", "-x", program, "--html", program, "main", code=2)
    assert open(program, "rb").read(4) == b"\x7fELF"
