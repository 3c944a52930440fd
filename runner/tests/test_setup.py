"""ci/setup, on a PATH where the package tools are stand-ins."""

import shutil
import subprocess

import pytest

from probeproof_runner.paths import ROOT

LINT = ["git", "clang-format", "clang-tidy", "flake8", "mypy", "shellcheck"]


@pytest.fixture
def setup(tmp_path):
    def setup(installed=LINT, uid=0, apt=True):
        for tool in ("awk", "dirname", "env", "grep", "sed", "sort"):
            (tmp_path / tool).symlink_to(shutil.which(tool))
        stand_ins = {"id": f"echo {uid}", "sudo": 'echo sudo >&2; "$@"',
                     "dpkg-query": f"printf 'installed %s\\n' {' '.join(installed)}"}
        for tool, body in (stand_ins | ({"apt-get": 'echo apt-get "$@"'} if apt else {})).items():
            (tmp_path / tool).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / tool).chmod(0o755)
        done = subprocess.run([ROOT / "ci" / "setup", "lint"], env={"PATH": str(tmp_path)},
                              capture_output=True, text=True)
        return done.returncode, done.stderr
    return setup


def test_nothing_missing_runs_nothing(setup):
    assert setup() == (0, "")


@pytest.mark.parametrize("uid", [0, 1000])
def test_installs_and_names_what_is_missing(setup, uid):
    status, messages = setup([name for name in LINT if name != "mypy"], uid)
    assert status == 0 and "installing mypy\n" in messages
    assert messages.endswith("--no-install-recommends mypy\n")
    assert ("sudo" in messages) == (uid != 0)


def test_without_apt_lists_and_stops(setup):
    status, messages = setup(apt=False)
    assert status == 3 and all(name in messages for name in LINT)
