"""What a program that embeds the library can ask of an image: `struct pp_image_options`."""

import collections
import os
import subprocess

import offline
import pytest
from debug_files import SOURCE, build_split, debuginfod, objcopy, share_with_dwz, split
from elftools.elf.elffile import ELFFile

from probeproof_runner.util import paths, process

SPECS = ["deposit amount account->balance", f"program.c:{offline.line_of(SOURCE, 'deposited')}"]


def run(program, spec, env=None, **options):
    """Returns the lines that cases/oracle/with_options.c prints, by their first word."""
    text = subprocess.run([paths.probeproof().with_name("with_options"), program, spec,
                           *(f"{name}={value}" for name, value in options.items())],
                          env={**os.environ, "DEBUGINFOD_URLS": "", **(env or {})}, text=True,
                          capture_output=True, check=True, timeout=120).stdout
    lines = collections.defaultdict(list)
    for line in text.splitlines():
        kind, _, rest = line.partition(" ")
        lines[kind].append(rest)
    return lines


def tasks(lines):
    return {report.split()[0] for report in lines["progress"]}


@pytest.fixture(scope="module")
def libc():
    """Its debug information is compressed, and large enough for several threads."""
    return process.output(["gcc", "-print-file-name=libc.so.6"]).strip()


@pytest.mark.parametrize("spec", ["_IO_new_file_xsputn n", "fileops.c:1200"])
def test_threads_are_bounded(libc, spec):
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("one processor gets no threads anyway")
    one, two = (run(libc, spec, max_threads=count) for count in (1, 2))
    assert not one["thread"] and two["thread"]
    assert (one["definition"], one["error"]) == (two["definition"], two["error"])


def test_progress_of_a_large_file(libc):
    lines = run(libc, "_IO_new_file_xsputn n")
    assert tasks(lines) >= {"inflating", "scanning", "indexing"}
    counts = [[int(word) for word in report.split()[1:]] for report in lines["progress"]]
    assert all(done <= total for done, total in counts)
    assert any(0 < done < total for done, total in counts)


def test_many_sites_are_reported_and_cancelled(libc):
    """With one thread, the reports before them are always as many."""
    spec = "_IO_*"
    whole = run(libc, spec, max_threads=1)
    numbers = [number for number, report in enumerate(whole["progress"], 1)
               if report.startswith("resolving")]
    assert len(numbers) > 2
    for number in numbers[0], numbers[len(numbers) // 2], numbers[-1]:
        cancelled = run(libc, spec, max_threads=1, cancel_at=number)
        assert cancelled["error"] == ["cancelled cancelled while resolving"]
        assert cancelled["definition"] == whole["definition"]


def test_a_long_inflation_is_watched_within_the_bound_on_threads(build, tmp_path):
    plain, padded, program = build(SOURCE), tmp_path / "padded", tmp_path / "prog"
    (tmp_path / "zeros").write_bytes(bytes(40 << 20))
    objcopy(f"--add-section=.debug_padding={tmp_path / 'zeros'}", plain, padded)
    objcopy("--compress-debug-sections=zlib", padded, program)
    wanted = [line.split()[2:] for line in run(plain, SPECS[0])["definition"]]
    assert wanted
    for options in {}, {"max_threads": 1}, {"cancel_at": 1}:
        lines = run(program, SPECS[0], **options)
        assert [line.split()[2:] for line in lines["definition"]] == wanted
        assert bool(lines["thread"]) != ("max_threads" in options)
        assert bool(lines["error"]) == ("cancel_at" in options)


def compressed_with_dwz(build, folder):
    program, shared = share_with_dwz(build(SOURCE), folder)
    for file in program, shared:
        objcopy("--compress-debug-sections=zlib", file)
    return program


def split_within_objects(build, folder):
    return build_split(folder / "built", "x86_64", "clang", ["-g", "-gsplit-dwarf=single"])


@pytest.mark.parametrize("make", [compressed_with_dwz, split_within_objects])
@pytest.mark.parametrize("spec", SPECS, ids=["function", "line"])
def test_cancelling_at_any_report_leaves_the_image_usable(build, tmp_path, make, spec):
    program = make(build, tmp_path)
    whole = run(program, spec)
    assert whole["definition"] and whole["progress"] and not whole["error"]
    for number, report in enumerate(whole["progress"], 1):
        cancelled = run(program, spec, cancel_at=number)
        assert cancelled["error"] == [f"cancelled cancelled while {report.split()[0]}"]
        assert cancelled["definition"] == whole["definition"]


def test_debuginfod_is_turned_off_and_cancelled(build, tmp_path):
    program, debug = split(build(SOURCE), tmp_path, link=False)
    with debuginfod([debug]) as (url, requests):
        def ask(cache, **options):
            return run(program, SPECS[0], {"DEBUGINFOD_URLS": url, "no_proxy": "*",
                                           "DEBUGINFOD_CACHE_PATH": str(tmp_path / cache)},
                       **options)

        off = ask("off", no_debuginfod=1)
        assert not off["definition"] and not requests and not (tmp_path / "off").exists()
        whole = ask("on")
        assert whole["definition"] and "downloading" in tasks(whole)
        # The first report comes before the request, and the second while it is under way.
        for number in 1, 2:
            cancelled = ask(f"cancel{number}", cancel_at=number)
            assert cancelled["error"] == ["cancelled cancelled while downloading"]
            assert cancelled["definition"] == whole["definition"]


def test_the_bound_on_inflating_counts_all_sections(build, tmp_path):
    whole, program = build(SOURCE), tmp_path / "prog"
    objcopy("--compress-debug-sections=zlib", whole, program)
    with whole.open("rb") as file:
        sizes = [section.data_size for section in ELFFile(file).iter_sections()
                 if section.name.startswith(".debug_")]
    assert run(program, SPECS[0], max_inflated_size=sum(sizes))["definition"]
    [error] = run(program, SPECS[0], max_inflated_size=max(sizes))["error"]
    assert "expands past the limit" in error
