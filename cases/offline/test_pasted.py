"""What users paste or add out of habit."""

import pytest

ORDERS = "types/orders.c"


@pytest.mark.parametrize("words, named", [
    (["\u2013D", "ship"], "en dash"), (["\u2014json", "-D", "ship"], "em dash"),
    (["-D\u00a0ship"], "no-break space"), (["--json\u00a0-D", "ship"], "no-break space"),
    (["-D", "ship\u00a0fee"], "no-break space"), (["-D", "\u2018ship", "fee\u2019"], "curly quote"),
    (["\u201cship", "fee\u201d"], "curly quote"), (["-D", "ship order\u2013>count"], "en dash"),
    (["-L", "\u2018ship\u2019"], "curly quote"), (["-F", "\u201cs*\u201d"], "curly quote")])
def test_a_pasted_character_is_named(pp, build, words, named):
    done = pp("probe", "-x", build(ORDERS), *words, code=2)
    assert named in done.stderr and done.stdout == ""


def test_a_path_or_a_pattern_may_hold_one(pp, build, tmp_path):
    source = tmp_path / "Bob\u2019s\u2013file.c"
    source.write_text("int main(int n)\n{\n\treturn n; /* \u201cdone\u201d */\n}\n")
    program = build(source, flags="-g -w", name="\u201cprogram\u201d")
    for point in f"{source.name}:3", "main;*\u201cdone\u201d*":
        assert [site["line"] for site in pp.sites(program, f"e={point}")] == [3]


def test_a_filter_beside_a_definition_draws_a_warning(pp, build):
    assert "--filter does nothing with -D" in pp("probe", "-x", build(ORDERS), "-D", "ship",
                                                 "--filter", "x*").stderr


def test_a_reference_to_a_struct_is_listed_by_its_members(pp, build, tmp_path):
    (tmp_path / "a.cc").write_text("struct pair { long a, b; };\n"
                                   "long sum(const pair &p) { return p.a + p.b; }\nint main() {}\n")
    [point] = pp.json("probe", "-x", build(tmp_path / "a.cc", cc="g++"), "-V", "sum")["points"]
    assert [(each["name"], each["fetchable"]) for each in point["sites"][0]["variables"]] == [
        ("p.a", True), ("p.b", True)]
