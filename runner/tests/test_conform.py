"""`probeproof conform` as users run it. Guests are aarch64, which boots fastest."""

import json
import os
import resource
import select
import shlex
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import made_reports
import pytest

from probeproof_runner.guest.survey import Survey, survey
from probeproof_runner.report.report import write_json
from probeproof_runner.util.errors import RunnerError

ONE_CHECK = ["--arch", "aarch64", "--only", "parameters/signed-at-entry/gcc-O2/s8",
             "--output", "tracefs"]
NO_BOOT = ["--only", "no-such-function"]
on_a_guest = pytest.mark.arches("aarch64")


@pytest.fixture
def conform(probeproof, tmp_path):
    def conform(*arguments, **options):
        return subprocess.run([probeproof, "conform", *arguments], cwd=tmp_path,
                              capture_output=True, text=True, **options)
    return conform


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return shlex.quote(str(path))


def results(folder):
    return json.loads((folder / "conform-report" / "report.json").read_text())["results"]


def verdicts(folder):
    return [result["verdict"] for result in results(folder)]


@pytest.mark.parametrize("arguments, status, complaint", [
    (["--arch", "mips"], 2, "mips"),
    (["--arc", "arm"], 2, "--arc"),
    (["--seed", "x"], 2, "--seed"),
    (["--jobs", "0"], 2, "--jobs"),
    (["--only", "nothing"], 2, "matches 'nothing'"),
    (["--cases", "nowhere"], 2, "nowhere: no case files"),
    (["--arch", "riscv64", "--kernel", "5.10"], 2, "no riscv64 kernel in bullseye"),
    (["--arch", "i386", "--kernel", "sid"], 2, "no i386 kernel in sid"),
    (["--cc", "clang-22"], 2, "is not FAMILY=COMMAND"),
    (["--cc", "icc=icx"], 2, "'icc' is not one of gcc, clang"),
    (["--arch", "arm", "--cc", "gcc={triple}-gcc-1", "--cc", "clang=clang-1"], 3,
     "arm-linux-gnueabihf-gcc-1, clang-1 are not installed"),
    (["--sysroot", "."], 2, "--sysroot needs exactly one --arch"),
    (["--sysroot", "absent", "--arch", "arm"], 3, "absent is not a directory"),
    (["--vmlinux", __file__], 2, "--kernel-image"),
    (["--kernel-image", "absent"], 3, "absent"),
    (["--resolver", ""], 2, "--resolver"),
    (["--resolver", "no-such-tool probe"], 3, "no-such-tool"),
])
def test_bad_arguments(conform, arguments, status, complaint):
    done = conform(*arguments)
    assert (done.returncode, done.stdout) == (status, "") and complaint in done.stderr


@on_a_guest
def test_a_wrapper_passes_on_the_users_cases_and_kernel(kernel, conform, probeproof, tmp_path):
    (tmp_path / "my cases").mkdir()
    (tmp_path / "my cases" / "mine.c").write_text(
        '#include "subject.h"\nOPAQUE void f(int a) { EXPECT("f", a); }\n'
        "int main(int argc, char **argv) { subject_start(argc, argv); f(seeded()); }\n")
    (tmp_path / "my cases" / "mine.toml").write_text(
        'schema = 1\nsources = ["mine.c"]\nbuilds = ["gcc -O1"]\npoint = "f"\nhits = "f"\n'
        'case = [{ name = "a", values = ["a"] }, { name = "b", flags = ["--strict"] },\n'
        '        { name = "c", values = ["c"], refuse = "no-variable" }]\n')
    wrapper = script(tmp_path / "wrap it", f'exec {shlex.quote(str(probeproof))} probe "$@"')
    done = conform("--arch", "aarch64", "--kernel-image", kernel.image(), "--cases", "my cases",
                   "--resolver", wrapper, "--seed", "7")
    assert done.returncode == 0 and done.stdout.endswith("\n2 passed, 0 failed\n")
    assert verdicts(tmp_path) == ["right", "skipped", "refused"]


@on_a_guest
@pytest.mark.parametrize("body, verdict", [
    ("exit 1", "refused"), ("kill -SEGV $$", "error"), ("exit 0", "error")])
def test_a_bad_resolver_fails_and_the_failure_repeats(kernel, conform, tmp_path, body, verdict):
    done = conform(*ONE_CHECK, "--resolver", script(tmp_path / "bad", body))
    assert (done.returncode, verdicts(tmp_path)) == (1, [verdict])
    assert conform(*shlex.split(results(tmp_path)[0]["repeat"])[2:]).stdout == done.stdout


@on_a_guest
def test_workers_need_no_common_directory(kernel, conform, tmp_path):
    done = conform(*ONE_CHECK[:-2], "--", "--tx", "popen//chdir=one", "--tx", "popen//chdir=two")
    assert done.returncode == 0, done.stdout + done.stderr
    assert verdicts(tmp_path) == ["right"] * 3
    assert {Path(result["case_file"]).relative_to(tmp_path).parts[0]
            for result in results(tmp_path)} == {"one", "two"}


@on_a_guest
def test_python_files_in_the_current_directory_are_not_run(kernel, conform, tmp_path):
    for name in ("conftest", "execnet", "struct", "traceback"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    done = conform("--arch", "aarch64", *NO_BOOT, "--jobs", "2")
    assert (done.returncode, (tmp_path / "ran").exists()) == (0, False), done.stderr


def with_small_files(size):
    """Writes past this size fail, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@on_a_guest
def test_no_room_for_the_guests_files_is_an_error(kernel, conform):
    survey(kernel)
    done = conform(*ONE_CHECK, preexec_fn=with_small_files(100_000))
    assert done.returncode == 3 and "File too large" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr


def test_reports_are_replaced_together_or_not_at_all(conform, tmp_path):
    def written():
        return {path.name: path.read_bytes() for path in (tmp_path / "conform-report").iterdir()}

    for name in ("old", "new"):
        write_json(made_reports.report([made_reports.result(name)]), tmp_path / name)
    conform("--merge", "old")
    before = written()
    # The page is the largest file, and the last.
    done = conform("--merge", "new", preexec_fn=with_small_files(len(before["report.html"]) // 2))
    assert (done.returncode, written()) == (3, before)
    assert "report.html" in done.stderr and done.stdout.endswith("1 passed, 0 failed\n")
    assert conform("--merge", "new").returncode == 0
    assert (results(tmp_path)[0]["case"], written().keys()) == ("new", before.keys())


def heed_ctrl_c():
    # A shell's background jobs start with it ignored.
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def mid_run(kernel, probeproof, tmp_path):
    """Starts a run, and gives it with a pidfd of its QEMU."""
    @contextmanager
    def mid_run(*arguments):
        survey(kernel)
        name = "qemu-system-aarch64"
        os.mkfifo(tmp_path / "pid")
        script(tmp_path / name, f'[ "$1" = --version ] || echo $$ >{tmp_path}/pid\n'
                                f'exec {shutil.which(name)} "$@"')
        # Opened for writing too, so that opening does not wait for QEMU.
        with (open(os.open(tmp_path / "pid", os.O_RDWR)) as pids,
              subprocess.Popen([probeproof, "conform", *ONE_CHECK, *arguments], cwd=tmp_path,
                               env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
                               start_new_session=True, preexec_fn=heed_ctrl_c) as run):
            assert select.select([pids], [], [], 600)[0], "QEMU never started"
            qemu = os.pidfd_open(int(pids.readline()))
            yield run, qemu
            os.close(qemu)
    return mid_run


@on_a_guest
def test_a_killed_guest_is_lost(mid_run, tmp_path):
    with mid_run() as (run, qemu):
        signal.pidfd_send_signal(qemu, signal.SIGKILL)
    assert (run.returncode, set(verdicts(tmp_path))) == (3, {"lost"})
    assert list((tmp_path / "conform-report").glob("console-aarch64-*.log"))


@on_a_guest
@pytest.mark.parametrize("workers", [[], ["--", "-n1"]], ids=["alone", "xdist"])
@pytest.mark.parametrize("send, number, status", [
    (os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGTERM, 130),
    (os.kill, signal.SIGKILL, -9)], ids=["ctrl-c", "term", "kill"])
def test_an_ended_run_leaves_no_qemu(mid_run, workers, send, number, status):
    with mid_run(*workers) as (run, qemu):
        # A stopped QEMU cannot end by itself.
        signal.pidfd_send_signal(qemu, signal.SIGSTOP)
        send(run.pid, number)
        assert run.wait() == status
        assert select.select([qemu], [], [], 120)[0], "QEMU is still there"


def test_a_kernel_is_told_which_option_it_lacks():
    facts = Survey("6.6-mine", None, None, None, frozenset({"CONFIG_UPROBE_EVENTS"}), False)
    facts.require("CONFIG_KPROBE_EVENTS")
    with pytest.raises(RunnerError, match="6.6-mine was built without CONFIG_UPROBE_EVENTS$"):
        facts.require("CONFIG_KPROBE_EVENTS", "CONFIG_UPROBE_EVENTS")
