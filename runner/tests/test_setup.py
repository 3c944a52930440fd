"""ci/setup, on a PATH where the tools and the package manager are stand-ins."""

import shutil
import subprocess

import pytest

from probeproof_runner.distro.guests import ALL_GUESTS, GUESTS
from probeproof_runner.util.paths import ROOT

EMULATORS = [guest.qemu.split()[0] for guest in ALL_GUESTS.values()]
GUEST_TOOLS = ["cpio", "setpriv", "zstd", *EMULATORS]


@pytest.fixture
def setup(tmp_path):
    def setup(*arguments, lacking=(), uid=0, apt=True, archive="*", machine="x86_64"):
        for tool in ("awk", "dirname", "env", "grep", "sed", "sort", "tr"):
            (tmp_path / tool).symlink_to(shutil.which(tool))
        stand_ins = {"id": f"echo {uid}", "sudo": 'echo sudo >&2; "$@"', "uname": f"echo {machine}",
                     **{tool: "" for tool in GUEST_TOOLS if tool not in lacking}}
        if apt:
            stand_ins |= {"apt-get": 'echo apt-get "$@"', "dpkg-query": "echo installed",
                          "apt-cache": f"case $4 in {archive}) echo Candidate: 1;; esac"}
        for tool, body in stand_ins.items():
            (tmp_path / tool).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / tool).chmod(0o755)
        done = subprocess.run([ROOT / "ci" / "setup", *(arguments or ["guests"])],
                              env={"PATH": str(tmp_path)}, capture_output=True, text=True)
        return done.returncode, done.stderr
    return setup


@pytest.mark.parametrize("apt", [True, False])
def test_nothing_missing_runs_nothing(setup, apt):
    assert setup(apt=apt) == (0, "")


@pytest.mark.parametrize("uid", [0, 1000])
def test_installs_and_names_what_is_missing(setup, uid):
    status, messages = setup(lacking=["cpio"], uid=uid)
    assert status == 0 and "installing cpio\n" in messages
    assert messages.endswith("--no-install-recommends cpio\n")
    assert ("sudo" in messages) == (uid != 0)


def test_without_apt_names_only_what_is_missing(setup):
    status, messages = setup(lacking=["cpio", "qemu-system-arm"], apt=False)
    assert status == 3
    assert [line.split()[0] for line in messages.splitlines()[1:]] == ["cpio", "qemu-system-arm"]


def test_other_architectures_are_not_asked_for(setup):
    assert setup("--arch=s390x", "guests", lacking=["qemu-system-arm"], apt=False) == (0, "")


@pytest.mark.parametrize("archive, package", [("qemu-system-misc", "qemu-system-misc"),
                                              ("*", "qemu-system-riscv")])
def test_takes_the_package_that_this_release_has(setup, archive, package):
    assert f"installing {package}\n" in setup(lacking=["qemu-system-riscv64"], archive=archive)[1]


@pytest.mark.parametrize("machine, own", [
    ("x86_64", "x86_64"), ("aarch64", "aarch64"), ("i686", "i386"), ("armv7l", "arm")])
def test_every_other_architecture_than_the_hosts_gets_a_cross_compiler(setup, machine, own):
    words = setup("subjects", machine=machine)[1].split()
    assert [arch for arch, guest in GUESTS.items()
            if f"gcc-{guest.triple.replace('_', '-')}" not in words] == [own]


def test_gold_is_not_asked_of_a_release_without_it(setup):
    status, messages = setup("subjects", archive="nothing")
    assert status == 0 and "clang" in messages and "gold" not in messages
