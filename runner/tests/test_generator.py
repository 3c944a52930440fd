"""The generator and what surrounds it, as far as no guest is needed."""

import json
import re
from dataclasses import replace

import pytest
from generator import generate
from generator.program import Node, Program, Site, Value

from probeproof_runner.distro.guests import GUESTS, Tools
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.generated.campaign import NO_CPP, tasks_by_program
from probeproof_runner.generated.review import review
from probeproof_runner.generated.samples import LINKS, Build, choose_build, for_cpp, record
from probeproof_runner.generated.saved import as_fired, save_case
from probeproof_runner.generated.totals import count_values
from probeproof_runner.generated.trials import (Comparison, Outcome, _set_conditions_aside,
                                                _wrong_columns, tasks_of)
from probeproof_runner.grade.cases import load_checks
from probeproof_runner.grade.hits import Leeway
from probeproof_runner.grade.known import apply_known, load_known
from probeproof_runner.grade.resolver import Answer, Refusal
from probeproof_runner.grade.results import Result
from probeproof_runner.guest.records import parse_records
from probeproof_runner.host.placeholders import expand
from probeproof_runner.host.subjects import build
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.paths import CASES, probeproof
from probeproof_runner.util.process import output

PLAIN = Build("gcc", ("-O0",), False)
SHARED = LINKS["shared"]


def result(name="generated/p0-line1/gcc-O2", arch="x86_64", output="tracefs", **fields):
    return Result(name, "generated", "p0", "gcc-O2", arch, "bookworm", output, **fields)


@pytest.fixture(scope="module")
def sample():
    return one_group(generate(1, 0))


def one_group(program):
    """It builds quickly."""
    calls = [node.number for node in program.nodes() if node.text.startswith("total = total")]
    return record("p0", program.without(calls[1:]))


def one_value(sample, build):
    task = next(task for task in tasks_of(sample, build)
                if task.site.kind == "line" and task.site.function.startswith("group")
                and "v1" in [value.fetch for value in task.site.values])
    value = next(value for value in task.site.values if value.fetch == "v1")
    return replace(task, site=replace(task.site, values=(value,)))


def test_the_seed_decides_the_program():
    assert generate(1, 0).source() == generate(1, 0).source() != generate(2, 0).source()


def test_the_probed_source_records_nothing_at_its_sites():
    program = generate(1, 0)
    assert "subject_record" not in program.source()
    assert program.source(recording=True).count("subject_record") >= len(program.sites()) > 50


def test_undefined_behaviour_is_an_error():
    body = (Node(2, "volatile int most = 2147483647;"), Node(3, "consume(most + 1);"))
    with pytest.raises(RunnerError, match="signed integer overflow"):
        record("p0", Program((Node(1, "void run_generated(void)\n", body=body),)))


@pytest.mark.parametrize("step", [3, 7, 20])
def test_a_program_that_lost_parts_is_still_valid(sample, step):
    inner = [node.number for function in sample.program.definitions for node in function.body or ()]
    smaller = sample.program.without(inner[::step])
    assert len(smaller.source()) < len(sample.program.source())
    assert "end" in record("p0", smaller).records


def test_a_cpp_program_that_lost_parts_is_still_valid():
    program = one_group(generate(1, 1)).program
    smaller = program.without([node.number for node in program.nodes()][::9])
    assert len(smaller.source()) < len(program.source()) and "end" in record("p1", smaller).records


def test_the_programs_hold_what_is_hard():
    text = "".join(text for number in range(6) for text in generate(1, number).files().values())
    for pattern in (r"^\t+\w+ = [^\n]*; /\* @line", r"i0 < 3;", r"switch \(", r"goto start",
                    r"^extern \w+ global", r"^static __attribute__\(\(used", r"^\tdo \{",
                    r"virtual ~", r"delete v", r"throw \(", r"catch \(", r"^template", r"= \[&"):
        assert re.search(pattern, text, re.MULTILINE), pattern


def test_builds_cover_every_option():
    builds = [choose_build(Kernel.default(arch), 1, number)
              for arch in GUESTS for number in range(10)]
    assert len({(each.compiler, each.flags[0]) for each in builds[:10]}) == 10
    assert {flag for each in builds for flag in each.flags} >= {
        "-flto", "-gdwarf-4", "-gdwarf-5", "-pie", "-no-pie", "-static", "-fPIC"}


def test_cpp_is_skipped_with_a_reason_where_nothing_links_it():
    kernel = Kernel.default("x86_64")
    assert for_cpp(kernel.guest, PLAIN).compiler == "gcc"
    lacking = replace(kernel, tools=Tools((("gcc", "gcc -nostdlib"), ("clang", "clang -nostdlib"))))
    (tasks,) = tasks_by_program(lacking, 1, 2, ["p1"])
    assert {task.check().skip for task in tasks} == {NO_CPP}


def test_a_value_counts_once_and_under_its_worst_outcome():
    assert count_values([
        result(values={"a": "right", "b": "computed-value", "c": "right", "d": "entry-value"}),
        result(output="bpf", values={"a": "right", "b": "right", "d": "entry-value"}),
        result("generated/p0-line1/gcc-O2/c", output="bpf", values={"c": "wrong"}),
        result("generated/p0-line1/gcc-O2/e", values={"e": "wrong"}, known="compiler"),
        result(arch="arm", values={"a": "right"}),
    ]) == {"right": 3, "wrong": 1, "compiler": 1, "entry-value": 1}


def test_only_what_gdb_confirms_is_the_compilers():
    results = [result(verdict="wrong", gdb_confirms=True), result(verdict="wrong", gdb_agrees=True),
               result(verdict="miscounted"), result(verdict="right", passed=True)]
    apply_known(load_known(CASES / "known.toml"), results, must_fail=True)
    assert [(each.passed, each.known) for each in results] == [
        (True, "compiler"), (False, ""), (False, ""), (True, "")]


@pytest.mark.parametrize("arch, flags, shared", [
    ("x86_64", SHARED, True), ("i386", ("-fPIE", "-pie"), False),
    ("aarch64", ("-static",), False), ("arm", SHARED, True), ("ppc64le", SHARED, True),
    ("s390x", ("-fPIE", "-pie"), False), ("riscv64", ("-no-pie",), False)])
def test_gdb_sides_with_the_debug_information(sample, arch, flags, shared):
    task, guest = one_value(sample, Build("gcc", ("-O0", *flags), shared)), GUESTS[arch]
    built = build(task.subject, guest)
    file = built.library or built.program
    definitions = output([probeproof(), "probe", "-x", file, "--target-path", "/subject", "-D",
                          expand(task.site.point, task.subject, guest, file)]).splitlines()
    held = [[hit["v1"]] for hit in sample.records[task.site.label]]
    other = [[value + 1] for value, in held]
    misread, misdescribed = (
        result(verdict="wrong", definitions=definitions, expected=expected, seen=seen,
               values={"v1": "wrong"})
        for expected, seen in ((held, other), (other, held)))
    review(guest, [Outcome(task, misread), Outcome(task, misdescribed)])
    assert f"gdb reads {held[0][0]}, {held[1][0]}" in misread.message
    assert (misread.gdb_confirms, misdescribed.gdb_confirms) == (False, True)


@pytest.mark.parametrize("left_out, verdict", [("the line", "refused"), ("main", "miscounted")])
def test_gdb_counts_the_hits_of_a_site_that_was_left_out(sample, left_out, verdict):
    task, guest = one_value(sample, PLAIN), GUESTS["x86_64"]
    file = build(task.subject, guest).program
    point = expand(task.site.point, task.subject, guest, file) if left_out != "main" else left_out
    answer = output([probeproof(), "probe", "--json", "-x", file, "-D", point])
    (spec,) = json.loads(answer)["specs"]
    omission = Refusal("no-line", "", "site", "", int(spec["events"][0]["sites"][0]["address"], 16))
    silent = result(verdict="refused", passed=True, expected=[[1], [2]], seen=[])
    review(guest, [Outcome(task, silent, Answer(refusals=(omission,)))])
    assert (silent.verdict, silent.passed) == (verdict, verdict == "refused")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("text, passed", [("(void)0;", True), ("consume(1);", False)])
def test_an_unoptimised_line_may_be_refused_only_if_it_has_no_row(compiler, text, passed):
    line = Node(1, text, site=Site("line1", "line", "run_generated", ()))
    lone = record("p0", Program((Node(2, "void run_generated(void)\n", body=(line,)),)))
    (task,) = tasks_of(lone, Build(compiler, ("-O0", "-gdwarf-5"), False))
    refused = result(verdict="refused", reason="no-line")
    review(GUESTS["x86_64"], [Outcome(task, refused)])
    assert refused.passed == passed


def test_a_saved_case_holds_its_records(sample, tmp_path):
    task, guest = one_value(sample, PLAIN), GUESTS["x86_64"]
    save_case(task, "x86_64", tmp_path / "saved")
    (check,) = load_checks([tmp_path], guest)
    assert not check.skip and load_checks([tmp_path], GUESTS["arm"])[0].skip
    assert re.fullmatch(r"generated/saved/gcc-O0/v1", check.id)
    records = parse_records(output([build(check.subject, guest).program]))
    assert records[check.hits] == [{"v1": hit["v1"]} for hit in sample.records[check.hits]]


@pytest.mark.parametrize("verdict, spec, kept", [
    ("wrong", "f a3=v1", ["v1"]), ("miscounted", "f", []), ("refused", "f", ["v1"])])
def test_a_saved_case_asks_only_for_what_was_fired(sample, verdict, spec, kept):
    task = one_value(sample, Build("gcc", ("-O0",), False))
    saved = as_fired(Outcome(task, result(verdict=verdict, spec=spec)))
    assert [value.fetch for value in saved.site.values] == kept


def misread_as(seen, statements, variable, comparison=None):
    """Reviews a made-up wrong result, as if the DWARF that gives `seen` were at fault."""
    site = Site("line3", "line", "run_generated", (Value(variable, variable),))
    body = (Node(1, 'char one[] = "1", *words[] = { one, one }; subject_start(2, words);'),
            Node(2, statements[0]), Node(3, "consume(2);", site=site), Node(4, statements[1]))
    lone = record("p0", Program((Node(5, "void run_generated(void)\n", body=body),)))
    (task,) = tasks_of(lone, Build("clang", ("-O2", "-gdwarf-5"), False))
    guest = GUESTS["x86_64"]
    file = build(task.subject, guest).program
    definitions = output([probeproof(), "probe", "-x", file, "--target-path", "/subject", "-D",
                          expand(task.site.point, task.subject, guest, file)]).splitlines()
    wrong = result(verdict="wrong", definitions=definitions, expected=[[1]] * len(seen),
                   seen=[[each] for each in seen], values={variable: "wrong"})
    review(guest, [Outcome(replace(task, comparison=comparison), wrong)])
    return wrong


@pytest.mark.parametrize("seen, confirmed", [(42, True), (43, False)])
def test_gdb_reads_a_twin_where_clang_mixes_types(seen, confirmed):
    wrong = misread_as([seen], (
        "volatile long k = 14; long wide = k; int y = (int)wide * 3; consume(1);",
        "consume(wide); (void)y;"), "y")
    assert "gdb reads nothing" in wrong.message and wrong.gdb_confirms == confirmed


@pytest.mark.parametrize("seen, verdict", [(6, "undecided"), (7, "wrong")])
def test_a_value_that_gdb_reads_only_without_types_is_not_the_compilers(seen, verdict):
    """DWARF 4 has no way to cut `wide`, so the twin shifts its high bits in."""
    wrong = misread_as([seen], (
        "volatile long k = 0x500000060; long wide = k; unsigned y = (unsigned)wide >> 4; "
        "consume(1);", "consume(wide); (void)y;"), "y")
    assert (wrong.verdict, wrong.gdb_confirms) == (verdict, False)


@pytest.mark.parametrize("least, confirmed", [(2, True), (1, False)])
def test_gdb_is_compared_at_the_hits_that_a_condition_lets_through(least, confirmed):
    wrong = misread_as([2, 3], ("for (volatile int i = 0; i < 4; i++) {", "}"), "i",
                       Comparison("i", ">=", least))
    assert wrong.gdb_confirms == confirmed


def test_a_condition_on_a_wrong_value_is_not_counted(sample):
    task = one_value(sample, PLAIN)
    plain = Outcome(task, result(verdict="wrong", values={"v1": "wrong"}))
    conditional = Outcome(replace(task, comparison=Comparison("v1", ">", 0)),
                          result(verdict="refused", passed=True, expected=[[1], [2]], seen=[]),
                          Answer(refusals=(Refusal("optimized-out", "", "site", "", 1),)))
    _set_conditions_aside([plain, conditional])
    review(GUESTS["x86_64"], [conditional])
    assert conditional.result.verdict == "skipped"


def test_a_wrong_column_is_found_among_surplus_hits():
    """Alone, the last column would fit the hits that lack it."""
    wrong = result(expected=[[1, 5, 10], [2, 6, 20]], seen=[[1, 5, 10], [2, 6, 99], [3, 7, None]])
    assert _wrong_columns(wrong, Leeway(surplus=frozenset(range(3)))) == [2]
