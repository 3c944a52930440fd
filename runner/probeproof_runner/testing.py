"""A pytest plugin for tests that boot guests: `pytest -p probeproof_runner.testing`.

A test that takes `kernel` runs once for each guest; `@pytest.mark.arches(...)` names fewer.
`--arch` narrows the run further, and a guest outside the default set runs only where it is named.
`--kernel` and `@pytest.mark.suites(...)`, which outranks it, choose other kernels than each guest's
default. Pass `kernel` to `boot.boot`.
"""

import os
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import pytest

from .distro.guests import ALL_GUESTS, GUESTS, SUITES, guest_name
from .distro.kernels import Kernel
from .util import paths
from .util.process import require

# pytest shares a fixture between tests only if their parameter is the very same object.
KERNELS = {(arch, suite): Kernel(arch, suite)
           for arch, guest in ALL_GUESTS.items() for suite in guest.suites}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--arch", action="append", default=[], type=guest_name,
                     choices=list(ALL_GUESTS), help="boot only these guests")
    parser.addoption("--kernel", action="append", default=[], choices=SUITES,
                     help="boot the kernels of these Debian suites")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "arches(*names): the guests that a test applies to")
    config.addinivalue_line("markers", "suites(*names): the kernels that a test applies to")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "kernel" in metafunc.fixturenames:
        marker = metafunc.definition.get_closest_marker("arches")
        arches = marker.args if marker else ALL_GUESTS
        marker = metafunc.definition.get_closest_marker("suites")
        suites = marker.args if marker else metafunc.config.getoption("kernel")
        metafunc.parametrize("kernel", [
            pytest.param(KERNELS[arch, suite], id=f"{arch}-{suite}" if suites else arch)
            for arch in arches for suite in suites or ALL_GUESTS[arch].suites[:1]
            if (arch, suite) in KERNELS], scope="module")


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    def wanted(item: pytest.Item) -> bool:
        kernel = item.callspec.params.get("kernel") if hasattr(item, "callspec") else None
        return kernel is None or kernel.arch in (config.getoption("arch") or GUESTS)

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


@pytest.fixture(scope="session")
def probeproof() -> Path:
    """The command under test."""
    return paths.probeproof()


@pytest.fixture(scope="module")
def browser() -> Iterator[object]:
    """Headless Chromium under Selenium, in which no host name resolves."""
    webdriver = import_module("selenium.webdriver")  # only the tests of pages need it
    options = webdriver.ChromeOptions()
    options.binary_location = require("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "host-resolver-rules=MAP * ~NOTFOUND", "window-size=1200,600",
                 *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    service = webdriver.chrome.service.Service(require("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver
