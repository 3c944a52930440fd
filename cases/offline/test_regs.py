"""`regs`. cases/unit/test_arch.c checks the tables themselves."""

import offline


def test_one_register_by_its_alias(pp):
    assert pp.json("regs", "--arch", "ppc64le", "%r3")["registers"] == [
        {"arch": "ppc64le", "name": "gpr3", "alias": "r3", "dwarf": 3, "offset": 24,
         "role": "return value", "tracefs": True}]


def test_text(pp):
    assert pp("regs", "--arch", "s390x", "r15").stdout.splitlines()[1].split() == [
        "s390x", "%r15", "15", "144", "stack", "pointer"]


def test_all_architectures_by_default(pp):
    assert {row["arch"] for row in pp.json("regs")["registers"]} == set(offline.ABIS)


def test_unknown_names(pp):
    assert pp.error("regs", "--arch", "x86_64", "rax")["reason"] == "not-found"
    assert pp.error("regs", "nothing")["reason"] == "not-found"
    assert "riscv64" in pp.error("regs", "--arch", "mips", code=2)["message"]
