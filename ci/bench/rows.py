"""What is asked of which file, and how each tool is asked."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Job

from probeproof_runner.distro import debian
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.util import cache, paths, process
from probeproof_runner.util.errors import RunnerError

US = "probeproof"
MISSING = "no_such_function"
MANY = 100
SINGLE_SPECS = ("function", "members", "inlined", "line", "missing")
WORK = (*SINGLE_SPECS, "glob", "-L", "-V", "-F", f"{MANY} specs")

DRGN = """
import drgn, sys
program = drgn.Program()
program.load_debug_info([sys.argv[1]])
program.function(sys.argv[2]).type_.parameters
"""


@dataclass(frozen=True)
class Subject:
    flag: str
    fetch: Callable[[], Path]
    function: str
    argument: str
    members: str
    inlined: str
    glob: str
    # A glob for the row of many specs. perf takes minutes in a kernel, so not every file has one.
    many: str = ""


def _libc() -> Path:
    return Path(process.output(["gcc", "-print-file-name=libc.so.6"]).strip()).resolve()


def _libstdcxx() -> Path:
    def fill(folder: Path) -> None:
        deb = debian.Archive("bookworm", "amd64").download("libstdc++6-12-dbg", folder)
        debian.extract(deb, {"*/debug/libstdc++.so.6.0.??": folder / "libstdc++.so.6"})
        deb.unlink()

    return cache.cached("bench/libstdc++", fill) / "libstdc++.so.6"


def _kernel(arch: str, many: str = "") -> Subject:
    return Subject("-k", Kernel.default(arch).vmlinux, "vfs_read", "count",
                   "file->f_inode->i_sb->s_magic", "kmalloc_array", "vfs_*", many)


SUBJECTS = {
    "x86_64": _kernel("x86_64", many="tcp_*"),
    "s390x": _kernel("s390x"),
    "module": Subject("-m", lambda: Kernel.default("x86_64").debug_modules(["fat"]) / "fat.ko",
                      "fat_get_cluster", "cluster", "inode->i_sb->s_magic", "fat_get_entry",
                      "fat_ent_*"),
    "libc": Subject("-x", _libc, "_IO_new_file_xsputn", "n", "f->_wide_data->_IO_read_ptr",
                    "tcache_put", "_IO_file_*", many="_IO_*"),
    "libstdc++": Subject("-x", _libstdcxx, "__cxa_throw", "obj", "tinfo->__name",
                         "__exchange_and_add_dispatch", "__cxa_*"),
}


def _probe(target: list[str | Path], *args: str) -> str:
    return process.output([paths.probeproof(), "probe", *target, *args])


def _many_specs(glob: str, target: list[str | Path]) -> list[str]:
    """Returns functions that can be probed, since one refusal would end the run."""
    events = json.loads(_probe(target, "--json", "-D", glob))["specs"][0]["events"]
    names = sorted({site["symbol"] for event in events for site in event["sites"]
                    if not site["inlined"] and site["symbol"] == site["function"]})
    if len(names) < MANY:
        raise RunnerError(f"{target[-1]} has under {MANY} functions that match {glob}")
    return names[:MANY]


def _stand_in_source(name: str) -> Path:
    """Returns a directory with a file of that name: perf's -L needs one, and any text will do."""
    def fill(folder: Path) -> None:
        (folder / name).write_text("statement;\n" * 10000)

    return cache.cached(f"bench/source-{name}", fill)


def rows(subject: Subject, path: Path) -> Iterator[tuple[str, dict[str, Job]]]:
    """Yields each kind of work with the job of every tool that can do it, ours first."""
    target: list[str | Path] = [subject.flag, path]
    listing = json.loads(_probe(target, "--json", "-L", subject.function))
    source = Path(listing["file"]).name
    line = f"{source}:{listing['lines'][len(listing['lines']) // 2]['line']}"

    def row(args: list[str | Path], gdb: str = "", drgn: str = "") -> dict[str, Job]:
        succeeds = MISSING not in args
        # perf otherwise stops at 128 sites.
        perf: list[str | Path] = ["perf", "probe", "--max-probes", "2000"]
        jobs = {US: Job([paths.probeproof(), "probe", *target, *args], succeeds),
                "perf": Job([*perf, *target, *args], succeeds)}
        if gdb:
            jobs["gdb"] = Job(["gdb", "-nx", "-batch", "-ex", gdb, path], succeeds)
        if drgn:
            jobs["drgn"] = Job(["/usr/bin/python3", "-c", DRGN, path, drgn], succeeds)
        return jobs

    function = subject.function
    scope = f"info scope {function}"
    yield "function", row(["-D", f"{function} {subject.argument}"], scope, function)
    yield "members", row(["-D", f"{function} {subject.members}"])
    yield "inlined", row(["-D", subject.inlined], f"break {subject.inlined}")
    yield "line", row(["-D", f"at={line}"], f"info line {line}")
    yield "missing", row(["-D", MISSING], f"info address {MISSING}", MISSING)
    yield "glob", row(["-D", subject.glob], f"info functions ^{subject.glob.rstrip('*')}")
    yield "-L", row(["-s", _stand_in_source(source), "-L", function])
    yield "-V", row(["-V", function], scope)
    yield "-F", row(["-F"])
    if subject.many:
        specs = _many_specs(subject.many, target)
        yield WORK[-1], row([word for spec in specs for word in ("-D", spec)])
