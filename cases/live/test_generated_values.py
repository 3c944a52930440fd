"""The generated values of C++, Rust and Go, and the earlier values of generated programs."""

import json
import subprocess
import sys
from collections import Counter

import pytest

from probeproof_runner.generated.containers import judge
from probeproof_runner.grade.results import Result
from probeproof_runner.util.paths import ROOT


@pytest.mark.arches("x86_64")
def test_each_kind_is_compared(kernel, tmp_path):
    done = subprocess.run(
        [sys.executable, ROOT / "runner" / "probeproof-runner", "conform", "--arch", kernel.arch,
         "--generate", "3", "--seed", "2", "--output", "trace", "--only", "*-show*",
         "--only", "*/earlier/*", "--out", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    right = Counter("earlier" if "/earlier/" in result["id"] else result["case"]
                    for result in json.loads((tmp_path / "report.json").read_text())["results"]
                    if "right" in result["values"].values())
    assert min(right[kind] for kind in ("p0", "p1", "p2", "earlier")) >= 10


@pytest.mark.parametrize("hits, verdict, value", [
    ([{"values": {"a": {"m": [1, 2]}}}], "right", "right"),
    ([{"values": {"a": {"m": [1]}}, "cut": ["a"]}], "right", "limit"),
    ([{"values": {"a": {"m": [1]}}}], "wrong", "wrong"),
    ([{"values": {"a": {"m": [3]}}, "cut": ["a"]}], "wrong", "wrong"),
    ([{"values": {}, "missing": {"a": "fault"}}], "wrong", "wrong"),
    ([], "miscounted", None)])
def test_only_a_value_that_says_so_may_be_short(hits, verdict, value):
    result = Result(*"abcdefg")
    judge([{"m": [1, 2]}], result, hits)
    assert (result.verdict, result.values.get("a")) == (verdict, value)
