"""`trace --stack`, and function pointers by name. The subject's source says what is right."""

import json
import re
import shlex

import pytest
from product import ok

from probeproof_runner.guest.steps import run_steps
from probeproof_runner.host import subjects, toolchain
from probeproof_runner.host.product import product_files
from probeproof_runner.util import paths, process

SOURCE = paths.FIXTURES / "trace" / "callers.c"
RELAY = SOURCE.with_name("relay.c")
FLAGS = ("-g", "-fomit-frame-pointer", "-pthread")
OUTERMOST = "the outermost frame"
SIGNAL = "<signal handler called>"
WITH_BTF = ("x86_64", "aarch64", "riscv64")


def line_of(mark, source=SOURCE):
    [number] = [number for number, line in enumerate(source.read_text().splitlines(), 1)
                if f"/* at {mark} */" in line]
    return number


def at(mark, inlined=False):
    """Returns the frame of a marked line. A mark starts with its function's name."""
    return mark.partition("'")[0], line_of(mark), inlined


FROM_MAIN = [at("inner", True), at("outer", True), at("middle"), at("main")]
LINE = line_of("middle's line")
SPECS = ["entry=leaf", "exit=leaf%return", "inlined=inner", f"line=callers.c:{LINE}"]
# One run of the subject for each.
WAYS = ["plain", "recurse 5", "recurse 400", "bulky", "sort", "thread", "signal", "fibre", "fork",
        "load /first.so /second.so", "exec true"]


def trace(*words):
    return shlex.join(["probeproof", "trace", "--json", *words])


def await_hits(count, file):
    """Returns a script that gives up in the end, so that a missing hit fails only its test."""
    return (f"for try in $(seq 200); do [ $(wc -l </tmp/{file}) -ge {count} ] && break; "
            "usleep 50000; done")


def kernel_returns(kernel):
    """Linux 6.12 takes no return probe on riscv64, and kallsyms shows no return instructions."""
    return ["exit=pipe_resize_ring%return"] * (kernel.arch != "riscv64")


def steps(kernel):
    stack = ["--stack", "-x", "/bin/callers"]
    each_way = "; ".join(f"callers {way}" for way in WAYS)
    pointers = " file->f_op->read_iter" * (kernel.arch in WITH_BTF)
    return {
        "places": trace(*stack, *SPECS, "--", "callers"),
        "ways": trace(*stack, "leaf", "--", "sh", "-c", each_way),
        "jump": trace(*stack, "leaf", "jumper%return", "--", "callers", "jump"),
        "tally": trace(*stack, "--tally", "leaf", "--", "sh", "-c",
                       "callers; callers sort; callers; callers"),
        "stripped": trace("--stack", "--plan", "/plan.json", "--", "/stripped/callers"),
        "running": f"""mkfifo /tmp/go /tmp/told; cp /bin/callers /tmp/old
                       /tmp/old wait </tmp/go & subject=$!
                       exec 3>/tmp/go
                       until grep -q libc /proc/$subject/maps && [ /proc/$subject/exe -ef /tmp/old ]
                       do usleep 10000; done
                       {trace('--stack', '-x', '/tmp/old', 'leaf')} -p $subject 2>/tmp/told &
                       {{ read attached; echo >&3; cat >&2; }} </tmp/told; wait $!""",
        # The reader stands still until another file has the library's path.
        "replaced": "cp /first.so /tmp/gone.so; " + trace(
            *stack, "leaf", "--", "sh", "-c", "kill -STOP $PPID; callers load /tmp/gone.so; "
            "usleep 50000; cat /second.so >/tmp/gone.so; kill -CONT $PPID"),
        # One CPU, so that one buffer takes all the mappings.
        # A reader that is stopped in the middle of a read takes the loss to begin there.
        "overflow": "taskset 1 " + trace(
            *stack, "leaf", "--", "sh", "-c",
            "until grep -q '^State:.S' /proc/$PPID/status; do :; done; "
            "kill -STOP $PPID; callers; callers map; kill -CONT $PPID; "
            f"{await_hits(2, 'hits')}; callers") + " | tee /tmp/hits",
        "namespace": "mkdir /tmp/apart; cp /first.so /tmp/apart/lib.so; " + trace(
            *stack, "leaf", "--", "unshare", "-m", "sh", "-c",
            "mount -t tmpfs none /tmp/apart; cp /second.so /tmp/apart/lib.so; kill -STOP $PPID; "
            f"callers load /tmp/apart/lib.so; kill -CONT $PPID; {await_hits(1, 'apart.hits')}",
        ) + " | tee /tmp/apart.hits",
        "pointers": trace("-x", "/bin/callers", "--tally", "apply *operations", "--",
                          "sh", "-c", "callers point; callers point"),
        "kernel": trace("--stack", "entry=pipe_resize_ring", *kernel_returns(kernel),
                        f"outer=pipe_fcntl{pointers}", "--", "callers", "kernel"),
        "tracepoint": trace("--stack", "%sched_process_fork", "--", "callers", "thread"),
    }


@pytest.fixture(scope="module")
def ran(kernel, tmp_path_factory):
    guest, folder = kernel.guest, tmp_path_factory.mktemp("stack")
    program = subjects.tool(guest, SOURCE, *FLAGS)
    unwindable = subjects.tool(guest, SOURCE, *FLAGS, "-funwind-tables")
    process.output([toolchain.binutil(guest, "objcopy"), "--strip-all", unwindable,
                    folder / "callers"])
    process.output([paths.probeproof(), "trace", "--save-plan", folder / "plan.json", "-x",
                    unwindable, "--target-path", "/stripped/callers", "leaf"])
    return run_steps(kernel, steps(kernel), {
        **product_files(kernel), **toolchain.runtime_files(guest, unwindable),
        "/bin/callers": program, "/stripped/callers": folder / "callers",
        "/plan.json": folder / "plan.json",
        **{f"/{name}.so": subjects.tool(guest, RELAY, *FLAGS, "-shared", "-fPIC", f"-DNAME={name}")
           for name in ("first", "second")}})


def hits(step):
    return [json.loads(line) for line in ok(step).splitlines()[:-1]]


def by_event(step):
    found = hits(step)
    assert len({hit["event"] for hit in found}) == len(found)
    return {hit["event"]: hit for hit in found}


def frames(hit):
    """Returns the frames, with None for each run of them in the C library or the kernel."""
    found = []
    for frame in hit["stack"]:
        if frame["function"] == SIGNAL:
            found.append(SIGNAL)
        elif (frame["file"] or "").endswith((SOURCE.name, RELAY.name)):
            found.append((frame["function"], frame["line"], frame["inlined"]))
        elif found[-1:] != [None]:
            found.append(None)
    return found


@pytest.fixture(scope="module")
def ways(ran):
    """The hits of each way, told apart by the order in which their processes came."""
    by_process = {}
    for hit in hits(ran["ways"]):
        by_process.setdefault(hit["pid"], []).append(hit)
    assert len(by_process) == len(WAYS)
    return dict(zip(WAYS, by_process.values()))


def test_stack_starts_with_the_probed_function(kernel, ran):
    found = by_event(ran["places"])
    assert {event: frames(hit) for event, hit in found.items()} == {
        "entry": [at("leaf"), *FROM_MAIN, None],
        "exit": [("leaf", found["exit"]["line"], False), *FROM_MAIN, None],
        "inlined": [at("inner's entry", True), *FROM_MAIN[1:], None],
        "line": [at("middle's line"), at("main"), None]}
    # There _start jumps to the C library.
    first = "__libc_start_main" if kernel.arch == "ppc64le" else "_start"
    for hit in found.values():
        assert (hit["stack"][-1]["function"], hit["stack_end"]) == (first, OUTERMOST)


@pytest.mark.parametrize("way", ["plain", "fork", "exec true"])
def test_process_need_not_outlive_its_hit(ways, way):
    assert [frames(hit) for hit in ways[way]] == [[at("leaf"), *FROM_MAIN, None]]


def test_recursion_has_each_call(ways):
    [hit] = ways["recurse 5"]
    assert frames(hit) == [at("leaf"), *[at("recurse")] * 6, at("main's recurse"), None]


def test_deep_stacks_end_with_the_reason(ways):
    [many], [large] = ways["recurse 400"], ways["bulky"]
    assert set(frames(many)[1:]) == {at("recurse")}
    assert re.search("no more frames|beyond the part", many["stack_end"])
    # Each frame takes 10,000 bytes, of the 32 to 36 KiB that are copied.
    assert frames(large) in [[at("leaf"), *[at("bulky")] * count] for count in (4, 5)]
    assert "beyond the part" in large["stack_end"]


def test_c_library_is_crossed(ways):
    [hit] = ways["sort"]
    assert frames(hit) == [at("leaf"), at("compare"), None, at("main's sort"), None]
    assert any("qsort" in (frame["function"] or "") for frame in hit["stack"])


def test_thread_has_its_own_stack(ways):
    [hit] = ways["thread"]
    assert frames(hit) == [at("leaf"), at("work"), None]
    assert hit["tid"] != hit["pid"]


def test_signal_frames_are_crossed(ways):
    assert [frames(hit) for hit in ways["signal"]] == [
        [at("leaf"), at(handler), SIGNAL, None, at("interrupt"), at("main's signal"), None]
        for handler in ("handle", "handle_with_info")]


def test_made_up_return_address_names_no_caller(ways):
    [hit] = ways["fibre"]
    assert frames(hit)[:2] == [at("leaf"), at("fibre")]
    assert {frame["function"] for frame in hit["stack"][2:]} <= {None, "makecontext", "setcontext"}


def test_each_loaded_library_gives_its_own_names(ways):
    assert [frames(hit) for hit in ways["load /first.so /second.so"]] == [
        [at("leaf"), (name, line_of("relay", RELAY), False), at("load"), at("main's load"), None]
        for name in ("first", "second")]


def test_replaced_file_gives_no_name(ran):
    [hit] = hits(ran["replaced"])
    assert [(frame["function"], frame["object"]) for frame in hit["stack"]] == [
        ("leaf", "/bin/callers"), (None, "/tmp/gone.so")]
    assert "replaced" in hit["stack_end"]


def test_lost_mappings_give_no_names_for_a_while(ran):
    before, during, after = hits(ran["overflow"])
    assert frames(before) == frames(after) == [at("leaf"), *FROM_MAIN, None]
    # Without the file, only a probe at the symbol itself tells where the return address is.
    assert frames(during) in ([at("leaf"), None], [at("leaf")])
    assert "no file is known" in during["stack_end"]


def test_path_is_that_of_the_mount_namespace(ran):
    [hit] = hits(ran["namespace"])
    assert frames(hit)[1:3] == [("second", line_of("relay", RELAY), False), at("load")]


def test_kernels_return_probe(ran):
    inside, returned = hits(ran["jump"])
    assert [frame["function"] for frame in inside["stack"] if frame["function"]] == ["leaf"]
    assert "return probe" in inside["stack_end"]
    assert frames(returned) == [at("jumper"), at("main's jump"), None]


def test_tally_counts_by_stack_across_processes(ran):
    assert [(hit["count"], frames(hit)[1]) for hit in hits(ran["tally"])] == [
        (3, FROM_MAIN[0]), (1, at("compare"))]


def test_process_that_ran_before_the_trace(ran):
    assert [frames(hit) for hit in hits(ran["running"])] == [[at("leaf"), *FROM_MAIN, None]]


def test_stripped_program_gives_addresses_for_its_build(kernel, ran):
    [hit] = hits(ran["stripped"])
    leaf, *callers = hit["stack"][:3]
    assert (leaf["function"], leaf["line"], False) == at("leaf")
    # Some linkers export main.
    assert [frame["function"] for frame in callers] in ([None, None], [None, "main"])
    assert {frame["object"] for frame in callers} == {"/stripped/callers"}
    lines = process.output([
        toolchain.binutil(kernel.guest, "addr2line"), "-e",
        subjects.tool(kernel.guest, SOURCE, *FLAGS, "-funwind-tables"),
        *(hex(int(frame["address"], 16) - 1) for frame in callers)])
    assert re.findall(r"\.c:(\d+)", lines) == [str(line_of("inner")), str(line_of("main"))]


def test_function_pointers_have_names(ran):
    others = {"shared": "getppid", "inside": "middle+0x10", "nowhere": "0x1000", "none": "0x0"}
    assert [(hit["count"], hit["values"]["*operations"]) for hit in hits(ran["pointers"])] == [
        (4, {"own": "recurse", **others}), (2, {"own": "bulky", **others})]


def test_kernel_stack_goes_on_into_the_program(kernel, ran):
    found = by_event(ran["kernel"])
    starts = dict.fromkeys(["entry", *["exit"] * len(kernel_returns(kernel))],
                           "pipe_resize_ring pipe_fcntl")
    if kernel.arch == "arm":  # Its trampoline saves no stack pointer.
        assert [frame["function"] for frame in found["exit"]["stack"]] == starts.pop("exit").split()
        assert "return probe" in found["exit"]["stack_end"]
    for event, start in {**starts, "outer": "pipe_fcntl"}.items():
        names = " ".join(frame["function"] or "?" for frame in found[event]["stack"])
        assert re.match(rf"{start} (do_fcntl )?\w*sys_fcntl", names), event
        if kernel.arch in ("arm", "riscv64") and names.endswith(" syscall"):
            # Debian 12's C library has no unwinding tables for that function.
            assert "no call frame information" in found[event]["stack_end"]
            continue
        assert frames(found[event]) == [None, at("resize_pipe"), at("main's kernel"), None], event
    if kernel.arch in WITH_BTF:
        assert found["outer"]["values"]["file->f_op->read_iter"].endswith("pipe_read")


def test_tracepoint_is_followed_by_the_function_that_has_it(kernel, ran):
    if kernel.arch not in WITH_BTF and ran["tracepoint"].status:
        assert "[no-debug-info]" in ran["tracepoint"].stderr
        return
    [hit] = hits(ran["tracepoint"])
    if kernel.arch == "arm":  # Its unwinder does not get past the BPF program.
        assert (len(hit["stack"]), "no caller" in hit["stack_end"]) == (1, True)
        return
    assert [frame["function"] for frame in hit["stack"][:2]] == [
        "sched_process_fork", "kernel_clone"]
