"""What `trace` takes and refuses, and the expressions that `probe` and `bpf` share with it."""

import json

import pytest
from offline import line_of


@pytest.fixture(scope="module")
def shop(build):
    return build("trace/shop.c")


def shown(pp, program, spec, *args):
    [answer] = pp.json("trace", "-n", "-x", program, *args, spec)["specs"]
    return {value["name"]: value["type"] for value in answer["sites"][0]["values"]}


def fetched(pp, program, spec):
    [definition] = pp.definitions(program, spec)
    return definition.split()[2]


def test_a_dry_run_works_for_any_abi(pp, build, arch):
    program = build("trace/shop.c", arch=arch)
    assert shown(pp, program, "fill%return *used @entry(buffer) $duration if room > 1") == {
        "*used": "int", "@entry(buffer)": "char*", "$duration": "s64"}


def test_keys_are_names_or_texts(pp, shop):
    assert list(shown(pp, shop, "ship n=count ( count  + 1 ) order:x total total:x16 $params")) == [
        "n", "( count  + 1 )", "order", "total", "total:x16", "count"]


# By the psABI: link is 72 bytes into an order, port 64, and the arguments are in di, si, dx and cx.
@pytest.mark.parametrize("value, fetch", [
    ("container_of(link, struct order, link)->id", "id=-72(%di):s32"),
    ("container_of(link,order_t,link)->port[1]", "port=-7(%di):x8"),
    ("((struct order *)context)->port[1]", "port=+65(%si):x8"),
    ("((const order_t*)context)->customer:string", "customer=+0(+16(%si)):string"),
    ("v=*list", "v=+0(%cx):s32"),
    ("v=*(list + 2)", "v=+8(%cx):s32"),
    ("v=list[1 + PAID]", "v=+24(%cx):s32"),
    ("v=*(unsigned short *)%si", "v=+0(%si):x16"),
    ("v=(*link).next", "v=+0(%di):x64"),
    ("v=context:bytes[4]", "v=+0(%si):x8[4]"),
])
def test_tracefs_takes_what_is_only_offsets(pp, shop, value, fetch):
    assert fetched(pp, shop, f"unlink_order {value}") == fetch


# Each result follows from C11's 6.3.1 and 6.4.4.
@pytest.mark.parametrize("arch, expression, result", [
    ("x86_64", "1 + 2 * 3 - 8 / 4", 5), ("x86_64", "-7 / 2 * 10 + -7 % 2", -31),
    ("x86_64", "1 << 2 + 1 | 1 & 3 ^ 2", 11), ("x86_64", "-16 >> 2", -4),
    ("x86_64", "-1 < 1u", 0), ("x86_64", "-1L < 1u", 1), ("i386", "-1L < 1u", 0),
    ("x86_64", "0xffffffff + 1", 0), ("x86_64", "4294967295 + 1", 2**32),
    ("x86_64", "(char)200", -56), ("s390x", "(char)200 - 1", 199),
    ("x86_64", "(unsigned char)-1 + (_Bool)4", 256), ("i386", "(int)((long)0x100000005 + 1)", 6),
    ("x86_64", "3 >= 3 && !(2 <= 1) || 1 / 1", 1), ("x86_64", "'a' + '\\n' + 0b11 + 010", 118),
    ("x86_64", "LOST * ENOENT + (NULL == false)", -3),
    ("x86_64", "&((order_t *)0)->sizes[1] - &((order_t *)0)->sizes[0]", 1),
])
def test_arithmetic_is_that_of_c(pp, build, arch, expression, result):
    fetch = fetched(pp, build("trace/shop.c", arch=arch), f"ship v=({expression}):s64")
    assert int(fetch.removeprefix("v=\\").removesuffix(":s64"), 0) % 2**64 == result % 2**64


def test_bpf_computes_what_tracefs_cannot(pp, shop):
    spec = "unlink_order a=list[index] b=(index * 2) c=((order_t *)context)->port:be16"
    assert pp.refusal(shop, spec)["reason"] == "computed-value"
    header = json.loads(pp("bpf", "header", "--json", "-x", shop, spec).stdout)
    assert [value["name"] for value in header["values"]] == ["a", "b", "c"]


@pytest.mark.parametrize("spec", ["ship count if count > 1", "ship count:errno",
                                  "fill buffer:bytes[room]", "fill%return @entry(room)"])
def test_probe_points_to_trace(pp, shop, spec):
    assert "'probeproof trace' can do that" in pp.refusal(shop, spec)["message"]


@pytest.mark.parametrize("spec, reason, words", [
    ("ship count if order->weight > 1", "unsupported", "'order->weight' is a floating-point"),
    ("ship count if order->state == PAYED", "no-variable", "in the condition, 'PAYED' is unknown"),
    ('ship count if count == "x"', "bad-type", "a string needs a pointer"),
    ('ship if $comm == "sixteen-letters!"', "limit", "keeps only 15 bytes"),
    ("ship if *order", "bad-type", "which is no number"),
    ("ship (count / 0)", "bad-type", "divides by zero"),
    ("ship (order * 2)", "bad-type", "only with an integer"),
    ("ship &order->flags", "bad-type", "is a bitfield"),
    ("ship &count", "optimized-out", "not kept in memory"),
    ("ship *count", "bad-type", "neither an array nor a pointer"),
    ("ship order->sizes[2]", "bad-type", "has 2 elements"),
    ("ship (struct none *)order", "bad-type", "needs the type 'struct none'"),
    ("ship (struct size)count", "bad-type", "only integers and pointers"),
    ("ship container_of(order, order_t, id)", "bad-type", "another type than that member's"),
    ("ship order:bytes", "bad-type", "write :bytes[LENGTH]"),
    ("ship order:path", "bad-type", "struct file, path or dentry"),
    ("ship order->port[0]:be16", "bad-type", "narrower than its cast"),
    ("ship $duration", "bad-spec", "needs a %return probe"),
    ("ship total=count total", "bad-spec", "two values are called 'total'"),
    ("depth%return below", "not-entry", "is gone"),
])
def test_refusals(pp, shop, spec, reason, words):
    error = pp.error("trace", "-n", "-x", shop, spec, code=2 if reason == "bad-spec" else 1)
    assert error["reason"] == reason and words in error["message"], error


def test_a_long_expression_is_refused_at_once(pp, shop):
    for value in ("(" * 20000 + "count" + ")" * 20000, "(count" + "+1" * 20000 + ")"):
        assert "at most 256 parts" in pp.error("trace", "-n", "-x", shop, f"ship {value}",
                                               code=2)["message"]


@pytest.mark.parametrize("words, message", [
    ([], "needs a spec"), (["f", "--tally", "--hist=n"], "not both"),
    (["f", "--duration=soon"], "a number of seconds"), (["f", "-p", "1,x"], "not 'x'"),
    (["f", "--plan=p"], "takes no spec"), (["--plan=p", "--depth=2"], "takes no --depth"),
    (["f", "--max-bytes=40000"], "from 1 to 32768"),
    (["f", "-x", "p", "--target-path=/p"], "give --save-plan or -n"),
])
def test_usage(pp, words, message):
    assert message in pp.error("trace", *words, code=2)["message"]


def test_strict_refuses_a_value_that_some_line_lacks(pp, shop):
    spec = "depth:* below"
    [answer] = pp.json("trace", "-n", "-x", shop, spec)["specs"]
    assert {site["values"][0]["missing"] for site in answer["sites"]} >= {None, "optimized-out"}
    assert pp.error("trace", "-n", "--strict", "-x", shop, spec)["reason"] == "optimized-out"


def test_a_refusal_leaves_an_earlier_plan(pp, shop, tmp_path):
    plan = tmp_path / "plan"
    pp("trace", "-x", shop, "--target-path", "/opt/shop", "--save-plan", plan, "ship *order")
    pp("trace", "-x", shop, "--save-plan", plan, "ship nothing", code=1)
    assert [file["path"] for file in json.loads(plan.read_text())["files"]] == ["/opt/shop"]


def test_every_line_names_the_lines_that_it_cannot_show(pp, build):
    returns = line_of("trace/shop.c", "return -ENOSPC")
    for flags in ("-O0 -g", "-O2 -g"):
        program = build("trace/shop.c", flags=flags)
        [answer] = pp.json("trace", "-n", "-x", program, "fill:*")["specs"]
        is_shown = returns in [site["line"] for site in answer["sites"]]
        assert is_shown == (f": {returns}" not in "".join(answer["notes"]))
        assert is_shown or flags != "-O0 -g"
