"""`conform --compare` and `--merge`, and the reading of the reports that they take."""

import json
import subprocess
from xml.etree import ElementTree

import pytest
from made_reports import report, result

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.report.merge import merge_reports
from probeproof_runner.report.report import write_json
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.paths import CASES

# Never update this file: it stands for the reports that users have kept.
KEPT = CASES / "released" / "report.json"


@pytest.fixture
def save(tmp_path):
    def save(made):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
        write_json(made, path)
        return path
    return save


@pytest.fixture
def conform(probeproof, tmp_path):
    def conform(*arguments, status):
        done = subprocess.run([probeproof, "conform", *arguments], cwd=tmp_path,
                              capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done
    return conform


def test_a_report_reads_back_as_it_was_written(save):
    made = report([result("a", "wrong", expected=[[str(2**64 - 1), '"é"']], seen=[[None, "\ud800"]],
                          values={"a": "wrong"}), result("a", output="bpf")],
                  seed=2**64 - 1, sources={"a.c": "int a;\n"}, versions={"gcc": "12"})
    assert read_report(save(made)) == made


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_kept_report_opens_however_it_was_saved(encoding, tmp_path):
    (tmp_path / "r.json").write_text(KEPT.read_text(), encoding=encoding, newline="\r\n")
    assert [each.verdict for each in read_report(tmp_path / "r.json").results] == [
        "right", "refused"]


def edited(tmp_path, edit):
    document = json.loads(KEPT.read_text())
    edit(document)
    (tmp_path / "r.json").write_text(json.dumps(document))
    return tmp_path / "r.json"


def test_keys_of_a_later_release_are_ignored(tmp_path):
    def add_keys(document):
        for table in (document, *document["guests"], *document["rates"], *document["results"]):
            table["later"] = [1]

    assert read_report(edited(tmp_path, add_keys)) == read_report(KEPT)


@pytest.mark.parametrize("edit, message", [
    (lambda d: d.update(schema=2), "has schema 2, and this release reads reports of schema 1"),
    (lambda d: d.update(schema=True), "not the report.json"),
    (lambda d: d.update(seed="1"), "'seed' of the report has the wrong type"),
    (lambda d: d.pop("results"), "'results' is missing"),
    (lambda d: d["results"].clear(), "has no results"),
    (lambda d: d["results"].append(7), "results[2] is not an object"),
    (lambda d: d["results"].append(d["results"][0]), "results[2] repeats"),
    (lambda d: d["results"][1].pop("passed"), "results[1] has no 'passed'"),
    (lambda d: d["results"][1].update(passed="false"), "'passed' of results[1] has the wrong type"),
    (lambda d: d["results"][0].update(seen=[[{}]]), "'seen' of results[0] has the wrong type"),
    (lambda d: d["results"][0].update(verdict="fine"), "unknown verdict 'fine'"),
    (lambda d: d["guests"].clear(), "which 'guests' does not list"),
    (lambda d: d["guests"][0].update(versions={"gcc": 12}), "'versions' of guests[0]"),
    (lambda d: d["rates"][0].update(right=0, total=0), "a rate is not a share"),
])
def test_damage_is_named(edit, message, tmp_path):
    with pytest.raises(RunnerError) as caught:
        read_report(edited(tmp_path, edit))
    assert message in str(caught.value) and str(caught.value).startswith(f"{tmp_path}/r.json: ")


@pytest.mark.parametrize("content, message", [
    (None, "No such file"), (b"", "not valid JSON"), (KEPT.read_bytes()[:900], "not valid JSON"),
    (b"\x7fELF\xff\xfe", "not valid JSON"), (b"[" * 100000, "not valid JSON"),
    (b"[1]", "not the report.json"), (b'{"schema": 1, "specs": []}', "not the report.json"),
], ids=["absent", "empty", "cut", "binary", "deep", "array", "answer"])
def test_a_foreign_file_is_refused_and_nothing_is_written(content, message, conform, tmp_path):
    if content is not None:
        (tmp_path / "bad.json").write_bytes(content)
    done = conform("--merge", KEPT, "bad.json", "--out", "out", status=3)
    assert f"bad.json: {message}" in done.stderr
    assert not done.stdout and not (tmp_path / "out").exists()


@pytest.mark.parametrize("old, new, worse, better", [
    ("right", "right", 0, 0), ("right", "wrong", 1, 0), ("right", "refused", 1, 0),
    ("refused", "lost", 1, 0), ("wrong", "miscounted", 0, 0), ("wrong", "refused", 0, 1)])
def test_a_step_down_is_a_regression(old, new, worse, better, save, conform):
    paths = [save(report([result("same"), result("a", verdict)])) for verdict in (old, new)]
    lines = conform("--compare", *paths, status=worse).stdout.splitlines()
    assert lines[-1] == f"2 compared, {worse} worse, {better} better"
    assert sum(line.startswith(f"worse: arm-bookworm tracefs topic/a: {old}")
               for line in lines) == worse


def test_two_resolvers_stand_side_by_side(save, conform):
    perf = report([result("a\x1b[2J", "wrong"), result("b", "refused"), result("c", "skipped")],
                  resolver="perf probe")
    ours = report([result("a\x1b[2J"), result("b"), result("c"),
                   result("b", "wrong", output="bpf")])
    text = conform("--compare", save(perf), save(ours), status=0).stdout
    assert "arm-bookworm tracefs 0 2 1 0 1 0 0 2" in " ".join(text.split())
    assert "perf probe, seed 1" in text and "\x1b" not in text
    assert "not compared: 2 checks that only this report ran, of which 1 fail" in text


def test_kernels_are_matched_by_name_unless_each_side_has_one(save, conform):
    debian, own = report([result("a")]), report([result("a", "wrong", kernel="custom")])
    both = report([result("a"), result("a", "wrong", kernel="trixie")])
    assert "bookworm/custom" in conform("--compare", save(debian), save(own), status=1).stdout
    assert "1 compared" in conform("--compare", save(debian), save(both), status=0).stdout
    assert "no check ran in both" in conform("--compare", save(both), save(own), status=2).stderr


@pytest.mark.parametrize("arguments", [
    ["--compare", KEPT, KEPT, "--merge", KEPT], ["--compare", KEPT, KEPT, "--out", "x"],
    ["--merge", KEPT, "--arch", "arm"]])
def test_options_of_a_run_are_not_ignored(arguments, conform):
    assert "exclude each other" in conform(*arguments, status=2).stderr


def job(arch, right, **options):
    return [result(str(number), "right" if number < right else "refused", arch=arch, **options)
            for number in range(10)]


@pytest.mark.parametrize("right, failed", [(8, 1), (9, 0)])
def test_a_merged_matrix_equals_one_run(right, failed, save, conform, tmp_path):
    paths = [save(report(job(arch, right), whole_set=True)) for arch in reversed(GUESTS)]
    done = conform("--merge", *paths, "--out", "all", status=failed)
    assert done.stdout.endswith(f"\n70 passed, {failed} failed\n")
    assert read_report(tmp_path / "all/report.json") == report(
        [each for arch in GUESTS for each in job(arch, right)], whole_set=True)
    assert ElementTree.parse(tmp_path / "all/junit.xml").getroot().get("failures") == str(failed)
    assert (tmp_path / "all/report.html").stat().st_size


def test_other_cases_join_a_guest_without_diluting_its_rate(save):
    merged = merge_reports([save(report(job("arm", 8), whole_set=True, sources={"a.c": "a"})),
                            save(report(job("arm", 0, topic="own"), sources={"b.c": "b"}))])
    (part,) = merged.parts
    assert (len(part.results), part.sources) == (20, {"a.c": "a", "b.c": "b"})
    assert [(rate.right, rate.total, rate.minimum) for rate in merged.rates] == [
        (8, 10, 0.75), (8, 10, 0)]
    assert merge_reports([save(merged)]) == merged


def test_a_lost_guest_stays_lost(save, conform):
    conform("--merge", save(report([result("a")])),
            save(report([result("b", "lost")], broken=True, console="panic")), status=3)


@pytest.mark.parametrize("other, message", [
    (report([result("b")], seed=2), "seed is 1 in"),
    (report([result("b")], resolver="perf probe"), "but 'perf probe' in"),
    (report([result("b")], versions={"kernel": "6.1.2"}), "different versions of kernel"),
    (report([result("a", "wrong")]), "both have topic/a on arm-bookworm tracefs")])
def test_reports_that_do_not_go_together(other, message, save, conform):
    first = save(report([result("a")], versions={"kernel": "6.1.1"}))
    assert message in conform("--merge", first, save(other), status=2).stderr


def test_a_comparison_that_nobody_can_read_is_an_error(probeproof):
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", probeproof, "conform", "--compare", KEPT,
                           KEPT], capture_output=True, text=True)
    assert done.returncode == 3 and "stdout is closed" in done.stderr
