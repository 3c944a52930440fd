"""-F, -L and -V: perf's formats, and that -D takes whatever they offer."""

import re
import shutil

import pytest
from offline import FIXTURES, line_of, tool

SOURCE = FIXTURES / "command/walk.c"
WALK = line_of(SOURCE, "int walk(")
CALL = line_of(SOURCE, "the call") - WALK


@pytest.fixture
def walk(build):
    return build(SOURCE)


@pytest.fixture
def names(build):
    script = FIXTURES / "command/names.map"
    return build("command/names.cc", cc="g++",
                 flags=["-O0", "-g", "-shared", "-fPIC", f"-Wl,--version-script={script}"])


def show(pp, program, *args):
    return pp("probe", "-x", program, *args).stdout.splitlines()


def define_all(pp, program, specs):
    options = [word for spec in specs for word in ("-D", spec)]
    return pp.json("probe", "-x", program, *options)["specs"]


def test_functions_are_sorted_and_filtered(pp, walk):
    listed = show(pp, walk, "-F")
    assert listed == sorted(set(listed))
    assert {"main", "visit", "walk"} <= set(listed)
    assert not {"_reserved", "total", "square"} & set(listed)
    assert show(pp, walk, "-F", "_res*") == ["_reserved"]
    assert show(pp, walk, "--funcs=(w* | v*) & !*t") == ["walk"]
    assert show(pp, walk, "-F", "--filter", "walk", "--filter", "main") == ["main", "walk"]
    assert pp.json("probe", "-x", walk, "-F", "wal?")["functions"] == ["walk"]
    assert pp.error("probe", "-x", walk, "-F", "a&", code=2)["reason"] == "bad-spec"


def test_functions_are_demangled_and_versioned(pp, names):
    assert show(pp, names, "-F", "*scale*") == ["geo::scale"]
    assert show(pp, names, "-vF", "*scale*") == ["geo::scale(int)", "geo::scale(int, char*)"]
    assert show(pp, names, "--no-demangle", "-F", "*scale*") == ["_ZN3geo5scaleEi",
                                                                 "_ZN3geo5scaleEiPc"]
    assert show(pp, names, "-F", "open_door") == ["open_door", "open_door@V1", "open_door@@V2"]


@pytest.mark.parametrize("flags", [[], ["-v"], ["--no-demangle"]])
@pytest.mark.parametrize("strip", [False, True])
def test_whatever_is_listed_is_accepted_as_typed(pp, names, tmp_path, flags, strip):
    if strip:
        tool("x86_64", "objcopy", "--strip-debug", names, tmp_path / "names")
        names = tmp_path / "names"
    listed = show(pp, names, *flags, "-F", "*geo* | *hidden* | open_* | *.Point | main.*")
    assert len(listed) >= 19
    answers = define_all(pp, names, listed)
    if flags:
        places = [[site["address"] for event in answer["events"] for site in event["sites"]]
                  for name, answer in zip(listed, answers) if not name.startswith("open_door")]
        assert all(len(each) == 1 for each in places)
        assert len({each[0] for each in places}) == len(places)


def test_function_of_a_unit_built_with_lto(pp, build):
    plain = build(SOURCE, flags="-O2 -g -c", name="walk.o")
    program = build("command/other_unit.c", plain, flags="-O2 -g -flto")
    assert show(pp, program, "-F", "elsewhere") == ["elsewhere"]
    assert pp.definitions(program, "elsewhere count")[0].endswith(" count=%di:s32")


def numbers(listing):
    return [int(line[:7]) for line in listing[1:] if line[:7].strip()]


def test_lines_of_a_function(pp, walk):
    listing = show(pp, walk, "-L", "walk")
    source = SOURCE.read_text().splitlines()
    assert listing[0] == f"<walk@{SOURCE}:0>"
    assert [line[9:] for line in listing[1:]] == source[WALK - 1:][:len(listing) - 1]
    assert f"{CALL:7}  {source[WALK + CALL - 1]}" in listing
    assert line_of(SOURCE, "Nothing to probe") - WALK not in numbers(listing)
    assert len(listing) - 1 == numbers(listing)[-1] + 4


def test_line_ranges(pp, walk):
    whole = show(pp, walk, "-L", "walk")
    part = [f"<walk@{SOURCE}:{CALL - 1}>", *whole[CALL:CALL + 3]]
    assert show(pp, walk, "-L", f"walk:{CALL - 1}+3") == part
    assert show(pp, walk, "-L", f"walk@walk.c:{CALL - 1}-{CALL + 1}") == part
    by_file = show(pp, walk, "-L", f"walk.c:{WALK + CALL}+1")
    assert (by_file[0], numbers(by_file)) == (f"<{SOURCE}:{WALK + CALL}>", [WALK + CALL])
    assert pp.error("probe", "-x", walk, "-L", "walk:900")["reason"] == "no-line"
    assert pp.error("probe", "-x", walk, "-L", "walk:foo", code=2)["reason"] == "bad-spec"


@pytest.mark.parametrize("cc, flags", [("gcc", "-O0 -g"), ("gcc", "-O2 -g"), ("clang", "-O2 -g")])
def test_every_numbered_line_can_be_probed(pp, build, cc, flags):
    program = build(SOURCE, cc=cc, flags=flags)
    for subject in "walk", "square", "walk.c":
        lines = pp.json("probe", "-x", program, "-L", subject)["lines"]
        assert [line["number"] for line in lines] == numbers(show(pp, program, "-L", subject))
        define_all(pp, program, [f"{subject}:{line['number']}" for line in lines])


def test_lines_without_the_source_and_with_it_elsewhere(pp, build, walk, tmp_path):
    program = build(SOURCE, flags=["-O2", "-g", f"-fdebug-prefix-map={FIXTURES}=/gone/tree"])
    done = pp("probe", "-x", program, "-L", "walk")
    assert numbers(done.stdout.splitlines()) == numbers(show(pp, walk, "-L", "walk"))
    assert "/gone/tree/command/walk.c" in done.stderr and "-s DIR" in done.stderr

    (tmp_path / "command").mkdir()
    saved = shutil.copy(SOURCE, tmp_path / "command")
    with open(saved, "wb") as file:
        file.write(SOURCE.read_bytes().replace(b"\n", b"\r\n").replace(b"the call", b"\x1b[2J"))
    assert show(pp, program, "-s", tmp_path, "-L", "walk")[1:] == [
        line.replace("the call", r"\x1b[2J") for line in show(pp, walk, "-L", "walk")[1:]]
    assert pp.sites(program, "walk;sum+=visit*", "-s", tmp_path) == \
        pp.sites(program, f"walk=walk:{CALL}")


def test_variables(pp, walk):
    done = pp("probe", "-x", walk, "-V", "walk", "--filter", "head | limit | scale")
    assert done.stdout.splitlines() == ["Available variables at walk", "\t@<walk+0>",
                                        "\t\tlong unsigned int\tlimit", "\t\tstruct node*\thead"]
    assert "--range marks them" in done.stderr
    assert "[float-register]" in pp("probe", "-x", walk, "-vV", "walk").stderr
    assert show(pp, walk, "-V", "walk", "--filter", "none")[2] == "\t\t(No matched variables)"
    assert pp.error("probe", "-x", walk, "-V", "walk head", code=2)["reason"] == "bad-spec"


def test_variables_are_under_the_demangled_name(pp, names):
    assert show(pp, names, "-V", "scale(int)")[1].startswith("\t@<geo::scale+")
    assert "@<_ZN3geo5scaleEi+" in show(pp, names, "--no-demangle", "-V", "scale(int)")[1]


def test_variables_with_ranges_and_externs(pp, walk):
    listing = "\n".join(show(pp, walk, "-V", "walk", "--range", "--externs")) + "\n"
    assert re.search(r"\t\t\[VAL\]\tstruct node\*\thead\t@<walk\+\[0-\d+(,\d+-\d+)*\]>\n", listing)
    assert "\t\t[INV]\tdouble\tscale\t@<" in listing
    assert "\t\t[EXT]\tint\ttotal\n" in listing
    assert "total" not in "".join(show(pp, walk, "-V", "walk", "--range"))


def test_aggregates_are_listed_by_their_parts(pp, walk):
    listing = show(pp, walk, "-V", f"walk:{CALL}", "--externs")
    assert {"\t\tint\tfirst.weight", "\t\tchar*\tfirst.label",
            "\t\tlong int\tbuckets[0]"} <= set(listing)


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2 -g"])
def test_a_variable_is_marked_fetchable_exactly_if_it_is(pp, build, arch, flags):
    program = build(SOURCE, arch=arch, flags=flags)
    points = ["walk", f"walk:{CALL}", "square", "visit%return"]
    options = [word for point in points for word in ("-V", point)]
    marked, unmarked = {}, {}
    for point in pp.json("probe", "-x", program, "--externs", *options)["points"]:
        for site in point["sites"]:
            for variable in site["variables"]:
                spec = f"{point['point']} v={variable['name']}"
                (marked if variable["fetchable"] else unmarked).setdefault(spec, set()).add(
                    site["address"])
    assert "walk v=limit" in marked
    for answer in define_all(pp, program, marked):
        assert marked[answer["spec"]] == {site["address"] for event in answer["events"]
                                          for site in event["sites"] if event["args"]}
    for spec in unmarked.keys() - marked.keys():
        pp.refusal(program, spec)


def test_llvm_lines_without_a_statement_mark_are_listed_and_probed(pp, build, arch, tmp_path):
    """Whatever this clang marks, its code must give the same sites with no mark in a body."""
    source = FIXTURES / "live/unmarked.c"
    text = build(source, arch=arch, cc="clang", flags="-O2 -g -fPIC -S", name="as.s").read_text()
    lines = [line_of(source, f"@{name} ") for name in ("call", "operand", "inlined")]

    def assemble(name, marked):
        def mark(row):
            is_stmt = marked or int(row[2]) not in lines
            return f"{row[1]} is_stmt {int(is_stmt and row[2] != '0')}"

        plain = re.sub(r" is_stmt [01]", "", text)
        (tmp_path / name).write_text(re.sub(r"(\.loc\s+\d+ (\d+) \d+)", mark, plain))
        return build(tmp_path / name, arch=arch, cc="clang", flags="-shared -nostdlib")

    marked, unmarked = assemble("marked.s", True), assemble("unmarked.s", False)
    rows = tool(arch, "readelf", "-wL", unmarked)
    listed = pp.json("probe", "-x", unmarked, "-L", "unmarked.c")["lines"]
    for line, copies in zip(lines, (1, 1, 2)):
        assert re.search(rf" {line} +0x", rows) and not re.search(rf" {line} +0x.* x\n", rows)
        assert line in [each["line"] for each in listed]
        before, after = ([site["address"] for site in pp.sites(program, f"unmarked.c:{line}")]
                         for program in (marked, unmarked))
        assert before == after and len(after) == copies
