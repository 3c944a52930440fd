"""`conform --program` on a small program of the test's own. The guest is aarch64."""

import json
import os
import shlex
import subprocess

import pytest

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.programs.blocks import read_functions
from probeproof_runner.programs.builds import prepare
from probeproof_runner.programs.description import load_program
from probeproof_runner.programs.reference import count_lines
from probeproof_runner.util.errors import UsageError

SOURCE = """#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static void show(int number, const char *word)
{
\tprintf("%d %s\\n", number, word);
}

int main(int argc, char **argv)
{
\tFILE *file = fopen(argv[1], "r");
\tint number, unset;

\twhile (fscanf(file, "%d", &number) == 1)
\t\tshow(number, argv[2]);
\treturn argc - 3;
}
"""
DESCRIPTION = """schema = 1
folder = "tree"
sources = ["*.c"]
builds = ["gcc -O2"]
files = ["some numbers"]
args = ["some numbers", "$(it's) a\\tword"]
"""
on_a_guest = pytest.mark.arches("aarch64")


@pytest.fixture
def description(tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/small.c").write_text(SOURCE)
    (tmp_path / "some numbers").write_text("5 -7 11")
    (tmp_path / "small.toml").write_text(DESCRIPTION, newline="\r\n")
    return tmp_path / "small.toml"


def conform(probeproof, description, resolver):
    done = subprocess.run(
        [probeproof.with_name("runner") / "probeproof-runner", "conform", "--program",
         description.name, "--arch", "aarch64", "--out", "out"], cwd=description.parent,
        capture_output=True, text=True, env={**os.environ, "PROBEPROOF": str(resolver)})
    report = json.loads((description.parent / "out/report.json").read_text())
    return done, {each["id"].removeprefix("programs/small-"): each for each in report["results"]}


def liar(probeproof, tmp_path, edit):
    script = tmp_path / "liar"
    script.write_text(f"#!/bin/bash\nset -o pipefail\n{shlex.quote(str(probeproof))} \"$@\" | "
                      f"sed -E {shlex.quote(edit)}\n")
    script.chmod(0o755)
    return script


@on_a_guest
def test_counts_and_values_are_compared(kernel, probeproof, description):
    done, results = conform(probeproof, description, probeproof)
    assert done.returncode == 0, done.stdout + done.stderr
    assert results["output/gcc-O2"]["verdict"] == results["small.c:15/gcc-O2"]["verdict"] == "right"
    assert results["small.c:6/gcc-O2/values"]["values"] == {"number": "right"}
    assert "unset" not in results["small.c:15/gcc-O2/values"]["values"]


@on_a_guest
def test_a_wrong_register_and_a_wrong_place_fail(kernel, probeproof, description, tmp_path):
    _, results = conform(probeproof, description, probeproof)
    once, thrice = (results[f"small.c:{line}/gcc-O2"]["definitions"][0].split()[1]
                    for line in (11, 6))
    edit = f"s,{thrice}\",{once}\",g; s/=%x0/=%x29/g"
    done, results = conform(probeproof, description, liar(probeproof, tmp_path, edit))
    assert done.returncode == 1 and "of those miscounted" in done.stdout.partition("FAILED")[2]
    assert results["small.c:6/gcc-O2"]["verdict"] == "miscounted"
    assert results["small.c:6/gcc-O2"]["message"] == "1 hits, and gcov counts 3"
    wrong = results["small.c:6/gcc-O2/values/number"]
    assert (wrong["verdict"], wrong["passed"]) == ("wrong", False)
    assert wrong["expected"] == [["5"], ["-7"], ["11"]]


@on_a_guest
def test_a_header_counts_the_runs_in_the_workload_too(description):
    (description.parent / "tree/small.h").write_text(
        "static inline int one(void)\n{\n\treturn 1;\n}\n")
    (description.parent / "tree/small.c").write_text(
        '#include "small.h"\nint two(void) { return one() + 1; }\n')
    (description.parent / "work.c").write_text(
        '#include "small.h"\nint two(void);\nint main(void) { return two() - one() - one(); }\n')
    description.write_text(DESCRIPTION + 'workload = ["work.c"]\n')
    runs = count_lines(prepare(load_program(str(description))), GUESTS["aarch64"]).runs
    assert runs == {("small.c", 2): 1, ("small.h", 1): 3, ("small.h", 3): 3}


@on_a_guest
@pytest.mark.parametrize("attribute", ["always_inline", "__always_inline__"])
def test_a_call_that_is_always_inlined_counts_once(description, attribute):
    (description.parent / "tree/small.c").write_text(
        f"#define INLINE static inline __attribute__(({attribute}))\n"
        "INLINE int sign(int n)\n{\n\tif (n > 0)\n\t\treturn 1;\n\treturn 0;\n}\n"
        "INLINE int twice(int n)\n{\n\tint once = sign(n);\n\treturn 2 * once;\n}\n"
        "int main(int argc, char **argv)\n{\n\treturn twice(argc) - 2;\n}\n")
    runs = count_lines(prepare(load_program(str(description))), GUESTS["aarch64"]).runs
    assert runs["small.c", 10] == runs["small.c", 11] == runs["small.c", 15] == 1


SPANNING = """int add(int a, int b) { return a + b; }
int main(void)
{
\tint sum = 0, left = 4;
\tdo left--; while (left);
\tfor (int i = 0; i < 3; i++)
\t\tsum = add(sum,
\t\t\t  i ? add(i, 1) : 0);
\treturn sum != 5;
}
"""


def test_a_statement_that_comes_back_to_its_line_runs_it_once(tmp_path):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True,
                              text=True).stdout

    (tmp_path / "a.c").write_text(SPANNING)
    run("gcc", "--coverage", "a.c", "-o", "a")
    run("./a")
    main = read_functions(*(run("gcov-dump", "-l", file) for file in ("a.gcno", "a.gcda")))["main"]
    counted = {line["line_number"]: line["count"] for line in json.loads(
        run("gcov", "--json-format", "--stdout", "a.gcno"))["files"][0]["lines"]}
    assert counted[7] > 3
    assert [main.runs(("a.c", line), counted[line]) for line in (5, 6, 7)] == [4, 4, 3]


@pytest.mark.parametrize("name", ["zlib", "lua", "sqlite", "expat", "libyaml", "bzip2", "jansson",
                                  "cjson", "lz4", "cmark", "mujs", "awk", "yajl", "zopfli",
                                  "byacc", "picosat", "giflib", "tommath", "qrencode",
                                  "md4c", "gsm", "mxml"])
def test_the_built_in_descriptions_load(name):
    assert load_program(name).package


@pytest.mark.parametrize("old, new, complaint", [
    ('folder = "tree"', "", "give either this or 'folder'"),
    ('"tree"', '"gone"', "gone is not a folder"),
    ("sources", "source", "did you mean 'sources'"),
    ("gcc -O2", "tcc", "'tcc' is unknown"),
    ('["gcc -O2"]', "[]", "is missing or empty"),
    ('files = ["some', 'files = ["no', "no numbers is not a file")])
def test_a_mistake_in_a_description_is_named(description, old, new, complaint):
    description.write_text(DESCRIPTION.replace(old, new))
    with pytest.raises(UsageError, match=complaint):
        load_program(str(description))


@pytest.mark.parametrize("arguments, complaint", [
    (["gzip"], "nor one of awk, byacc, bzip2, cjson, cmark, expat, giflib, gsm, jansson, "
               "libyaml, lua, lz4, md4c, mujs, mxml, picosat"),
    (["zlib", "--generate", "1"], "--generate exclude each other"),
    (["zlib", "--output", "bpf"], "but tracefs exclude each other")])
def test_mistakes_in_the_options(probeproof, tmp_path, arguments, complaint):
    done = subprocess.run([probeproof, "conform", "--arch", "aarch64", "--program", *arguments],
                          cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and complaint in done.stderr
