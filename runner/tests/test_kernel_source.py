"""--kernel-source and --bisect, on a tree whose Makefile only pretends to compile."""

import json
import os
import re
import shutil
import subprocess

import pytest

from probeproof_runner.distro.guests import ALL_GUESTS
from probeproof_runner.distro.kernel_build import build_kernel, kernel_files
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.process import output

GUEST = ALL_GUESTS["aarch64"]
MAKEFILE = """\
allnoconfig:
\tgrep -vxFf Kconfig $(KCONFIG_ALLCONFIG) >$(O)/.config
Image: $(O)/vmlinux
$(O)/vmlinux: main.c
\ttest $(ARCH) = arm64
\tmkdir -p $(O)/arch/arm64/boot
\timage=$(O)/arch/arm64/boot/Image sh main.c
\ttouch $@
\techo compiled >>$(O)/log
"""


@pytest.fixture
def tree(tmp_path):
    """Its Kconfig lists the options that it lacks, and its main.c is a script."""
    folder = tmp_path / "linux"
    folder.mkdir()
    for name, text in {"Makefile": MAKEFILE, "Kbuild": "", "Kconfig": "",
                       "main.c": "echo first >$image"}.items():
        (folder / name).write_text(text)
    objects = kernel_files(folder, GUEST).vmlinux.parent
    yield folder
    shutil.rmtree(objects, ignore_errors=True)


def test_only_a_change_is_compiled_and_the_tree_stays_clean(tree):
    names = sorted(os.listdir(tree))
    built = build_kernel(tree, GUEST)
    log = built.vmlinux.with_name("log")
    assert build_kernel(tree / ".." / "linux", GUEST) == built
    assert (built.image.read_text(), log.read_text()) == ("first\n", "compiled\n")
    (tree / "main.c").write_text("echo second >$image")
    os.utime(built.vmlinux, (0, 0))
    assert build_kernel(tree, GUEST).image.read_text() == "second\n"
    assert sorted(os.listdir(tree)) == names


@pytest.mark.parametrize("name, text, complaint", [
    ("Kconfig", "CONFIG_UPROBE_EVENTS=y\n", "cannot turn on CONFIG_UPROBE_EVENTS for aarch64"),
    ("main.c", "echo 'main.c:1: error' >&2; false", "does not build:\nmain.c:1: error")])
def test_a_tree_that_cannot_serve_says_why(tree, name, text, complaint):
    (tree / name).write_text(text)
    with pytest.raises(RunnerError, match=complaint):
        build_kernel(tree, GUEST)


def test_every_guest_has_a_configuration(tree):
    for guest in ALL_GUESTS.values():
        assert kernel_files(tree, guest).image.name in ("vmlinux", "Image", "zImage", "bzImage")


@pytest.mark.parametrize("arguments, status, complaint", [
    (["--kernel-source", ".."], 3, "is not the top of a Linux source tree"),
    (["--kernel-source", ".", "--kernel", "sid"], 2, "exclude each other"),
    (["--kernel-source", ".", "--kernel-image", "Kbuild"], 2, "builds its own"),
    (["--kernel-source", ".", "--arch", "arm", "--arch", "i386"], 2, "exactly one --arch"),
    (["--kernel-source", ".", "--bisect", "--only", "nothing"], 125, "matches 'nothing'"),
    (["--bisect", "--no-such-option"], 125, "--no-such-option")])
def test_mistakes_show_before_anything_is_built(probeproof, tree, arguments, status, complaint):
    done = subprocess.run([probeproof, "conform", *arguments], cwd=tree, capture_output=True,
                          text=True)
    assert done.returncode == status and complaint in done.stderr and "building" not in done.stderr


@pytest.mark.arches("aarch64")
def test_git_bisect_finds_a_planted_fault(kernel, probeproof, tree, tmp_path):
    """The fault is in the tree's resolver, since one in a kernel would need a compiler."""
    def git(*arguments):
        return output(["git", "-c", "user.name=test", "-c", "user.email=", *arguments], cwd=tree)

    boots = f"ln -sf '{kernel.image()}' $image"
    resolver = f"#!/bin/sh\n'{probeproof}' probe \"$@\""
    (tree / "resolve").write_text(resolver)
    (tree / "resolve").chmod(0o755)
    git("init")
    for subject, name, text in [
            ("good", "main.c", boots), ("break the build", "main.c", "false"),
            ("mend the build", "main.c", boots),
            ("plant the fault", "resolve", resolver + " | sed s/%x0/%x1/"),
            ("bad", "Kbuild", "later")]:
        (tree / name).write_text(text)
        git("add", ".")
        git("commit", "--message", subject)
    git("bisect", "start", "HEAD", "HEAD~4")
    git("checkout", ":/break")  # git would not look at the broken build by itself
    git("bisect", "run", probeproof, "conform", "--bisect", "--arch", "aarch64",
        "--kernel-source", ".", "--resolver", "./resolve", "--out", tmp_path / "out",
        "--only", "parameters/signed-at-entry/gcc-O2/s8")
    steps = re.findall(r"^# (.*): \[\w+\] (.*)", git("bisect", "log"), re.MULTILINE)
    assert sorted(steps[2:]) == [
        ("bad", "plant the fault"), ("first bad commit", "plant the fault"),
        ("good", "mend the build"), ("skip", "break the build")]
    (result,) = json.loads((tmp_path / "out" / "report.json").read_text())["results"]
    assert f"--kernel-source {tree}" in result["repeat"]
