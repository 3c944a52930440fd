"""Text in a spec, path, argument or source line stays text in guests, reports and terminals."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

from probeproof_runner.grade.resolver import ask
from probeproof_runner.guest import initramfs
from probeproof_runner.guest.agent import Plan
from probeproof_runner.host.toolchain import compiler
from probeproof_runner.util.process import output, quote

TEXT = "-a\np:x 'b\" #c; $(exit 7) `exit 8` <i>&\x1b[2J\x9b\r\u2028"
# Bytes that are not UTF-8 can be in a file's name, but not in a case file.
NAME = TEXT + "\udcff"
CONTROLS = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028]")
on_a_guest = pytest.mark.arches("aarch64")

# Prints its first argument, the file of that name, and the kernel's uprobes, all in hex.
SHOW = r"""
#include <stdio.h>
#include <string.h>

static void dump(const char *label, FILE *file)
{
    printf("%s ", label);
    for (int byte; (byte = getc(file)) != EOF;)
        printf("%02x", byte);
    printf("\n");
}

__attribute__((noipa)) void show(char *text)
{
    dump("argument", fmemopen(text, strlen(text), "r"));
    dump("file", fopen(text, "r"));
    dump("uprobes", fopen("/sys/kernel/tracing/uprobe_events", "r"));
    puts(text);
}

int main(int argc, char **argv) { show(argv[1]); }
"""
PRINT = """
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";

SEC("exec=show;shown=show text")
int shown(void *ctx, int err, long text)
{
    char copy[100];

    bpf_probe_read_user_str(copy, sizeof(copy), (void *)text);
    bpf_printk("%s", copy);
    return 0;
}
"""


def run(command, folder, status):
    """Returns stdout and stderr, which must be safe to show."""
    done = subprocess.run(command, cwd=folder, capture_output=True)
    streams = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, streams
    assert not CONTROLS.search("".join(streams))
    return streams


@on_a_guest
def test_try(kernel, probeproof, tmp_path):
    folder = tmp_path / NAME
    folder.mkdir()
    (folder / "show.c").write_text(SHOW)
    (folder / f"{NAME}.c").write_text(PRINT)
    (folder / NAME).write_text("content")
    output([*compiler(kernel.guest), "-g", "-O1", "show.c", "-o", "show"], folder)
    (folder / f"{NAME}.run").symlink_to("show")
    trace, messages = run([probeproof, "try", "-x", "show", "-a", "show text:string",
                           f"--bpf={NAME}.c", "--", f"./{NAME}.run", NAME], folder, 0)
    shown = {label: bytes.fromhex(digits) for label, digits in
             re.findall(r"^(argument|file|uprobes) (\w*)$", messages, re.M)}
    assert (shown["argument"], shown["file"]) == (os.fsencode(NAME), b"content")
    assert re.fullmatch(rb"p:probe_show/show /probed/\d+:0x\w+ \S+\n", shown["uprobes"])
    assert trace.count("`exit 8` <i>&") == 2 and "\n2 hits on" in messages


@on_a_guest
def test_conform(kernel, probeproof, tmp_path):
    (tmp_path / NAME).mkdir()
    (tmp_path / NAME / f"{TEXT}.c").write_text(
        f'#include "subject.h"\n/* </script>{TEXT} */\nOPAQUE void f(int a) {{ EXPECT("f", a); }}\n'
        "int main(int argc, char **argv) { subject_start(argc, argv); f(seeded()); }\n")
    (tmp_path / NAME / f"{NAME}.toml").write_text(
        f'schema = 1\nsources = [{json.dumps(f"{TEXT}.c")}]\nbuilds = ["gcc -O1"]\nhits = "f"\n'
        'case = [{ name = "plain", point = "f", values = ["a"] },\n'
        f'        {{ name = "odd", point = {json.dumps(f"f {TEXT}")} }}]\n')
    out = tmp_path / f"{NAME}.out"
    run([probeproof, "conform", "--arch", kernel.arch, f"--cases={NAME}", "--out", out],
        tmp_path, 1)
    results = json.loads((out / "report.json").read_text())["results"]
    assert [result["verdict"] for result in results] == ["right", "refused"] * 3
    assert results[1]["spec"] == f"f {TEXT}".strip()
    assert {element.tag for element in ElementTree.parse(out / "junit.xml").iter()} == {
        "testsuites", "testsuite", "testcase", "failure"}
    page = (out / "report.html").read_text()
    assert "<i>" not in page and page.count("</script>") == 2 and not CONTROLS.search(page)

    # Both commands that a failure shows do the same again when pasted into a shell.
    shell = ["env", f"PATH={probeproof.parent}:{os.environ['PATH']}", "bash", "-c"]
    run([*shell, results[1]["repeat"]], tmp_path, 1)
    again = json.loads((tmp_path / "conform-report" / "report.json").read_text())["results"]
    assert again == [results[1]]
    _, refusal = run([*shell, results[1]["resolver_command"]], tmp_path, 2)
    assert json.loads(refusal)["error"]["reason"] == results[1]["reason"]


@pytest.mark.parametrize("words, status", [
    (["conform", "--\x1b[2J"], 2), (["conform", f"--seed={NAME}"], 2),
    (["conform", f"--only={NAME}"], 2), (["conform", f"--merge={NAME}"], 3),
    (["try", f"--exec={NAME}", "true"], 3), (["try", "-a", "f", f"./{NAME}"], 3)])
def test_complaints(probeproof, tmp_path, words, status):
    assert r"\x1b[2J" in run([probeproof, *words], tmp_path, status)[1]


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_shown_command_is_one_line_that_gives_the_same_words(shell):
    words = [NAME, "", "it's", "\\n\n", "é \t1"]
    line = quote(["printf", r"%s\0", *words])
    assert line.isprintable()
    assert subprocess.check_output([shell, "-c", line]).split(b"\0")[:-1] == [
        os.fsencode(word) for word in words]


def test_only_a_newline_ends_a_resolvers_definition():
    line = "p:a/b /subject:0x10\v-:c/d\f-:e/f\x85-:g/h\u2028-:i/j"
    assert ask(["echo", line], None).definitions == (line,)


@on_a_guest
def test_a_newline_does_not_make_a_second_step_or_tracefs_line(kernel):
    plan = Plan(kernel)
    plan.add("write", "add", "uprobe_events",
             "p:one /bin/agent:0x100 #\np:two /bin/agent:0x200\nrun\tthree\t/bin/true")
    log = plan.execute("cat /sys/kernel/tracing/uprobe_events >/out/events")
    assert re.findall(r"^p:uprobes/(\w+)", log.finished.text("events"), re.M) == ["one"]
    assert not log.lines("ran", "three")


def test_a_librarys_name_cannot_lead_out_of_the_guest(tmp_path):
    (tmp_path / "scratch").mkdir()
    archive = initramfs.pack({"/bin/busybox": b"", "/lib/../../../outside": b""},
                             tmp_path / "scratch")
    assert os.listdir(tmp_path) == ["scratch"]
    assert output(["cpio", "--list", "-F", archive]).split() == [
        "bin", "bin/busybox", "bin/sh", "outside"]
