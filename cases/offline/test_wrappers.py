"""One call passes several symbols of a name, also in a library that has no DWARF."""

import re

import offline
import pytest

SOURCE = "live/languages/variants.cpp"
LIBRARY = ["-O2", "-g0", "-fno-exceptions", "-fno-rtti", "-shared", "-fPIC",
           f"-I{offline.FIXTURES}/live"]


@pytest.mark.parametrize("abi", ["x86_64", "i386", "aarch64", "s390x", "ppc64le"])
@pytest.mark.parametrize("name", ["Plain", "Shared"])
def test_a_destructor_is_followed_through_the_plt(pp, build, abi, name):
    library = build(SOURCE, arch=abi, cc="clang", flags=LIBRARY)
    answer = pp.resolve(library, f"{name}::~{name}")
    assert [site["symbol"] for event in answer["events"] for site in event["sites"]] == [
        f"_ZN{len(name)}{name}D2Ev"]
    assert answer["cautions"] == []


def test_a_mangled_name_means_that_variant_alone(pp, build):
    library = build(SOURCE, cc="clang", flags=LIBRARY)
    assert [site["symbol"] for site in pp.sites(library, "_ZN5PlainD0Ev")] == ["_ZN5PlainD0Ev"]


def test_a_declaration_inside_a_class_is_no_recursive_call(pp, build):
    library = build(SOURCE, cc="clang", flags=[*LIBRARY, "-g"])
    assert pp.resolve(library, "Terse::keep")["cautions"] == []


def test_a_thunks_alias_does_not_hide_a_destructors_variant(pp, build, tmp_path):
    """gcc leaves such symbols with LTO, on s390x."""
    library, aliased = build(SOURCE, cc="clang", flags=[*LIBRARY, "-g"]), tmp_path / "aliased.so"
    expected = [site["address"] for site in pp.sites(library, "Plain::~Plain")]
    text = re.search(r" \.text +PROGBITS +(\w+)", offline.tool("x86_64", "readelf", "-WS", library))
    [deleting] = pp.sites(library, "_ZN5PlainD0Ev")
    offset = int(deleting["address"], 16) - int(text[1], 16)
    offline.tool("x86_64", "objcopy", f"--add-symbol=.LTHUNK0=.text:{offset},function,local",
                 library, aliased)
    assert [site["address"] for site in pp.sites(aliased, "Plain::~Plain")] == expected
    assert pp.refusal(aliased, "'.LTHUNK0'")["reason"] == "not-found"


def test_a_destructor_is_followed_through_a_call_of_two_instructions(pp, build):
    flags = [*LIBRARY, "-g", "-mno-relax", "-fvisibility=hidden", "-nostdlib", "-fuse-ld=lld"]
    library = build("types/far_destructor.cpp", arch="riscv64", cc="clang", flags=flags)
    assert [site["symbol"] for site in pp.sites(library, "Leaf::~Leaf")] == ["_ZN4LeafD2Ev"]
