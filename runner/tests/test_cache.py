"""The cache that runs share."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from probeproof_runner.distro import debian
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.distro.sysroot import shell_files
from probeproof_runner.util.cache import cache_root, cached


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_concurrent_users_fill_an_entry_once_and_see_it_whole(empty_cache):
    fills = []

    def fill(folder):
        fills.append(folder)
        time.sleep(0.1)
        (folder / "file").write_text("whole")

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda _: (cached("a/b", fill) / "file").read_text(), range(4)))
    assert (texts, len(fills)) == (["whole"] * 4, 1)


def test_an_interrupted_fill_leaves_nothing(empty_cache):
    def fill(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("entry", fill)
    assert os.listdir(cache_root()) == [".entry.lock"]
    assert not list(cached("entry", lambda _: None).iterdir())


def fill_two(folder):
    (folder / "deep").mkdir()
    (folder / "deep" / "file").write_text("whole")
    (folder / "link").symlink_to("deep/file")


def no_fill(_):
    pytest.fail("a sound entry was made again")


DAMAGE = {
    "truncate -s 2 entry/deep/file": "deep/file has changed",
    "printf w-ole >entry/deep/file; touch -d tomorrow entry/deep/file": "deep/file has changed",
    "rm -r entry/deep": "deep/file is missing",
    "ln -sf deep/fill entry/link; touch -hd tomorrow entry/link": "link has changed",
    "truncate -s 9 .entry.inventory": ".entry.inventory is unreadable",
    "find . ! -type d -delete": "it is empty",
}


@pytest.mark.parametrize("command", DAMAGE)
def test_a_damaged_entry_is_made_again(empty_cache, capsys, command):
    entry = cached("entry", fill_two)
    subprocess.run(command, shell=True, cwd=cache_root(), check=True)
    assert (cached("entry", fill_two) / "link").read_text() == "whole"
    assert capsys.readouterr().err == f"making {entry} again: {DAMAGE[command]}\n"
    cached("entry", no_fill)


def test_a_copy_with_other_times_is_kept(empty_cache, tmp_path, monkeypatch):
    cached("entry", fill_two)
    shutil.copytree(cache_root(), tmp_path / "restored" / "probeproof", symlinks=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "restored"))
    os.utime(cache_root() / "entry" / "deep" / "file", (0, 0))
    assert (cached("entry", no_fill) / "link").read_text() == "whole"


def test_an_entry_without_its_inventory_gets_one(empty_cache):
    entry = cached("entry", fill_two)
    (cache_root() / ".entry.inventory").unlink()
    cached("entry", no_fill)
    (entry / "link").unlink()
    assert (cached("entry", fill_two) / "link").exists()


def python(code):
    return subprocess.run([sys.executable, "-c", "import os, resource, tempfile\n"
                           "from probeproof_runner.util.cache import cached\n"
                           "from probeproof_runner.util.scratch import scratch_in_cache\n"
                           f"{code}"],
                          capture_output=True, text=True)


def test_a_failed_write_names_the_entry_and_leaves_nothing(empty_cache):
    done = python("resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))\n"
                  "cached('entry', lambda to: (to / 'big').write_bytes(bytes(200)))")
    assert done.stderr.endswith(f"File too large: '{cache_root()}/entry'\n")
    assert os.listdir(cache_root()) == [".entry.lock"]


def test_what_a_killed_fill_left_is_not_used(empty_cache):
    killed = python("cached('entry', lambda to: ((to / 'half').touch(), os._exit(9)))")
    assert killed.returncode == 9
    assert sorted(os.listdir(cached("entry", fill_two))) == ["deep", "link"]
    assert not list(cache_root().rglob("half"))


def test_a_run_removes_the_temporary_files_of_the_dead_but_not_of_the_living(empty_cache):
    dead = python("with scratch_in_cache(): print(tempfile.mkdtemp(), flush=True); os._exit(9)")
    assert dead.stdout.startswith(str(cache_root())) and os.path.isdir(dead.stdout.strip())
    living = python("with scratch_in_cache():\n"
                    "    mine = tempfile.mkdtemp()\n"
                    "    with scratch_in_cache(): print(os.path.isdir(mine))")
    assert living.stdout == "True\n"
    assert os.listdir(cache_root() / "scratch") == []


@pytest.mark.arches("x86_64")
def test_a_warm_cache_needs_no_apt(kernel, monkeypatch):
    files = kernel.image(), shell_files(kernel.guest)
    monkeypatch.setattr(debian, "output", lambda *_, **__: pytest.fail("apt was run"))
    assert (Kernel.default("x86_64").image(), shell_files(kernel.guest)) == files
