"""`probeproof try`, as a user runs it."""

import fcntl
import json
import re
import shutil
import subprocess

import pytest
from product import SOURCE, scale

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.guest.trace import parse_trace
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.util import process


@pytest.fixture
def attempt(probeproof, tmp_path):
    def run(*args, code=0):
        done = subprocess.run([probeproof, "try", *args], cwd=tmp_path, capture_output=True,
                              text=True)
        assert done.returncode == code, done.stderr
        return done

    return run


@pytest.mark.arches("aarch64")
def test_program_and_its_library_under_odd_names(kernel, attempt, tmp_path):
    folder = tmp_path / "my $work #1"
    folder.mkdir()
    cc = [*toolchain.compiler(kernel.guest), "-O2", "-g"]
    process.output([*cc, "-shared", "-fPIC", SOURCE, "-o", "libscale.so.1"], folder)
    (folder / "libscale.so").symlink_to("libscale.so.1")
    process.output([*cc, "-L.", "-lscale", "-o", "it's"], folder)

    done = attempt("-x", folder / "libscale.so.1", "-a", "scale factor box->label:string",
                   "--", f"{folder.name}/it's", "-7", "8\n; reboot")
    assert [hit[1:] for hit in parse_trace(done.stdout)] == [
        ("scale", {"factor": factor, "label": '"crate"'}) for factor in (-7, 8)]
    assert "scaling by -7\nscaling by 8\n2 hits on aarch64" in done.stderr


# Its kprobes reach the trace only through perf.
@pytest.mark.arches("riscv64")
def test_kernel_probe(kernel, attempt):
    program = subjects.tool(kernel.guest, SOURCE.with_name("resize_pipe.c"))
    done = attempt("-a", "pipe_fcntl cmd=%a1:u32 size=%a2:u32", "--", program, "4096", "70000")
    assert re.findall(r"pipe_fcntl:.* cmd=(\d+) size=(\d+)", done.stdout) == [
        (str(fcntl.F_SETPIPE_SZ), size) for size in ("4096", "70000")]


@pytest.mark.arches("aarch64")
def test_failing_command_still_shows_the_trace(kernel, attempt, tmp_path):
    shutil.copy(scale(kernel.guest), tmp_path)
    done = attempt("-a", "main argc", "-x", "scale", "--", "scale", code=1)
    assert [hit[1:] for hit in parse_trace(done.stdout)] == [("main", {"argc": 1})]
    assert "the command exited with 1" in done.stderr


@pytest.mark.arches("x86_64")
def test_data_files_are_copied(kernel, attempt, tmp_path):
    data = tmp_path / "my data"
    (data / "deep" / "empty").mkdir(parents=True)
    (data / "deep" / "number").write_text("41")
    (data / "link").symlink_to("deep")
    shutil.copy(subjects.tool(kernel.guest, SOURCE, "-g", "-static"), data / "scale")
    script = (f"cd 'my data' && [ -d deep/empty ] && "
              f"./scale $(cat link/number) $(cat '{data}/deep/number')")
    done = attempt("--copy", data.name, "-x", data / "scale", "-a", "scale factor",
                   "--", "sh", "-c", script)
    assert [hit[2] for hit in parse_trace(done.stdout)] == [{"factor": 41}] * 2
    assert "missed" not in done.stderr


@pytest.mark.arches("x86_64")
def test_missed_hits_are_reported(kernel, attempt, tmp_path):
    program = subjects.tool(kernel.guest, SOURCE.with_name("sleepers.c"), "-pthread")
    # The kernel lets a return probe have at most 4096 calls pending.
    done = attempt("-a", "slept=do_sys_poll%return", "--", program, "4200")
    [missed] = re.findall(r"the kernel missed (\d+) hits of slept", done.stderr)
    assert int(missed) + len(list(parse_trace(done.stdout))) == 4200


@pytest.mark.arches("aarch64")
def test_trace_in_the_kernel_and_a_program(kernel, attempt, tmp_path):
    program = shutil.copy(scale(kernel.guest), tmp_path / "it's #1")
    done = attempt("--trace", "ended=do_group_exit exit_code", "-x", program,
                   "--trace", "scale *box factor if factor != 3", "scale%return factor $retval",
                   "--json", "--max-bytes", "3", "--", program, "-7", "3")
    *hits, last = map(json.loads, done.stdout.splitlines())
    box = {"width": -300, "flag": 5, "depth": 1 << 40, "label": "cra"}
    assert [(hit["event"], hit["values"]) for hit in hits] == [
        ("scale", {"*box": box, "factor": -7}),
        *(("scale__return", {"factor": n, "$retval": n << 40}) for n in (-7, 3)),
        ("ended", {"exit_code": 0})]
    assert last["summary"] == {"hits": 4, "lost": 0, "throttled": 0}
    assert "scaling by -7\nscaling by 3\nprobeproof: 4 hits" in done.stderr


@pytest.mark.arches("aarch64")
def test_tally_goes_to_a_file(kernel, attempt, tmp_path):
    program = scale(kernel.guest)
    done = attempt("--trace", "scale factor", "-x", program, "--tally", "--json", "-o", "counts",
                   "--", program, "5", "6", "6")
    *counts, _ = map(json.loads, (tmp_path / "counts").read_text().splitlines())
    assert [(each["count"], each["values"]["factor"]) for each in counts] == [(2, 6), (1, 5)]
    assert done.stdout == ""


def test_help_shows_one_command(attempt):
    assert attempt("--help").stdout.count("-- CMD") == 1


def test_a_cache_that_cannot_be_written_is_named(attempt, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert "set XDG_CACHE_HOME" in attempt("-a", "vfs_read", "--", "true", code=3).stderr


@pytest.mark.arches("aarch64")
def test_mistakes_end_before_a_boot(kernel, attempt):
    program = scale(kernel.guest)
    for args, code, text in [
            (["-x", program, "-a", "scael", "--", program], 1, "[not-found]"),
            (["-x", program, "-a", "scale+", "--", program], 2, "[bad-spec]"),
            (["-x", program, "--", program], 2, "nothing to try"),
            (["-x", program, "--trace", "scale boks", "--", program], 1, "[no-variable]"),
            (["-x", program, "--trace", "scale", "--count", "0", "--", program], 2, "--count"),
            (["-x", program, "--trace", "scale", "-a", "main", "--", program], 2, "neither -a"),
            (["-x", program, "-a", "scale", "--json", "--", program], 2, "--json needs --trace"),
            (["-x", program, "-a", "scale", "--", "./missing"], 3, "./missing"),
            (["-x", program, "-a", "scale", "--copy", "missing", "--", program], 3, "--copy"),
            (["-x", program, "-a", "scale", "--", scale(GUESTS["arm"])], 2, "is for arm"),
            (["--arch", "s390x", "-x", program, "-a", "scale", "--", program], 2, "not s390x")]:
        done = attempt(*args, code=code)
        assert done.stdout == "" and text in done.stderr


@pytest.mark.arches("aarch64")
def test_a_function_of_the_stripped_c_library(kernel, attempt, tmp_path):
    (tmp_path / "parse.c").write_text(
        "#include <arpa/inet.h>\nint main(int argc, char **argv)\n"
        "{ char address[16]; return inet_pton(AF_INET6, argv[argc - 1], address) != 1; }\n")
    cc = toolchain.compiler(kernel.guest)
    process.output([*cc, "parse.c", "-o", "parse"], tmp_path)
    libc = process.output([*cc, "-print-file-name=libc.so.6"]).strip()
    done = attempt("-x", libc, "-a", "inet_pton text=+0($arg2):string", "--", "./parse", "::1")
    assert [hit[1:] for hit in parse_trace(done.stdout)] == [("inet_pton", {"text": '"::1"'})]


@pytest.mark.arches("x86_64", "ppc64le")
def test_returns_from_an_address_in_a_stripped_program(kernel, attempt, tmp_path):
    (tmp_path / "twice.c").write_text(
        "#include <stdlib.h>\nvolatile int factor = 2;\n"
        "__attribute__((noipa)) int twice(int value) { return factor * value; }\n"
        "int main(int argc, char **argv) { return twice(atoi(argv[argc - 1])) != -42; }\n")
    process.output([*toolchain.compiler(kernel.guest), "-O2", "twice.c", "-o", "twice"], tmp_path)
    symbols = process.output(["readelf", "-sW", tmp_path / "twice"])
    value, local = re.search(r"(\w+) +\d+ FUNC .*?(?:entry>: (\d+)\].*)? twice$", symbols,
                             re.M).groups("0")
    process.output([toolchain.binutil(kernel.guest, "objcopy"), "--strip-all", "twice"], tmp_path)
    done = attempt("-x", "twice", "-a", f"{int(value, 16) + int(local):#x}%return v=$retval:s32",
                   "--", "./twice", "-21")
    assert [hit[2] for hit in parse_trace(done.stdout)] == [{"v": -42}]
