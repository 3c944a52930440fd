"""Running the examples that the manual shows, and comparing their output with the page's."""

import os
import re
import subprocess
import textwrap

from probeproof_runner.util import paths, process

PAGES = [paths.ROOT / "README.md", *sorted((paths.ROOT / "docs").glob("*.md"))]
# A fenced `console` block, or an indented block that starts with a prompt.
BLOCK = re.compile(r"^```console\n(.*?)^```|^(    \$ [^\n]*\n(?:    [^\n]*\n)*)", re.M | re.S)
# Where code lands depends on the C library's start files. Offsets, registers and types stay.
ADDRESS = re.compile(r"(?<=:)0x[0-9a-f]+|^0x[0-9a-f]+ +|^ +[0-9a-f]+(?= \+0x)")
# The pages show this GCC's code. Another lays out a function's instructions in its own way.
SHOWN_GCC = "12"
CODE_OFFSET = re.compile(r"(?<=\+)(0x[0-9a-f]+|\d+(?=>)|\[[\d,-]+\])")


def examples(page):
    """Returns each command of a page, with the output that is shown below it."""
    text = "".join(fenced or textwrap.dedent(indented)
                   for fenced, indented in BLOCK.findall(page.read_text()))
    return [example.partition("\n")[::2] for example in re.split(r"^\$ ", text, flags=re.M)[1:]]


def needs_kernel(command):
    return "-k vmlinux" in command


def _lines(text):
    lines = [ADDRESS.sub("ADDRESS", line.rstrip()) for line in text.splitlines()]
    if process.output(["x86_64-linux-gnu-gcc", "-dumpversion"]).strip() == SHOWN_GCC:
        return lines
    if "; entry probe" in text:
        # Of a disassembly, only the notes stay.
        lines = re.findall(r"(?<=  ; ).*|^\.\.\.$", text, re.M)
    return [CODE_OFFSET.sub("OFFSET", line) for line in lines]


def check(shown, folder):
    """Runs examples in a folder that stands for the source tree, which pages call /src."""
    assert shown
    (folder / "build").mkdir()
    (folder / "build" / "probeproof").symlink_to(paths.probeproof())
    for name in ("docs", "fixtures"):
        (folder / name).symlink_to(paths.ROOT / name)
    environment = {**os.environ, "PATH": f"{folder}/build:{os.environ['PATH']}",
                   "DEBUGINFOD_URLS": ""}
    for command, output in shown:
        done = subprocess.run(command, shell=True, cwd=folder, env=environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        found, expected = _lines(done.stdout.replace(str(folder), "/src")), _lines(output)
        if expected[-1:] == ["..."]:
            found[len(expected) - 1:] = ["..."]
        assert found == expected, f"{command}\n{done.stdout}"
        refused = re.match(r"probeproof: (?!warning)", output)
        assert done.returncode == (1 if refused else 0), command
