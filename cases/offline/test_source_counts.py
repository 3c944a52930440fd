"""When the source gives a line without code its probe, and when it must not."""

import json
import subprocess

import offline
import pytest

SOURCE = offline.FIXTURES / "live/source_counts.c"
LABEL = f"counts.c:{offline.line_of('live/source_counts.c', '@label')}"


@pytest.fixture(params=["gcc", "clang"])
def program(request, tmp_path):
    (tmp_path / "counts.c").write_bytes(SOURCE.read_bytes())
    subprocess.run([request.param, "-O2", "-g", "-shared", "-fPIC", f"-I{SOURCE.parent}",
                    "counts.c", "-o", "counts.so"], cwd=tmp_path, check=True)
    return tmp_path / "counts.so"


def reason(pp, program, spec):
    return json.loads(pp("probe", "--json", "-x", program, "-D", spec, code=1).stderr)[
        "error"]["reason"]


def test_the_probe_says_that_it_is_elsewhere(pp, program):
    answer = pp.resolve(program, LABEL)
    assert not answer["cautions"] and "no code of its own" in answer["notes"][0]


def test_it_shows_no_values(pp, program):
    assert reason(pp, program, f"{LABEL} kind") == "no-line"


def test_crlf_gives_the_same_sites(pp, program):
    before = pp.resolve(program, LABEL)
    program.with_name("counts.c").write_bytes(SOURCE.read_bytes().replace(b"\n", b"\r\n"))
    assert pp.resolve(program, LABEL) == before


@pytest.mark.parametrize("old, new", [("\tswitch", "\n\tswitch"), ("\t", "    ")],
                         ids=["moved-down", "indented"])
def test_a_changed_source_is_not_used(pp, program, old, new):
    program.with_name("counts.c").write_text(SOURCE.read_text().replace(old, new))
    assert reason(pp, program, LABEL) == "no-line"


def test_the_line_table_decides_without_the_source(pp, program):
    program.with_name("counts.c").unlink()
    assert reason(pp, program, LABEL) == "no-line"
