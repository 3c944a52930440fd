"""Instructions on which only some x86_64 kernels take a uprobe, or take one without harm."""

import pytest

README = "tracing mini-HOWTO:\n fetcharg: %<register>, $comm, $arg<N>,\n"
RETURNS = "kernel return probes support: $retval, $arg<N>, $comm\n"
READMES = {"old": README, "unclear": README + RETURNS,
           "recent": README + "this_cpu_read(<fetcharg>)\n" + RETURNS}


@pytest.fixture
def taken(pp, build, tmp_path):
    """Gives those of the specs that are defined for a kernel with that README and symbol."""
    def defined(specs, readme=None, symbol=None):
        flags = ["-x", build("resolve/instructions.S")]
        if readme:
            (tmp_path / "README").write_text(READMES[readme])
            flags += ["--tracefs-readme", tmp_path / "README"]
        if symbol:
            (tmp_path / "kallsyms").write_text(f"ffffffff81000000 T {symbol}\n")
            flags += ["--kallsyms", tmp_path / "kallsyms"]
        answers = {spec: pp("probe", *flags, "-D", spec, code=None) for spec in specs}
        assert all("[bad-instruction]" in done.stderr for done in answers.values()
                   if done.returncode)
        return [spec for spec, done in answers.items() if not done.returncode]

    return defined


@pytest.mark.parametrize("readme, symbol, is_safe", [
    ("old", None, True), ("recent", "arch_uprobe_optimize", True), ("unclear", "vfs_read", True),
    ("unclear", "arch_uprobe_optimize", False), ("unclear", None, False)])
def test_short_nop_over_a_red_zone(taken, readme, symbol, is_safe):
    harmless = ["red_zone", "no_red_zone+1", "with_call+1"]
    harmful = ["red_zone+5", "red_zone_by_frame+4"]
    assert taken(harmless + harmful, readme, symbol) == harmless + harmful * is_safe


def test_long_nop(taken):
    specs = ["long_nop", "long_nop_over_pages"]
    assert (taken(specs, "unclear"), taken(specs, "recent")) == ([], ["long_nop"])


def test_apx(taken):
    specs = ["apx", "apx+3", "apx+9", "apx_from_pc", "apx_like_nop"]
    assert taken(specs, "unclear") == ["apx+9"]
    assert taken(specs, "recent") == ["apx", "apx+3", "apx+9"]
