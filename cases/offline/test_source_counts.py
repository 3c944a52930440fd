"""When the source gives a line without code its probe, and when it must not."""

import json
import subprocess

import offline
import pytest
from offline import shared_object

SOURCE = offline.FIXTURES / "live/source_counts.c"
LABEL = f"counts.c:{offline.line_of('live/source_counts.c', '@label')}"


@pytest.fixture(params=["gcc", "clang"])
def program(request, tmp_path):
    (tmp_path / "counts.c").write_bytes(SOURCE.read_bytes())
    subprocess.run([request.param, "-O2", "-g", "-shared", "-fPIC", f"-I{SOURCE.parent}",
                    "counts.c", "-o", "counts.so"], cwd=tmp_path, check=True)
    return tmp_path / "counts.so"


def reason(pp, program, spec):
    return json.loads(pp("probe", "--json", "-x", program, "-D", spec, code=1).stderr)[
        "error"]["reason"]


def sites(answer):
    return [site for event in answer["events"] for site in event["sites"]]


def addresses(answer):
    return [int(site["address"], 16) for site in sites(answer)]


def test_the_probe_says_that_it_is_elsewhere(pp, program):
    answer = pp.resolve(program, LABEL)
    assert not answer["cautions"] and "no code of its own" in answer["notes"][0]


def test_it_shows_no_values(pp, program):
    assert reason(pp, program, f"{LABEL} kind") == "no-line"


def test_crlf_gives_the_same_sites(pp, program):
    before = pp.resolve(program, LABEL)
    program.with_name("counts.c").write_bytes(SOURCE.read_bytes().replace(b"\n", b"\r\n"))
    assert pp.resolve(program, LABEL) == before


@pytest.mark.parametrize("old, new", [("\tswitch", "\n\tswitch"), ("\t", "    ")],
                         ids=["moved-down", "indented"])
def test_a_changed_source_is_not_used(pp, program, old, new):
    program.with_name("counts.c").write_text(SOURCE.read_text().replace(old, new))
    assert reason(pp, program, LABEL) == "no-line"


def test_the_line_table_decides_without_the_source(pp, program):
    program.with_name("counts.c").unlink()
    assert reason(pp, program, LABEL) == "no-line"


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_file_that_is_included_twice_has_both_copies_probed(pp, tmp_path, compiler):
    program = shared_object(
        compiler, tmp_path,
        body_h="void NAME(void)\n{\n\tint step = STEP;\n\n\tuse(step);\n\tuse(0);\n}\n",
        main_c="void use(int);\n" + "".join(
            f'#define NAME copy{step}\n#define STEP {step}\n#include "body.h"\n'
            "#undef NAME\n#undef STEP\n" for step in (1, 2)))
    events = pp.resolve(program, "body.h:3")["events"]
    assert {site["function"] for event in events for site in event["sites"]} == {"copy1", "copy2"}


@pytest.mark.parametrize("body, loops", [
    ("do { while (more()) use(1); } while (0)", True), ("do { INNER; } while (0)", True),
    ("do { use(1); } while (0)", False), ("use(1) /* while (more()) */", False),
    ("(use(1), STEP)", False)])
def test_a_loop_is_seen_in_the_macros_of_a_header(pp, tmp_path, body, loops):
    """The inner loop makes one pass, so the code does not show it."""
    program = shared_object(
        "gcc", tmp_path,
        macros_h=f'#pragma once\n#include "macros.h"\n#define STEP \\\n\t{body}\n'
                 "#define INNER for (int i = 0; i < 1; i++) use(i)\n",
        main_c='int STEP, more(void), use(int);\n#include "macros.h"\n'
               "void run(void)\n{\n\tSTEP;\n\tuse(2);\n}\n")
    assert bool(pp.resolve(program, "run:2")["cautions"]) == loops


def is_cautioned(pp, program, spec):
    return "inexact-count" in {each["code"] for each in pp.resolve(program, spec)["cautions"]}


@pytest.mark.parametrize("suffix", ["c", "h"])
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_copy_that_has_lost_the_line_is_not_overlooked(pp, tmp_path, compiler, suffix):
    """Only the second copy of the file has code for the test."""
    body = ("void NAME(char *at, char *end)\n{\n\tif (at >= end)\n\t\tuse(1);\n"
            "\telse if (end - at < WIDTH)\n\t\tuse(WIDTH), use(2);\n"
            "\telse\n\t\tother(at);\n}\n")
    program = shared_object(
        compiler, tmp_path, **{f"body_{suffix}": body},
        main_c="void use(int), other(char *);\n" + "".join(
            f'#define NAME copy{width}\n#define WIDTH {width}\n#include "body.{suffix}"\n'
            "#undef NAME\n#undef WIDTH\n" for width in (1, 2)))
    line = f"body.{suffix}:5"
    functions = {site["function"] for event in pp.resolve(program, line)["events"]
                 for site in event["sites"]}
    assert functions == {"copy1", "copy2"} or is_cautioned(pp, program, line)


@pytest.mark.parametrize("attribute, is_lost", [("", True), ("noinline", False)])
def test_a_call_of_an_external_function_may_leave_no_code(pp, tmp_path, attribute, is_lost):
    """Its stores are overwritten at once, so clang keeps no instance of it in the caller."""
    program = shared_object(
        "clang", tmp_path,
        main_c=f'__attribute__((visibility("protected"), {attribute})) void reset(int *state)\n'
               "{\n\t*state = 0;\n}\n"
               "void start(int *state)\n{\n\treset(state);\n\t*state = 1;\n}\n")
    assert is_cautioned(pp, program, "reset:2") == is_lost


def test_a_header_that_two_units_spell_differently(pp, tmp_path):
    (tmp_path / "inc").mkdir()
    (tmp_path / "inc/pick.h").write_text(
        "void use(int);\nstatic inline void pick(int kind)\n{\n\tuse(0);\n\tswitch (kind) {\n"
        "\tcase 1:\n\t\tuse(1);\n\t\tbreak;\n\tdefault:\n\t\tuse(2);\n\t}\n\tuse(3);\n}\n")
    for name, folder in ("plain", "inc"), ("roundabout", "inc/../inc"):
        (tmp_path / f"{name}.c").write_text(
            f'#include "{folder}/pick.h"\nvoid {name}(int kind)\n{{\n\tpick(kind);\n}}\n')
    subprocess.run(["gcc", "-O2", "-g", "-shared", "-fPIC", "plain.c", "roundabout.c", "-o",
                    "both.so"], cwd=tmp_path, check=True)
    label, call = (
        {site["address"] for event in pp.resolve(tmp_path / "both.so", f"pick.h:{line}")["events"]
         for site in event["sites"]} for line in (6, 7))
    assert len(call) == 2 and label == call


@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("model", ["-shared -fPIC", "-fno-PIC -no-pie -nostartfiles"],
                         ids=["distances", "addresses"])
def test_a_jump_table_is_read(pp, build, arch, cc, model):
    """Only the table shows that the next case's runs do not pass this label's code."""
    program = build("trace/table.c", arch=arch, cc=cc, flags=f"-O2 -g {model}")
    line = offline.line_of("trace/table.c", "/* called */")
    label, called, following = (pp.resolve(program, f"table.c:{line + ahead}")
                                for ahead in (-1, 0, 4))
    assert not label["cautions"] and not called["cautions"]
    (own,), (start,), (end,) = map(addresses, (label, called, following))
    assert own != end and abs(own - start) <= 16


def test_a_case_that_was_merged_with_the_next(pp, build):
    library = build("trace/merged_case.c", flags="-Os -g -shared -fPIC")
    line = offline.line_of("trace/merged_case.c", "/* merged */")
    answer = pp.resolve(library, f"merged_case.c:{line}")
    assert answer["cautions"] or answer["omitted"]


def test_a_case_that_is_also_fallen_into_on_ppc64(pp, build):
    """The jump table leads past the marker of the line before that case."""
    library = build("trace/table.c", arch="ppc64le", flags="-O2 -g -shared -fPIC")
    idle, called, following = (
        pp.resolve(library, f"table.c:{offline.line_of('trace/table.c', f'/* {mark} */')}")
        for mark in ("idle", "called", "following"))
    assert not idle["cautions"] and not called["cautions"]
    start, own, end = (int(answer["events"][0]["sites"][0]["address"], 16)
                       for answer in (called, idle, following))
    assert start <= own < end


def test_a_shared_end_is_no_entry(pp, build):
    """On riscv64, gcc records no entries. `second` goes on in the last statements of `first`."""
    library = build("trace/ends.c", arch="riscv64", flags="-O2 -g -shared -fPIC")
    opening = offline.line_of("trace/ends.c", "/* opening */")
    entry, line = (pp.resolve(library, spec) for spec in ("first", f"ends.c:{opening}"))
    assert addresses(entry) == addresses(line) and len(addresses(entry)) == 1


def test_without_the_source_a_shared_end_is_cautioned(pp, build):
    library = build("trace/ends.c", arch="riscv64",
                    flags=f"-O2 -g -shared -fPIC -fdebug-prefix-map={offline.FIXTURES}=/absent")
    assert is_cautioned(pp, library, "first")


COUNTED = """int next(void);
int count(void)
{
    int sum = next();
again:
    sum += next();
    if (sum & 1)
        goto again;
    return sum;
}
"""


@pytest.mark.parametrize("path", ["./main.c", "../{folder}/main.c"])
def test_lto_spells_a_relative_path_in_two_ways(pp, tmp_path, path):
    """Only the source places the label, and it must be tied to rows of either spelling."""
    plain = pp.resolve(shared_object("gcc", tmp_path, main_c=COUNTED), "main.c:5")
    subprocess.run(["gcc", "-O2", "-g", "-flto", "-shared", "-fPIC",
                    path.format(folder=tmp_path.name), "-o", "lto.so"], cwd=tmp_path, check=True)
    answer = pp.resolve(tmp_path / "lto.so", "main.c:5")
    assert not answer["cautions"]
    assert [site["offset"] for site in sites(answer)] == [site["offset"] for site in sites(plain)]


TWIN = """static int {}(int *at)
{{
    for (int i = 0; i < *at; i++)
        use(use(i) + use(at[i]));
    return use(use(7) ? use(8) : 9);
}}
"""


@pytest.mark.parametrize("name", ["left", "right"])
def test_lto_folds_functions_too(pp, tmp_path, name):
    (tmp_path / "main.c").write_text("int use(int);\n" + TWIN.format("left") + TWIN.format("right")
                                     + "int (*both[])(int *) = { left, right };\n")
    subprocess.run(["gcc", "-O2", "-g", "-flto", "-shared", "-fPIC", "main.c", "-o", "lto.so"],
                   cwd=tmp_path, check=True)
    assert is_cautioned(pp, tmp_path / "lto.so", name)


def test_a_string_instruction_is_no_loop_of_the_line(pp, build):
    """On s390x, clang's strlen repeats one instruction until that has finished."""
    library = build("trace/table.c", arch="s390x", cc="clang", flags="-O2 -g -shared -fPIC")
    answer = pp.resolve(library, f"table.c:{offline.line_of('trace/table.c', '/* measured */')}")
    assert not answer["cautions"]


PICK = "static inline int pick(int *at, int kind)\n{\n\treturn kind ? at[kind] : 0;\n}\n"
KEPT = "int kept(int *at, int kind)\n{\n\treturn pick(at, kind) + 1;\n}\n"


@pytest.mark.parametrize("kind, is_lost", [("0", True), ("kind + 1", False)])
@pytest.mark.parametrize("files, call", [
    ({"pick_h": PICK, "main_c": '#include "pick.h"\n'}, "pick(at, {})"),
    ({"main_c": PICK + "#define CHOOSE(kind) pick(at, kind)\n"}, "CHOOSE({})"),
    ({"main_c": PICK + "#define A pick\n#define B(kind) A(at, kind)\n"}, "B({})"),
], ids=["from-a-header", "through-a-macro", "through-two-macros"])
def test_a_folded_call_is_seen(pp, tmp_path, files, call, kind, is_lost):
    """With a constant argument, nothing is left of the call."""
    caller = (f"int other(int *at, int kind)\n{{\n\tint sum = {call.format(kind)};\n\n"
              "\treturn sum + *at;\n}\n")
    files = files | {"main_c": files["main_c"] + KEPT + caller}
    program = shared_object("clang", tmp_path, **files)
    assert is_cautioned(pp, program, "pick:2") == is_lost


LOOP = "void use(int);\nvoid run(int *restrict to, int *restrict from, int n)\n{{\n" \
       "\tfor (int i = 0; i < {}; i++)\n\t\t{};\n\tuse(n);\n}}\n"


@pytest.mark.parametrize("compiler, count, body", [
    ("clang", "n", "to[i] = 0"), ("clang", "n", "to[i] = from[i]"), ("clang", "500", "to[i] = -1"),
    ("gcc", "1024", "to[i] += from[i]")])
def test_a_loop_whose_passes_are_done_at_once(pp, tmp_path, compiler, count, body):
    """It has become memset, memcpy or vector code."""
    program = shared_object(compiler, tmp_path, main_c=LOOP.format(count, body))
    assert is_cautioned(pp, program, "main.c:5")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_loop_that_keeps_its_passes(pp, tmp_path, compiler):
    program = shared_object(compiler, tmp_path, main_c=LOOP.format("n", "use(from[i])"))
    assert not is_cautioned(pp, program, "main.c:5")


FOLDED = (PICK + KEPT
          + "int other(int *at)\n{\n\tint sum = pick(at, %s);\n\n\treturn sum + *at;\n}\n")


@pytest.mark.parametrize("spec", ["pick", "pi*k", "pick@main.c"])
@pytest.mark.parametrize("kind, is_lost", [("0", True), ("at[9]", False)])
def test_an_entry_says_that_a_call_was_folded(pp, tmp_path, spec, kind, is_lost):
    program = shared_object("clang", tmp_path, main_c=FOLDED % kind)
    assert is_cautioned(pp, program, spec) == is_lost


@pytest.mark.parametrize("spec", ["run;to?i?=0*", "main.c;to?i?=0*"])
def test_a_pattern_has_its_lines_checked(pp, tmp_path, spec):
    program = shared_object("clang", tmp_path, main_c=LOOP.format("n", "to[i] = 0"))
    assert is_cautioned(pp, program, spec)


@pytest.mark.parametrize("lines, is_checked", [(64, True), (65, False)])
def test_a_pattern_says_if_it_has_too_many_lines_to_check(pp, tmp_path, lines, is_checked):
    calls = "".join(f"\tuse({number});\n" for number in range(lines))
    program = shared_object("gcc", tmp_path,
                            main_c=f"void use(int);\nvoid run(void)\n{{\n{calls}}}\n")
    answer = pp.resolve(program, "run;use(*")
    assert not answer["cautions"]
    assert any("not checked" in note for note in answer["notes"]) != is_checked


@pytest.mark.parametrize("body, is_loose", [("return x * 9 + 1", True), ("return use(x)", False)])
def test_an_inlined_call_that_only_computes(pp, tmp_path, body, is_loose):
    """clang moves and merges such code freely. The source is not needed to see that."""
    program = shared_object(
        "clang", tmp_path,
        main_c=f"int use(int);\nstatic inline int step(int x)\n{{\n\t{body};\n}}\n"
               "int run(int x)\n{\n\treturn use(step(x)) + 1;\n}\n")
    (tmp_path / "main.c").unlink()
    assert is_cautioned(pp, program, "step") == is_loose


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_an_inlined_call_that_opens_with_a_loop_starts_past_its_stores(pp, build, cc):
    """From release 19, clang's instance starts with the call that copies the struct."""
    library = build("trace/looping.c", cc=cc, flags="-O0 -g -shared -fPIC")
    line = offline.line_of("trace/looping.c", "/* body */")
    (entry,), (body,) = (addresses(pp.resolve(library, spec))
                         for spec in ("repeat first", f"looping.c:{line}"))
    assert body - 4 <= entry <= body


HANDLE = """struct handle {
    int *raw;
    int *get() const;
    int *peek() const;
    explicit operator bool() const;
};
int *handle::get() const { return raw; }
int *handle::peek() const { return raw + 1; }
handle::operator bool() const { return raw; }
int run(handle own)
{
    int *at = own.get();
    return *at;
}
"""


@pytest.mark.parametrize("level, spec, is_lost", [
    ("-O2", "handle::get", True), ("-O2", "main.cpp:7", True), ("-O2", "main.cpp:9", True),
    ("-O2", "handle::peek", False), ("-O0", "handle::get", False), ("-O0", "main.cpp:9", False)])
def test_an_accessor_whose_inlined_call_has_no_code(pp, tmp_path, level, spec, is_lost):
    """The operator's calls have no name to look for."""
    (tmp_path / "main.cpp").write_text(HANDLE)
    subprocess.run(["clang", level, "-g", "-shared", "-fPIC", "main.cpp", "-o", "main.so"],
                   cwd=tmp_path, check=True)
    assert is_cautioned(pp, tmp_path / "main.so", spec) == is_lost


def test_an_entry_none_of_whose_inlined_calls_has_code(pp, tmp_path):
    program = shared_object("clang", tmp_path, main_c=(
        "int same(int value)\n{\n\treturn value;\n}\n"
        "int run(int value)\n{\n\tint own = same(value);\n\treturn own + 1;\n}\n"))
    assert is_cautioned(pp, program, "same")


PICKER = """void use(int), other(int);
template <class F> __attribute__((noinline)) void twice(F f) { f(), f(); }
void pick(int kind)
{
    if (kind) {
        use(1);
        int unused = kind + 1;
        other(2);
    }
    twice([] {
        int idle = 1;
    });
    use(3);
}
"""


def test_the_source_places_a_line_of_cpp_but_none_in_a_lambda(pp, tmp_path):
    (tmp_path / "main.cpp").write_text(PICKER)
    subprocess.run(["clang", "-O2", "-g", "-shared", "-fPIC", "main.cpp", "-o", "main.so"],
                   cwd=tmp_path, check=True)
    before, own, after = (pp.resolve(tmp_path / "main.so", f"main.cpp:{line}")
                          for line in (6, 7, 8))
    assert not own["cautions"] and addresses(before) < addresses(own) <= addresses(after)
    assert reason(pp, tmp_path / "main.so", "main.cpp:11") == "no-line"


def test_two_inlined_calls_in_one_block_without_entry_markers(pp, build):
    source = "product/scale.c"
    program = build(source, arch="riscv64")
    for spec in ("count", f"scale.c:{offline.line_of(source, '+= step')}"):
        answer = pp.resolve(program, spec)
        assert len(addresses(answer)) == 2 and not answer["cautions"]


LAMBDA = """void use(int);
int next();
template <typename T> __attribute__((noinline)) void run(T t)
{
    auto step = [&t](short part) {
        use(next());
        part = t >> 4;
        use(2);
        use(sizeof(T) == 2 ? part : 0);
    };
    step(1);
    use(3);
}
template void run<short>(short);
template void run<int>(int);
"""


def test_a_lambda_whose_line_has_no_code_in_another_instantiation(pp, tmp_path):
    (tmp_path / "main.cpp").write_text(LAMBDA)
    subprocess.run(["clang", "-O2", "-g", "-shared", "-fPIC", "main.cpp", "-o", "main.so"],
                   cwd=tmp_path, check=True)
    assert is_cautioned(pp, tmp_path / "main.so", "main.cpp:7")
    assert not is_cautioned(pp, tmp_path / "main.so", "main.cpp:8")


NARROWING_LAMBDA = """void use(long);
template <typename T> __attribute__((noinline)) long run(T t)
{
    auto step = [t](int part) __attribute__((noinline)) {
        use(1);
        unsigned low = t;
        use(2);
        use(part < (int)t ? part : 44);
        use(low);
        return (long)low;
    };
    return step(1) + step(2);
}
template long run<int>(int);
template long run<long>(long);
"""


def test_a_lambda_is_audited_in_the_instantiation_that_has_no_site(pp, tmp_path):
    (tmp_path / "main.cpp").write_text(NARROWING_LAMBDA)
    subprocess.run(["g++", "-Os", "-g", "-gno-statement-frontiers", "-shared", "-fPIC", "main.cpp",
                    "-o", "main.so"], cwd=tmp_path, check=True)
    answer = pp.resolve(tmp_path / "main.so", "main.cpp:6")
    assert len(addresses(answer)) == 2 or is_cautioned(pp, tmp_path / "main.so", "main.cpp:6")
    assert not is_cautioned(pp, tmp_path / "main.so", "main.cpp:7")


DIVIDING_LOOP = """typedef unsigned __int128 wide;
void thirds(unsigned long *digits, int count)
{
    wide rest = 0, part;

    for (int i = count - 1; i >= 0; i--) {
        rest = rest << 60 | digits[i];
        if (rest >= 3) {
            part = rest * 0x555555555555555 >> 60;
            rest -= part + part + part;
            while (rest >= 3) {
                part += 1;
                rest -= 3;
            }
        } else {
            part = 0;
        }
        digits[i] = part;
    }
}
"""


def test_a_call_that_replaces_a_loop_starts_no_pass_of_the_outer_one(pp, tmp_path):
    """clang computes the inner loop with __udivti3, at the position of its keyword."""
    library = offline.shared_object("clang", tmp_path, main_c=DIVIDING_LOOP)
    assert len(addresses(pp.resolve(library, "main.c:7"))) == 1


VECTOR_TESTS = """extern const unsigned long limits[256];
void fill(unsigned long *);
void advance(unsigned long step, int count)
{
    unsigned long rests[256];
    int found;

    fill(rests);
    do {
        found = 0;
        for (int i = 1; i < count; i++) {
            rests[i] += step;
            if (rests[i] >= limits[i]) {
                rests[i] -= limits[i];
            }
            if (rests[i] == 0) {
                found = 1;
            }
        }
    } while (found);
    fill(rests);
}
"""


def test_a_vectorised_test_with_a_branch_for_each_element(pp, build, tmp_path):
    (tmp_path / "rests.c").write_text(VECTOR_TESTS)
    library = build(tmp_path / "rests.c", arch="aarch64", cc="clang", flags="-O2 -g -fPIC -shared")
    assert is_cautioned(pp, library, "rests.c:13")
    assert is_cautioned(pp, library, "rests.c:14")


EXPANDED_COPY = """#include <string.h>
struct text { char *bytes; size_t length, size; };
char *grow(struct text *);
int append(struct text *text, const char *data, size_t size)
{
    if (size >= text->size - text->length) {
        if (text->size > 1000000 || size > 1000000)
            return -1;
        text->bytes = grow(text);
    }
    memcpy(text->bytes + text->length, data, size);
    text->length += size;
    return 0;
}
int append_byte(struct text *text, char byte) { return append(text, &byte, 1); }
"""


def test_a_path_may_pass_a_copy_that_makes_no_call_there(pp, build, tmp_path):
    """The test runs in two functions, and in each only if the text is full."""
    (tmp_path / "text.c").write_text(EXPANDED_COPY)
    library = build(tmp_path / "text.c", arch="riscv64", cc="clang",
                    flags="-O2 -g -fPIC -shared -fno-semantic-interposition")
    answer = pp.resolve(library, "text.c:7")
    assert len(addresses(answer)) == 2 and not answer["cautions"] and not answer["notes"]


def test_a_copy_without_the_line_is_told_whichever_site_is_left_out(pp, tmp_path):
    """The third call's test is folded, so no site has its runs."""
    program = shared_object(
        "clang", tmp_path,
        main_c="void use(int);\nstatic inline void step(int flags)\n{\n\tuse(1);\n"
               "\tif (flags & 4)\n\t\tuse(2);\n\tuse(3);\n}\n"
               + "".join(f"void run{n}(int flags)\n{{\n\tstep({flags});\n\tuse({n});\n}}\n"
                         for n, flags in enumerate(["flags", "flags + 1", "0"])))
    answer = pp.resolve(program, "main.c:5 flags")
    told = {int(each["address"], 16) for each in answer["cautions"]
            if "no code in the copy" in each["message"]}
    assert len(told) == 2 and told == set(addresses(answer))


def test_a_literal_pool_is_no_way_into_a_line(pp, tmp_path):
    """The function is too long for one pool, so gcc puts others after the jumps of some tests."""
    lines = range(4, 204)
    (tmp_path / "main.c").write_text(
        "void use(long long);\nvoid run(int kind)\n{\n"
        + "".join(f"\tuse(kind > {line} ? 0x{line * 0x9e3779b97f4a7c15 % 2**63:x} : kind);\n"
                  for line in lines) + "}\n")
    subprocess.run(["arm-linux-gnueabihf-gcc", "-marm", "-g", "-shared", "-fPIC", "main.c", "-o",
                    "main.so"], cwd=tmp_path, check=True)
    answer = pp.resolve(tmp_path / "main.so", "main.c;*use(kind*")
    assert not answer["omitted"] and len(sites(answer)) == len(lines)
