"""The choice of a return probe, and the instructions that it goes on, held against objdump."""

import re

import pytest

import offline

HAZARDS = "returns/hazards.c"
SHAPES = ("live/returns/shapes.c", "live/subject.c")
INSTRUCTIONS = "--returns=instructions"
RETURN = re.compile(r"(retq?|retaa|blr|br\s+%r14|bx\w*\s+lr|pop\w*\s.*pc\}|ldr\w*\s+pc, \[sp\]"
                    r"|b\s.*<_restgpr0_\d+>|jmp\s.*<__x86_return_thunk>)(?!\w)")


def shapes(build, arch, cc="gcc", flags="-O2"):
    return build(*SHAPES, arch=arch, cc=cc, flags=f"-g {flags} -I{offline.FIXTURES}/live")


def returns_in(arch, program, function):
    """The addresses of the returns that objdump shows in the function and its cold part."""
    listing = offline.tool(arch, "objdump", "-d", "--no-show-raw-insn", program)
    blocks = re.split(r"\n\n(?!\w+ <\.L)", listing)
    return {int(address, 16) for block in blocks
            if re.match(rf"\w+ <\.?{function}(\.cold)?>:", block)
            for address, text in re.findall(r"^ *(\w+):\t(.*)", block, re.MULTILINE)
            if RETURN.match(text)}


def addresses(answer):
    return {int(site["address"], 16) for event in answer["events"] for site in event["sites"]}


def kinds(pp, program, spec, *args):
    return {line.split(":")[0] for line in pp.definitions(program, spec, *args)}


@pytest.mark.parametrize("cc, flags", [("gcc", "-O2"), ("gcc", "-Os"), ("clang", "-O2")])
def test_every_return_instruction_and_nothing_else(pp, build, arch, cc, flags):
    program = shapes(build, arch, cc, flags)
    for function in "after_call", "with_cold_part", "like_a_return", "descend":
        answer = pp.resolve(program, f"{function}%return $retval", INSTRUCTIONS)
        assert addresses(answer) == returns_in(arch, program, function) != set()
        assert [event["name"] for event in answer["events"]] == [f"{function}__return"]
        assert all(event["return"] for event in answer["events"]) and not answer["omitted"]
    switch = pp.resolve(program, "by_table%return $retval", INSTRUCTIONS)
    assert addresses(switch) == returns_in(arch, program, "by_table")
    assert all("conditional" in each["message"] for each in switch["omitted"])


def test_a_jump_after_a_throw_is_no_tail_call(pp, build):
    library = build("returns/unreachable.cpp", arch="aarch64", cc="clang",
                    flags="-g -O0 -fPIC -shared -nostdlib -Wl,-Bsymbolic")
    answer = pp.resolve(library, "may_throw%return $retval")
    assert addresses(answer) == returns_in("aarch64", library, "may_throw") != set()
    assert not answer["omitted"]


def test_a_return_thunk(pp, build):
    program = shapes(build, "x86_64", flags="-O2 -mfunction-return=thunk -fcf-protection=none")
    answer = pp.resolve(program, "after_call%return $retval", INSTRUCTIONS)
    assert addresses(answer) == returns_in("x86_64", program, "after_call") != set()


def test_an_authenticated_return_is_probed_just_before(pp, build):
    program = shapes(build, "aarch64", flags="-O2 -march=armv8.3-a -mbranch-protection=pac-ret")
    answer = pp.resolve(program, "after_call%return $retval", INSTRUCTIONS)
    assert addresses(answer) == {each - 4 for each in returns_in("aarch64", program, "after_call")}


def test_a_stripped_functions_cold_part(pp, build, tmp_path):
    program = shapes(build, "x86_64")
    entry = pp.sites(program, "with_cold_part")[0]["address"]
    offline.tool("x86_64", "strip", program, "-o", tmp_path / "stripped")
    answer = pp.resolve(tmp_path / "stripped", f"{entry}%return $retval", INSTRUCTIONS)
    assert addresses(answer) == returns_in("x86_64", program, "with_cold_part")
    assert not answer["omitted"]


def test_a_tail_call_is_counted_but_has_no_result(pp, build):
    program = shapes(build, "x86_64")
    error = pp.refusal(program, "by_tail_call%return $retval", INSTRUCTIONS)
    assert error["reason"] == "unseen-return" and "'twice'" in error["message"]
    [caution] = pp.resolve(program, "by_tail_call%return", INSTRUCTIONS)["cautions"]
    assert caution["code"] == "inexact-count"


@pytest.mark.parametrize("cc, flags", [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")])
def test_the_choice_rests_on_the_code(pp, build, arch, cc, flags):
    program = build(HAZARDS, arch=arch, cc=cc, flags=f"-g {flags}")
    answer = pp.resolve(program, "[a-z]*%return", "--no-inlines")
    chosen = {event["name"].removesuffix("__return"): event["sites"][0]["definition"][0]
              for event in answer["events"]}
    expected = (dict.fromkeys(["plain", "calls_plain", "has_array", "even", "main"], "r")
                | dict.fromkeys(["reads_it", "reads_it_later", "yields", "calls_yields",
                                 "calls_hook"], "p"))
    assert {name: chosen.get(name) for name in expected} == expected
    assert sorted(each["message"].split("'")[1] for each in answer["cautions"]
                  if each["code"] == "may-lose-hits") == ["even", "odd"]


def test_a_librarys_callback_may_throw(pp, build, tmp_path):
    (tmp_path / "each.c").write_text("typedef int visit(int);\n"
                                     "int each(visit *const f, int n) { return f(n) + 1; }\n"
                                     "visit *kept; int keep(visit *f) { kept = f; return 1; }\n")
    library = build(tmp_path / "each.c", flags="-O2 -g -shared -fPIC")
    assert [pp.definitions(library, f"{name}%return $retval")[0][0]
            for name in ("each", "keep")] == ["p", "r"]


def test_the_kernels_probe_by_request(pp, build):
    program = build(HAZARDS)
    [caution] = pp.resolve(program, "calls_yields%return", "--returns=kernel")["cautions"]
    assert caution["code"] == "replaces-return" and "swapcontext" in caution["message"]
    assert pp.refusal(program, "reads_it%return", "--returns=kernel")["reason"] == "unsupported"
    assert "auto, kernel or" in pp.refusal(program, "plain", "--returns=both", code=2)["message"]


def test_a_glob_leaves_out_the_first_function(pp, build):
    omitted = pp.resolve(build(HAZARDS), "*%return")["omitted"]
    assert [each["reason"] for each in omitted if "'_start'" in each["message"]] == ["not-entry"]


def test_a_switch_of_stacks_in_assembly(pp, build):
    program = build("returns/own_switch.c")
    assert kinds(pp, program, "hops%return") == {"p"}
    assert pp.refusal(program, "hop%return")["reason"] == "moving-stack"


def test_a_result_that_clang_need_not_return(pp, build, arch):
    program = shapes(build, arch, "clang")
    assert pp.refusal(program, "constant%return $retval")["reason"] == "optimized-out"
    assert kinds(pp, program, "internal%return $retval") == {"r"}


def test_a_header_has_one_kind_of_site(pp, build):
    program = build(HAZARDS)
    header = pp("bpf", "header", "-x", program, "e=yields%return $retval").stdout
    assert "#define E_IS_RETURN 0" in header and "uretprobe" not in header
    assert "one kind of site" in pp("bpf", "header", "-x", program, "e=calls_*%return",
                                    code=1).stderr


def test_a_name_that_covers_only_some_sites_is_noted(pp, build):
    answer = pp.resolve(build(HAZARDS), "e=calls_*%return")
    assert [event["name"] for event in answer["events"]] == ["e__return", "e__return_1"]
    assert [note for note in answer["notes"] if "e__return covers only some" in note]


def test_a_refusal_gives_each_reason(pp, build):
    error = pp.refusal(build(HAZARDS, arch="arm", flags="-O2 -g -mthumb"), "also_inlined%return")
    assert error["reason"] == "thumb" and "1 inlined" in error["message"]


def test_a_switch_through_the_link_register_is_no_return(pp, build, tmp_path):
    """clang uses r14 for a jump table when s390x is short of registers."""
    (tmp_path / "switch.s").write_text(
        ".globl main\n.type main, @function\nmain:\n.cfi_startproc\n"
        "stmg %r14, %r15, 112(%r15)\nlarl %r14, table\nagf %r14, 0(%r2, %r14)\nbr %r14\n"
        "one: lghi %r2, 1\ntwo: lmg %r14, %r15, 112(%r15)\nbr %r14\n.cfi_endproc\n"
        ".size main, . - main\n.section .rodata\n.balign 4\n"
        "table: .long one - table, two - table\n")
    answer = pp.resolve(build(tmp_path / "switch.s", arch="s390x", flags="-g"), "main%return",
                        INSTRUCTIONS)
    assert len(answer["events"][0]["sites"]) == 1
    assert not answer["omitted"] and not answer["cautions"]
