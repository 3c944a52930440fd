"""The campaign's parts: splitting, resuming and joining. A stand-in for `conform` boots nothing."""

import importlib
import sys

import pytest

from probeproof_runner.util.paths import ROOT

STAND_IN = """
import sys
from pathlib import Path
from made_reports import report, result
from probeproof_runner.report.report import write_json

flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
out, seed = Path(flags["--out"]), int(flags["--seed"])
with open(out.parents[1].with_name("ran"), "a") as log:
    print(seed, out.name, flags.get("--cc", "-"), file=log)
trouble = out.parents[1].with_name(f"{seed}-{out.name}")
status = int(trouble.read_text()) if trouble.exists() else 0
verdict = "wrong" if status else "right"
out.mkdir(parents=True)
write_json(report([result("p0", verdict, arch=flags["--arch"], values={f"v-{out.name}": verdict},
                          kernel=flags.get("--kernel", "bookworm"))], seed=seed),
           out / "report.json")
sys.exit(status)
"""
PARTS = ["7 arm", "7 x86_64", "7 x86_64-bullseye", "8 arm", "8 x86_64", "8 x86_64-bullseye"]


@pytest.fixture
def campaign(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "ci" / "campaign")
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}/runner:{ROOT}/fixtures:{ROOT}/runner/tests")
    main = importlib.import_module("campaign").main
    monkeypatch.setattr("parts.CONFORM", (sys.executable, "-c", STAND_IN))

    def run(*words):
        """Returns the exit code, and the parts that ran."""
        (tmp_path / "ran").write_text("")
        monkeypatch.setattr(sys, "argv", [
            "campaign", "--out", str(tmp_path / "out"), "--arch=arm", "--arch=amd64", "--kernels",
            "5.10", "--seeds", "7", "8", "--generate", "1", *words])
        return main(), [line.removesuffix(" -")
                        for line in (tmp_path / "ran").read_text().splitlines()]

    return run


def test_shards_share_out_the_parts_and_are_joined(campaign, tmp_path, capfd):
    assert campaign("--shard", "2/2") == (0, PARTS[1::2])
    assert campaign("--run-nothing") == (3, [])
    assert "Not done: seed 7 on arm, " in capfd.readouterr().out
    assert campaign("--shard", "1/2") == (0, PARTS[::2])
    assert campaign("--run-nothing") == (0, [])
    assert "6 of the goal's 1,000,000 live value checks: 6 right" in capfd.readouterr().out
    assert (tmp_path / "out" / "seeds").read_text() == "7 8\n"


def test_only_a_part_whose_environment_failed_runs_again(campaign, tmp_path):
    (tmp_path / "7-arm").write_text("1")
    (tmp_path / "8-arm").write_text("3")
    assert campaign() == (1, PARTS)
    assert campaign("--shard", "1/6", "--jobs", "3") == (1, [])
    assert campaign("--shard", "4/6") == (3, ["8 arm"])


def test_other_options_or_sources_start_anew(campaign, monkeypatch):
    first = "--shard", "1/6"
    assert [campaign(*first)[1], campaign(*first)[1]] == [PARTS[:1], []]
    assert campaign(*first, "--generate", "2")[1] == PARTS[:1]
    monkeypatch.setattr("parts._sources", lambda: "changed")
    assert campaign(*first, "--generate", "2")[1] == PARTS[:1]


def test_seeds_take_the_compilers_in_turn(campaign):
    assert campaign("--shard", "1/3", "--compilers", "gcc-11,clang", "gcc,clang-22")[1] == [
        "7 arm gcc={triple}-gcc-11", "8 arm clang=clang-22"]


@pytest.mark.parametrize("words", [["--shard", "0/2"], ["--shard", "3/2"], ["--compilers", "gcc"]])
def test_bad_options(campaign, words):
    with pytest.raises(SystemExit, match="2"):
        campaign(*words)
