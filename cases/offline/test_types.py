"""Enumerations, unions, inheritance and scopes, as fixtures/resolve/types.cc lays them out."""

import offline
import pytest

SOURCE = "resolve/types.cc"


@pytest.fixture(params=["g++ -g", "g++ -gdwarf-2 -gstrict-dwarf -fno-var-tracking",
                        "clang++ -g -fstandalone-debug"])
def program(request, build):
    compiler, flags = request.param.split(maxsplit=1)
    return build(SOURCE, cc=compiler, flags=f"-O1 {flags}")


def fetches(pp, program, spec):
    [definition] = pp.definitions(program, spec)
    return [argument.partition("=")[2] for argument in definition.split()[2:]]


def test_an_enumeration_has_its_own_sign_and_width(pp, program):
    assert fetches(pp, program, "typed item->way item->height item->choice.letter") == [
        "+0(%di):s32", "+4(%di):x8", "+8(%di):s8"]


def test_types_are_spelt(pp, build):
    [point] = pp.json("probe", "-x", build(SOURCE, cc="g++"), "-V", "typed")["points"]
    types = {each["name"]: each["type"] for each in point["sites"][0]["variables"]}
    assert (types["way"], types["action"], types["bound"]) == (
        "enum direction", "(function_type)*", "int&")


def test_a_member_of_this_hides_a_global(pp, program):
    assert fetches(pp, program, "counter::advance step total") == ["+0(%di):s32", "+4(%di):s32"]
    assert fetches(pp, program, "counter::advance sink")[0].endswith("(%ip):s32")


def test_refusals(pp, build):
    program = build(SOURCE, cc="g++")
    wanted = {
        "typed item->way.x": "bad-type", "typed way[0]": "bad-type",
        "typed item->choice->number": "bad-type", "typed item->unknown[1]": "bad-type",
        "typed item[2000000000].way": "limit", "typed item->ratio:s": "bad-type",
        "typed item->unknown->x": "no-member", "inherited twice->shared": "ambiguous",
        "inherited indirect->shared": "computed-value",
        "inherited twice->none::shared": "no-member"}
    assert {spec: pp.refusal(program, spec)["reason"] for spec in wanted} == wanted


def test_only_a_static_outlives_its_block(pp, build):
    program = build(SOURCE, cc="g++", flags="-O0 -g")
    point = f"types.cc:{offline.line_of(SOURCE, '/* outside */')}"
    assert fetches(pp, program, f"{point} calls")[0].endswith("(%ip):s32")
    assert pp.refusal(program, f"{point} inner")["reason"] == "optimized-out"
