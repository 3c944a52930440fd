"""A language is the same one by any of its DWARF codes, which are from dwarfstd.org's registry."""

import re

import pytest

SOURCE = "resolve/namesake.c"
LANGUAGE, LANGUAGE_NAME = 0x13, 0x90
SPECS = ["scaled level", "scaled shade::dark", "scaled%return $retval"]


@pytest.fixture
def answers(pp, build, tmp_path):
    text = build(SOURCE, flags="-O2 -g -gstrict-dwarf -S -dA", name="unit.s").read_text()

    def answer(attribute, code):
        changed, count = re.subn(r"0x13\t# \(DW_AT_language\)", str(attribute), text)
        changed, more = re.subn(r".*# DW_AT_language\n", f".byte {code}\n", changed)
        assert count == more == 1
        (tmp_path / "unit.s").write_text(changed)
        program = build(tmp_path / "unit.s", SOURCE, flags="-O2 -g -DOTHER_UNIT")
        runs = [pp("probe", "-x", program, "--target-path", "/p", "-D", spec, code=None)
                for spec in SPECS]
        return [(run.stdout, run.stderr) for run in runs]

    return answer


@pytest.mark.parametrize("old, codes, name", [
    (0x1d, [0x2c, 0x3e], 0x03), (0x31, [], 0x1d), (0x1c, [], 0x19), (0x1e, [], 0x1a),
], ids=["c", "assembly", "rust", "swift"])
def test_newer_codes_and_names(answers, old, codes, name):
    ada = answers(LANGUAGE, 0x03)
    expected = answers(LANGUAGE, old)
    assert expected != ada
    for code in codes:
        assert answers(LANGUAGE, code) == expected
    assert answers(LANGUAGE_NAME, name) == expected
