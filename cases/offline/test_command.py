"""What all commands share: help, usage errors, exit codes and the hand-over to the runner."""

import re
import shutil
import subprocess

import pytest

from probeproof_runner.util import paths


def test_version(pp):
    assert re.fullmatch(r"probeproof \d+\.\d+\.\d+\n", pp("--version").stdout)


def test_help_has_an_example_of_every_command(pp):
    text = pp("--help").stdout
    commands = re.findall(r"^  (\w+)  +[A-Z]", text, re.M)
    assert "conform" in commands
    assert commands == re.findall(r"^  probeproof (\w+)", text, re.M)


@pytest.mark.parametrize("args", [[], ["prob"], ["--vers"]])
def test_unknown_command(pp, args):
    done = pp(*args, code=2)
    assert done.stdout == ""
    assert done.stderr.endswith("see 'probeproof --help' [usage]\n")


def test_control_characters_are_shown_not_sent(pp):
    stderr = pp("\x1b[2J\u009b\r\nprobeproof: forged", code=2).stderr
    assert r"\x1b[2J\xc2\x9b\x0d" in stderr
    assert len(re.findall("^probeproof:", stderr, re.M)) == 1


def test_lost_output_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run([paths.probeproof(), "--help"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 3
    assert b"No space left on device [io]" in done.stderr


@pytest.mark.parametrize("place", ["runner", "share/probeproof/runner"])
def test_runner_is_found_from_the_executable(tmp_path, place):
    (tmp_path / "bin").mkdir()
    command = shutil.copy(paths.probeproof(), tmp_path / "bin")
    missing = subprocess.run([command, "conform"], capture_output=True, text=True)
    assert (missing.returncode, "[missing-tool]" in missing.stderr) == (3, True)

    runner = tmp_path / place / "probeproof-runner"
    runner.parent.mkdir(parents=True)
    runner.write_text('#!/bin/sh\nprintf "%s|" "$PROBEPROOF" "$@"\nexit 1\n')
    runner.chmod(0o755)
    done = subprocess.run([command, "try", "-a", "f x", "--", "ls"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, f"{command}|try|-a|f x|--|ls|")
