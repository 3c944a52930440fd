"""`trace` on the containers and calls of C++, Rust and Go."""

import pytest
from tracing import SOURCES, hits, trace, values

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.host.subjects import Subject, build

pytestmark = pytest.mark.arches("x86_64")

CPP = ['whole=check_out cart if cart.who == "bob"',
       "parts=check_out cart.counts[index] cart.items[1].name cart.gift->price *cart.shared",
       "risky=risky%return depth $retval", "shelf=count shelf"]
RUNS = {
    "cpp": ("g++", ("-O2", "-std=c++20", "-static"), CPP),
    "llvm.cpp": ("clang", ("-O2", "-std=c++20", "-fstandalone-debug", "-stdlib=libc++", "-static",
                           "--driver-mode=g++"), CPP),
    "rs": ("rustc", (), ['whole=check_out *cart if cart->who == "bob" && cart->counts[1] < 0']),
    "go": ("go", (), ['whole=main.checkOut *c if c->names[0] == "tea"',
                      "deep=main.deep%return n tag $retval", "pay=main.pay%return $retval",
                      "second=main.pay%return $retval[1] if $retval[0] == 20"]),
}
LIBRARIES = pytest.mark.parametrize("library", ["cpp", "llvm.cpp"], ids=["libstdc++", "libc++"])


@pytest.fixture(scope="module")
def ran(kernel):
    files = product_files(kernel)
    for name, (compiler, flags, _) in RUNS.items():
        subject = Subject((SOURCES / f"containers.{name.split('.')[-1]}",), (), compiler, flags)
        program = build(subject, kernel.guest).program
        files |= {f"/{name}": program, **toolchain.runtime_files(kernel.guest, program)}
    return run_steps(kernel, {name: trace("--json", "-x", f"/{name}", *specs, "--", f"/{name}")
                              for name, (_, _, specs) in RUNS.items()}, files)


@LIBRARIES
def test_the_standard_library(ran, library):
    assert values(ran[library], "whole") == [{"cart": {
        "Base::id": 1, "id": 2, "who": "bob", "longer": "x" * 40, "part": "bcd",
        "counts": [3, 4, 6], "none": [],
        "items": [{"price": 5, "name": "tea"}, {"price": 7, "name": "rice"}],
        "pair": [-1, 2], "tail": [4, 6], "gift": {"price": 9, "name": "pen"}, "no_gift": None,
        "shared": 11, "coupon": 12, "no_coupon": None}}]


@LIBRARIES
def test_containers_can_be_indexed_and_followed(ran, library):
    inside, outside = hits(ran[library], "parts")
    assert list(inside["values"].values()) == [4, "rice", 9, 11]
    assert outside["missing"] == {"cart.counts[index]": "fault"}


@LIBRARIES
def test_the_first_elements_of_a_list(ran, library):
    first = hits(ran[library], "shelf")[0]
    assert [first["values"]["shelf"][name] for name in ("queue", "empty", "longer")] == [
        [5, -6, 7], [], [1, 2, 3, 4, 5, 6, 7, 8]]
    assert first["cut"] == ["shelf"]


def test_the_first_entries_of_a_map(ran):
    shelves = [each["shelf"] for each in values(ran["cpp"], "shelf")]
    assert shelves[0]["by_name"] == [{"first": "pen", "second": {"price": 9, "name": ""}},
                                     {"first": "tea", "second": {"price": 5, "name": "green"}}]
    assert [shelf["squares"] for shelf in shelves] == [
        [{"first": key, "second": key * key}
         for key in sorted(i * 17 % 41 for i in range(1, count + 1))[:8]] for count in range(1, 41)]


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


def test_gos_results_and_errors(ran):
    errors = [None, "no cash", "late: file already closed",
              {"Op": "stat", "Path": "/no/till", "Err": "ENOENT"}]
    assert values(ran["go"], "pay") == [{"$retval": [kind * 10, "card", error]}
                                        for kind, error in enumerate(errors)]
    assert values(ran["go"], "second") == [{"$retval[1]": "card"}]


def test_returns_pair_while_stacks_move(ran):
    assert sorted(tuple(each.values()) for each in values(ran["go"], "deep")) == [
        (n, tag, tag) for n in range(101) for tag in (1, 2, 3)]
