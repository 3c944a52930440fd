"""Variables that the optimiser dropped: what is shown, doubted or refused."""

import json

import pytest
from offline import line_of, shared_object

SOURCE = "trace/dropped.c"


def at(mark):
    return f"dropped.c:{line_of(SOURCE, f'/* {mark} */')}"


def answer(pp, program, spec):
    [found] = pp.json("trace", "-n", "--no-earlier", "-x", program, spec)["specs"]
    return found


def refusal(pp, program, spec, *flags):
    return pp("trace", "-n", "--no-earlier", *flags, "-x", program, spec, code=1).stderr


def test_only_a_conversion_tells_the_width_of_a_shift(pp, build):
    typed, untyped = (build(SOURCE, cc="clang", flags=f"-O2 -gdwarf-{n}") for n in (5, 4))
    assert not answer(pp, typed, f"{at('cut')} cut")["cautions"]
    assert "omits the width" in refusal(pp, untyped, f"{at('cut')} cut")


@pytest.mark.parametrize("abi", ["aarch64", "x86_64", "i386"])
def test_gcc_divides_a_short_without_its_sign(pp, build, abi):
    found = answer(pp, build(SOURCE, arch=abi), f"{at('divided')} quotient")
    assert [caution["code"] for caution in found["cautions"]] == ["unchecked"]


def test_an_assignment_that_dwarf_misses(pp, build):
    program = build(SOURCE, arch="arm", cc="clang")
    line = line_of(SOURCE, "byte <<= 5")
    assert f"misses the assignment on line {line}" in refusal(pp, program, f"{at('assigned')} byte")


def test_other_assignments_cost_no_value(pp, build):
    """One is conditional, one is to a namesake, and one is a comment."""
    program = build(SOURCE, arch="aarch64", cc="clang")
    assert not answer(pp, program, f"{at('kept')} kept hidden")["omitted"]


@pytest.mark.parametrize("abi", ["i386", "aarch64", "s390x"])
def test_a_loop_that_carries_its_variable_keeps_it(pp, build, abi):
    assert not answer(pp, build(SOURCE, arch=abi), f"{at('moving')} place")["omitted"]


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_the_source_tells_where_a_block_ends(pp, build, arch, level):
    found = answer(pp, build(SOURCE, arch=arch, flags=f"{level} -g"),
                   f"{at('past the block')} number")
    assert {site["values"][0]["type"] for site in found["sites"]} <= {"long int", "long"}


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_earlier_values_come_from_lines_that_count_exactly(pp, build, cc, tmp_path):
    program, plan = build(SOURCE, cc=cc), tmp_path / "plan"
    pp("trace", "-x", program, "--save-plan", plan, f"{at('after the loop')} before")
    lines = {update["line"] for site in json.loads(plan.read_text())["sites"]
             for update in site["updates"]}
    assert line_of(SOURCE, "/* body */") in lines
    assert line_of(SOURCE, "/* head */") not in lines


def test_only_a_loop_brings_an_earlier_value_from_a_later_line(pp, build, tmp_path):
    pp("trace", "-x", build(SOURCE), "--save-plan", tmp_path / "plan", f"{at('between')} level")
    (site,) = json.loads((tmp_path / "plan").read_text())["sites"]
    assert max(update["line"] for update in site["updates"]) < line_of(SOURCE, "/* between */")


def test_unoptimised_code_loses_the_address_of_a_struct_that_it_never_reads(pp, build):
    """Only a trace can save it at the entry."""
    program = build(SOURCE, arch="s390x", flags="-O0 -g")
    unread = f"{at('by address')} unread.words[1]"
    assert "passed by address" in pp.refusal(program, unread)["message"]
    assert not answer(pp, program, unread)["omitted"]
    assert not answer(pp, program, f"{at('by address')} read.words[1]")["omitted"]


def test_callers_need_not_pass_the_unused_part_of_a_struct(pp, build):
    """The floating-point parameter keeps the calling convention from being used."""
    program = build(SOURCE, arch="i386", cc="clang")
    assert "[optimized-out]" in refusal(pp, program, "take_part uneven.unused")
    assert not answer(pp, program, "take_part uneven.used")["omitted"]


@pytest.mark.parametrize("name", ["number", "sink"])
def test_a_lost_variable_still_hides_its_namesake(pp, build, arch, name):
    """The line has no code, so its address is past its block."""
    program = build(SOURCE, arch=arch)
    assert "may be the one declared" in refusal(pp, program, f"{at('shadowed')} {name}")
    assert not answer(pp, program, f"{at('uncovered')} {name}")["omitted"]


@pytest.mark.parametrize("abi", ["x86_64", "aarch64", "s390x"])
def test_the_source_tells_that_a_line_without_code_is_in_a_block(pp, build, abi):
    found = answer(pp, build(SOURCE, arch=abi), f"{at('inner')} number")
    assert {site["values"][0]["type"] for site in found["sites"]} == {"short int"}


def test_a_packed_struct_does_not_skip_a_register(pp, build):
    """DWARF shows it as aligned, and the AAPCS would put that one wholly on the stack."""
    program = build(SOURCE, arch="arm")
    assert "convention of its own" in refusal(pp, program, "take_packed tight.whole")


@pytest.mark.parametrize("lend, is_doubtful", [("grow(&size, wanted)", True), ("use(size)", False)])
def test_a_constant_whose_address_was_passed_on(pp, tmp_path, lend, is_doubtful):
    """clang drops the store, which nothing reads, and describes the first value."""
    source = (
        "void use(int);\nstatic void grow(int *size, int wanted)\n{\n\tif (wanted > *size)\n"
        "\t\tuse(*size = wanted);\n}\nvoid run(int wanted)\n{\n\tint size = 0;\n\n"
        f"\t{lend};\n\tuse(1);\n\tuse(2);\n}}\n")
    program = shared_object("clang", tmp_path, main_c=source)
    found = answer(pp, program, "main.c:13 size")
    assert [each["code"] for each in found["cautions"]] == ["unchecked"] * is_doubtful


@pytest.mark.parametrize("change, is_doubtful", [("last = use(0)", True), ("use(last)", False)])
def test_gccs_one_constant_for_a_variable_that_may_change(pp, tmp_path, change, is_doubtful):
    """Here the assignment is dead. The DWARF is the same where gcc has only lost track of one."""
    source = (
        "int use(int);\nstatic int never;\nint run(void)\n{\n\tint last = 0;\n\n"
        f"\tif (never)\n\t\t{change};\n\tuse(1);\n\treturn use(2) + 1;\n}}\n")
    program = shared_object("gcc", tmp_path, main_c=source)
    found = answer(pp, program, "main.c:10 last")
    assert [each["code"] for each in found["cautions"]] == ["unchecked"] * is_doubtful


def test_a_counter_is_doubted_only_after_its_loop(pp, tmp_path):
    """clang drops the last step, which nothing reads, and keeps the constant before it."""
    program = shared_object("clang", tmp_path, main_c=(
        "void use(int), note(int);\nvoid run(void)\n{\n\tint i;\n\n\tfor (i = 0; i < 2; i++) {\n"
        "\t\tuse(i);\n\t}\n\tnote(7);\n\tuse(8);\n}\n"))
    inside, after = (answer(pp, program, f"main.c:{line} i")["cautions"] for line in (7, 9))
    assert "unchecked" not in [each["code"] for each in inside]
    assert [each["code"] for each in after] == ["unchecked"]


@pytest.mark.parametrize("then, is_doubtful", [("return more", True), ("fill(&size)", False)])
def test_a_slot_whose_store_was_dropped(pp, tmp_path, then, is_doubtful):
    program = shared_object("gcc", tmp_path, main_c=(
        "void use(int), fill(int *);\nint run(int more)\n{\n\tint size;\n\n\tfill(&size);\n"
        f"\tsize += more;\n\tmore = size * 3;\n\t{then};\n\treturn more;\n}}\n"))
    found = answer(pp, program, "main.c:9 size")
    assert [each["code"] for each in found["cautions"]] == ["unchecked"] * is_doubtful


def test_a_loop_in_dwarf_is_not_called_malformed(pp, tmp_path):
    program = shared_object("gcc", tmp_path, main_c=(
        "void use(unsigned);\nvoid count(unsigned *at)\n{\n\tunsigned word = *at;\n"
        "\tint top = 31 ^ __builtin_clz(word);\n\tuse(top);\n\tuse(1);\n\tuse(word);\n}\n"))
    error = pp.refusal(program, "main.c:7 top")
    assert error["reason"] == "unsupported" and "a loop" in error["message"]


def test_a_parameter_that_dwarf_omits_is_not_taken_for_a_global(pp, build, tmp_path):
    (tmp_path / "omitted.c").write_text(
        "struct large { long a, b, c; } record;\n"
        "int take(int first, struct large record)\n{\n\treturn first;\n}\n")
    library = build(tmp_path / "omitted.c", arch="aarch64", cc="clang", flags="-O0 -g -shared")
    assert pp.refusal(library, "take:2 record.a")["reason"] == "optimized-out"


SKIPPED = """\
int level = 7, *place, other;
void use(int), note(int);
void choose(int kind, int width)
{
    switch (kind) {
        unsigned count, level;
        int *place, width;
    case 1:
        count = kind, level = 3 * kind, width = 5, place = &width;
        use(level + count + *place); /* in switch */
        break;
    case 2:
        note(other);
    }
    use(level + width); /* after switch */
    goto end;
    int other;
end:
    other = kind;
    use(other); /* after goto */
    use(0);
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_declaration_that_no_path_passes_still_hides(pp, build, tmp_path, level):
    def spec(mark, name):
        return f"skipped.c:{SKIPPED[:SKIPPED.index(mark)].count(chr(10)) + 1} {name}"

    (tmp_path / "skipped.c").write_text(SKIPPED)
    library = build(tmp_path / "skipped.c", cc="clang", flags=f"{level} -g -fPIC -shared")
    for mark, name in [("in switch", "level"), ("in switch", "place"), ("in switch", "width"),
                       ("after goto", "other")]:
        assert "left it out of DWARF" in refusal(pp, library, spec(mark, name))
    for mark, name in [("in switch", "::level"), ("in switch", "other"), ("after switch", "level"),
                       ("after switch", "width")]:
        assert not answer(pp, library, spec(mark, name))["omitted"]


@pytest.mark.parametrize("cc, flag", [("gcc", "-g1"), ("clang", "-gline-tables-only")])
def test_a_global_is_doubted_where_dwarf_has_only_lines(pp, build, tmp_path, cc, flag):
    (tmp_path / "lines.c").write_text(
        "int count = 7;\nint twice(int count) { return 2 * count; }\n")
    library = build(tmp_path / "lines.c", cc=cc, flags=f"-O2 {flag} -fPIC -shared")
    [caution] = answer(pp, library, "twice count:s32")["cautions"]
    assert caution["code"] == "unchecked" and "a local may hide it" in caution["message"]
    assert not answer(pp, library, "twice ::count:s32")["cautions"]


def test_the_filling_of_a_member_is_doubted(pp, build, tmp_path):
    (tmp_path / "filled.c").write_text(
        "void use(long);\nvoid run(long n)\n{\n\tstruct { long set, unset; } pair;\n\n"
        "\tpair.set = n;\n\tuse(1);\n\tuse(pair.set);\n}\n")
    library = build(tmp_path / "filled.c", cc="clang",
                    flags="-O2 -g -fPIC -shared -ftrivial-auto-var-init=pattern")
    [caution] = answer(pp, library, "filled.c:7 pair")["cautions"]
    assert "-ftrivial-auto-var-init" in caution["message"]


def test_a_structured_binding_in_a_register_is_doubted(pp, build, tmp_path):
    (tmp_path / "bound.cpp").write_text(
        "struct pair { long x, y; };\npair make();\nvoid use(long);\nvoid run(long plain)\n{\n"
        "\tauto [a, b] = make();\n\tuse(1);\n\tuse(a + b + plain);\n}\n")
    library = build(tmp_path / "bound.cpp", flags="-O2 -g -fPIC -shared -std=c++17")
    [caution] = answer(pp, library, "bound.cpp:7 a plain")["cautions"]
    assert "'a'" in caution["message"] and "structured binding" in caution["message"]


def test_an_unoptimised_register_variable_is_doubted(pp, build, tmp_path):
    """gcc gives the register of `first` to `second`, and DWARF names it for both."""
    (tmp_path / "reused.c").write_text(
        "void use(long);\nvoid run(long plain)\n{\n\tregister long first = plain + 1;\n"
        "\tuse(first);\n\tregister long second = plain + 2;\n\tuse(0);\n\tuse(second);\n}\n")
    library = build(tmp_path / "reused.c", flags="-O0 -g -fPIC -shared")
    [caution] = answer(pp, library, "reused.c:7 first plain")["cautions"]
    assert "'first'" in caution["message"] and caution["code"] == "unchecked"


SHARED_CALL = """void use(long);
short shared;
void run(int way, int other, int given, int kept)
{
    use(1);
    switch (way % 3) {
    case 0:
        use(2);
        other++;
        break;
    case 1:
        given = other;
        use(3);
        break;
    default:
        shared = other;
        use(4);
        break;
    }
    use(5);
    use(other);
}
"""


def test_an_assignment_that_went_with_a_shared_call(pp, build, tmp_path):
    (tmp_path / "ways.c").write_text(SHARED_CALL)
    library = build(tmp_path / "ways.c", flags="-Os -g -fPIC -shared")
    assert "line 12 assigns to it" in refusal(pp, library, "ways.c:20 given")
    assert not answer(pp, library, "ways.c:20 kept")["omitted"]


SLOT_IN_PIECES = """void use(long);
struct small { short first; unsigned char bits : 4; } __attribute__((packed));
static inline void both(long used, signed char a, short b, unsigned long c) { use(used); }
void run(long other, struct small record)
{
    for (int pass = 0; pass < 2; pass++)
        use(1);
    both(other, 0, (unsigned)record.first + (unsigned)(short)0xf494u, record.first);
    both(other, (unsigned)record.first - (unsigned)other, 0, (unsigned char)record.bits % 25);
    use(record.first);
}
"""


def test_a_piece_in_a_slot_that_nothing_fills(pp, build, tmp_path):
    (tmp_path / "piece.c").write_text(SLOT_IN_PIECES)
    library = build(tmp_path / "piece.c", arch="aarch64", flags="-Os -g -fPIC -shared")
    assert "optimized out" in refusal(pp, library, "piece.c:7 record.first")
    pp("trace", "-n", "--no-quirk", "gcc-unused-record", "-x", library, "piece.c:7 record.first")


def test_an_unread_struct_by_address_lasts_until_the_first_call(pp, build, tmp_path):
    (tmp_path / "unread.c").write_text(
        "struct large { long a, b, c; };\nvoid use(long);\nvoid run(long n, struct large unread)\n"
        "{\n\tuse(1);\n\tuse(n);\n}\n")
    library = build(tmp_path / "unread.c", arch="aarch64", flags="-O0 -g -fPIC -shared")
    # The AAPCS64 passes the copy's address as the second argument.
    assert "b=+8(%x1):s64" in pp("probe", "-x", library, "-D", "unread.c:5 unread.b").stdout
    assert "passed by address" in pp.refusal(library, "unread.c:6 unread.b")["message"]


FREE_ASSIGNMENT = """void use(long);
void run(int way)
{
    int length = 2;

    if (way) {
        use(1);
        length = 6;
    }
    use(length);
    use(3);
}
"""


def test_without_views_a_line_does_not_show_its_own_assignment(pp, build, tmp_path):
    (tmp_path / "own.c").write_text(FREE_ASSIGNMENT)
    library = build(tmp_path / "own.c", arch="riscv64", flags="-O2 -g -fPIC -shared")
    assert "already has what this line assigns" in refusal(pp, library, "own.c:8 length")
    assert "length=\\2:s32" in pp.definitions(library, "own.c:7 length")[0]


COUNTDOWN = """struct reader { long index, column, unread; };
int more(struct reader *);
void run(struct reader *reader, int width)
{
    do {
        if (!more(reader))
            return;
        reader->index += 3;
        reader->column = reader->column * reader->index + 1;
        reader->unread = reader->unread * reader->column - 3;
    } while (--width);
}
"""


def test_a_loops_test_that_is_lifted_above_its_body(pp, build, tmp_path):
    (tmp_path / "down.c").write_text(COUNTDOWN)
    library = build(tmp_path / "down.c", arch="aarch64", cc="clang", flags="-O2 -g -fPIC -shared")
    assert "line 11 assigns" in refusal(pp, library, "down.c:10 width")
    assert not answer(pp, library, "down.c:6 width")["omitted"]


SCHEDULED = """struct stream { int mode, traces; unsigned short lens[320]; };
void use(long), take(unsigned long, unsigned, unsigned, unsigned), *allocate(void);
int enable(struct stream *stream)
{
    int enabled = 0;

    if (stream->mode)
        __builtin_abort();
    enabled = stream->traces = 1;
    return enabled;
}
static inline void refill(long *count) { *count = (long)allocate(); use(*count); }
void lend_later(int passes)
{
    long count = 0;

    for (int pass = 0; pass < passes; pass++) {
        use(1);
        refill(&count);
    }
}
#define DROP(n) do { hold >>= (n); bits >>= (n); } while (0)
void drop_early(struct stream *stream, unsigned long hold, unsigned bits, unsigned have)
{
    while (allocate()) {
        unsigned length = stream->lens[have - 1];
        unsigned copy = 3 + (length & 3);
        DROP(2);
        take(hold, bits, length, copy);
    }
}
"""


@pytest.fixture
def scheduled(build, tmp_path):
    (tmp_path / "moved.c").write_text(SCHEDULED)
    return lambda abi: build(tmp_path / "moved.c", arch=abi, cc="clang",
                             flags="-O2 -g -fPIC -shared")


def test_an_assignment_that_ends_after_the_next_line_starts(pp, scheduled):
    assert "misses the assignment on line 9" in refusal(
        pp, scheduled("aarch64"), "moved.c:10 enabled")


def test_a_constant_whose_address_a_loop_passes_on_later(pp, scheduled):
    [caution] = answer(pp, scheduled("aarch64"), "moved.c:18 count")["cautions"]
    assert "passed on its address" in caution["message"]


@pytest.mark.parametrize("abi", ["aarch64", "ppc64le"])
def test_a_macros_assignment_that_is_lifted_above_a_line(pp, scheduled, abi):
    assert "line 28 assigns" in refusal(pp, scheduled(abi), "moved.c:27 bits")
    assert not answer(pp, scheduled(abi), "moved.c:26 bits")["omitted"]


SHARED_STORE = """struct item { int type, value; };
struct input { long offset; const char *text; };
int starts(struct input *, int);
int parse(struct item *item, struct input *input)
{
    if (starts(input, 1)) {
        item->type = 4;
        input->offset += 4;
        return 1;
    }
    if (starts(input, 2)) {
        item->type = 2;
        item->value = 1;
        input->offset += 4;
        return 1;
    }
    return 0;
}
"""


@pytest.mark.parametrize("abi", ["aarch64", "s390x"])
def test_a_store_that_two_branches_jump_to(pp, build, tmp_path, abi):
    (tmp_path / "tail.c").write_text(SHARED_STORE)
    library = build(tmp_path / "tail.c", arch=abi, flags="-O2 -g -fPIC -shared")
    assert "store to it past" in refusal(pp, library, "tail.c:15 input->offset")
    assert not answer(pp, library, "tail.c:12 item->value")["omitted"]


DROPPED_STORE = """struct state { int block; long size; char mode; };
void use(long);
static void next_block(struct state *state) { state->block++; }
void start(struct state *state, long size)
{
    state->block = 0;
    state->size = size;
    state->mode = 2;
    next_block(state);
    use(1);
    use(state->size);
}
"""


@pytest.mark.parametrize("cc", ["gcc", "clang"])
def test_a_members_store_that_was_dropped_for_a_later_one(pp, build, tmp_path, cc):
    (tmp_path / "later.c").write_text(DROPPED_STORE)
    library = build(tmp_path / "later.c", cc=cc, flags="-O2 -g -fPIC -shared")
    assert "line 6's store to it past" in refusal(pp, library, "later.c:7 state->block")
    assert not answer(pp, library, "later.c:11 state->block")["omitted"]


def test_a_store_to_a_threads_variable_ahead_of_its_line(pp, build, tmp_path):
    (tmp_path / "own.c").write_text(
        "long draw(void);\nvoid use(long);\n__thread char mine;\nvoid run(long given)\n{\n"
        "\tlong drawn = draw();\n\tmine = given ^ 96;\n\tuse(1);\n\tuse(drawn);\n\tuse(2);\n}\n")
    library = build(tmp_path / "own.c", flags="-O2 -g -fno-PIE -no-pie -nostartfiles "
                                              "-Wl,-e,run,--unresolved-symbols=ignore-all")
    assert "line 7's store to it" in refusal(pp, library, "own.c:7 mine")
    assert not answer(pp, library, "own.c:9 mine")["omitted"]


REUSED_ADDRESS = """struct large { long a, b, c; };
void use(long);
#define PARAMETERS long a, long b, struct large unread, long d, _Bool e, unsigned f, long g, \\
    unsigned h, unsigned char passes
void run(PARAMETERS)
{
    use(1);
}
void repeat(PARAMETERS)
{
    do
        use(1);
    while (passes--);
}
"""


def test_an_unread_structs_register_that_the_prologue_reuses(pp, build, tmp_path):
    """The RISC-V psABI passes the copy's address in a2. A loop keeps the probe at the entry."""
    (tmp_path / "reused.c").write_text(REUSED_ADDRESS)
    library = build(tmp_path / "reused.c", arch="riscv64", flags="-O0 -g -fPIC -shared")
    [entry] = pp.definitions(library, "repeat")
    assert pp.definitions(library, "repeat unread.b") == [f"{entry} b=+8(%a2):s64"]
    assert "passed by address" in pp.refusal(library, "run unread.b")["message"]
    assert not answer(pp, library, "run unread.b")["omitted"]
