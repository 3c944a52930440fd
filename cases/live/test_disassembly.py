"""The slower cases of `calls` and `annotate` that need no guest."""

import sys
from pathlib import Path

import pytest
from selenium.webdriver.common.by import By

from probeproof_runner.util import process

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "offline"))
pytest.register_assert_rewrite("call_graph", "call_sample")

import call_graph  # noqa: E402
import call_sample  # noqa: E402
import offline  # noqa: E402

GRAPH = "calls/graph.c"
pp = offline.Command()
each_abi = pytest.mark.parametrize("abi", offline.ABIS)


def libc(abi):
    return Path(offline.tool(abi, "gcc", "-print-file-name=libc.so.6").strip()).resolve()


@each_abi
@pytest.mark.parametrize("cc", ["gcc", "clang"])
@pytest.mark.parametrize("level, link", [("-O2", "-static"), ("-O2", "-fPIE -pie"),
                                         ("-O0", "-fno-PIE -no-pie")])
def test_known_graph(abi, cc, link, level):
    program = offline.build(GRAPH, arch=abi, cc=cc, flags=f"{level} -g {link}")
    call_graph.check(pp, program, *offline.objdump_options(abi), optimised=level != "-O0")


@pytest.mark.parametrize("abi, cc, flags", [
    *((abi, "clang", "-fuse-ld=lld") for abi in ("x86_64", "i386", "aarch64", "arm", "ppc64le")),
    ("x86_64", "clang", "-mretpoline"),
    ("aarch64", "gcc", "-mbranch-protection=standard -mharden-sls=all"),
    ("arm", "gcc", "-mthumb -static"),
    ("arm", "clang", "-mthumb"),
    ("ppc64le", "gcc", "-mcpu=power10"),
    ("s390x", "gcc", "-mindirect-branch=thunk -mfunction-return=thunk"),
    ("riscv64", "gcc", "-mno-relax"),
    ("loongarch64", "gcc", "-mcmodel=medium -mno-relax"),
    ("loongarch64", "gcc", "-fno-plt"),
    ("loongarch64", "clang", "-mcmodel=medium"),
])
def test_known_graph_with_other_stubs(abi, cc, flags):
    call_graph.check(pp, offline.build(GRAPH, arch=abi, cc=cc, flags=f"-O2 -g {flags}"),
                     *offline.objdump_options(abi))


@each_abi
def test_llvm_objdump(abi):
    if abi == "loongarch64" and abi not in process.output(["llvm-objdump", "--version"]):
        pytest.skip("LLVM knows LoongArch from version 16 on")
    call_graph.check(pp, offline.build(GRAPH, arch=abi), "--objdump", "llvm-objdump")


@pytest.mark.parametrize("abi, flags", [*((abi, "") for abi in offline.ABIS), ("arm", "-mthumb")])
def test_stripped_stubs_are_read_from_their_code(abi, flags):
    program = offline.build(GRAPH, arch=abi,
                            flags=f"-O2 -fno-reorder-blocks-and-partition -s -rdynamic {flags}")
    rows = pp.json("calls", "-x", program, *offline.objdump_options(abi), "library",
                   "choose")["calls"]
    assert sorted(row["target"] for row in rows if row["target"]) == call_graph.GRAPH["library"]
    assert len([row for row in rows if row["kind"] != "direct"]) == 1


@each_abi
def test_libc_sample(abi):
    counts = call_sample.check(abi, libc(abi), "-x")
    print(abi, dict(counts))
    assert counts["direct"] > 500


@pytest.mark.parametrize("abi", ["x86_64", "i386", "ppc64", "loongarch64"])
def test_steps_agree_with_objdump_on_libc(abi):
    """Vector encodings and big-endian POWER, which the kernels of cases/kernel lack."""
    print(abi, call_sample.compare_steps(abi, libc(abi)))


def test_a_click_opens_the_callee(browser, tmp_path):
    def heading_at_the_top():
        return browser.execute_script("return document.elementFromPoint(600, 5).textContent")

    pp("annotate", "-x", offline.build(GRAPH, arch="s390x"), "--html", tmp_path / "a.html", "main")
    browser.get((tmp_path / "a.html").as_uri())
    for callee in ("twice", "other_leaf"):
        assert heading_at_the_top() != f"{callee}:"
        browser.find_element(By.LINK_TEXT, f"call {callee}").click()
        assert heading_at_the_top() == f"{callee}:"
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []


def test_source_and_names_stay_text(browser, tmp_path):
    program = offline.build("calls/names.cc", cc="g++", flags="-O1 -g")
    pp("annotate", "-x", program, "--html", tmp_path / "a.html", "compare")
    browser.get((tmp_path / "a.html").as_uri())
    text = browser.find_element(By.TAG_NAME, "main").text
    assert '</div><script>document.title = "run"</script> &amp;' in text
    assert "call box<box<int> >::operator<(box<box<int> > const&) const" in text
    assert browser.find_elements(By.TAG_NAME, "script") == []


def test_graphviz_reads_the_graph(tmp_path):
    program = offline.build("calls/names.cc", cc="g++", flags="-O1 -g")
    (tmp_path / "a.dot").write_text(pp("calls", "-x", program, "--dot", "compare").stdout)
    picture = process.output(["dot", "-Tsvg", tmp_path / "a.dot"])
    assert ">operator&quot;&quot; _x(unsigned long long)</text>" in picture
    assert "const&amp;) const</text>" in picture
