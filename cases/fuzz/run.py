"""Usage: run.py DIRECTORY SECONDS TARGET...

Runs the targets built in DIRECTORY on seeds made from the fixtures. Each keeps its corpus, log and
findings in DIRECTORY/TARGET/.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import damage
import fake_kernel
import offline
import test_bpf
import test_btf
import test_damage
import test_markers
import test_target_files


TRACED = ["members *node node->bytes:bytes[node->wide] (node->wide / 2 + 1) if $pid != 1",
          "plain%return first @entry(counter) $duration $retval:errno if $retval < 0 || !first",
          'members ((struct node *)node)->next &node->grid[1] if node->name == "a"',
          "members container_of(node, struct node, next)->wide:be32 $params"]


def marked(arch):
    return test_markers.written(offline.build, arch, [" ".join(test_markers.OPERANDS[arch])])


def spec_seeds(folder):
    shutil.copy(offline.build(damage.SUBJECT), folder / "program")
    return [*damage.SPECS, "%sdt_app:mark arg1", "0x1040%return", "plain@subject.c:1-3", "f:2+5",
            "!(a*|b?)&[c-d]", "exec=/bin/p;inlines=no;e=plain first", "m:f@@V1 a@user",
            "geo::Point::operator[](int) const", "main.(*Point).Move", 'plain \\"text" \\-5 $comm',
            "plain +u8(-4(%di)):b3@2/32 @0x10:u8[4] @+0x20 $stack2 $arg1:symbol @counter+4",
            # A spec's length picks the output.
            *(spec + " " * extra for spec in TRACED for extra in range(3))]


def target_seeds(folder):
    kernel = Path(shutil.copy(fake_kernel.vmlinux(), folder))
    kallsyms = fake_kernel.kallsyms(kernel, folder).read_text()
    return [kallsyms, kallsyms + "ffffffffc0000000 t listed\t[other]\n",
            fake_kernel.kallsyms(kernel, folder, None), test_target_files.README,
            test_target_files.BLACKLIST, test_btf.describe("x86_64", folder),
            "p:g/a _text+16 x=+8(%di):s32\nr10:g/b m:typed\np:g/c 0x00000000deadbeef\n",
            "r:u/e /tmp/probeproof-abcdef/%2Fa%20b:0x0000000000001040(0x4010) n=%ax\n",
            "name: n\nID: 7\n\tfield:__data_loc char[] bpf_string;\toffset:8;\n"]


def sdt_seeds(folder):
    for arch in offline.ABIS:
        shutil.copy(marked(arch), folder / arch)
    return [operand for operands in test_markers.OPERANDS.values() for operand in operands]


def insn_seeds(folder):
    seeds = {}
    for arch in offline.ABIS:
        program = offline.build("calls/graph.c", arch=arch)
        for line in offline.tool(arch, "objdump", "-dw", program).splitlines():
            if found := re.match(r" *\w+:\t[\w ]+\t(\S+)", line):
                seeds[arch, found[1]] = line
        data = program.read_bytes()
        for name, (start, size) in damage.parts(data).items():
            if name in (".text", ".plt"):
                seeds |= {(arch, at): data[at:at + 32] for at in range(start, start + size, 32)}
    return seeds.values()


def plan_seeds(folder):
    program = offline.build("bpf/boxes.c")
    compiled = test_bpf.object_with(folder, f"exec={program};a=open_box x box->small", "license")
    return [compiled, offline.Command()("bpf", "plan", "--arch", "x86_64", compiled).stdout]


def trace_seeds(folder):
    specs = ["ship%return *order n=$retval if count > 0", "depth%return n @entry(total) $duration",
             "fill%return buffer:bytes[$retval] buffer:string[room] n=$retval:errno", "steps:* n",
             'greet name $comm n=number:be32 if name == "odd" && $cpu < 2',
             "unlink_order n=list[index] *link", "area size n=(wide % 7)"]
    for number, spec in enumerate(specs):
        for arch in ("x86_64", "arm", "s390x"):
            saved = folder / f"{arch}-{number}.plan"
            offline.Command()("trace", "-x", offline.build("trace/shop.c", arch=arch), spec,
                              "--save-plan", saved)
            yield saved


def elf_seeds(folder):
    builds = [("x86_64", "gcc", "-O2 -g"), ("s390x", "gcc", "-O2 -gdwarf-4"),
              ("i386", "gcc", "-O0 -g"), ("aarch64", "clang", "-O2 -g"), ("ppc64", "gcc", "-O2 -g")]
    # No start files and no padding between segments.
    small = "-fPIC -shared -nostdlib -Wl,-z,max-page-size=16,-z,common-page-size=16"
    return [*(offline.build(damage.SUBJECT, arch=arch, cc=cc, flags=f"{flags} {small}")
              for arch, cc, flags in builds),
            offline.build("module/module.c", arch="riscv64", flags="-O2 -g -c"),
            offline.build("scan/scopes.cc", cc="g++", flags=f"-O1 -g {small}"),
            test_damage.knotted(offline.build), marked("x86_64")]


# Each target's seeds, and the size of its longest input.
TARGETS = {"spec": (spec_seeds, 512), "target": (target_seeds, 4096), "sdt": (sdt_seeds, 128),
           "insn": (insn_seeds, 256), "plan": (plan_seeds, 4096), "elf": (elf_seeds, 1 << 16),
           "trace": (trace_seeds, 1 << 14)}


def fuzz(built, seconds, name):
    folder = built / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    seeds, longest = TARGETS[name]
    for number, seed in enumerate(seeds(folder)):
        data = seed.read_bytes() if isinstance(seed, Path) else os.fsencode(seed)
        (folder / "corpus" / f"seed-{number}").write_bytes(data)
    with open(folder / "log", "w") as log:
        status = subprocess.call(
            [built / f"fuzz_{name}", f"-max_total_time={seconds}", f"-max_len={longest}",
             "-timeout=10", "-rss_limit_mb=2048", "corpus"], cwd=folder, stderr=log,
            env={**os.environ, "DEBUGINFOD_URLS": "", "UBSAN_OPTIONS": "print_stacktrace=1"})
    for scratch in folder.glob("input.*"):
        scratch.unlink()
    last = (folder / "log").read_text(errors="replace").splitlines()[-1]
    print(f"{name}: {f'FAILED: see {folder}/log' if status else last}", flush=True)
    return status == 0


if __name__ == "__main__":
    directory, limit, *names = sys.argv[1:]
    sys.exit(not all([fuzz(Path(directory).resolve(), limit, name) for name in names]))
