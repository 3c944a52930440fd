"""Fixtures for the offline cases. `offline.py` has the classes behind them."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "runner"))
pytest.register_assert_rewrite("offline", "manual")

import offline  # noqa: E402

sys.path.insert(0, str(offline.paths.probeproof().with_name("python")))


@pytest.fixture(scope="session")
def pp():
    """The command: `pp("regs", "--arch", "arm")`, `pp.definitions(prog, "f a")`."""
    return offline.Command()


@pytest.fixture(scope="session")
def build():
    """The compiler: `build("topic/prog.c", arch="s390x", cc="clang", flags="-O2 -g")`."""
    return offline.build


@pytest.fixture(params=offline.ABIS)
def arch(request):
    """Runs the test once for each ABI's name."""
    return request.param
