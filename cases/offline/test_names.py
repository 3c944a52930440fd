"""Versions, aliases, IFUNCs and C++ names: which functions a name picks."""

import pytest

import binutils
import offline

SUPPORT = offline.FIXTURES / "live"
PRICE_INT, PRICE_CART = "_ZN4shop5priceEi", "_ZN4shop5priceERKNS_4CartEi"
WEIGH_CHAR, WEIGH_LONG = "_ZN4shop5weighIcEEvT_i", "_ZN4shop5weighIlEEvT_i"


def library(build, *flags, arch="x86_64"):
    return build("live/linking/exports.c", "live/linking/versions.ld", arch=arch,
                 name="libexports.so", flags=["-O2", "-shared", "-fPIC", "-I", SUPPORT, *flags])


def classes(build, cc="g++", *flags):
    return build("live/languages/classes.cpp", cc=cc,
                 flags=["-O2", "-fno-rtti", "-nostdlib", "-Wl,--unresolved-symbols=ignore-all",
                        "-no-pie", "-Wl,-e,main", "-I", SUPPORT, *flags])


def check_picks(pp, program, picks, symbols):
    specs = [word for number, spec in enumerate(picks) for word in ("-D", f"e{number}={spec}")]
    answers = pp.json("probe", "-x", program, *specs)["specs"]
    seen = {spec: binutils.addresses(site for event in answer["events"] for site in event["sites"])
            for spec, answer in zip(picks, answers)}
    assert seen == {spec: sorted(symbols[name] for name in names) for spec, names in picks.items()}


@pytest.mark.parametrize("flag", ["-g", "-g0", "-s"])
def test_versions_and_aliases(pp, build, flag):
    check_picks(pp, library(build, flag), {
        "convert": ["convert_old", "convert_new"],
        "convert@V1": ["convert_old"], r"convert\@V1": ["convert_old"],
        "convert@V2": ["convert_new"], "convert@@V2": ["convert_new"],
        "show_levels": ["report_levels"], "*_levels": ["report_levels"],
    }, binutils.symbols(library(build, "-g")))
    assert pp.refusal(library(build, flag), "convert@V3")["message"].endswith(
        "; it has convert@V1, convert@@V2")


def test_imported_name_points_to_its_library(pp, build):
    error = pp.refusal(library(build, "-g"), "subject_record")
    assert error["reason"] == "not-found" and "only imports" in error["message"]


def test_dwarf_of_an_alias_is_found_by_address(pp, build):
    for name in "show_levels", "convert@V1":
        assert pp.definitions(library(build, "-g"), f"{name} value")[0].endswith(" value=%di:s32")


def test_exported_data_is_read_through_its_slot(pp, build):
    path = library(build, "-g")
    [slot] = [int(row.split()[0], 16)
              for row in offline.tool("x86_64", "readelf", "-rW", path).splitlines()
              if "GLOB_DAT" in row and "copied_level" in row]
    distance = slot - binutils.symbols(path)["report_levels"]
    assert pp.definitions(path, "report_levels copied_level")[0].endswith(
        f"=+0({distance:+}(%ip)):s32")


@pytest.mark.parametrize("arch", ["x86_64", "aarch64", "ppc64"])
def test_ifunc_is_refused_with_its_implementations(pp, build, arch):
    error = pp.refusal(build("names/indirect.c", arch=arch), "sum")
    assert error["reason"] == "ifunc"
    assert "sum_plain" in error["message"] and "sum_vector" in error["message"]


def test_target_clones_are_offered(pp, build):
    program = build("names/indirect.c")
    assert "product.avx2" in pp.refusal(program, "product")["message"]
    assert binutils.addresses(pp.sites(program, "product.avx2")) == [
        binutils.symbols(program)["product.avx2"]]


@pytest.mark.parametrize("spec, advice", [
    ("prise", "did you mean 'price'?"), ("shop::prise", "did you mean 'shop::price'?"),
    ("shoq::price", "did you mean 'shop::price'?"), ("shop::price(long)", "shop::price(int)")])
def test_cpp_near_matches(pp, build, spec, advice):
    error = pp.refusal(classes(build, "g++", "-g"), spec)
    assert error["reason"] == "not-found" and advice in error["message"]


@pytest.mark.parametrize("cc, debug", [("g++", "-g"), ("g++", "-g0"), ("clang", "-g")])
def test_cpp_names(pp, build, cc, debug):
    program = classes(build, cc, debug)
    check_picks(pp, program, {
        "price": [PRICE_INT, PRICE_CART, "_ZN4bank5priceEi"],
        "shop::price": [PRICE_INT, PRICE_CART],
        "::shop::price(int)": [PRICE_INT],
        "price(shop::Cart const &,int)": [PRICE_CART],
        PRICE_CART: [PRICE_CART],
        "weigh": [WEIGH_CHAR, WEIGH_LONG],
        "shop::weigh<long>": [WEIGH_LONG],
        "shop::weigh<char>(char, int)": [WEIGH_CHAR],
        "Cart::operator+=": ["_ZN4shop4CartpLEi"],
        "shop::Cart::*": ["_ZN4shop4CartpLEi", "_ZN4shop4Cart3addEi"],
        "Both::visit": ["_ZN4Both5visitEi"],
    }, binutils.symbols(program))
    for spec in "::price", "hop::price":
        assert pp.refusal(program, spec)["reason"] == "not-found"


@pytest.mark.parametrize("cc", ["g++", "clang"])
def test_cpp_values(pp, build, cc):
    # Cart is Tagged { int tag }, Counted { long count }, then short items.
    for spec, fetches in {
        "Cart::add this->tag this->count this->items amount":
            "tag=+0(%di):s32 count=+8(%di):s64 items=+16(%di):s16 amount=%si:s32",
        f"{PRICE_CART} cart.count cents": "count=+8(%di):s64 cents=%si:s32",
        "bump counter": "counter=+0(%di):s32",
    }.items():
        [definition] = pp.definitions(classes(build, cc, "-g"), spec)
        assert definition.split(maxsplit=2)[2] == fetches


@pytest.mark.parametrize("flag", ["--demangle", "--no-demangle"])
def test_what_is_listed_is_accepted(pp, build, flag):
    for program in classes(build, "g++", "-g"), library(build, "-g"):
        listed = pp("probe", flag, "-x", program, "-F",
                    "*shop* | *Both*visit* | *convert*").stdout.splitlines()
        assert len(listed) >= 3
        for name in listed:
            assert pp.definitions(program, name)
