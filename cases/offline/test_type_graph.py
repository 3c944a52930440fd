"""Types, as fixtures/types and the BTF that is written here declare them."""

import json

import fake_kernel
import offline
import probeproof
import pytest
import test_btf

from probeproof_runner.util import process

ORDERS = "types/orders.c"
STATES = {"LOST": -2, "NEW": -1, "PAID": 5}


def layout(type):
    return [(each.name, each.type.kind, each.bit_offset, each.bit_count) for each in type.members]


def values(type):
    return {each.name: each.value for each in type.members}


@pytest.mark.parametrize("abi, cc, flags", [
    ("x86_64", "gcc", "-g"), ("s390x", "gcc", "-gdwarf-2"), ("arm", "clang", "-g")])
def test_a_struct_from_dwarf(build, abi, cc, flags):
    with probeproof.open(build(ORDERS, arch=abi, cc=cc, flags=f"-O1 -w {flags}")) as image:
        [site] = image.resolve("ship order").sites
        order = site.values[0].type.target
        assert layout(order)[:6] == [
            ("state", "enum", 0, 0), ("urgent", "bool", 32, 0), ("count", "integer", 48, 0),
            ("rest", "integer", 64, 5), ("weight", "float", 96, 0), ("code", "union", 128, 0)]
        assert layout(image.type("struct order")) == layout(image.type("order")) == layout(order)
        state, _, count, _, _, code, following = (each.type for each in order.members)
        assert values(state) == STATES
        assert (count.name, count.size, count.is_signed) == ("count_t", 2, False)
        pair = code.members[0].type
        assert (pair.kind, pair.count, pair.target.size) == ("array", 2, 2)
        assert following.target == order and following.size == offline.ABIS[abi].bits // 8


def test_classes(build):
    with probeproof.open(build("resolve/types.cc", cc="g++")) as image:
        [site] = image.resolve("typed height action bound").sites
        height, action, bound = (value.type for value in site.values)
        assert values(height) == {"LOW": 0, "HIGH": 200}
        assert (action.target.kind, bound.name) == ("function", "int")
        assert [(each.role, each.bit_offset) for each in image.type("both").members] == [
            ("base", 0), ("base", 32)]
        assert image.type("heir").members[0].role == "virtual-base"
        with pytest.raises(probeproof.Refusal, match="no struct, class or union 'hidden'"):
            image.type("hidden")


def test_variants(tmp_path):
    process.output(["rustc", "-g", offline.FIXTURES / "types/shapes.rs", "-o", tmp_path / "shapes"])
    with probeproof.open(tmp_path / "shapes") as image:
        [site] = image.resolve("radius shape label").sites
        shape, label = (value.type.target for value in site.values)
        assert shape.kind == label.kind == "variant"
        tag, dot, circle = shape.members
        assert (tag.role, tag.bit_offset, tag.type.size) == ("discriminant", 0, 1)
        assert [(each.role, each.name, each.value) for each in (dot, circle)] == [
            ("variant", "Dot", 0), ("variant", "Circle", 1)]
        assert layout(circle.type) == [("__0", "integer", 32, 0)]
        # The standard library promises that None is the null pointer here.
        assert [(each.role, each.name, each.value) for each in label.members[1:]] == [
            ("variant", "None", 0), ("default-variant", "Some", 0)]


def test_from_btf(tmp_path):
    btf = test_btf.Btf("x86_64")
    btf.integer("long int", 8, signed=True)
    way = btf.add(test_btf.ENUM, "way", 4, btf.name("DOWN"), 2**32 - 1, count=1, flag=1)
    mask = btf.add(test_btf.ENUM64, "mask", 8, btf.name("TOP"), 1, 1 << 31, count=1)
    flag = btf.add(test_btf.INT, "_Bool", 1, 4 << 24 | 8)
    ratio = btf.add(test_btf.FLOAT, "float", 4)
    either = btf.record(test_btf.UNION, "either", 8, [("mask", mask, 0), ("ratio", ratio, 0)])
    btf.function("typed", 0, [("way", way), ("flag", flag),
                              ("either", btf.add(test_btf.PTR, "", either))])
    with probeproof.open(vmlinux=fake_kernel.vmlinux(), btf=btf.save(tmp_path)) as image:
        way, flag, pointer = (each.type for each in image.resolve("typed $params").sites[0].values)
        assert (values(way), flag.kind, pointer.target.kind) == ({"DOWN": -1}, "bool", "union")
        assert layout(image.type("union either")) == [("mask", "enum", 0, 0),
                                                      ("ratio", "float", 0, 0)]
        assert values(pointer.target.members[0].type) == {"TOP": 2**63 + 1}


def test_json_gives_each_values_type(pp, build):
    [site] = pp.sites(build(ORDERS), "ship was n=order->count:x8 order->urgent %sp:s32")
    types = {value["name"]: value["type"] for value in site["values"]}
    assert [(each["kind"], each["name"].replace("_Bool", "bool"), each["size"])
            for each in types.values()] == [
        ("enum", "enum state", 4), ("integer", "count_t", 2), ("bool", "bool", 1),
        ("integer", "s32", 4)]
    assert {each["name"]: int(each["value"], 16) for each in types["was"]["members"]} == {
        name: value % 2**64 for name, value in STATES.items()}


def test_a_plan_keeps_types_without_the_program(pp, build, tmp_path):
    section = f"exec={build(ORDERS)};e=ship was order->code order"
    (tmp_path / "e.c").write_text(f'__attribute__((section("{section}"))) int e() {{ return 0; }}')
    pp("bpf", "compile", "--arch", "x86_64", tmp_path / "e.c", "-o", tmp_path / "e.o")
    text = pp("bpf", "plan", "--arch", "x86_64", tmp_path / "e.o").stdout
    reader = offline.library_user("saved_types.c")

    def read(text):
        (tmp_path / "plan").write_text(text, newline="")
        return process.output([reader, tmp_path / "plan", section])

    assert read(text) == read("\ufeff" + json.dumps(json.loads(text), indent="\t").replace(
        "\n", "\r\n")) == """\
was: enum state { LOST=-2 NEW=-1 PAID=5 }
code: union {...} { pair@0: short int[] of short int whole@0: int }
order: struct order*
"""
    circular = json.loads(text)
    circular["types"][0]["target"] = 0
    assert "earlier one [corrupt]" in read(json.dumps(circular))
