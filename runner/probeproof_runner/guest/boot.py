"""Boots a guest with some files, runs a script in it, and returns what the script left."""

import base64
import gzip
import io
import os
import subprocess
import tarfile
import tempfile
import threading
import zlib
from dataclasses import dataclass
from pathlib import Path

from ..distro.kernels import Kernel
from ..distro.sysroot import shell_files
from ..host import line_counts
from ..host.emulator import emulator
from ..util.errors import RunnerError
from ..util.paths import FIXTURES
from ..util.process import quote, require
from . import initramfs
from .initramfs import Files

BEGIN = b"probeproof-results-begin"
END = b"probeproof-results-end"
PANIC = b"Kernel panic - not syncing"
LAST_WORDS_S = 10
# The self-tests and mitigations only cost emulated time. A fast RCU shortens tracefs writes.
COMMAND_LINE = ("quiet panic=-1 cryptomgr.notests mitigations=off rcupdate.rcu_expedited=1 "
                "nosoftlockup rcupdate.rcu_cpu_stall_suppress=1 no_timer_check")


class GuestLost(RunnerError):
    """The guest died or timed out."""

    def __init__(self, message: str, console: str) -> None:
        super().__init__(message)
        self.console = console

    def __str__(self) -> str:
        return "\n".join([self.args[0], *self.console.splitlines()[-15:]])


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str
    dmesg: str  # what the kernel logged since the script began
    files: dict[str, bytes]  # what the script left under /out

    def text(self, name: str) -> str:
        return self.files[name].decode(errors="replace")


def boot(kernel: Kernel, script: str, files: Files | None = None, *,
         timeout_s: float = 900, cpus: int = 1) -> Finished:
    """Runs `script` as root in busybox's shell, with tracefs mounted and no network."""
    guest = kernel.guest
    with tempfile.TemporaryDirectory(prefix="probeproof-") as scratch:
        initrd = initramfs.pack({
            "/init": FIXTURES / "guest" / "init",
            **shell_files(guest),
            "/script": os.fsencode(script),
            **(files or {})}, Path(scratch))
        console, timed_out = _emulate([
            # QEMU must not outlive the runner, however that ends.
            require("setpriv"), "--pdeathsig", "KILL", *emulator(guest),
            "-m", str(initramfs.memory_mb(initrd)), "-smp", str(cpus),
            # With a thread for each x86 CPU, QEMU may run code that another CPU has just rewritten.
            *["-accel", "tcg,thread=single"] * (cpus > 1 and "86" in kernel.guest.arch),
            "-nodefaults", "-no-user-config",
            "-display", "none", "-serial", "stdio", "-nic", "none", "-no-reboot",
            "-kernel", str(kernel.image()), "-initrd", str(initrd),
            "-append", " ".join([f"console={guest.console}", *guest.boot_options, COMMAND_LINE])],
            timeout_s)
    log, _, results = console.partition(BEGIN)
    archive, complete, _ = results.partition(END)
    problem = f"timed out after {timeout_s:g} s" if timed_out else "died"
    if complete:
        try:
            return _unpack(archive)
        except (ValueError, EOFError, OSError, KeyError, tarfile.TarError, zlib.error):
            problem, log = "sent damaged results", console
    raise GuestLost(f"the {kernel.name} guest {problem}", log.decode(errors="replace"))


def _emulate(command: list[str], timeout_s: float) -> tuple[bytes, bool]:
    """Returns the log (the command, then the console up to END), and whether it timed out."""
    lines = [os.fsencode(f"$ {quote(command)}\n")]
    timed_out = threading.Event()

    def expire() -> None:
        timed_out.set()
        qemu.kill()

    deadline = threading.Timer(timeout_s, expire)
    # Not every machine can restart, which is what ends QEMU after a panic.
    after_panic = threading.Timer(LAST_WORDS_S, lambda: qemu.kill())
    deadline.daemon = after_panic.daemon = True
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as qemu:
        # Leaving this block waits for QEMU, so an interrupt anywhere in it must kill QEMU first.
        try:
            deadline.start()
            for line in qemu.stdout or ():
                lines.append(line)
                if line.startswith(END):
                    break
                if PANIC in line and not after_panic.ident:
                    after_panic.start()
        finally:
            qemu.kill()
            deadline.cancel()
            after_panic.cancel()
    return b"".join(lines), timed_out.is_set()


def _unpack(archive: bytes) -> Finished:
    with tarfile.open(fileobj=io.BytesIO(gzip.decompress(base64.b64decode(archive)))) as tar:
        files = {member.name.removeprefix("./"): content.read() for member in tar
                 if member.isfile() and (content := tar.extractfile(member))}
    line_counts.save(files)
    status, stdout, stderr, dmesg = (files.pop(name).decode(errors="replace")
                                     for name in (".status", ".stdout", ".stderr", ".dmesg"))
    return Finished(int(status), stdout, stderr, dmesg, files)
