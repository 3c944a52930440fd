"""A line with no code, whose marker gcc has lifted above the branch that may skip it."""

import offline
import pytest

SOURCE = "types/lifted.c"


@pytest.fixture
def resolve(pp, build):
    library = build(SOURCE, arch="riscv64", flags="-O3 -g -shared -fPIC")
    return lambda marker, values="": pp.resolve(
        library, f"lifted.c:{offline.line_of(SOURCE, marker)} {values}".strip())


@pytest.mark.parametrize("marker, is_lifted", [("@lifted", True), ("@before", False)])
def test_only_the_lifted_line_is_cautioned_with_values(resolve, marker, is_lifted):
    codes = [caution["code"] for caution in resolve(marker, "flags")["cautions"]]
    assert ("inexact-count" in codes) == is_lifted


def test_without_values_it_goes_with_the_calls_that_follow_it(resolve):
    lifted, beside = resolve("@lifted"), resolve("@beside")
    assert not lifted["cautions"]
    assert ([site["address"] for site in lifted["events"][0]["sites"]]
            == [site["address"] for site in beside["events"][0]["sites"]])
