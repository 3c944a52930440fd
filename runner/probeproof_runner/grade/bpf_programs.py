"""BPF programs that print their values, and a reader of what they print.

A hit is the line "NAME err N in PROCESS", and then "NAME VALUE=DATUM" for each value.
"""

import errno
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..guest.records import Hit, parse_datum
from .outputs import NO_VALUES, READ_ERROR

HEAD = """\
#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>

char LICENSE[] SEC("license") = "GPL";
"""
LINE = re.compile(r"^ *(\d+) \[\d+\] +[\d.]+: bpf_trace_printk: (\w+) "
                  r"(?:err (-?\d+) in (\d+)|(\w+)=(.*))$", re.MULTILINE)
STRING_SIZE = 128
ESCAPES = str.maketrans({'"': r'\"', "\\": r"\\", "?": r"\?", "\n": r"\n", "\r": r"\r"})


@dataclass(frozen=True)
class Field:
    """A value, as `bpf header --json` describes it."""

    name: str
    member: str  # of the header's struct
    kind: str  # signed, unsigned or string
    size: int
    elements: int
    user: bool


def _quoted(text: str) -> str:
    # Newer clang takes no numeric escape in an attribute.
    return '"' + text.translate(ESCAPES) + '"'


def _print(name: str, field: Field, value: str) -> str:
    if field.kind == "string":
        return f'bpf_printk("{name} {field.name}=\\"%s\\"", {value});'
    if field.kind == "signed":
        return f'bpf_printk("{name} {field.name}=%lld", (long long){value});'
    return f'bpf_printk("{name} {field.name}=%llu", (unsigned long long){value});'


def _function(signature: str, name: str, statements: Sequence[str]) -> str:
    body = [f'bpf_printk("{name} err %d in %u", err, (__u32)(bpf_get_current_pid_tgid() >> 32));',
            "if (err) return 0;", *statements, "return 0;"]
    return f"\n{signature}\n{{\n" + "".join(f"\t{line}\n" for line in body) + "}\n"


def prologue_program(name: str, section: str, fields: Sequence[Field]) -> str:
    """Prints all 64 bits of each argument, so that a wrong extension shows."""
    statements = []
    for number, field in enumerate(fields):
        value = f"v{number}"
        if field.kind == "string":
            read = f"_str(text{number}, {STRING_SIZE}, (void *){value})"
            statements += [f"char text{number}[{STRING_SIZE}];",
                           f"if (bpf_probe_read_kernel{read} < 0) " * (not field.user)
                           + f"bpf_probe_read_user{read};"]
            value = f"text{number}"
        statements.append(_print(name, field, value))
    parameters = "".join(f", long v{number}" for number in range(len(fields)))
    return _function(f"SEC({_quoted(section)}) int {name}(void *ctx, int err{parameters})", name,
                     statements)


def header_programs(name: str, header: str, fields: Sequence[Field]) -> str:
    handler = _function(
        f"static __always_inline int on_{name}(void *ctx, int err, struct {name}_values *values)",
        name, [_print(name, field, f"values->{field.member}") for field in fields])
    return f"\n{header}{handler}{name.upper()}_PROGRAMS(on_{name})\n"


def parse_hits(text: str) -> dict[tuple[int, str], list[Hit]]:
    """Returns the hits by process and program."""
    hits: dict[tuple[int, str], list[Hit]] = defaultdict(list)
    latest: dict[tuple[str, str], Hit] = {}  # by thread and program, since threads' lines mix
    for thread, name, err, process, value, datum in LINE.findall(text):
        if not err:
            latest.get((thread, name), {})[value] = parse_datum(datum)
        else:
            instead = NO_VALUES if -int(err) == errno.ENODATA else READ_ERROR
            latest[thread, name] = {instead: f"(error {err})"} if int(err) else {}
            hits[int(process), name].append(latest[thread, name])
    return hits
