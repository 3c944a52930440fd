"""A trace's plan as a file: from the command and from Python, edited by hand, or damaged."""

import gzip
import json
import subprocess

import offline
import probeproof
import pytest
import test_bpf
from probeproof import hits

from probeproof_runner.distro.guests import host_arch
from probeproof_runner.util import paths

# A sound plan for it is refused before anything is attached, so these tests need no root.
FOREIGN = "s390x" if host_arch() != "s390x" else "aarch64"
SPECS = ["ship%return *order $retval if count > 0", "greet name"]


def shop():
    return offline.build("trace/shop.c", arch=FOREIGN)


@pytest.fixture(scope="module")
def saved(pp, tmp_path_factory):
    path = tmp_path_factory.mktemp("plans") / "plan"
    pp("trace", "-x", shop(), "--target-path", "/shop", *SPECS, "--save-plan", path)
    return path.read_bytes()


def edited(change):
    def edit(text):
        change(plan := json.loads(text))
        return json.dumps(plan).encode()
    return edit


def written(folder, data):
    (folder / "plan").write_bytes(data)
    return folder / "plan"


@pytest.mark.parametrize("edit", [
    lambda text: text, lambda text: b"\xef\xbb\xbf" + text,
    lambda text: json.dumps(json.loads(text), indent=2).replace("\n", "\r\n").encode(),
    edited(lambda plan: plan.update(comment="for the board")),
], ids=["as saved", "BOM", "CRLF", "a further key"])
def test_an_editor_does_no_harm(pp, saved, tmp_path, edit):
    path = written(tmp_path, edit(saved))
    assert f"the plan is for {FOREIGN}" in pp.error("trace", "--plan", path, code=2)["message"]
    assert json.loads(probeproof.open_plan(path).text) == json.loads(saved)


DAMAGE = {
    "empty": (lambda text: b"", "end of file"),
    "truncated": (lambda text: text[:len(text) // 2], "line 1"),
    "twice": (lambda text: text * 2, "line 2"),
    "UTF-16": (lambda text: text.decode().encode("utf-16"), "iconv"),
    "compressed": (gzip.compress, "decompress"),
    "the program": (lambda text: shop().read_bytes(), "not ASCII"),
    "a list": (lambda text: b"[]", "schema"),
    "a later schema": (edited(lambda plan: plan.update(schema=2)), "schema"),
    "architecture": (edited(lambda plan: plan.update(arch="vax")), "vax"),
    "no sites": (edited(lambda plan: plan.update(sites=[])), "no sites"),
    "no files": (edited(lambda plan: plan.update(files=[])), "file"),
    "no reads": (edited(lambda plan: plan["sites"][0].update(reads=[])), "read"),
    "no types": (edited(lambda plan: plan.update(types=[])), "type"),
    "no event": (edited(lambda plan: plan["sites"][0].pop("event")), "event"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_named(pp, saved, tmp_path, damage):
    edit, cause = DAMAGE[damage]
    path = written(tmp_path, edit(saved))
    error = pp.error("trace", "--plan", path, code=3)
    prefix = f"{path} is not a trace's plan: "
    assert error["reason"] == "corrupt" and error["message"].startswith(prefix)
    assert cause in error["message"].removeprefix(prefix)
    with pytest.raises(probeproof.EnvironmentFailure, match="corrupt"):
        probeproof.open_plan(path)


def test_the_plan_of_a_bpf_object(pp, tmp_path):
    compiled = test_bpf.object_with(tmp_path, f"exec={offline.build('bpf/boxes.c')};a=open_box x",
                                    "license")
    path = written(tmp_path, pp("bpf", "plan", "--arch", "x86_64", compiled).stdout.encode())
    assert "for a BPF object" in pp.error("trace", "--plan", path, code=3)["message"]


@pytest.mark.parametrize("isolated", [True, False])
def test_python_makes_the_same_plan(saved, tmp_path, isolated):
    with probeproof.open(shop(), target_path="/shop", isolated=isolated) as image:
        plan = image.plan(*SPECS)
        assert image.plan(*SPECS, depth=1).text != plan.text
        with pytest.raises(probeproof.Refusal, match="no-variable"):
            image.plan("ship absent")
    plan.save(tmp_path / "plan")
    assert (tmp_path / "plan").read_bytes() == saved
    assert [report.spec for report in plan.reports] == SPECS
    with pytest.raises(probeproof.UsageError, match=f"the plan is for {FOREIGN}"):
        plan.trace(command=["touch", tmp_path / "ran"])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("options, cause", [
    ({"count": 0}, "count"), ({"duration": -1}, "duration"), ({"pids": [-1]}, "process ID"),
    ({"pids": []}, "empty"), ({"command": "ls -l"}, "list"), ({"command": []}, "list")])
def test_python_refuses_bad_options(saved, tmp_path, options, cause):
    with pytest.raises(probeproof.UsageError, match=cause):
        probeproof.open_plan(written(tmp_path, saved)).trace(**options)


def test_python_passes_warnings_on():
    with pytest.warns(RuntimeWarning, match="this machine's"):
        probeproof.open("libc", target_path="/lib/libc.so.6").close()


def test_python_knows_the_kinds_of_values():
    cases = "".join(f'case PP_DATUM_{kind.upper()}:; _Static_assert(PP_DATUM_{kind.upper()} == '
                    f'{number}, "");' for number, kind in enumerate(hits.KINDS))
    subprocess.run(
        ["gcc", "-fsyntax-only", "-Werror=switch", f"-I{paths.ROOT}/core/include", "-x", "c", "-"],
        input=f"#include <probeproof.h>\nvoid f(enum pp_datum_kind k) {{ switch (k) {{{cases}}} }}",
        text=True, check=True)
