"""The case file format."""

import re

import pytest

from probeproof_runner.distro.guests import ALL_GUESTS, GUESTS
from probeproof_runner.grade.cases import has_everything, load_checks
from probeproof_runner.guest import abilities
from probeproof_runner.host.placeholders import expand
from probeproof_runner.host.subjects import build
from probeproof_runner.util.errors import UsageError
from probeproof_runner.util.paths import CASES, ROOT

SOURCE = "void f(void) /* @start */\n{\n\n\tg(); // @call\n}\n"
CASE = """schema = 1
sources = ["mine.c"]

[[case]]
name = "first"
point = "f:{line:call-start}"
hits = "f"
values = ["a[1]", { fetch = "x=b", expect = { x = "b" } }]
ordinary = true
on.arm.skip = "why not"
"""


@pytest.fixture
def load(tmp_path):
    def load(text=CASE, arch="x86_64", only=(), source=SOURCE, has=has_everything,
             output="tracefs"):
        (tmp_path / "mine.c").write_bytes(source.encode())
        (tmp_path / "topic.toml").write_bytes(text.encode(errors="surrogateescape"))
        return load_checks([tmp_path], GUESTS[arch], only, has, output)
    return load


def test_each_value_of_each_build_is_a_check(load):
    assert [check.id for check in load()] == [
        f"topic/first/{build}/{value}" for build in ("gcc-O0", "gcc-O2", "clang-O2")
        for value in ("a[1]", "x=b")]


def test_only_optimised_builds_excuse_refusals(load):
    assert ["optimized-out" in check.may_refuse for check in load()[::2]] == [False, True, True]
    assert not any(check.may_refuse for check in load(CASE + "required = true\n"))


def test_an_architecture_overrides_keys(load):
    assert (load()[0].skip, load(arch="arm")[0].skip) == ("", "why not")


def test_an_output_has_the_last_word(load):
    text = CASE + 'without."readme:new".refuse = "not-entry"\nthrough.trace.refuse = ""\n'
    assert [load(text, has=lambda *_: False, output=output)[0].refuse
            for output in ("tracefs", "bpf", "trace")] == ["not-entry", "not-entry", ""]


def test_each_condition_is_a_check_that_only_trace_takes(load):
    checks = load(CASE + 'conditions = ["b > 0", { test = "!b", expect = "none" }]\n')[:4]
    assert [check.request for check in checks] == [
        "a[1] if b > 0", "a[1] if !b", "x=b if b > 0", "x=b if !b"]
    assert all(check.trace_only for check in checks) and not load()[0].trace_only


def test_a_lacking_ability_overrides_keys_for_the_builds_that_lack_it(load):
    text = CASE.replace("\n\n", '\nwithout."compiles:-fnew".skip = "old"\n\n', 1)
    checks = load(text + 'without."readme:new".refuse = "kernel-feature"\n',
                  has=lambda ability, subject: (ability, subject.compiler) == ("compiles:-fnew",
                                                                               "gcc"))
    assert [(check.skip, check.refuse) for check in checks[::2]] == [
        ("", "kernel-feature"), ("", "kernel-feature"), ("old", "")]


@pytest.mark.parametrize("options", [{"only": ["other"]}, {"arch": "arm"}])
def test_no_ability_is_asked_for_what_will_not_run(load, options):
    load(CASE + 'without."readme:a".skip = "b"', has=lambda *_: pytest.fail("asked"), **options)


@pytest.mark.arches("aarch64")
@pytest.mark.parametrize("ability, present", [
    ("readme:kprobe_events", True), ("readme:no such text", False),
    ("symbol:vfs_read", True), ("symbol:vfs_rea", False),
    ("accepts:p vfs_read", True), ("accepts:p vfs_read '$(x)", False),
    ("compiles:-fPIC", True), ("compiles:-fno-such-flag", False)])
def test_abilities(load, kernel, ability, present):
    assert abilities.has(kernel, ability, load()[0].subject) == present


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markers_give_lines(load, ending):
    check = load(source=SOURCE.replace("\n", ending))[0]
    assert expand(check.point + " {line:call}", check.subject, GUESTS["arm"], None) == "f:3 4"


def test_files_as_other_editors_save_them(load):
    assert load("\ufeff\r\n" + CASE.replace("\n", "  \r\n\r\n").rstrip()) == load()


@pytest.mark.parametrize("pattern, count", [
    ("topic", 6), ("first", 6), ("topic/first/gcc-O0", 2), ("topic/first/gcc-O0/a[1]", 1),
    ("*/clang-*", 2), ("fir", 0)])
def test_selection(load, pattern, count):
    assert len(load(only=[pattern])) == count


@pytest.mark.parametrize("old, new, complaint", [
    ("schema = 1", 'schema = 1\nargs = ["a\\nb"]', "key 'args': may hold no tab or newline"),
    ("schema = 1", 'schema = 1\ncflags = ["a\\u0000"]', "key 'cflags': holds a NUL"),
    ("schema = 1", "", "key 'schema': must be 1, and is missing"),
    ("schema = 1", "schema = 2", "key 'schema': must be 1"),
    ("schema = 1", "schema = ", "line 1"),
    ("schema = 1", "schema = 1 # \udcff", "can't decode"),
    ("hits =", "hist =", "case 'first': key 'hist': unknown key; did you mean 'hits'?"),
    ('hits = "f"', "", "key 'hits': is missing"),
    ('hits = "f"', 'hits = "f"\ntarget = "kernel"', "key 'target': 'kernel' is unknown"),
    ('hits = "f"', 'hits = "f"\nbuilds = [""]', "key 'builds': '' is not a compiler"),
    ("ordinary = true", "ordinary = 1", "key 'ordinary': must be true or false"),
    ("mine.c", "gone.c", "key 'sources': 'gone.c' is neither in"),
    ("call-start", "gone", "key 'point': the sources have 0 comments '@gone'"),
    ("{line:", "{lines:", "key 'point': {lines:call-start} is not"),
    ("on.arm", "on.mips", "key 'mips': unknown key"),
    ("arm.skip", "arm.skpi", "on.arm: key 'skpi'"),
    ("on.arm", 'without."redme:x"', "key 'without': 'redme' is unknown; did you mean 'readme'?"),
    ("on.arm.skip", 'without."readme:x".skpi', "without.'readme:x': key 'skpi'"),
    ('on.arm.skip = "why not"', 'without."readme:x".point = "{line:gone}"', "0 comments '@gone'"),
    ("on.arm", "through.perf", "through: key 'perf': unknown key"),
    ("expect =", 'whole = "b", expect =', "key 'whole': cannot go with 'expect'"),
    ("ordinary = true", 'conditions = [{ test = "b" }]', "conditions: key 'expect': is missing"),
    ("expect =", "expected =", "values: key 'expected'"),
    ('"a[1]"', '"a[1]", "a[1]"', "is already defined"),
])
def test_a_mistake_names_file_key_and_cause(load, old, new, complaint):
    with pytest.raises(UsageError) as error:
        load(CASE.replace(old, new))
    assert "topic.toml" in str(error.value) and complaint in str(error.value)


def test_a_directory_without_cases_is_an_error(tmp_path):
    with pytest.raises(UsageError, match="no case files"):
        load_checks([tmp_path], GUESTS["arm"])


@pytest.mark.parametrize("arch", ALL_GUESTS)
def test_built_in_cases_load(arch):
    checks = load_checks([CASES / "live", CASES / "kernel"], ALL_GUESTS[arch])
    assert {check.target for check in checks} == {"program", "library", "kallsyms", "vmlinux",
                                                  "raw"}


def test_the_documented_example_builds(tmp_path):
    blocks = re.findall(r"`(area\.\w+)`:\n\n```\w+\n(.*?)```",
                        (ROOT / "docs" / "cases.md").read_text(), re.DOTALL)
    for name, text in blocks:
        (tmp_path / name).write_text(text)
    checks = load_checks([tmp_path], GUESTS["s390x"])
    assert len(checks) == 9 and "area/at-entry/gcc-O2/width" in [check.id for check in checks]
    assert build(checks[0].subject, GUESTS["s390x"]).program.is_file()
