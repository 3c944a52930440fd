"""Work that lasts over a second shows on a terminal, and leaves no trace there."""

import os
import pty
import subprocess
import time
from contextlib import suppress

import pytest

from probeproof_runner.util import paths, process

ERASE = "\r\x1b[K"


def shown(tmp_path, *arguments, terminal="xterm", on_terminal=True):
    """Returns stdout and stderr together. A pipe for the blacklist holds the command up."""
    libc = process.output(["gcc", "-print-file-name=libc.so.6"]).strip()
    os.mkfifo(slow := tmp_path / "blacklist")
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    command = [paths.probeproof(), "probe", "-x", libc, "--blacklist", slow, *arguments]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs,
                          env={**os.environ, "TERM": terminal}):
        os.close(theirs)
        with open(slow, "w"):
            time.sleep(1.1)
        text = b""
        with suppress(OSError):  # how a terminal ends
            while more := os.read(ours, 4096):
                text += more
    os.close(ours)
    slow.unlink()
    return text.decode()


@pytest.mark.parametrize("spec", ["_IO_new_file_xsputn n", "no_such_function"])
def test_progress_is_erased_before_the_answer(tmp_path, spec):
    progress, _, answer = shown(tmp_path, "-D", spec).rpartition(ERASE)
    assert progress.startswith(f"{ERASE}probeproof: inflating, 0% (") and "\n" not in progress
    assert answer.replace("\r\n", "\n") == shown(tmp_path, "-D", spec, on_terminal=False)


@pytest.mark.parametrize("flags, terminal", [(["-q"], "xterm"), ([], "dumb")])
def test_progress_can_be_unwanted(tmp_path, flags, terminal):
    text = shown(tmp_path, *flags, "-D", "_IO_new_file_xsputn n", terminal=terminal)
    assert text.startswith("p:probe_libc/") and ERASE not in text
