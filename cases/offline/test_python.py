"""The Python package, as `make` leaves it. cases/library tests the installed one."""

import ctypes
import gc
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import fake_kernel
import offline
import probeproof
import pytest
from probeproof import _library

from probeproof_runner.util import paths

ORDERS = "types/orders.c"


@pytest.fixture(params=[True, False], ids=["isolated", "local"])
def image(request, build):
    with probeproof.open(build(ORDERS, arch="s390x"), target_path="/orders",
                         isolated=request.param) as opened:
        yield opened


def test_resolve(image):
    resolution = image.resolve("ship fee order->count")
    [site] = resolution.sites
    assert (image.arch, image.kind, resolution.kind) == ("s390x", "program", "uprobe")
    assert site.definition.startswith("p:probe_orders/ship /orders:0x")
    assert site.definition.endswith(" fee=%r4:s32 count=+6(%r2):x16")
    assert site.file.endswith(ORDERS) and site.line == offline.line_of(ORDERS, "void ship")
    assert [(each.name, each.type.name) for each in site.values] == [("fee", "int"),
                                                                     ("count", "count_t")]
    assert resolution.omitted == resolution.cautions == []


def test_bpf_takes_what_tracefs_refuses(image):
    with pytest.raises(probeproof.Refusal) as refused:
        image.resolve("ship order->rest")
    assert (refused.value.reason, refused.value.hint) == ("signed-bitfield", "use-bpf")
    [site] = image.resolve("ship order->rest", purpose="bpf").sites
    assert site.definition is None and site.values[0].is_signed


def test_lists(image):
    assert image.functions("s* | main") == ["main", "ship"]
    line = offline.line_of(ORDERS, "sink = order")
    assert (line, 2) in [(each.line, each.number) for each in image.lines("ship")]
    [site] = image.variables("ship", globals=True, filter="fee | sink", purpose="bpf")
    assert [(each.name, each.scope, each.fetchable) for each in site.variables] == [
        ("fee", "parameter", True), ("sink", "global", True)]


def test_calls(image):
    calls = image.calls("main")
    assert [(each.function, each.target, each.kind, each.line) for each in calls] == [
        ("main", "ship", "direct", offline.line_of(ORDERS, f"ship(&{name}"))
        for name in ("second", "first")]
    assert [image.resolve(each.spec).sites[0].address for each in calls] == [
        each.address for each in calls]


@pytest.mark.parametrize("spec, options, kind, reason", [
    ("shop", {}, probeproof.Refusal, "not-found"),
    ("ship x-", {}, probeproof.UsageError, "bad-spec"),
    ("ship\0x", {}, probeproof.UsageError, "usage"),
    ("ship", {"no_quirks": ["none"]}, probeproof.UsageError, "usage"),
    ("ship", {"purpose": "gdb"}, probeproof.UsageError, "usage")])
def test_errors_carry_their_reasons(image, spec, options, kind, reason):
    with pytest.raises(kind) as raised:
        image.resolve(spec, **options)
    assert raised.value.reason == reason
    assert image.resolve("ship").sites


def test_types_outlive_their_resolution_but_not_their_image(image):
    pointer, unread = (image.resolve("ship order").sites[0].values[0].type for _ in range(2))
    gc.collect()
    image.functions()
    assert pointer.target.members[0].name == "state"
    image.close()
    assert pointer.target.members[0].type.kind == "enum"
    with pytest.raises(probeproof.UsageError, match="closed"):
        unread.target


def test_threads_take_turns(image):
    names = ["was", "fee", "order"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: image.resolve(f"ship {name}").sites[0].values[0].name,
                             names)) == names


def test_a_path_may_be_a_kernel_or_a_module_or_missing(build, tmp_path):
    module = build("module/module.c", flags="-O2 -g -c -fno-pie")
    # A real kernel has a table of parameters.
    offline.tool("x86_64", "objcopy", f"--add-section=__param={__file__}", fake_kernel.vmlinux(),
                 tmp_path / "vmlinux")
    for path, kind in (tmp_path / "vmlinux", "kernel"), (module, "module"):
        with probeproof.open(path) as image:
            assert image.kind == kind
    with pytest.raises(probeproof.EnvironmentFailure) as raised:
        probeproof.open(tmp_path / "missing")
    assert raised.value.reason == "io"


def test_a_fault_in_libdw_is_an_exception(build, monkeypatch):
    program, preload = build(ORDERS), build("damage/faulting_libdw.c", flags="-shared -fPIC")
    monkeypatch.setenv("LD_PRELOAD", str(preload))
    with probeproof.open(program) as image:
        with pytest.raises(probeproof.EnvironmentFailure, match="SIGSEGV") as raised:
            image.resolve("ship fee")
        assert raised.value.reason == "corrupt"
        monkeypatch.delenv("LD_PRELOAD")
        assert image.resolve("ship fee").sites


def test_a_file_that_shrinks_is_an_exception(build, tmp_path):
    with probeproof.open(shutil.copy(build(ORDERS), tmp_path)) as image:
        os.truncate(image.path, 0)
        with pytest.raises(probeproof.EnvironmentFailure):
            image.resolve("ship fee")


def test_an_interrupt_leaves_the_image_usable(build, tmp_path):
    objdump = tmp_path / "objdump"
    objdump.write_text(f"#!/bin/sh\nkill -USR1 {os.getpid()}\n"
                       "while kill -0 $PPID; do sleep 1; done")
    objdump.chmod(0o755)
    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with probeproof.open(build(ORDERS)) as image:
            with pytest.raises(KeyboardInterrupt):
                image.calls("main", objdump=objdump)
            assert image.functions("ship") == ["ship"]
    finally:
        signal.signal(signal.SIGUSR1, usual)


def test_the_structs_agree_with_the_headers():
    lines = ["#include <probeproof.h>"]
    for name, struct in _library.STRUCTS.items():
        lines += [f'_Static_assert(offsetof(struct pp_{name}, {field}) == {place.offset} && sizeof('
                  f'((struct pp_{name} *)0)->{field}) == {place.size}, "");'
                  for field, _ in struct._fields_ for place in [getattr(struct, field)]]
        if not hasattr(struct, "struct_size"):
            size = ctypes.sizeof(struct)
            lines.append(f'_Static_assert(sizeof(struct pp_{name}) == {size}, "");')
    subprocess.run(["gcc", "-fsyntax-only", f"-I{paths.ROOT}/core/include", "-x", "c", "-"],
                   input="\n".join(lines), text=True, check=True)
