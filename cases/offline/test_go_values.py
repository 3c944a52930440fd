"""Go's DWARF names places that hold another value than the variable has at the line."""

import offline
import pytest

SOURCE = "live/languages/stale.go"
SOURCES = [SOURCE, "live/languages/records.go"]
PATH = offline.FIXTURES / SOURCE
WITH_SOURCE = ["--source", str(PATH.parent)]


@pytest.fixture(params=["amd64", "arm64"])
def program(request):
    return offline.build_go(*SOURCES, goarch=request.param)


def spec(label, name):
    return f"stale.go:{offline.line_of(SOURCE, f'// @{label}')} {name}"


@pytest.mark.parametrize("label, name", [
    ("counting", "i"), ("stepped", "i"), ("kept", "level"), ("unchanged", "level")])
def test_present_value_has_no_caution(pp, program, label, name):
    assert pp.cautions(program, spec(label, name), *WITH_SOURCE) == []


def test_overwritten_argument_is_refused(pp, program):
    refusal = pp.refusal(program, spec("replaced", "level"), *WITH_SOURCE)
    assert refusal["reason"] == "optimized-out"


def test_value_from_before_a_step_has_a_caution(pp, program):
    assert pp.cautions(program, spec("skipped", "i"), *WITH_SOURCE) == ["unchecked"]


def test_without_the_source(pp, program):
    assert pp.cautions(program, spec("skipped", "i")) == ["unchecked"]
    assert pp.cautions(program, spec("unchanged", "level")) == []


def test_source_with_crlf(pp, program, tmp_path):
    (tmp_path / PATH.name).write_bytes(PATH.read_bytes().replace(b"\n", b"\r\n"))
    assert pp.cautions(program, spec("kept", "level"), "--source", tmp_path) == []
    assert pp.refusal(program, spec("replaced", "level"), "--source", tmp_path)


@pytest.mark.parametrize("label, name", [("skipped", "i"), ("replaced", "level")])
def test_unoptimised_code_needs_no_source(pp, label, name):
    program = offline.build_go(*SOURCES, flags=["-gcflags=-N -l"])
    assert pp.cautions(program, spec(label, name)) == []
