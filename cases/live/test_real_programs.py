"""Debian's C library, and programs in Rust and Go. No guest, but too slow for check-quick."""

import json
import os
import re
import subprocess

import pytest

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.host import subjects
from probeproof_runner.util.process import output


@pytest.fixture(scope="module")
def probe(probeproof):
    def run(*args, code=0):
        done = subprocess.run([probeproof, "probe", *args], capture_output=True, text=True,
                              env={**os.environ, "DEBUGINFOD_URLS": ""})
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout
    return run


@pytest.fixture(scope="module")
def libc():
    return os.path.realpath(output(["gcc", "-print-file-name=libc.so.6"]).strip())


def sites(probe, path, spec):
    [answer] = json.loads(probe("--json", "--no-inlines", "-x", path, "-D", spec))["specs"]
    return [site for event in answer["events"] for site in event["sites"]]


def exported(path, name):
    """Returns the addresses of all versions of a dynamic symbol."""
    rows = output(["nm", "-D", "--defined-only", path])
    return {int(value, 16) for value in re.findall(rf"^(\w+) . {name}@", rows, re.M)}


@pytest.mark.parametrize("name, parameter", [
    ("malloc", "bytes"), ("__libc_malloc", "bytes"), ("realpath", "name:string"),
    ("fclose", "fp->_flags")])
def test_libc_with_its_debug_package(probe, libc, name, parameter):
    found = sites(probe, libc, f"{name} {parameter}")
    assert sorted(int(site["address"], 16) for site in found) == sorted(exported(libc, name))
    assert all(len(site["definition"].split()) == 3 for site in found)


def test_libc_without_its_debug_package(probe, libc, tmp_path):
    (tmp_path / "var/lib").mkdir(parents=True)
    (tmp_path / "var/lib/dpkg").symlink_to("/var/lib/dpkg")
    assert probe("--symfs", tmp_path, "-x", libc, "-D", "malloc").startswith("p:probe_libc/malloc ")
    assert "install the package libc6-dbg" in probe("--symfs", tmp_path, "-x", libc,
                                                    "-D", "malloc bytes", code=1)


def test_libc_ifunc_offers_what_can_be_probed(probe, libc):
    message = probe("-x", libc, "-D", "strlen", code=1)
    assert "[ifunc]" in message
    assert sites(probe, libc, re.search(r"__strlen_\w+", message)[0])


@pytest.mark.parametrize("source, compiler, wanted, samples", [
    ("orders.rs", "rustc", "*orders* | *as?core*fmt*Debug*",
     {"orders::shop::price", "orders::shop::Order::ship"}),
    ("orders.go", "go", "main.* | os.*File*", {"main.price", "main.(*Order).Ship"}),
], ids=["rust", "go"])
def test_listed_names_are_accepted(probe, source, compiler, wanted, samples):
    subject = subjects.Subject((subjects.SUPPORT / "languages" / source,), (), compiler, ())
    program = subjects.build(subject, GUESTS["x86_64"]).program
    names = probe("-x", program, "-F", wanted).splitlines()
    assert samples <= set(names)
    specs = [word for name in names for word in ("-D", name)]
    answers = json.loads(probe("--json", "-x", program, *specs))["specs"]
    assert len(answers) == len(names) and all(answer["events"] for answer in answers)
