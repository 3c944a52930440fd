"""`trace` in a guest: what fixtures/trace/shop.c holds is what it shows."""

import collections
import errno
import json

import pytest
from product import ok
from tracing import hits, line_of, records, trace, trace_files, values

from probeproof_runner.guest.steps import run_steps

# Both word sizes and byte orders, and a kernel with links for many uprobes. The suite has the rest.
pytestmark = pytest.mark.arches("arm", "s390x", "riscv64", "loongarch64")

ORDER = {"id": 7, "state": "PAID", "urgent": True, "flags": 5, "delta": -3, "code": "AB-12",
         "customer": "bob", "nobody": None,
         "sizes": [{"width": 1, "height": 2}, {"width": -3, "height": 4}],
         "whole": 0x01010101, "halves": [0x0101, 0x0101], "weight": 1.5, "price": -0.25,
         "serial": str(2**64 - 1), "port": [0x1f, 0x90], "link": {"next": "0x0"}}
CONDITIONS = {
    'name == "odd" && number > 4 || number == 0': [0, 5, 7, 9],
    'name != "odd" && name != "even"': [1, 2, 2],
    'name == "od" || name == "oddd"': [],
    "name[0] == 'e' && (number - 7) / 2 == -1": [4],
    "(number - 9) % 4 == -1 && number << 1 >= 8": [4, 8],
    "number - 1u > 8": [0],
    '!(number & ~1) && $comm == "shop" && $pid == $tid && $cpu == 0': [0, 1, 1],
}
SPECS = [
    "ship=ship *order total",
    "paid=ship count if order->state == PAID",
    "casts=unlink_order id=container_of(link,order_t,link)->id item=list[index] "
    "port=((struct order *)context)->port:be16 gap=(&list[index] - list) past=(index * 2 - 5)",
    "blind=unlink_order index if list[0] > 1",
    "fill=fill%return bytes=buffer:bytes[$retval] $retval:errno *used @entry(*used) "
    "@entry(buffer) room $duration",
    "depth=depth%return n $retval",
    "area=area%return $params $retval total",
    "steps=steps:*",
    *(f"if{number}=greet number if {text}" for number, text in enumerate(CONDITIONS)),
]


def shop(*words):
    return trace("-x", "/bin/shop", *words, "--", "shop")


@pytest.fixture(scope="module")
def ran(kernel):
    return run_steps(kernel, {
        "values": shop("--json", *SPECS),
        "text": shop("ship order->state order->code order->sizes[1] count:x if count < 0"),
        "limits": shop("--json", "--depth=1", "--max-bytes=2", "--count=1", "ship *order"),
        "crowd": shop("--json", *(f"e{number}=ship count" for number in range(24))),
        "tally": shop("--json", "--tally", "greet name"),
        "histogram": shop("--json", "--hist=v", "depth v=(n - 20)"),
        "save": trace("-x", "/bin/shop", "--save-plan", "/tmp/plan", *SPECS),
        "plan": trace("--json", "--plan", "/tmp/plan", "--", "shop"),
    }, trace_files(kernel, "shop"))


def test_a_whole_struct(ran):
    assert values(ran["values"], "ship") == [
        {"*order": ORDER, "total": -7}, {"*order": {**ORDER, "id": 8, "state": 3}, "total": -7}]


def test_the_verifier_takes_many_specs_at_one_place(ran):
    assert [hit["event"] for hit in hits(ran["crowd"])] == [f"e{n}" for n in range(24)] * 2


def test_a_hit_says_who_and_where(ran):
    first, second = hits(ran["values"], "ship")
    assert (first["schema"], first["comm"], first["cpu"]) == (1, "shop", 0)
    assert first["pid"] == first["tid"] > 1 and 0 < first["time_ns"] < second["time_ns"]
    assert first["file"].endswith("/shop.c") and first["line"] == line_of("shop", "int ship(")


def test_one_failed_read_loses_one_value(ran):
    whole, broken = hits(ran["values"], "casts")
    assert whole["values"] == {"id": 8, "item": 30, "port": 8080, "gap": 2, "past": -1}
    assert broken["values"] == {"gap": 0, "past": -5}
    assert broken["missing"] == {"id": "fault", "item": "fault", "port": "fault"}


@pytest.mark.parametrize("number, condition", list(enumerate(CONDITIONS)))
def test_conditions_follow_c(ran, number, condition):
    assert values(ran["values"], f"if{number}") == [{"number": n} for n in CONDITIONS[condition]]


def test_an_enumerator_in_a_condition(ran):
    assert values(ran["values"], "paid") == [{"count": 2}]


def test_an_unreadable_condition_is_counted(ran):
    assert values(ran["values"], "blind") == [{"index": 2}]
    assert records(ran["values"])[1]["unreadable"] == 1
    assert "1 with a condition that could not be read" in ran["values"].stderr


def test_a_return_has_its_entry(ran):
    refused, filled = values(ran["values"], "fill")
    assert refused.pop("$duration") > 0 and filled.pop("$duration") > 0
    before = {"@entry(*used)": 100, "@entry(buffer)": "old"}
    assert refused == {**before, "bytes": "", "*used": 100, "room": 3,
                       "$retval": f"-{errno.errorcode[errno.ENOSPC]}"}
    assert filled == {**before, "bytes": b'ab\0\x1b\xff"'.hex(), "*used": 106, "room": 16,
                      "$retval": 6}
    assert values(ran["values"], "area") == [
        {"size": {"width": 3, "height": -4}, "wide": -5000000000, "$retval": -12, "total": -7}]


def test_each_level_of_a_recursion_has_its_own_entry(ran):
    assert values(ran["values"], "depth") == [{"n": n, "$retval": n * (n + 1) // 2}
                                              for n in range(201)]


def test_every_line_shows_the_path(ran):
    marked = {line_of("shop", f"/* {name} */"): name
              for name in ("first step", "the choice", "taken step", "last step")}
    path = [marked[hit["line"]] for hit in hits(ran["values"], "steps") if hit["line"] in marked]
    assert path == ["first step", "the choice", "last step",
                    "first step", "the choice", "taken step", "last step"]


def test_text(ran):
    assert ok(ran["text"]).partition("  ")[2] == (
        'ship  order->state=3 order->code="AB-12" order->sizes[1]={width=-3, height=4} '
        "count=0xffffffff\n")
    assert ran["text"].stderr == "probeproof: 1 hit, 0 lost, 0 throttled\n"


def test_limits_say_what_they_cut(ran):
    [hit] = hits(ran["limits"])
    shown = hit["values"]["*order"]
    assert (shown["code"], shown["customer"], shown["sizes"], shown["link"]) == ("AB", "bo", [], {})
    assert hit["cut"] == ["*order"]


def test_tally(ran):
    lines, summary = records(ran["tally"])
    assert [(line["values"]["name"], line["count"]) for line in lines] == [
        ("even", 5), ("odd", 5), ("last", 2), ("taken", 1)]
    assert summary["hits"] == 13


def test_histogram(ran):
    def bucket(value):
        bits = (~value if value < 0 else value).bit_length()
        low, high = (1 << bits) >> 1, (1 << bits) - 1
        return (~high, ~low) if value < 0 else (low, high)

    [line], _ = records(ran["histogram"])
    buckets = line["histogram"]["buckets"]
    assert [((each["low"], each["high"]), each["count"]) for each in buckets] == (
        sorted(collections.Counter(bucket(n - 20) for n in range(201)).items()))


def test_a_saved_plan_shows_the_same(ran):
    def shown(step):
        return [json.dumps([hit["event"], hit["line"], hit.get("missing"),
                            {**hit["values"], "$duration": 0}]) for hit in hits(step)]

    assert shown(ran["plan"]) == shown(ran["values"])
