"""A kernel's kallsyms, tracefs README and blacklist, saved from a separate boot.

Resolving from these files and firing on a later boot shows that definitions survive KASLR.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

from ..distro.kernels import Kernel
from ..util.cache import cached, digest
from ..util.errors import RunnerError
from .boot import boot

SCRIPT = """
cd /out
uname -r >release
cat /proc/kallsyms >kallsyms
cat /sys/kernel/tracing/README >README
cat /sys/kernel/debug/kprobes/blacklist >blacklist
ls /sys/kernel/tracing >tracefs

# Some kernels count a kprobe's hits but write none to the trace. Not all take one at +0.
cd /sys/kernel/tracing
if echo 'p:survey vfs_read' >kprobe_events || echo 'p:survey vfs_read+8' >kprobe_events; then
    echo 1 >events/kprobes/survey/enable
    cat README >/dev/null
    echo 0 >tracing_on
    grep -q survey: trace || : >/out/silent-kprobes
fi
"""

# The file that each kernel option adds to tracefs.
OPTIONS = {"CONFIG_FTRACE": "trace", "CONFIG_KPROBE_EVENTS": "kprobe_events",
           "CONFIG_UPROBE_EVENTS": "uprobe_events"}


@dataclass(frozen=True)
class Survey:
    release: str
    kallsyms: Path
    readme: Path
    blacklist: Path
    missing_options: frozenset[str]
    kprobes_need_perf: bool  # their hits come only through perf_event_open

    def require(self, *options: str) -> None:
        if missing := sorted(self.missing_options.intersection(("CONFIG_FTRACE", *options))):
            raise RunnerError(f"kernel {self.release} was built without {' and '.join(missing)}")


@functools.cache
def survey(kernel: Kernel) -> Survey:
    def fill(folder: Path) -> None:
        for name, content in boot(kernel, SCRIPT).files.items():
            (folder / name).write_bytes(content)

    folder = cached(f"{kernel.identity()}/survey-{digest(SCRIPT)}", fill)
    tracefs = (folder / "tracefs").read_text().split()
    return Survey((folder / "release").read_text().strip(), folder / "kallsyms",
                  folder / "README", folder / "blacklist",
                  frozenset(option for option, file in OPTIONS.items() if file not in tracefs),
                  (folder / "silent-kprobes").exists())


def saved_btf(kernel: Kernel) -> Path | None:
    """It is slow to send over the console, so it has a boot of its own."""
    def fill(folder: Path) -> None:
        (folder / "btf").write_bytes(boot(kernel, "cat /sys/kernel/btf/vmlinux >/out/btf")
                                     .files["btf"])

    btf = cached(f"{kernel.identity()}/btf", fill) / "btf"
    return btf if btf.stat().st_size else None
