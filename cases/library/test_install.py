"""The tarball, the Debian package and `make install`, from a clone that is then deleted.

The sources are compiled once, from the tarball. Nothing is installed on the machine itself.
"""

import os
import re
import shutil
import stat
from types import SimpleNamespace

import pytest
from installing import make, run

from probeproof_runner.guest.survey import survey
from probeproof_runner.host.product import product_files
from probeproof_runner.util.cache import cache_root
from probeproof_runner.util.paths import ROOT

COMMANDS = ["annotate", "bpf", "calls", "conform", "probe", "regs", "trace", "try"]
UNOPTIMISED = "CFLAGS=-O0"


def publish(repository):
    """Returns the URL of a repository that holds the working tree, committed or not."""
    run("git", "init", "--bare", repository)
    git = ["git", f"--git-dir={repository}", f"--work-tree={ROOT}", "-c", "user.name=test",
           "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false"]
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "commit", "--no-verify", "--message=Test", cwd=ROOT)
    return repository.as_uri()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    top = tmp_path_factory.mktemp("made")
    clone, prefix = top / "clone", top / "my prefix"
    run("git", "clone", publish(top / "origin"), clone)
    make("dist", cwd=clone)
    [tarball] = clone.glob("build/probeproof-*.tar.gz")
    run("tar", "--extract", "--file", tarball, cwd=top)
    unpacked = top / tarball.name.removesuffix(".tar.gz")
    make(UNOPTIMISED, "BUILD=out/nested", cwd=unpacked)
    from_tarball = [run(unpacked / "out" / "nested" / "probeproof", *words)
                    for words in (["--version"], ["try", "--help"])]

    shutil.copytree(unpacked / "out" / "nested" / "obj", clone / "build" / "obj")
    make(UNOPTIMISED, "install", f"PREFIX={prefix}", cwd=clone, umask=0o077)
    make(UNOPTIMISED, "deb", cwd=clone, umask=0o077)
    [deb] = (shutil.copy(file, top) for file in clone.glob("build/*.deb"))
    run("dpkg-deb", "--extract", deb, top / "package")
    for folder in (clone, unpacked, top / "origin"):
        shutil.rmtree(folder)
    return SimpleNamespace(name=unpacked.name, from_tarball=from_tarball, deb=deb,
                           prefixes={"clone": prefix, "package": top / "package" / "usr"})


@pytest.fixture(params=["clone", "package"])
def prefix(made, request):
    return made.prefixes[request.param]


def test_the_tarball_builds_a_command_that_finds_its_runner(made):
    version, help_text = made.from_tarball
    assert version.split() == made.name.split("-")
    assert help_text.startswith("usage: probeproof try")


def test_every_user_can_read_it_and_only_its_owner_can_write(prefix):
    modes = {stat.S_IMODE(path.stat().st_mode) for path in prefix.rglob("*")}
    assert modes == {0o644, 0o755}


def confined(command, *writable):
    """Returns the command for an ordinary user with no network, who cannot see this checkout."""
    return ["bwrap", "--unshare-user", "--uid", "1000", "--gid", "1000", "--unshare-net",
            "--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", ROOT, "--remount-ro", ROOT,
            *(word for path in writable for word in ("--bind", path, path)), "--", *command]


@pytest.mark.arches("aarch64")
def test_conform_needs_no_network_and_writes_only_to_its_output_and_the_cache(kernel, prefix,
                                                                              tmp_path):
    def times():
        # A directory's time also tells of a file that came and went.
        return {path: path.stat().st_mtime_ns for top in (prefix, tmp_path)
                for path in (top, *top.rglob("*")) if tmp_path / "out" not in (path, path.parent)}

    survey(kernel)
    product_files(kernel)
    for name in ("home", "temporary", "current", "out"):
        (tmp_path / name).mkdir()
    before = times()
    text = run(*confined([prefix / "bin" / "probeproof", "conform", "--arch", "aarch64", "--only",
                          "parameters/signed-at-entry/gcc-O2/s8", "--out", "../out"],
                         prefix, tmp_path, cache_root()),
               cwd=tmp_path / "current",
               env={"PATH": "/usr/bin:/bin", "HOME": tmp_path / "home",
                    "TMPDIR": tmp_path / "temporary", "XDG_CACHE_HOME": cache_root().parent})
    assert text.endswith("\n3 passed, 0 failed\n")
    assert times() == before
    assert sorted(os.listdir(tmp_path / "out")) == ["junit.xml", "report.html", "report.json",
                                                    "results.ktap"]


def test_the_manuals_python_runs_without_the_checkout(prefix, tmp_path):
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.S)[1]
    source = shutil.copy(ROOT / "fixtures" / "types" / "orders.c", tmp_path)
    run("s390x-linux-gnu-gcc", "-O2", "-g", source, "-o", tmp_path / "orders")
    packages = prefix / "lib" / "python3" / "dist-packages"
    assert (packages / "probeproof" / "py.typed").exists()
    text = run(*confined(["/usr/bin/python3", "-B", "-c", script], prefix, tmp_path), cwd=tmp_path,
               env={"PATH": "/usr/bin", "PYTHONPATH": packages})
    assert re.fullmatch(r"p:probe_orders/ship \S+ was=%r3:s32 count=\+6\(%r2\):x16 \S+\.c \d+\n"
                        r"was enum state \['LOST', 'NEW', 'PAID'\]\ncount count_t \[\]\n", text)


def test_the_package_names_what_each_command_needs(made):
    def field(name):
        """Leaves out the suffix that some names have had since Debian's move to 64-bit time."""
        items = re.split("[,|]", run("dpkg-deb", "--field", made.deb, name))
        return {item.split()[0].removesuffix("t64") for item in items}

    assert {"libbpf1", "libdw1", "libelf1", "libjansson4", "python3"} <= field("Depends")
    needs = {"probe": {"libdebuginfod1"}, "calls": {"binutils-multiarch"},
             "bpf": {"clang", "libbpf-dev", "libc6-dev"},
             "conform": {"python3-pytest-xdist", "qemu-system-arm", "cpio", "make", "libdw-dev",
                         "gcc-aarch64-linux-gnu", "debian-archive-keyring"}}
    for command, packages in needs.items():
        assert packages <= field("Recommends"), command


def test_the_man_page_has_each_command_with_an_example(made):
    page = (made.prefixes["clone"] / "share" / "man" / "man1" / "probeproof.1").read_text()
    _, *parts = re.split(r'^\.SH "PROBEPROOF (\w+)"', page, flags=re.M)
    sections = dict(zip(map(str.lower, parts[::2]), parts[1::2]))
    assert sorted(sections) == COMMANDS
    for command, text in sections.items():
        assert re.search(rf"Example.*probeproof {command}\b", text, re.S)


BASH = """. "$1"/share/bash-completion/completions/probeproof; shift
COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
"$(complete -p probeproof | grep -o '_probeproof')" "$1" "${@: -1}" "${@: -2:1}"
echo "${COMPREPLY[@]}"
"""
# Outside the line editor there is no compadd, so this one prints what the real one would keep.
ZSH = """fpath=($1/share/zsh/*(/) ${^fpath}/compinit(N:h)); shift
autoload compinit; compinit -u -D
compadd() { print -- ${(M)${@:#--}:#$PREFIX*} }
words=("$@"); CURRENT=$#; PREFIX=$words[-1]
$_comps[probeproof]
"""


@pytest.mark.parametrize("shell", [["bash", "-c", BASH], ["zsh", "-fc", ZSH]], ids=["bash", "zsh"])
def test_completion(prefix, shell):
    def complete(*words):
        return sorted(set(run(*shell, shell[0], prefix, prefix / "bin" / "probeproof",
                              *words).split()))

    assert complete("") == COMMANDS
    assert complete("bpf", "") == ["compile", "header", "plan", "run"]
    assert complete("probe", "--target-") == ["--target-ns", "--target-path"]
    assert complete("conform", "--kernel") == ["--kernel", "--kernel-image", "--kernel-source"]
    assert complete("regs", "--arch", "s") == ["s390x"]


def test_uninstall_leaves_no_file(made, tmp_path):
    shutil.copytree(made.prefixes["clone"], tmp_path / "opt")
    make("uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt")
    assert [path for path in tmp_path.rglob("*") if not path.is_dir()] == []
