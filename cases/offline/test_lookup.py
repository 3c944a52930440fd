"""-x NAME: programs and libraries by name, and the files that a process runs."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import offline
import probeproof
import pytest

from probeproof_runner.distro.guests import host_arch
from probeproof_runner.host.subjects import split_debug_file

HOST = host_arch()
FOREIGN = "s390x" if HOST != "s390x" else "x86_64"


def ticker(mark=1, arch=HOST, flags=""):
    return offline.build("trace/ticker.c", arch=arch, flags=f"-O2 -g -DMARK={mark} {flags}")


def library(arch=HOST):
    return ticker(arch=arch, flags="-shared -fPIC")


def place(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, path))


def found(pp, name, *flags, function="tick", **options):
    [definition] = pp("probe", "-x", name, *flags, "-D", function, **options).stdout.splitlines()
    return re.search(r" (/\S*):0x", definition)[1]


def refusal(pp, name, *flags, code, **options):
    return pp.error("probe", "-x", name, *flags, "-D", "tick", code=code, **options)


@contextmanager
def running(program, **environment):
    with subprocess.Popen([program], stdout=subprocess.PIPE,
                          env={**os.environ, **environment}) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            yield process.pid
        finally:
            process.kill()


def traced(pp, name, *pids, flags=(), **options):
    """Returns the file that the probe goes into."""
    plan = pp.json("trace", "-n", "-p", ",".join(map(str, pids)), *flags, "-x", name, "tick mark",
                   **options)
    return Path(plan["specs"][0]["sites"][0]["place"].rpartition(":")[0])


def test_the_first_program_in_path(pp, tmp_path):
    place(ticker(), tmp_path / "data" / "ticker").chmod(0o644)
    (tmp_path / "folder" / "ticker").mkdir(parents=True)
    first, _ = (place(ticker(), tmp_path / folder / "ticker") for folder in ("a", "b"))
    path = ":".join(f"{tmp_path}/{folder}" for folder in ("absent", "data", "folder", "a", "b"))
    assert found(pp, "ticker", env={"PATH": path}, cwd=tmp_path / "folder") == str(first)


def test_a_file_here_outranks_the_name(pp, tmp_path):
    place(ticker(), tmp_path / "bin" / "ticker")
    here, options = place(ticker(), tmp_path / "ticker"), {"env": {"PATH": f"{tmp_path}/bin"}}
    assert found(pp, "ticker", cwd=tmp_path, **options) == str(here)
    here.unlink()
    assert refusal(pp, "./ticker", cwd=tmp_path, code=3, **options)["reason"] == "io"


@pytest.mark.parametrize("name", ["libc", "libc.so", "libc.so.6"])
def test_the_c_library_is_the_one_that_programs_load(pp, name):
    loaded = re.search(r"/\S*/libc\.so\.6", Path("/proc/self/maps").read_text())[0]
    assert found(pp, name, function="getppid") == loaded
    with probeproof.open(name) as image:
        assert image.path == loaded


@pytest.mark.parametrize("name, file", [
    ("libtick", "libtick.so.1.2.3"), ("libtick.so.1", "libtick.so.1.2.3"),
    ("libtick", "libtick-2.31.so"), ("libtick3.11", "libtick3.11.so.1.0")])
def test_a_library_among_its_neighbours(pp, tmp_path, name, file):
    wanted = place(library(), tmp_path / file)
    for other in ("libticker.so.1", "libtick-extra.so.1", f"{file}.debug", "libtick.so.old"):
        place(library(), tmp_path / other)
    (tmp_path / "libtick.so").write_text("/* a linker script */" * 9)
    (tmp_path / "libtick.so.1").symlink_to(file)
    place(library(FOREIGN), tmp_path / "foreign" / file)
    assert found(pp, name, env={"LD_LIBRARY_PATH": f"{tmp_path}/foreign:{tmp_path}"}) == str(wanted)


def test_several_libraries_are_refused_by_name(pp, tmp_path):
    old, new = (place(library(), tmp_path / f"libtick.so.{version}") for version in (1, 12))
    options = {"env": {"LD_LIBRARY_PATH": str(tmp_path)}}
    error = refusal(pp, "libtick", code=1, **options)
    assert error["reason"] == "ambiguous" and error["message"].endswith(f"{old}, {new}")
    assert found(pp, "libtick.so.1", **options) == str(old)


def test_a_symfs_is_the_only_place(pp, tmp_path):
    place(ticker(arch=FOREIGN), tmp_path / "usr/sbin/ticker")
    place(library(FOREIGN), tmp_path / "opt/tick/libtick.so.1.0")
    place(library(FOREIGN), tmp_path / "usr/lib/s390x-linux-gnu/libtock.so.2")
    (tmp_path / "etc/ld.so.conf.d").mkdir(parents=True)
    (tmp_path / "etc/ld.so.conf").write_text("include ld.so.conf.d/*.conf /etc/ld.so.conf\n")
    (tmp_path / "etc/ld.so.conf.d/tick.conf").write_text("# ours\n/opt/link # too\n")
    (tmp_path / "opt/link").symlink_to("/opt/tick")
    flags = ("--symfs", tmp_path)
    assert [found(pp, name, *flags) for name in ("ticker", "libtick", "libtock")] == [
        "/usr/sbin/ticker", "/opt/tick/libtick.so.1.0", "/usr/lib/s390x-linux-gnu/libtock.so.2"]
    for name in ("libc", "sh"):
        assert f"installed under {tmp_path}" in refusal(pp, name, *flags, code=3)["message"]
    assert "flat" in refusal(pp, "libc", "--symfs", f"{tmp_path},flat", code=3)["message"]
    place(library(FOREIGN), tmp_path / "opt/tick/glibc-hwcaps/z15/libtick.so.1.0")
    assert "/z15/" in refusal(pp, "libtick", *flags, code=1)["message"]


def test_another_machine_does_not_get_our_file_unawares(pp):
    assert f"not for {FOREIGN}" in refusal(pp, "libc", "--arch", FOREIGN, code=3)["message"]
    done = pp("probe", "-x", "libc", "--target-path", "/lib/libc.so.6", "-D", "getppid")
    assert "this machine's" in done.stderr


def test_what_a_process_runs_outranks_what_is_installed(pp, tmp_path):
    own, loaded = place(ticker(), tmp_path / "ticker"), place(library(), tmp_path / "libtick.so.1")
    place(ticker(2), tmp_path / "bin" / "ticker")
    place(library(), tmp_path / "bin" / "libtick.so.2")
    (tmp_path / "bin" / "link").symlink_to(own)
    options = {"env": dict.fromkeys(["PATH", "LD_LIBRARY_PATH"], f"{tmp_path}/bin")}
    with running(own, LD_PRELOAD=str(loaded)) as pid:
        assert [traced(pp, name, pid, **options) for name in ("ticker", "link", "libtick")] == [
            own, own, loaded]
        assert found(pp, "ticker", "--target-ns", pid, **options) == str(own)
        assert pp("trace", "-n", "-p", pid, "-x", own, "tick").stderr == ""
        later = pp("trace", "-n", "-p", pid, "-x", "libtick.so.2", "tick", **options)
        assert f"has not loaded /proc/{pid}/root{tmp_path}/bin/libtick.so.2" in later.stderr
        assert pp("trace", "-nq", "-p", pid, "-x", "libtick.so.2", "tick", **options).stderr == ""


@pytest.mark.parametrize("replaced", [False, True], ids=["deleted", "replaced"])
def test_a_program_that_has_gone_from_its_path(pp, tmp_path, replaced):
    program = place(ticker(1), tmp_path / "real" / "ticker")
    (tmp_path / "link").symlink_to("real")
    with running(program) as pid:
        program.unlink()
        if replaced:
            place(ticker(2), program)
        for name in ("ticker", program, "./ticker", tmp_path / "link" / "ticker"):
            assert traced(pp, name, pid, cwd=program.parent).read_bytes() == ticker(1).read_bytes()


def test_processes_that_run_different_files(pp, tmp_path):
    one, two = (place(ticker(mark), tmp_path / str(mark) / "ticker") for mark in (1, 2))
    with running(one) as first, running(one) as again, running(two) as second:
        assert traced(pp, "ticker", first, again) == one
        error = pp.error("trace", "-n", "-p", f"{first},{second}", "-x", "ticker", "tick")
    assert error["reason"] == "ambiguous"
    assert str(one) in error["message"] and str(two) in error["message"]


def test_a_symfs_lends_only_a_copy_of_the_same_build(pp, tmp_path):
    program = place(ticker(1), tmp_path / "ticker")
    split_debug_file(offline.ABIS[HOST], program).unlink()
    copy, flags = tmp_path / "symfs" / "ticker", ("--symfs", f"{tmp_path}/symfs,flat")
    with running(program) as pid:
        place(ticker(1), copy)
        assert traced(pp, "ticker", pid, flags=flags).samefile(program)
        place(ticker(2), copy)
        error = pp.error("trace", "-n", "-p", pid, *flags, "-x", "ticker", "tick mark")
    assert f"'{copy}' is from another build" in error["message"]
