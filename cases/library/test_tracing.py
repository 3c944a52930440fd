"""Tracing through the shared library, from C and from Python.

The guest has the host's architecture, so that it can run the host's library and interpreter.
"""

import ast
import importlib.util
import marshal
import sys
from pathlib import Path

import pytest
from installing import run

from probeproof_runner.distro.guests import host_arch
from probeproof_runner.distro.sysroot import Sysroot, dependencies
from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import subjects
from probeproof_runner.util.paths import FIXTURES, ROOT

pytestmark = pytest.mark.arches(host_arch())

PYTHON = Path(sys.executable).resolve()
MODULES = """import sys, threading, probeproof, encodings.ascii
print([module.__file__ for name, module in sys.modules.items()
       if getattr(module, "__file__", None)])"""


def interpreter(packages):
    """Returns Python with just the modules that are needed, compiled here, where that is quick."""
    files = {str(PYTHON): PYTHON}
    for path in map(Path, ast.literal_eval(run(PYTHON, "-SBc", MODULES,
                                               env={"PYTHONPATH": packages}))):
        if path.suffix == ".py":
            code = marshal.dumps(compile(path.read_bytes(), path, "exec"))
            files[f"{path}c"] = importlib.util.MAGIC_NUMBER + bytes(12) + code
        else:
            files[str(path)] = path
    return files


@pytest.fixture(scope="module")
def ran(kernel, probeproof, tmp_path_factory):
    packages, library = probeproof.with_name("python"), probeproof.with_name("libprobeproof.so.0")
    watch = tmp_path_factory.mktemp("watch") / "watch"
    run("gcc", "-Wall", "-Wextra", "-Werror", f"-I{ROOT}/core/include", ROOT / "docs" / "watch.c",
        library, "-o", watch)
    files = interpreter(packages) | {
        f"{packages}/probeproof/{library.name}": library, f"/lib/{library.name}": library,
        **{f"/bin/{name}": subjects.tool(kernel.guest, FIXTURES / "trace" / f"{name}.c", "-g",
                                         "-DMARK=4") for name in ("shop", "ticker")}}
    host = Sysroot(Path("/"), kernel.guest, "host")
    for program in [file for file in files.values() if isinstance(file, Path)]:
        files |= {str(Path("/lib", name)): file
                  for name, file in dependencies(program, host.library)}
    return run_steps(kernel, {
        "c": "/bin/watch shop 'ship%return order->state order->customer $retval'",
        "python": f"PYTHONPATH='{packages}' timeout -s ABRT 200 "
                  f"{PYTHON} -S -Xfaulthandler /traces.py",
    }, files | {"/bin/watch": watch, "/traces.py": Path(__file__).with_name("traces.py")})


@pytest.fixture(scope="module")
def seen(ran):
    assert (ran["python"].status, ran["python"].stderr) == (0, "")
    return ast.literal_eval(ran["python"].stdout)


def values(traced):
    return [hit["values"] for hit in traced["hits"]]


def test_the_c_example(ran):
    assert (ran["c"].status, ran["c"].stderr) == (0, "")
    assert ran["c"].stdout == """ship%return: order->state=PAID order->customer=bob $retval=14
ship%return: order->state=3 order->customer=bob $retval=-8
2 hits, 0 lost
"""


def test_values_are_plain(seen):
    assert values(seen["values"]) == [
        {"$retval": 14, "*order": {
            "id": 7, "state": "PAID", "urgent": True, "flags": 5, "delta": -3, "code": "AB-12",
            "customer": "bob", "nobody": None,
            "sizes": [{"width": 1, "height": 2}, {"width": -3, "height": 4}], "whole": 0x01010101,
            "halves": [257, 257], "weight": 1.5, "price": -0.25, "serial": 2**64 - 1,
            "port": [0x1f, 0x90], "link": {"next": 0}}},
        {"buffer": b"", "$retval": "-ENOSPC"}, {"buffer": b'ab\0\x1b\xff"', "$retval": 6}]
    assert [(hit["spec"], hit["comm"], hit["count"]) for hit in seen["values"]["hits"]] == [
        (0, "shop", 1), (1, "shop", 1), (1, "shop", 1)]
    assert (seen["values"]["returncode"], seen["values"]["summary"]["hits"]) == (5, 3)


def test_missing_and_cut(seen):
    assert [(hit["values"], hit["missing"], hit["cut"]) for hit in seen["faults"]["hits"][:3]] == [
        ({"link->next": 0, "list[index]": 30}, {}, []),
        ({}, {"link->next": "fault", "list[index]": "fault"}, []), ({"name": "ev"}, {}, ["name"])]


def test_counting(seen):
    assert [(hit["count"], hit["values"], hit["pid"]) for hit in seen["tally"]["hits"][:2]] == [
        (4, {"name": "even"}, None), (3, {"name": "odd"}, None)]
    last = seen["histogram"]["hits"][-1]
    assert (last["values"], last["count"]) == ({"low": 128, "high": 255}, 201 - 128)
    summary = seen["rate"]["summary"]
    assert summary["hits"] + summary["throttled"] == 201 and summary["throttled"]


def test_a_stack(seen):
    frames = seen["stack"]["hits"][1]["stack"][:3]
    assert [frame["function"] for frame in frames] == ["depth", "depth", "main"]
    source = Path(frames[2]["file"]).read_text().splitlines()
    assert "depth(200)" in source[frames[2]["line"] - 1]


def test_whom_it_traces(seen):
    assert [hit["pid"] for hit in seen["one"]["hits"]] == seen["pids"][:1] * 6
    assert {hit["pid"] for hit in seen["all"]["hits"]} == set(seen["pids"])
    assert seen["stopped"] == [({"mark": 4}, True)]


def test_failures_are_told_and_leave_nothing(seen):
    assert seen["no command"] == ("EnvironmentFailure",
                                  "cannot run absent: No such file or directory")
    lost, [warning] = seen["flood"]
    assert lost and f"lost={lost}," in warning
    assert seen["descriptors"] is None
