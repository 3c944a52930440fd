"""The cache that runs share."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from probeproof_runner import debian
from probeproof_runner.cache import cached
from probeproof_runner.kernels import Kernel, busybox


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
    assert not list(cached("entry", lambda _: None).iterdir())


@pytest.mark.arches("x86_64")
def test_a_warm_cache_needs_no_apt(kernel, monkeypatch):
    files = kernel.image(), busybox(kernel.guest)
    monkeypatch.setattr(debian, "output", lambda *_, **__: pytest.fail("apt was run"))
    assert (Kernel.default("x86_64").image(), busybox(kernel.guest)) == files
