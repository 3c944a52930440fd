"""Go's DWARF names places that hold another value than the variable has at the line."""

import offline
import pytest

from probeproof_runner.host import languages
from probeproof_runner.util import cache, process

SOURCE = "live/languages/stale.go"
PATH = offline.FIXTURES / SOURCE
WITH_SOURCE = ["--source", str(PATH.parent)]


def build_go(goarch, *flags):
    def fill(folder):
        (folder / PATH.name).write_bytes(PATH.read_bytes())
        process.output(["env", f"GOARCH={goarch}", "CGO_ENABLED=0",
                        f"GOCACHE={cache.cache_root() / 'go'}", languages.program("go"),
                        "build", "-trimpath", *flags, "-o", "stale", PATH.name], folder)
        (folder / PATH.name).unlink()

    inputs = [languages.version("go"), *flags, PATH.read_bytes()]
    return offline.cached(f"stale-{goarch}", inputs, fill) / "stale"


@pytest.fixture(params=["amd64", "arm64"])
def program(request):
    return build_go(request.param)


def spec(label, name):
    return f"stale.go:{offline.line_of(SOURCE, f'// @{label}')} {name}"


def cautions(pp, program, request, *args):
    return [caution["code"] for caution in pp.resolve(program, request, *args)["cautions"]]


@pytest.mark.parametrize("label, name", [
    ("counting", "i"), ("stepped", "i"), ("kept", "level"), ("unchanged", "level")])
def test_present_value_has_no_caution(pp, program, label, name):
    assert cautions(pp, program, spec(label, name), *WITH_SOURCE) == []


def test_overwritten_argument_is_refused(pp, program):
    refusal = pp.refusal(program, spec("replaced", "level"), *WITH_SOURCE)
    assert refusal["reason"] == "optimized-out"


def test_value_from_before_a_step_has_a_caution(pp, program):
    assert cautions(pp, program, spec("skipped", "i"), *WITH_SOURCE) == ["unchecked"]


def test_without_the_source(pp, program):
    assert cautions(pp, program, spec("skipped", "i")) == ["unchecked"]
    assert cautions(pp, program, spec("unchanged", "level")) == []


def test_source_with_crlf(pp, program, tmp_path):
    (tmp_path / PATH.name).write_bytes(PATH.read_bytes().replace(b"\n", b"\r\n"))
    assert cautions(pp, program, spec("kept", "level"), "--source", tmp_path) == []
    assert pp.refusal(program, spec("replaced", "level"), "--source", tmp_path)


@pytest.mark.parametrize("label, name", [("skipped", "i"), ("replaced", "level")])
def test_unoptimised_code_needs_no_source(pp, label, name):
    assert cautions(pp, build_go("amd64", "-gcflags=-N -l"), spec(label, name)) == []
