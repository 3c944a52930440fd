"""`probe`'s options: perf's flags, how they combine, and the targets that they choose."""

import itertools
import json
import os
import re
import shutil

import pytest

COMMANDS = {"-a": ["f"], "-D": ["f"], "-d": ["f"], "-l": [], "-L": ["f"], "-V": ["f"], "-F": []}


@pytest.fixture
def walk(build):
    return build("command/walk.c")


@pytest.fixture
def kallsyms(tmp_path):
    path = tmp_path / "kallsyms"
    path.write_text("ffffffff81000000 T _text\n"
                    "ffffffff81000000 T _stext\n"
                    "ffffffff81000100 T vfs_read\n"
                    "ffffffff81000200 T vfs_write\n"
                    "ffffffff81000300 T _etext\n"
                    "ffffffffc0000000 t pcm_open\t[snd_pcm]\n"
                    "ffffffffc0000100 t pcm_close\t[snd_pcm]\n")
    return ["--arch", "x86_64", "--kallsyms", path]


def events(done):
    return [line.split()[0] for line in done.stdout.splitlines()]


def test_every_command_has_help_with_an_example(pp):
    for command in re.findall(r"^  probeproof (\w+)", pp("--help").stdout, re.M):
        assert f"probeproof {command} " in pp(command, "--help").stdout.partition("Example")[2]


def test_commands_exclude_each_other(pp):
    for first, second in itertools.permutations(COMMANDS, 2):
        error = pp.error("probe", first, *COMMANDS[first], second, *COMMANDS[second], code=2)
        assert "cannot be used with" in error["message"]


@pytest.mark.parametrize("args, message", [
    ([], "no spec or command"),
    (["-a"], "'-a' needs a value"),
    (["-d"], "'-d' needs a value"),
    (["--line"], "'--line' needs a value"),
    (["-V"], "'-V' needs a value"),
    (["-Z"], "unknown option '-Z'"),
    (["--defin", "f"], "unknown option '--defin'"),
    (["--extern"], "did you mean 'externs'"),
    (["--force=yes"], "takes no value"),
    (["--cache", "-l"], "--cache is not supported"),
    (["-q", "-v", "-F"], "-q cannot be used with -v"),
    (["-l", "-x", "prog"], "--list cannot be used with -x"),
    (["-D", "f", "count"], "unexpected 'count'"),
    (["-D", "f", "--max-probes", "-1"], "--max-probes takes a number"),
    (["-D", "f", "--max-probes", "0"], "--max-probes takes a number"),
    (["-F", "--bootconfig"], "--bootconfig needs -D"),
    (["-D", "f", "--target-path", "/p"], "exactly one -x"),
    (["-x", "p", "-D", "f", "--target-path", "p"], "must be absolute"),
    (["-x", "a", "-D", "f", "-x", "b"], "no spec follows b"),
    (["--kallsyms", "k", "-D", "f"], "--kallsyms needs --arch"),
    (["-k", "vmlinux", "-m", "tun", "-D", "f"], "-m PATH"),
])
def test_usage(pp, args, message):
    error = pp.error("probe", *args, code=2)
    assert error["reason"] == "usage"
    assert message in error["message"]


def test_bad_spec_has_a_caret_and_is_found_before_files_are_opened(pp):
    assert pp("probe", "-x", "absent", "-D", "f", "-D", "f a->", code=2).stderr == (
        "probeproof: expected the name of a member [bad-spec]\n  f a->\n       ^\n")


def test_bare_words_are_one_spec_after_their_target(pp, walk):
    assert "\n  walk head limit:\n" in pp("probe", walk, "walk", "head", "limit:", code=2).stderr
    assert "walk\n" in pp("probe", walk, "-F").stdout


def test_files_are_named(pp, walk, tmp_path):
    (tmp_path / "text").write_text("#!/bin/sh\n" * 20)
    (tmp_path / "cut").write_bytes(walk.read_bytes()[:200])
    for name in "absent", "text", "cut":
        assert str(tmp_path / name) in pp.refusal(tmp_path / name, "walk", code=3)["message"]
    assert "is for x86_64, not arm" in pp.refusal(walk, "walk", "--arch", "arm", code=2)["message"]


def test_a_target_holds_for_the_specs_after_it(pp, build, walk, kallsyms):
    other = build("command/walk.c", flags="-O0 -g", name="other")
    done = pp("probe", *kallsyms, "-D", "vfs_read", "-x", walk, "-D", "walk", "-D", "main",
              "-x", other, "-D", "visit", "-m", "snd-pcm", "-D", "pcm_open")
    assert events(done) == ["p:probe/vfs_read", "p:probe_walk/walk", "p:probe_walk/main",
                            "p:probe_other/visit", "p:probe/pcm_open"]
    assert done.stdout.endswith(" snd_pcm:pcm_open+0\n")


def test_the_only_target_may_come_last(pp, walk):
    assert pp("probe", "-D", "walk", "-x", walk).stdout.splitlines() == pp.definitions(walk, "walk")


def test_module_in_the_spec(pp, walk, kallsyms):
    assert pp.definitions(kallsyms, "snd_pcm:pcm_close") == [
        "p:probe/pcm_close snd_pcm:pcm_close+0"]
    assert "FUNC:NUMBER" in pp.refusal(walk, "walk:head", code=2)["message"]
    assert pp("probe", *kallsyms, "-m", "snd-pcm", "-F").stdout == "pcm_close\npcm_open\n"
    assert pp("probe", *kallsyms, "-F").stdout == "vfs_read\nvfs_write\n"


def test_specs_of_one_run_get_distinct_names(pp, walk):
    done = pp("probe", "-x", walk, "-D", "walk", "-D", "walk limit", "-D", "walk head")
    assert events(done) == ["p:probe_walk/walk", "p:probe_walk/walk_1", "p:probe_walk/walk_2"]


def test_one_refused_spec_refuses_the_run(pp, walk):
    done = pp("probe", "-x", walk, "-D", "main", "-D", "wlak", code=1)
    assert done.stdout == ""
    assert re.fullmatch(r"probeproof: .*did you mean 'walk'.* \[not-found\]\n", done.stderr)


def test_json_has_the_text_output_and_more(pp, walk):
    answer = pp.json("probe", "-x", walk, "-D", "g:e=walk n=limit")
    [spec] = answer["specs"]
    [event] = spec["events"]
    [site] = event.pop("sites")
    assert (answer["schema"], answer["arch"], spec["spec"]) == (1, "x86_64", "g:e=walk n=limit")
    assert event == {"group": "g", "name": "e", "kind": "uprobe", "return": False, "args": ["n"]}
    assert [site["definition"]] == pp.definitions(walk, "g:e=walk n=limit")
    assert (site["symbol"], site["offset"], site["inlined"]) == ("walk", "0x0", False)
    assert site["file"].endswith("walk.c")


def test_what_is_left_out_is_told_unless_quiet_and_refused_if_strict(pp, walk):
    args = ["probe", "-x", walk, "-D", "walk $params"]
    assert re.fullmatch(r"probeproof: warning: .*'scale'.* \[float-register\]\n", pp(*args).stderr)
    assert pp(*args, "-q").stderr == ""
    assert "walk.c:" in pp(*args, "-v").stderr
    assert [(each["what"], each["name"]) for each in pp.resolve(walk, "walk $params")["omitted"]] \
        == [("value", "scale")]
    assert pp.refusal(walk, "walk $params", "--strict")["reason"] == "float-register"


def test_inlined_copies_can_be_capped_or_skipped(pp, walk):
    assert len(pp.definitions(walk, "square", "--max-probes", "2")) == 2
    assert pp.refusal(walk, "square", "--max-probes=1")["reason"] == "too-many-probes"
    assert pp.refusal(walk, "square", "--no-inlines")["reason"] == "not-found"


def test_bootconfig(pp, walk, kallsyms):
    done = pp("probe", *kallsyms, "--bootconfig", "-D", "io=vfs_* %di", "-D", "vfs_read%return")
    assert "[may-lose-hits]" in done.stderr
    assert done.stdout.splitlines() == [
        "ftrace.event.kprobes.io.probes = 'vfs_read+0 %di', 'vfs_write+0 %di'",
        "ftrace.event.kprobes.vfs_read__return.probes = 'vfs_read+0%return'"]
    assert "uprobes" in pp("probe", "-x", walk, "--bootconfig", "-D", "walk", code=1).stderr
    long = "vfs_read" + " +8(%di):u64" * 20
    assert "[limit]" in pp("probe", *kallsyms, "--bootconfig", "-D", long, code=1).stderr


def test_symfs_holds_the_file_and_its_links(pp, walk, tmp_path):
    (tmp_path / "opt/lib").mkdir(parents=True)
    shutil.copy(walk, tmp_path / "opt/walk")
    (tmp_path / "bin").symlink_to("/opt/lib")
    (tmp_path / "opt/lib/sh").symlink_to("../../../opt/./walk")
    assert pp.definitions("/bin/sh", "walk", "--symfs", tmp_path) == \
        pp.definitions(walk, "walk", "--target-path", "/bin/sh")


@pytest.mark.parametrize("root, layout, place", [
    ("root", ",flat", "sh"),
    ("root", ",hierarchy", "bin/sh"),
    ("a,b", "", "bin/sh"),
    ("a,b", ",flat", "sh"),
    ("a,flat", "", "bin/sh"),
])
def test_symfs_layouts(pp, walk, tmp_path, root, layout, place):
    (tmp_path / root / "bin").mkdir(parents=True)
    shutil.copy(walk, tmp_path / root / place)
    assert pp.definitions("/bin/sh", "g:e=walk", "--symfs", f"{tmp_path / root}{layout}") == \
        pp.definitions(walk, "g:e=walk", "--target-path", "/bin/sh")


@pytest.mark.parametrize("layout", ["flatt", "FLAT", ""])
def test_unknown_symfs_layout(pp, walk, tmp_path, layout):
    error = pp.refusal(walk, "walk", "--symfs", f"{tmp_path},{layout}", code=2)
    assert f"'{layout}' is no layout" in error["message"]


@pytest.mark.parametrize("quoted, plain", [
    ('"walk":6 limit', "walk:6 limit"),
    ("my-group:e='walk'@\"walk.c\"%return", "my-group:e=walk@walk.c%return"),
    ("'command/walk.c';*sum=0;", "command/walk.c;*sum=0;"),
])
def test_quoted_names(pp, walk, quoted, plain):
    assert pp.definitions(walk, quoted) == pp.definitions(walk, plain)


def test_quoted_name_in_a_range(pp, walk):
    assert pp("probe", "-x", walk, "-L", "'walk'@'walk.c':6+2").stdout == \
        pp("probe", "-x", walk, "-L", "walk:6+2").stdout


def test_target_namespace(pp, walk):
    assert pp.definitions(walk, "walk", "--target-ns", os.getpid()) == pp.definitions(walk, "walk")
    error = pp.refusal("/absent", "walk", "--target-ns", os.getpid(), code=3)
    assert f"/absent under /proc/{os.getpid()}/root" in error["message"]


@pytest.mark.parametrize("name", ["a b", "a#b", "a\nb", "a\x1b[2Jb"])
def test_a_path_that_cannot_be_printed_is_refused(pp, walk, tmp_path, name):
    program = shutil.copy(walk, tmp_path / name)
    done = pp("probe", "-x", program, "-D", "walk", code=1)
    assert (done.stdout, "\x1b" in done.stderr) == ("", False)
    assert "--target-path" in done.stderr and "[bad-path]" in done.stderr
    assert " /clean:0x" in pp.definitions(program, "walk", "--target-path", "/clean")[0]


def test_white_space_in_a_spec_is_only_a_separator(pp, walk):
    assert pp.definitions(walk, " walk\nhead\t limit\r\n") == \
        pp.definitions(walk, "walk head limit")


def test_json_survives_text_that_is_not_utf8(pp):
    done = pp("probe", "--json", "-x", os.fsdecode(b"/caf\xe9"), "-D", "f", code=3)
    assert r"/caf\xe9" in json.loads(done.stderr)["error"]["message"]
