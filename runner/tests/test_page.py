"""The HTML report, in Chromium."""

import random
from dataclasses import replace

import pytest
from made_reports import report, result
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from probeproof_runner.distro.guests import GUESTS
from probeproof_runner.report.page import write_html
from probeproof_runner.report.report import read_sources
from probeproof_runner.report.stored import read_report
from probeproof_runner.util.paths import CASES

HOSTILE = '</script><!--<script>"\'><img src=x onerror="document.title=1">&amp;$data'


class Page:
    def __init__(self, browser):
        self.browser = browser

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def wait(self, condition):
        WebDriverWait(self.browser, 120, 0.1).until(lambda _: condition())

    def texts(self, selector):
        self.wait(lambda: not self.all("[aria-busy=true]"))
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def open(self, selector):
        """Clicks the summary of a <details>, and waits for its content."""
        self.wait(lambda: self.all(selector))
        self.all(f"{selector} > summary")[0].click()
        self.wait(lambda: self.all(f"{selector} > :not(summary)"))


@pytest.fixture
def show(browser, tmp_path):
    def show(made):
        write_html(made, tmp_path / "report.html")
        browser.get((tmp_path / "report.html").as_uri())
        return Page(browser)

    yield show
    # A script error, or anything that the page's policy had to block, would be logged.
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.fixture
def page(show, tmp_path):
    source = tmp_path / "a.c"
    source.write_bytes(b"int a;\r\nint f(void) { return a; }\r\n/* \xff */\r\n")
    asked = dict(topic="members", spec="a.c:2 a", sources=[str(source)],
                 expected=[[2**64 - 1], [7]])
    results = [
        result("fine", topic="members"),
        result("a", "wrong", **asked, seen=[[2**64 - 2], [7]], definitions=["p:g/f /a:0x10 a=%r1"],
               repeat="probeproof conform --only a", message="hit 1 differs"),
        result("a", output="bpf", **asked, seen=asked["expected"], definitions=["load r0"]),
        result("b", "wrong", topic="constants", known="compiler"),
        result("c", "refused", topic="locals"), result("d", "skipped", topic="rust"),
        result("e", topic="members", arch="s390x", kernel="trixie")]
    made = report(results, seed=2**64 - 1, sources=read_sources(results),
                  versions={"gcc": "gcc 12.2", "kernel": "6.1.0-50", "qemu": "QEMU 7.2"})
    source.unlink()
    return show(replace(made, resolver_version="probeproof 9.9"))


def test_the_matrix_is_coloured_by_topic_and_guest(page):
    assert page.texts("#matrix thead th") == [
        "", "armbookworm", "s390xtrixie", "tracefs", "bpf", "tracefs"]
    assert page.texts("#matrix tbody > tr > *") == [
        "constants", "1", "", "", "locals", "1", "", "", "members", "1 failed", "1", "1",
        "rust", "1", "", ""]
    colours = [cell.value_of_css_property("background-color")
               for cell in page.all("#matrix td:has(button)")]
    assert len(set(colours)) == 5 and colours[3] == colours[4]
    (summary,) = page.texts("#summary")
    for piece in ("probeproof 9.9", f"seed {2**64 - 1}", "5 passed, 1 failed, 1 skipped"):
        assert piece in summary
    assert page.texts("#versions td") == ["gcc 12.2", "6.1.0-50", "QEMU 7.2"] * 2


def test_a_cell_opens_to_both_outputs_and_the_source(page):
    page.all("#matrix .failed button")[0].click()
    assert page.texts("#cell summary") == ["tracefs: wrongbpf: rightarm-bookworm members/a",
                                           "tracefs: rightarm-bookworm members/fine"]
    page.open("#cell .check")
    assert page.texts("#cell .outputs pre") == [
        "hit 1 differs", "a.c:2 a", "a.c:2 a", "p:g/f /a:0x10 a=%r1", "load r0",
        "probeproof conform --only a"]
    tracefs, bpf = page.all("#cell .hits")
    assert tracefs.rect["y"] == bpf.rect["y"] and tracefs.rect["x"] < bpf.rect["x"]
    assert f"1 {2**64 - 1} {2**64 - 2}\n2 7 7" in tracefs.text
    assert page.texts("#cell td.failed") == [str(2**64 - 2)]
    page.wait(lambda: page.all("#cell mark"))
    assert page.texts("#cell mark") == ["     2  int f(void) { return a; }\n"]


def test_known_faults_have_their_own_heading(page):
    assert page.texts("#known h2, #known summary") == [
        "Known faults of the compiler (1)", "tracefs: wrongarm-bookworm constants/b"]
    assert page.texts("#failures h2") == ["Failures (1)"]


def test_verdicts_filter_the_matrix_and_the_lists(page):
    page.all("#matrix .failed button")[0].click()
    page.all("#filters [value=wrong]")[0].click()
    assert page.all("#matrix .failed, #matrix .known") == []
    assert page.texts("#failures h2, #failures p") == ["Failures (0 of 1)", "No check matches."]
    for verdict in ("wrong", "right", "refused", "skipped"):
        page.all(f"#filters [value={verdict}]")[0].click()
    assert page.texts("#matrix button") == ["1", "1 failed"]
    assert len(page.texts("#cell summary")) == 1


def test_hostile_text_stays_text(show):
    text = HOSTILE + "\x1b[2J\0\u202e\ud800"
    shown = HOSTILE + r"\u{1b}[2J\u{0}\u{202e}\u{d800}"
    made = report([result(text, "lost", topic=text, kernel=text, message=text, spec=text,
                          definitions=[text], resolver_command=text, repeat=text, sources=["a.c"],
                          expected=[[text]], seen=[[text]])],
                  resolver=text, console=text, versions={text: text}, sources={"a.c": text})
    page = show(made)
    for details in ("#consoles details", "#failures .check", "#failures .check details"):
        page.open(details)
    for selector, count in (("#summary code", 1), ("#matrix tbody th", 1), ("#versions td", 1),
                            ("#consoles pre", 1), (".outputs pre", 5), (".hits td + td", 2)):
        assert page.texts(selector) == [shown] * count
    assert page.texts(".source") == [f"     1  {shown}\n"]
    assert page.all("img") == [] and len(page.all("script")) == 2


def test_a_kept_report_shows_without_its_sources(show):
    page = show(read_report(CASES / "released" / "report.json"))
    page.all("#matrix button")[0].click()
    page.open("#cell .check")
    assert "its text is not in the report" in page.texts("#cell .check > p")[0]


def test_a_late_difference_among_many_hits_is_shown(show):
    hits = [[number] for number in range(5000)]
    page = show(report([result("a", "wrong", expected=hits, seen=[*hits[:-1], [-1]])]))
    page.open("#failures .check")
    assert page.texts(".hits .failed") == ["-1"] and len(page.texts(".hits tr")) == 201


def test_100000_results(show, tmp_path):
    values = random.Random(1)
    results = []
    for number in range(100_000):
        hits = [[values.getrandbits(32)], [values.getrandbits(32)]]
        results.append(result(f"p{number}", "right" if number % 2 else "wrong", expected=hits,
                              seen=hits, arch=list(GUESTS)[number % 7], spec=f"f v{number}",
                              definitions=[f"p:g/f /subject:{number:#x} v=%r0:x32"]))
    page = show(report(results))
    assert (tmp_path / "report.html").stat().st_size < 10e6
    assert page.texts("#failures h2") == ["Failures (50000)"]
    assert len(page.texts("#failures .check")) == 100 and len(page.all("*")) < 1000
    page.all("#failures .more")[0].click()
    assert len(set(page.texts("#failures .check"))) == 200
    page.all("#failures input")[0].send_keys("p99998", Keys.ENTER)
    assert page.texts("#failures summary") == ["tracefs: wrongarm-bookworm topic/p99998"]


def test_values_and_faults_by_compiler(show):
    page = show(report([
        result("a", values={"a": "right", "b": "right", "c": "right", "d": "optimized-out"}),
        result("b", "wrong", known="compiler", cause=HOSTILE, values={"a": "wrong"})],
        versions={"gcc": "gcc 12.2"}))
    assert page.texts("#findings td") == ["gcc 12", "-O2", "5", "80.0%", "75.00%", "1", "0", "0",
                                          "the compiler's", HOSTILE, "1", "gcc 12", ""]
