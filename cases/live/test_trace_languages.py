"""`trace` on the containers and calls of C++, Rust and Go."""

import pytest
from tracing import SOURCES, hits, trace, values

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import toolchain
from probeproof_runner.host.languages import libcxx_flags
from probeproof_runner.host.product import product_files
from probeproof_runner.host.subjects import Subject, build

pytestmark = pytest.mark.arches("x86_64", "i386", "s390x")

CPP = ['whole=check_out cart if cart.who == "bob"',
       "parts=check_out cart.counts[index] cart.items[1].name cart.gift->price *cart.shared",
       "shelf=count shelf"]
RUNS = {
    "cpp": ("g++", ("-O2", "-std=c++20", "-static"), [*CPP, "risky=risky%return depth $retval"]),
    "llvm.cpp": ("clang", ("-O2", "-std=c++20", "-fstandalone-debug", "-stdlib=libc++", "-static",
                           "--driver-mode=g++"), CPP),
    "rs": ("rustc", (), ['whole=check_out *cart if cart->who == "bob" && cart->counts[1] < 0']),
    "go": ("go", (), ['whole=main.checkOut *c if c->names[0] == "tea"',
                      "nested=main.stock item=(*shelves)[0][1][1]",
                      "pay=main.pay%return $retval",
                      "second=main.pay%return $retval[1] if $retval[0] == 20"]),
    "deep.go": ("go", (), ["deep=main.deep%return n tag $retval"]),
}


@pytest.fixture(scope="module")
def ran(kernel):
    files = product_files(kernel)
    # There, the first instruction of each Go function takes no probe.
    runs = {"deep.go": RUNS["deep.go"]} if kernel.arch == "ppc64le" else RUNS
    for name, (compiler, flags, _) in runs.items():
        subject = Subject((SOURCES / f"containers.{name.split('.')[-1]}",), (), compiler, flags,
                          libcxx_flags(kernel.guest) if compiler == "clang" else ())
        program = build(subject, kernel.guest).program
        files |= {f"/{name}": program, **toolchain.runtime_files(kernel.guest, program)}
    # Go preempts with signals, for which s390x's kernel repeats hits: see test_signals.py.
    setting = "GODEBUG=asyncpreemptoff=1 " * (kernel.guest.arch == "s390x")
    return run_steps(kernel, {
        name: setting + trace("--json", "-x", f"/{name}", *specs, "--", f"/{name}")
        for name, (_, _, specs) in runs.items()}, files)


@pytest.fixture
def cpp(ran):
    """The runs with each standard library."""
    return [ran[name] for name in ran if name.endswith("cpp")]


def test_the_standard_library(cpp):
    for run in cpp:
        assert values(run, "whole") == [{"cart": {
            "Base::id": 1, "id": 2, "who": "bob", "longer": "x" * 40, "part": "bcd",
            "counts": [3, 4, 6], "none": [],
            "items": [{"price": 5, "name": "tea"}, {"price": 7, "name": "rice"}],
            "pair": [-1, 2], "tail": [4, 6], "head": [3, 4],
            "gift": {"price": 9, "name": "pen"}, "no_gift": None,
            "shared": 11, "coupon": 12, "no_coupon": None}}]


def test_containers_can_be_indexed_and_followed(cpp):
    for run in cpp:
        inside, outside = hits(run, "parts")
        assert list(inside["values"].values()) == [4, "rice", 9, 11]
        assert outside["missing"] == {"cart.counts[index]": "fault"}


def test_the_first_elements_of_a_list(cpp):
    for run in cpp:
        first = hits(run, "shelf")[0]
        assert [first["values"]["shelf"][name] for name in ("queue", "empty", "longer")] == [
            [5, -6, 7], [], [1, 2, 3, 4, 5, 6, 7, 8]]
        assert first["values"]["shelf"]["notes"] == ["sold", None]
        assert first["cut"] == ["shelf"]


def test_the_first_entries_of_a_map(cpp):
    for run in cpp:
        shelves = [each["shelf"] for each in values(run, "shelf")]
        assert shelves[0]["sizes"] == [-2, 3, 300]
        assert shelves[0]["by_name"] == [{"first": "pen", "second": {"price": 9, "name": ""}},
                                         {"first": "tea", "second": {"price": 5, "name": "green"}}]
        assert [shelf["squares"] for shelf in shelves] == [
            [{"first": key, "second": key * key}
             for key in sorted(i * 17 % 41 for i in range(1, count + 1))[:8]]
            for count in range(1, 41)]


def test_an_exception_pairs_no_return_with_another_call(ran):
    assert values(ran["cpp"], "risky") == [{"depth": 3, "$retval": 100},
                                           {"depth": 4, "$retval": 104}]


def test_rust(ran):
    assert values(ran["rs"]) == [{"*cart": {
        "who": "bob", "owned": "tea", "counts": [3, -4, 6], "tail": [2, 3],
        "coupon": {"Some": 11}, "nickname": {"Some": "b"}, "no_nickname": "None",
        "shapes": ["Dot", {"Square": 5}, {"Oblong": {"width": 6, "height": 7}}],
        "boxed": -8, "no_box": "None", "label": "pen", "counted": "rice", "shared": 9,
        "borrowed": 10}}]


def test_go(ran):
    assert values(ran["go"], "whole") == [
        {"*c": {"who": "bob", "counts": [3, -4, 6], "names": ["tea", ""]}}]


def test_an_element_of_nested_slices(ran):
    assert values(ran["go"], "nested") == [{"item": "jam"}, {}]


def test_gos_results_and_errors(ran):
    errors = [None, "no cash", "late: file already closed",
              {"Op": "stat", "Path": "/no/till", "Err": "ENOENT"}]
    assert values(ran["go"], "pay") == [{"$retval": [kind * 10, "card", error]}
                                        for kind, error in enumerate(errors)]
    assert values(ran["go"], "second") == [{"$retval[1]": "card"}]


@pytest.mark.arches("x86_64", "i386", "s390x", "ppc64le")
def test_returns_pair_while_stacks_move(ran):
    assert sorted(tuple(each.values()) for each in values(ran["deep.go"])) == [
        (n, tag, tag) for n in range(101) for tag in (1, 2, 3)]


def test_gos_signals_are_cautioned_where_they_repeat_hits(ran, kernel):
    assert ("Go's scheduler" in ran["go"].stderr) == (kernel.guest.arch == "s390x")
