"""The public headers, and the shared library that exports them."""

import re
import subprocess

import pytest

from probeproof_runner.util import paths, process

CORE = paths.ROOT / "core"
HEADERS = sorted((CORE / "include" / "probeproof").glob("*.h"))
STRING = r'"(?:\\.|[^"\\\n])*"'


def code_of(path):
    return re.sub(rf"({STRING})|/\*.*?\*/", r"\1", path.read_text(), flags=re.S)


def test_the_library_exports_just_what_the_headers_declare():
    declared = {name for header in HEADERS
                for name in re.findall(r"^(?!typedef).*\b(pp_\w+)\(", code_of(header), re.M)}
    symbols = process.output(["nm", "--dynamic", "--defined-only",
                              paths.probeproof().with_name("libprobeproof.so.0")])
    assert set(re.findall(r" [^A] (\w+)", symbols)) == declared
    assert len(re.findall(r"@@PROBEPROOF_0\.1$", symbols, re.M)) == 23


def test_the_command_runs_on_the_shared_library(pp, build):
    args = ["probe", "-x", build("types/orders.c"), "--json", "-D", "ship $params"]
    command = paths.probeproof().with_name("probeproof-shared")
    assert "libprobeproof.so.0" in process.output(["readelf", "--dynamic", command])
    assert process.output([command, *args]) == pp(*args).stdout


@pytest.mark.parametrize("language", [["gcc", "-x", "c", "-std=c99"], ["g++", "-x", "c++"]])
def test_each_header_stands_alone(language):
    subprocess.run([*language, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Werror",
                    *HEADERS], check=True)


def test_no_message_of_the_library_names_a_flag_or_a_subcommand():
    options = (CORE / "cli" / "probe" / "options.c", CORE / "cli" / "inputs.h",
               CORE / "cli" / "bpf" / "bpf.c", CORE / "cli" / "calls" / "session.h")
    names = {name for path in options for name in re.findall(r'{ "([a-z-]+)", \w+_argument',
                                                             path.read_text())}
    assert {"btf", "objdump", "clang", "strict"} <= names
    flag = re.compile(rf"--({'|'.join(names)})(?![\w=-])|'probeproof \w+"
                      r"|(with|give|see|use|or|try) -[aDdFfkLlmsVx]\b")
    assert [f"{path.name}: {text}" for path in CORE.rglob("*.[ch]") if "cli" not in path.parts
            for text in re.findall(STRING, re.sub(r'"\s+"', "", code_of(path)))
            if " " in text and flag.search(text)] == []
