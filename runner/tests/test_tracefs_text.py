"""Reading what kernels and subjects print."""

from probeproof_runner.grade.bpf_programs import parse_hits
from probeproof_runner.guest.agent import Run, harm
from probeproof_runner.guest.records import parse_records
from probeproof_runner.guest.trace import decode_sample, dropped_records, parse_formats, parse_trace

TRACE = """# tracer: nop
# entries-in-buffer/entries-written: 3/5   #P:1
         subject-91      [000] DNZff     3.123456: u1_0: (0x55d0) a=-5 b=0xff s="x \\"y z"
        my-name-7-92     [000] ....  1234.000001: k2_0: (f+0x0/0x10 <- g) s="two
lines" t=(fault)
           <...>-93      [001] d..1.     4.000000: u3_1: (0x1 <- 0x2)
"""
FORMAT = """name: k4_0
ID: 258
format:
\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;

\tfield:unsigned long __probe_ip;\toffset:2;\tsize:2;\tsigned:0;
\tfield:s16 a;\toffset:4;\tsize:2;\tsigned:1;
\tfield:__data_loc char[] s;\toffset:6;\tsize:4;\tsigned:1;
"""


def test_trace_text():
    assert list(parse_trace(TRACE)) == [
        (91, "u1_0", {"a": -5, "b": 255, "s": '"x \\"y z"'}),
        (92, "k2_0", {"s": '"two\nlines"', "t": "(fault)"}),
        (93, "u3_1", {})]
    assert dropped_records(TRACE) == 2


def test_a_threads_hit_is_its_processs():
    text = ("  subject-95  (     91) [000] ....  1.000001: u1_0: (0x1) a=1\n"
            "   <idle>-0   (-------) [000] ....  1.000002: k1_0: (f+0x0/0x10) a=2\n")
    assert list(parse_trace(text)) == [(91, "u1_0", {"a": 1}), (0, "k1_0", {"a": 2})]


def test_bpf_lines_of_threads_may_mix():
    lines = [(91, "err 0 in 91"), (95, "err 0 in 91"), (7, "err 0 in 7"), (91, "a=1"), (7, "a=3"),
             (95, "a=2")]
    text = "".join(f"{thread} [000] 1.0: bpf_trace_printk: p0 {rest}\n" for thread, rest in lines)
    assert parse_hits(text) == {(91, "p0"): [{"a": 1}, {"a": 2}], (7, "p0"): [{"a": 3}]}


def test_raw_records_in_both_byte_orders():
    formats = parse_formats(FORMAT)
    hit = ("k4_0", {"a": -2, "s": '"hi"'})
    assert decode_sample(bytes.fromhex("0201 0000 feff 0a000300 686900"), formats, False) == hit
    assert decode_sample(bytes.fromhex("0102 0000 fffe 0003000a 686900"), formats, True) == hit


def test_subject_records():
    assert parse_records('noise\n@f\ta + 1\t-3\ts\t"7"\n@g\n@f\tp\t0x10\n') == {
        "f": [{"a+1": -3, "s": '"7"'}, {"p": 16}], "g": [{}]}


def test_only_addresses_may_differ_in_an_unharmed_run():
    plain = Run(1, 0, "@f\tp\t0x10\ta\t1\n")
    assert not harm(plain, Run(2, 0, "@f\tp\t0x20\ta\t1\n"))
    assert "printed" in harm(plain, Run(2, 0, "@f\tp\t0x10\ta\t2\n"))
    assert "signal 11" in harm(plain, Run(2, -11, plain.output))
