"""--cc and --sysroot: runs that use the user's compilers and files in place of Debian's."""

import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from probeproof_runner.distro.guests import GUESTS, Tools
from probeproof_runner.distro.sysroot import Sysroot, sysroot
from probeproof_runner.host import toolchain
from probeproof_runner.util.process import output

CHECK = "parameters/signed-at-entry/gcc-O2/s8"


@pytest.mark.parametrize("chosen, family, words", [
    ({"gcc": "{triple}-gcc-16"}, "gcc", ["s390x-linux-gnu-gcc-16"]),
    ({"gcc": "ccache '/my gcc/bin/gcc' -static-libgcc"}, "g++",
     ["ccache", "/my gcc/bin/g++", "-static-libgcc"]),
    ({"gcc": "gcc", "g++": "c++"}, "g++", ["c++"]),
    ({"clang": "clang-22"}, "clang++", ["clang++-22", "--target=s390x-linux-gnu"]),
    ({"clang": "clang-22"}, "gcc", ["s390x-linux-gnu-gcc"])])
def test_the_command_of_each_family(chosen, family, words):
    guest = replace(GUESTS["s390x"], tools=Tools(tuple(chosen.items())))
    assert toolchain.compiler(guest, family) == words


def test_the_hosts_own_gcc_serves_under_any_triple(monkeypatch):
    monkeypatch.setattr(toolchain.shutil, "which", lambda _: None)
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    assert [toolchain.compiler(GUESTS[arch]) for arch in ("aarch64", "x86_64")] == [
        ["gcc"], ["x86_64-linux-gnu-gcc"]]


def test_links_in_a_sysroot_stay_inside_it(tmp_path):
    (tmp_path / "usr" / "lib64").mkdir(parents=True)
    (tmp_path / "usr" / "lib64" / "real").touch()
    (tmp_path / "lib64").symlink_to("/usr/lib64")
    for name, target in {"libc.so": "/lib64/real", "sh": "/bin/sh", "loop": "loop"}.items():
        (tmp_path / "usr" / "lib64" / name).symlink_to(target)
    root = Sysroot(tmp_path, GUESTS["s390x"], "")
    assert [root.find_library(name) for name in ("libc.so", "sh", "loop")] == [
        tmp_path / "usr" / "lib64" / "real", None, None]


@pytest.fixture
def conform_without_apt(probeproof, tmp_path):
    """Has a cache of its own, and every program of this machine but apt's and dpkg's."""
    (tmp_path / "bin").mkdir()
    for program in Path("/usr/bin").iterdir():
        if not program.name.startswith(("apt", "dpkg")):
            (tmp_path / "bin" / program.name).symlink_to(program)

    def conform(*arguments):
        return subprocess.run(
            [probeproof, "conform", "--arch", "aarch64", "--only", CHECK, "--output", "tracefs",
             *arguments], cwd=tmp_path, capture_output=True, text=True,
            env=os.environ | {"PATH": str(tmp_path / "bin"), "XDG_CACHE_HOME": str(tmp_path)})
    return conform


@pytest.mark.arches("aarch64")
def test_a_run_needs_no_apt(kernel, conform_without_apt, tmp_path):
    root = tmp_path / "my roots" / kernel.guest.triple
    shutil.copytree(sysroot(kernel.guest, ["busybox", "libc6-dev"]).root, root, symlinks=True)
    assert "libc.so" in output(["readelf", "-d", next(root.rglob("bin/busybox"))])
    (tmp_path / "cc").write_text('#!/bin/sh\necho "$@" >>"$0.log"\nexec "$@"\n')
    (tmp_path / "cc").chmod(0o755)
    done = conform_without_apt("--kernel-image", kernel.image(), "--sysroot", "my roots/{triple}",
                               "--cc", "gcc=./cc {triple}-gcc")
    assert done.returncode == 0 and done.stdout.endswith("\n1 passed, 0 failed\n"), done.stderr
    assert "parameters.c" in (tmp_path / "cc.log").read_text()
    (result,) = json.loads((tmp_path / "conform-report" / "report.json").read_text())["results"]
    assert "--sysroot" in result["repeat"] and "--cc" in result["repeat"]


def test_without_apt_the_way_out_is_named(conform_without_apt):
    done = conform_without_apt()
    assert done.returncode == 3 and "--kernel-image and --sysroot" in done.stdout + done.stderr
