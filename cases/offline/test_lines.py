"""Where a line's probe goes when its first instruction won't do, and what is said of it."""

import re

import fake_kernel
import offline
import pytest

SOURCE = "resolve/lines.cpp"
KERNEL = "kernel/patched_lines.c"


def point(source, marker):
    return f"{source.rpartition('/')[2]}:{offline.line_of(source, f'/* {marker} */')}"


def codes(answer):
    return [caution["code"] for caution in answer["cautions"]]


@pytest.mark.parametrize("marker, label, cautions", [
    ("after a move", "before_label", []),
    ("after a call", "after_label", ["inexact-count"]),
    ("static call", "after_call", []),
])
def test_line_moves_off_code_that_the_kernel_rewrites(pp, marker, label, cautions):
    image = fake_kernel.vmlinux(flags="-g", source=KERNEL)
    answer = pp.resolve(["-k", image], point(KERNEL, marker))
    [site] = answer["events"][0]["sites"]
    assert int(site["address"], 16) == fake_kernel.addresses("x86_64", image)[label]
    assert codes(answer) == cautions


def test_offset_without_instructions_is_unchecked(pp, tmp_path):
    (tmp_path / "kallsyms").write_text("ffffffff81000000 T _stext\nffffffff81000100 T first\n"
                                       "ffffffff81000200 T second\nffffffff81000300 T _etext\n")
    target = ["--kallsyms", tmp_path / "kallsyms", "--arch", "x86_64"]
    assert codes(pp.resolve(target, "first+9")) == ["unchecked"]
    assert codes(pp.resolve(target, "first")) == []


def test_suggested_lines_are_near_and_work(pp, build):
    program = build(SOURCE)
    message = pp.refusal(program, point(SOURCE, "dead") + " early")["message"]
    lines = [int(number) for number in re.findall(r"shop::stages:(\d+)", message)]
    assert lines == [6, 7, 8, 9]
    for line in lines:
        assert pp.definitions(program, f"shop::stages:{line} early")


def test_line_of_a_template(pp, build):
    answer = pp.resolve(build(SOURCE), point(SOURCE, "in a template"))
    assert len(answer["events"][0]["sites"]) == 1 and not answer["cautions"]


@pytest.mark.parametrize("level, cautions", [("-O1", set()), ("-O3", {"inexact-count"})])
def test_vectorised_loop(pp, build, level, cautions):
    program = build(SOURCE, flags=f"{level} -g")
    assert set(codes(pp.resolve(program, point(SOURCE, "vectorised")))) == cautions


def test_thumb_lines_are_not_listed(pp, build):
    program = build("resolve/subject.c", arch="arm", flags="-O2 -g -mthumb")
    error = pp.error("probe", "-x", program, "-L", "plain")
    assert error["reason"] == "thumb" and "-marm" in error["message"]


@pytest.mark.parametrize("mark, cautions", [("before C++", ["inexact-count"]), ("before C", [])])
def test_line_sunk_below_a_call_that_may_throw(pp, build, mark, cautions):
    source = "resolve/sunk.cpp"
    library = build(source, arch="arm", cc="clang",
                    flags="-O2 -g -fPIC -fvisibility=protected -shared -nostdlib")
    found = pp.resolve(library, f"sunk.cpp:{offline.line_of(source, f'/* {mark} */')}")
    assert [caution["code"] for caution in found["cautions"]] == cautions
