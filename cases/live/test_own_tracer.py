"""Tracers that link the library and bring their own programs, on fixtures/types/orders.c."""

import json
import re
import struct
import subprocess
import sys

import pytest

from probeproof_runner.guest.boot import boot
from probeproof_runner.host.product import product_files
from probeproof_runner.util.paths import ROOT, probeproof
from probeproof_runner.util.process import output

sys.path.insert(0, str(ROOT / "cases" / "offline"))

import offline  # noqa: E402

pytestmark = pytest.mark.arches("x86_64", "s390x")
VALUES = "was fee order->count order->rest order->code.pair[1] next=order->next->state first.rest"
PRINT_RECORD = """#include <linux/bpf.h>
#include <bpf/bpf_helpers.h>
char LICENSE[] SEC("license") = "GPL";
SEC("exec=orders;e=ship") int e(void *ctx, long (*slots)[2])
{
#pragma unroll
    for (int i = 0; i < 7; i++)
        bpf_printk("%ld,%ld", slots[i][0], slots[i][1]);
    return 0;
}
"""


def compiled(kernel, source, text):
    source.write_text(text)
    output([probeproof(), "bpf", "compile", "--arch", kernel.arch, source, "-o", f"{source}.o"])
    return source.with_name(f"{source.name}.o")


def record_plan(kernel, program, bpf_object):
    """A plan whose prologue points r2 into the stack, and goes on with the record's code."""
    code = subprocess.check_output([offline.library_user("record.c"), program, f"ship {VALUES}"])
    big = kernel.guest.big_endian
    rows = [[opcode, *divmod(registers, 16)[::1 if big else -1], *operands]
            for opcode, registers, *operands in struct.iter_unpack("<>"[big] + "BBhi", code)]
    plan = json.loads(output([probeproof(), "bpf", "plan", "--arch", kernel.arch, "-x", program,
                              "--target-path", "/orders", bpf_object]))
    plan["probes"][0]["sites"][0]["prologue"] = [[0xbf, 2, 10, 0, 0], [0x07, 2, 0, 0, -256], *rows]
    return json.dumps(plan).encode()


@pytest.fixture(scope="module")
def printed(kernel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tracers")
    program = offline.build("types/orders.c", arch=kernel.arch, flags="-O2 -g -static")
    source = output([offline.library_user(ROOT / "docs" / "tracer.c"), program, "/orders",
                     f"ship {VALUES}"])
    recorder = compiled(kernel, folder / "record.c", PRINT_RECORD)
    done = boot(kernel, "probeproof bpf run /own.o -- /orders >/out/own 2>&1;"
                        "probeproof bpf run --plan /plan /record.o -- /orders >/out/record 2>&1",
                product_files(kernel) | {"/orders": program, "/record.o": recorder,
                                         "/own.o": compiled(kernel, folder / "own.c", source),
                                         "/plan": record_plan(kernel, program, recorder)})
    return {name: re.sub(".*bpf_trace_printk: ", "", done.text(name)).splitlines()
            for name in ("own", "record")}


def test_the_example_generates_its_own_code(printed):
    assert len((ROOT / "docs" / "tracer.c").read_text().splitlines()) < 150
    assert printed["own"] == [
        "was=NEW", "fee=-17", "count=60000", "rest=11", "pair=-4", "next=LOST", "rest_1=-9",
        "was=PAID", "fee=40", "count=3", "rest=-9", "pair=2", "next is unreadable", "rest_1=-9"]


def test_a_record_has_each_value_with_its_own_status(printed):
    assert printed["record"] == ["-1,0", "-17,0", "60000,0", "11,0", "-4,0", "-2,0", "-9,0",
                                 "5,0", "40,0", "3,0", "-9,0", "2,0", "0,-14", "-9,0"]
