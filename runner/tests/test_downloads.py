"""Fetching kernels with the real apt from a mirror that misbehaves."""

import os
import threading

import pytest
from mock_mirror import SUITE, Mirror, archive, gpg

from probeproof_runner.distro import debian
from probeproof_runner.distro.kernels import Kernel
from probeproof_runner.util.cache import cache_root
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.process import output

KERNEL = Kernel("aarch64", "bookworm")
PACKAGE = "/pool/linux-image-1-arm64_1_arm64.deb"


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The keyring, and the archive before and after a new, split kernel has replaced the first."""
    home = tmp_path_factory.mktemp("gpg")
    try:
        gpg(home, "--quick-generate-key", "mock mirror", "ed25519", "sign", "never")
        gpg(home, "--output", home / "keyring.gpg", "--export")
        return home / "keyring.gpg", archive(home, home, "1"), archive(home, home, "2", split=True)
    finally:
        output(["gpgconf", "--homedir", home, "--kill", "gpg-agent"])


@pytest.fixture
def mirror(published, tmp_path, monkeypatch):
    # This stands for the machine's configuration, so no proxy or hook of the real one applies.
    (tmp_path / "apt.conf").write_text(f"""
        Dir::Etc::Parts "{os.devnull}"; Dir::Etc::Main "{os.devnull}";
        Acquire::http::Proxy "DIRECT"; Acquire::Retries::Delay "false";
        APT::Update::Post-Invoke {{ "touch {tmp_path}/hook"; }};
        APT::Update::Post-Invoke-Success {{ "touch {tmp_path}/hook"; }};""")
    with Mirror(published[1]) as server:
        monkeypatch.setattr(debian, "KEYRING", published[0])
        monkeypatch.setenv("APT_CONFIG", str(tmp_path / "apt.conf"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "my cache"))
        monkeypatch.setenv("PROBEPROOF_MIRROR", server.url)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def kernel_files():
    return [path.name for path in cache_root().glob("kernels/*/*") if path.suffix != ".lock"]


def test_the_machines_apt_hooks_do_not_run(mirror, tmp_path):
    assert KERNEL.image().read_text() == "image 1"
    assert not (tmp_path / "hook").exists()


@pytest.mark.parametrize("cut", ["InRelease", "Packages", ".deb"])
def test_an_interrupted_download_leaves_nothing_and_the_next_succeeds(mirror, cut):
    mirror.cut = cut
    with pytest.raises(RunnerError, match=f"Failed to fetch {mirror.url}\\S*{cut}"):
        KERNEL.image()
    assert kernel_files() == []
    mirror.cut = None
    assert KERNEL.image().read_text() == "image 1"


@pytest.mark.parametrize("path, old, new, complaint", [
    (PACKAGE, b"image 1", b"image 9", "Hash Sum mismatch"),
    (f"{SUITE}/InRelease", b"2022", b"2021", "not signed")])
def test_a_file_that_the_signature_does_not_cover_is_refused(mirror, path, old, new, complaint):
    mirror.files[path] = mirror.files[path].replace(old, new)
    with pytest.raises(RunnerError, match=complaint):
        KERNEL.image()
    assert kernel_files() == []


def test_a_damaged_kernel_is_fetched_again_despite_a_damaged_index(mirror):
    image = KERNEL.image()
    [index] = cache_root().rglob("*_Packages*")
    for file in (index, image):
        os.truncate(file, 3)
    assert KERNEL.image().read_text() == "image 1"


def test_an_index_that_names_a_dropped_kernel_is_fetched_again(mirror, published):
    KERNEL.archive.describe("linux-image-arm64")
    mirror.files = published[2]
    assert KERNEL.image().read_text() == "image 2"


def test_another_mirror_takes_effect_at_once(mirror, published, monkeypatch):
    KERNEL.archive.describe("linux-image-arm64")
    mirror.files |= {f"/other{path}": data for path, data in published[2].items()}
    monkeypatch.setenv("PROBEPROOF_MIRROR", f"{mirror.url}/other")
    assert KERNEL.image().read_text() == "image 2"


def test_the_debug_package_is_fetched_once(mirror):
    files = [KERNEL.vmlinux(), *(KERNEL.debug_modules([name]) / f"{name}.ko" for name in "ab")]
    assert [file.read_text() for file in files] == ["vmlinux", "a", "b"]
    assert sum("-dbg" in path for path in mirror.requests) == 1


@pytest.mark.parametrize("version", [1, 2])
def test_whole_and_split_packages_give_the_same_files(mirror, published, version):
    mirror.files = published[version]
    files = KERNEL.image(), KERNEL.module("a"), KERNEL.vmlinux()
    assert [file.read_text() for file in files] == [f"image {version}", "module", "vmlinux"]


@pytest.mark.parametrize("package", ["linux-binary", "linux-modules", "-dbg"])
def test_a_package_that_is_listed_but_not_served_names_another_suite(mirror, published, package):
    mirror.files = {path: data for path, data in published[2].items() if package not in path}
    with pytest.raises(RunnerError, match=f"(?s){package}.*404.*does not serve.*try --kernel sid"):
        KERNEL.vmlinux()


@pytest.mark.parametrize("length", [5, 4000])
def test_a_package_that_is_cut_short_is_an_error(published, tmp_path, length):
    (tmp_path / "cut.deb").write_bytes(published[1][PACKAGE][:length])
    with pytest.raises(RunnerError, match="cannot unpack .*cut.deb"):
        debian.extract(tmp_path / "cut.deb", {"*/vmlinuz-*": tmp_path / "image"})
