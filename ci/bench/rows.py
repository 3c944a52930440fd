"""What is asked of which file, and how each tool is asked."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import fetched
from measure import Job

from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.util import cache, paths, process
from probeproof_runner.util.errors import RunnerError

US = "probeproof"
PERFS = ("perf", "newest perf")
PEERS = (*PERFS, "gdb", "drgn")
MISSING = "no_such_function"
MANY = 100
SINGLE_SPECS = ("function", "members", "inlined", "line", "missing")
COMMON_WORK = (*SINGLE_SPECS, "glob", "-L", "-V", "-F")
MANY_SPECS = f"{MANY} specs"
WORK = (*COMMON_WORK, MANY_SPECS)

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
    argument: str = ""
    members: str = ""
    inlined: str = ""
    glob: str = ""
    many: str = ""  # a glob for the row of many specs
    # Peers take minutes for some of it, so not every file has all.
    work: Sequence[str] = COMMON_WORK
    peers: Sequence[str] = PEERS


def _libc() -> Path:
    return Path(process.output(["gcc", "-print-file-name=libc.so.6"]).strip()).resolve()


def _kernel(kernel: Kernel, inlined: str = "kmalloc_array") -> Subject:
    return Subject("-k", kernel.vmlinux, "vfs_read", "count", "file->f_inode->i_sb->s_magic",
                   inlined, "vfs_*", "tcp_*")


# Each is asked about its largest function.
LARGE_PROGRAMS = {
    "python3.11": Subject("-x", partial(fetched.program, "python3.11", "python3.11-minimal",
                                        "python3.11-dbg"),
                          "_PyEval_EvalFrameDefault", work=("function", "-L")),
    "ceph-osd": Subject("-x", partial(fetched.program, "ceph-osd", "ceph-osd", "ceph-osd-dbg"),
                        "PrimaryLogPG::do_osd_ops", work=("function", "-L"), peers=PERFS),
}

SUBJECTS = {
    "x86_64": replace(_kernel(Kernel.default("x86_64")), work=WORK),
    # There, kmalloc_array is a macro.
    "x86_64 7.x": replace(_kernel(Kernel("x86_64", "trixie-backports"), "list_del_init"),
                          work=SINGLE_SPECS, peers=PERFS),
    "s390x": replace(_kernel(Kernel.default("s390x")), peers=("perf", "drgn")),
    "module": Subject("-m", lambda: Kernel.default("x86_64").debug_modules(["fat"]) / "fat.ko",
                      "fat_get_cluster", "cluster", "inode->i_sb->s_magic", "fat_get_entry",
                      "fat_ent_*"),
    "libc": Subject("-x", _libc, "_IO_new_file_xsputn", "n", "f->_wide_data->_IO_read_ptr",
                    "tcache_put", "_IO_file_*", "_IO_*", WORK),
    "libstdc++": Subject("-x", fetched.libstdcxx, "__cxa_throw", "obj", "tinfo->__name",
                         "__exchange_and_add_dispatch", "__cxa_*"),
    **LARGE_PROGRAMS,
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
        (folder / name).write_text("statement;\n" * 20000)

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
        perf = ["probe", "--max-probes", "2000", *target, *args]
        jobs = {US: Job([paths.probeproof(), "probe", *target, *args], succeeds),
                "perf": Job(["perf", *perf], succeeds),
                "newest perf": Job([*fetched.newest_perf(), *perf], succeeds)}
        if gdb:
            jobs["gdb"] = Job(["gdb", "-nx", "-batch", "-ex", gdb, path], succeeds)
        if drgn:
            jobs["drgn"] = Job(["/usr/bin/python3", "-c", DRGN, path, drgn], succeeds)
        return jobs

    function = subject.function
    scope = f"info scope {function}"
    yield "function", row(["-D", f"{function} {subject.argument}".strip()], scope, function)
    yield "members", row(["-D", f"{function} {subject.members}"])
    yield "inlined", row(["-D", subject.inlined], f"break {subject.inlined}")
    yield "line", row(["-D", f"at={line}"], f"info line {line}")
    yield "missing", row(["-D", MISSING], f"info address {MISSING}", MISSING)
    yield "glob", row(["-D", subject.glob], f"info functions ^{subject.glob.rstrip('*')}")
    yield "-L", row(["-s", _stand_in_source(source), "-L", function])
    yield "-V", row(["-V", function], scope)
    yield "-F", row(["-F"])
    if MANY_SPECS in subject.work:
        jobs = row([word for spec in _many_specs(subject.many, target) for word in ("-D", spec)])
        yield MANY_SPECS, {tool: jobs[tool] for tool in (US, "perf")}
