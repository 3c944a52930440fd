"""A BPF program sees a kernel's structs, through its headers, as that kernel's DWARF has them."""

import re

import pytest

from probeproof_runner.distro.kernel_headers import kernel_headers
from probeproof_runner.util.process import output

# From Linux 6.19, `filename` and `ns_common` have members that only -fms-extensions gives them.
STRUCTS = {"fs": "filename", "ns_common": "ns_common", "sched": "task_struct",
           "ftrace": "ftrace_ops"}


@pytest.mark.arches("x86_64")
def test_sizes_and_the_sign_of_char(kernel, probeproof, tmp_path):
    facts = [f"sizeof(struct {name})" for name in STRUCTS.values()]
    facts.append("(__typeof__(((struct task_struct *)0)->comm[0]))255 < 0")
    answers = output(["gdb-multiarch", "-nx", "-batch", kernel.vmlinux(),
                      *(f"-ex=print {fact}" for fact in facts)])
    values = re.findall(r"^\$\d+ = (\d+)$", answers, re.MULTILINE)
    (tmp_path / "facts.c").write_text("\n".join([
        *(f"#include <linux/{header}.h>" for header in STRUCTS),
        *(f'_Static_assert(({fact}) == {value}, "");'
          for fact, value in zip(facts, values, strict=True)),
        "int run(void) { return 0; }"]))
    output([probeproof, "bpf", "compile", "--kbuild-dir", kernel_headers(kernel), "facts.c"],
           cwd=tmp_path)
