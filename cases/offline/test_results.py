"""`make results`: docs/results.md and the README's headline figures."""

import os
import re
import shutil
import subprocess

import pytest

from probeproof_runner.grade.results import Result
from probeproof_runner.report.report import Part, Report, write_json
from probeproof_runner.util import paths, process

PAGE = "docs/results.md"


def words(text):
    return " ".join(text.split())


def sections(root):
    _, *parts = re.split(r"^## (.*)\n", (root / PAGE).read_text(), flags=re.M)
    return dict(zip(parts[::2], parts[1::2]))


def readme_results(root):
    """Returns the words of the list under that heading."""
    text = (root / "README.md").read_text().partition("## Results\n")[2].partition("\n## ")[0]
    return words(" ".join(re.findall(r"^(?:- |  )(.*)", text, re.M)))


def test_the_readme_gives_the_headlines_of_the_page():
    headlines = re.findall(r"^> (.*)", (paths.ROOT / PAGE).read_text(), re.M)
    assert headlines and readme_results(paths.ROOT) == words(" ".join(headlines))


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "docs").mkdir()
    for name in PAGE, "README.md":
        shutil.copy(paths.ROOT / name, tmp_path / name)
    return tmp_path


def start_run(tree, target, output):
    """Returns where the run must leave its output."""
    process.output([paths.ROOT / "ci/results/stamp", tree / "build" / f"{target}.stamp"])
    (tree / "build" / output).parent.mkdir(exist_ok=True)
    return tree / "build" / output


def regenerate(tree):
    return subprocess.run(["/usr/bin/python3", "-B", paths.ROOT / "ci/results/results.py",
                           "--root", tree, "--build", tree / "build"],
                          env={**os.environ, "PYTHONPATH": str(paths.ROOT / "runner")}).returncode


def write_report(path, *checks, seed=7):
    results = [Result(f"t/c{number}/b/v", "t", f"c{number}", "b", "arm", "sid", "tracefs", **fields)
               for number, fields in enumerate(checks)]
    write_json(Report(seed, "perf probe", "perf 9", [
        Part("arm", "sid", "tracefs", {"kernel": "7.7"}, "", False, results)]), path)


def test_only_sections_with_a_finished_run_change(tree):
    before = sections(tree)
    start_run(tree, "coverage", "coverage/lines.txt").write_text("TOTAL   4000   3999   99%\n")
    stale = start_run(tree, "bench", "bench.md")
    stale.write_text("| from an earlier run |\n")
    os.utime(stale, (0, 0))
    assert regenerate(tree) == 0
    after = sections(tree)
    assert [title for title in before if after[title] != before[title]] == ["Coverage"]
    assert "99.9% of the lines run: 3,999 of 4,000" in after["Coverage"]
    assert re.search(r"at commit \S+, on \d{4}-\d\d-\d\d, with \d+ cores", words(after["Coverage"]))
    assert readme_results(tree) == readme_results(paths.ROOT)


def test_headlines_follow_the_runs(tree):
    right = {"verdict": "right", "passed": True, "ordinary": True}
    wrong = {"verdict": "wrong", "passed": False, "ordinary": True}
    write_report(start_run(tree, "conform", "conform/report.json"), right, right, right, wrong)
    write_report(start_run(tree, "conform-perf", "conform-perf/report.json"), right, wrong)
    seeds = start_run(tree, "campaign", "campaign/seeds")
    fired = {"definitions": ["p:a/b"], "spec": "f"}
    for seed, checks in {
            7: [right | fired | {"values": {"a": "right", "b": "right", "d": "entry-value"}},
                wrong | fired | {"verdict": "miscounted", "spec": "g"}],
            8: [right | fired | {"values": {"a": "right"}, "cautions": {"inexact-count": ""}},
                wrong | fired | {"values": {"a": "wrong"}, "spec": "g"}]}.items():
        (seeds.parent / str(seed)).mkdir()
        write_report(seeds.parent / f"{seed}/report.json", *checks, seed=seed)
    seeds.write_text("7 8\n")
    start_run(tree, "bench", "bench.md").write_text("| File |\n|---|\n\nIt takes 1 ms.\n")
    assert regenerate(tree) == 0
    headlines = readme_results(tree)
    for figure in ("3 conformance checks pass and 1 fail", "75% through tracefs",
                   "perf 9 gets 50% right, and 50% silently", "It takes 1 ms.",
                   "Of 4 values from generated programs of unseen seeds, 75.0% are right",
                   "and 1 of ours", "Of 4 probed sites, 25.0% had a caution", "1 miscounted",
                   "asked for, 20.0% were refused"):
        assert figure in headlines
    assert "| arm-sid | 7.7 | 75.0% |" in sections(tree)["Conformance"]


def test_a_damaged_output_changes_nothing(tree):
    start_run(tree, "coverage", "coverage/lines.txt").write_text("TOTAL 2 1\n")
    start_run(tree, "conform", "conform/report.json").write_text("{")
    assert regenerate(tree) == 3
    assert sections(tree) == sections(paths.ROOT)


def test_a_register_that_is_cleared_is_no_result(pp, build, arch, tmp_path):
    """No caller uses the result, so gcc drops it. The hardening then sets its register."""
    (tmp_path / "cleared.c").write_text(
        "void use(int);\nint product;\n"
        "static __attribute__((noinline)) int work(int a, int b)\n"
        "{\n\tuse(a + b);\n\tproduct = a * b;\n\treturn a;\n}\n"
        "void run(int a)\n{\n\twork(a, a + 1);\n\twork(a, 3);\n\tuse(0);\n}\n")
    library = build(tmp_path / "cleared.c", arch=arch,
                    flags="-O2 -g -fPIC -shared -fzero-call-used-regs=all-gpr")
    assert pp.refusal(library, "work%return $retval")["reason"] == "optimized-out"


def test_a_struct_with_a_flexible_array_is_not_placed(pp, build, tmp_path):
    """clang returns it in memory, and gcc in a register."""
    (tmp_path / "flexible.c").write_text(
        "struct list { int count; char rest[]; };\n"
        "struct list make(int count) { return (struct list){ count }; }\n")
    library = build(tmp_path / "flexible.c", cc="clang", flags="-O2 -g -fPIC -shared")
    assert pp.refusal(library, "make%return $retval.count")["reason"] == "optimized-out"
