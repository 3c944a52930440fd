"""The library as installed. These build the project, so they are not quick."""

import os
import re

import pytest
from installing import make, run

from probeproof_runner.util.paths import FIXTURES, ROOT

HERE = ROOT / "cases" / "library"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    staged = tmp_path_factory.mktemp("staged")
    make("install", f"DESTDIR={staged}", "PREFIX=/opt/pp")
    return staged / "opt" / "pp"


@pytest.fixture(scope="module")
def flags(prefix):
    return run("pkg-config", "--cflags", "--libs", "probeproof",
               env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}).split()


@pytest.fixture(scope="module")
def subjects(tmp_path_factory):
    directory = tmp_path_factory.mktemp("subjects")
    for triple in ("x86_64-linux-gnu", "s390x-linux-gnu"):
        run(f"{triple}-gcc", "-O2", "-g", FIXTURES / "resolve" / "subject.c", "-o",
            directory / triple.split("-")[0])
    return directory


@pytest.mark.parametrize("compiler", [["gcc"], ["g++", "-x", "c++"]], ids=["c", "c++"])
@pytest.mark.parametrize("folder", ["docs", "cases/released"])
def test_the_example_builds_against_the_installed_copy(flags, subjects, tmp_path, compiler, folder):
    run(*compiler, "-Wall", "-Wextra", "-Werror", ROOT / folder / "example.c", *flags, "-o",
        tmp_path / "example")
    assert re.fullmatch(r"""probe_s390x:plain
  first: 4 bytes, signed
  second: 1 bytes, unsigned
  p:probe_s390x/plain \S+/s390x:0x\w+ first=%r2:s32 second=%r3:x8
  [1-8] BPF instructions
""", run(tmp_path / "example", subjects / "s390x", "plain first second"))


@pytest.mark.parametrize("library", ["-lprobeproof", "-l:libprobeproof.a"])
def test_either_library_goes_into_a_shared_object(flags, subjects, tmp_path, library):
    run("gcc", "-shared", "-fPIC", "-Dmain=example", "-Wl,--no-undefined", ROOT / "docs/example.c",
        *(flag.replace("-lprobeproof", library) for flag in flags), "-o", tmp_path / "plugin.so")
    (tmp_path / "host.c").write_text("int example(int, char **);\n"
                                     "int main(int n, char **words) { return example(n, words); }")
    run("gcc", tmp_path / "host.c", tmp_path / "plugin.so", "-o", tmp_path / "host")
    assert "first=%r2:s32" in run(tmp_path / "host", subjects / "s390x", "plain first")
    needed = run("readelf", "--dynamic", tmp_path / "plugin.so")
    assert ("libprobeproof.so.0" in needed) == (library == "-lprobeproof")


def test_every_exported_symbol_has_the_prefix(prefix):
    names = re.findall(r"^\w+ \w (\S+)$", run("nm", "-g", "--defined-only",
                                              prefix / "lib" / "libprobeproof.a"), re.M)
    assert "pp_resolve" in names
    assert [name for name in names if not name.startswith("pp_")] == []
    assert len(names) == len(set(names))


@pytest.mark.parametrize("spec, more", [
    ("members node->next->name:string node->grid[1][2] counter", []), ("repeated value", []),
    ("plain:2 $vars", []), ("members node node->wide", ["survey"])])
def test_a_failed_allocation_is_an_error(flags, subjects, tmp_path, spec, more):
    static = [flag.replace("-lprobeproof", "-l:libprobeproof.a") for flag in flags]
    run("gcc", "-fsanitize=address", HERE / "allocations.c", *static, "-o", tmp_path / "program",
        "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray")
    assert int(run(tmp_path / "program", spec, subjects / "x86_64", *more)) > 20


def test_two_images_in_two_threads(flags, subjects, tmp_path):
    make("BUILD=build/threads", "CFLAGS=-fsanitize=thread", "build/threads/libprobeproof.a")
    run("gcc", "-fsanitize=thread", HERE / "threads.c", f"-L{ROOT}/build/threads", *flags, "-o",
        tmp_path / "program")
    # ThreadSanitizer cannot place its shadow under every address-space layout.
    lines = run("setarch", "-R", tmp_path / "program", "members node->wide", subjects / "x86_64",
                subjects / "s390x").splitlines()
    assert [line.split()[-1] for line in lines] == ["wide=+0(%di):x64", "wide=+0(%r2):x64"]
