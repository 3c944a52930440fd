"""Values that depend on what the kernel offers, by its kprobetrace document and its limits."""

import fake_kernel
import offline
import pytest

from probeproof_runner.util.cache import digest

SOURCE = offline.FIXTURES / "fetch" / "kernel.c"
OLD = (fake_kernel.FOLDER / "README").read_text()
NEW = OLD + """
           <argname>[->field[->field|.field...]], $current
           this_cpu_read(<fetcharg>), this_cpu_ptr(<fetcharg>)
           kernel return probes support: $retval, $arg<N>, $comm
           symstr, %pd/%pD
"""


@pytest.fixture
def readme(tmp_path):
    def save(text):
        (tmp_path / f"README{len(text)}").write_text(text)
        return ["--tracefs-readme", tmp_path / f"README{len(text)}"]
    return save


@pytest.fixture
def kernel(readme):
    def options(text=NEW, arch="x86_64", flags="-g"):
        return ["-k", image(arch, flags), *readme(text)]
    return options


def image(arch="x86_64", flags="-g"):
    # The digest makes a change to the source a new build.
    return fake_kernel.vmlinux(arch, f"{flags} {SOURCE} -DDIGEST={digest(SOURCE.read_bytes())}")


def place(symbol, offset=0):
    at = fake_kernel.addresses("x86_64", image())
    return f"@_text+{at[symbol] - at['_text'] + offset}"


def fetches(pp, target, spec):
    [definition] = pp.definitions(target, spec)
    return definition.split()[2:]


def fetch(pp, target, point, argument):
    [only] = fetches(pp, target, f"{point} n={argument}")
    return only.removeprefix("n=")


def reason(pp, target, spec):
    return pp.refusal(target, spec)["reason"]


def chain(depth, leaf="%di"):
    return "+0(" * depth + leaf + ")" * depth


@pytest.mark.parametrize("arch, text", [
    ("aarch64", "+0(%sp):x64"), ("ppc64le", "+96(%gpr1):x64"), ("riscv64", "+0(%sp):x64"),
    ("x86_64", "$arg9:x64"), ("s390x", "$arg9:x64"), ("loongarch64", "$arg9:x64")])
def test_the_ninth_argument(pp, kernel, arch, text):
    assert fetch(pp, kernel(arch=arch), "many", "$arg9:x64") == text


@pytest.mark.parametrize("arch", ["aarch64", "ppc64le"])
@pytest.mark.parametrize("argument", ["$arg9", "+8($arg9)", "ninth"])
def test_a_stack_argument_that_the_kernel_does_not_save(pp, kernel, arch, argument):
    refusal = pp.refusal(kernel(arch=arch), f"many%return {argument}")
    assert refusal["reason"] == "not-entry" and "on the stack" in refusal["message"]


@pytest.mark.parametrize("arch", ["x86_64", "i386", "s390x"])
def test_parameters_at_a_return(pp, kernel, arch):
    bits = offline.ABIS[arch].bits
    target = kernel(arch=arch, flags="-g -mregparm=3" if arch == "i386" else "-g")
    assert fetches(pp, target, "many%return b ninth tenth file->f_pos") == [
        f"b=$arg2:s{bits}", f"ninth=$arg9:s{bits}", "tenth=$arg10:s32", f"f_pos=+0($arg1):s{bits}"]


def test_all_parameters_at_a_return(pp, kernel):
    found = fetches(pp, kernel(), "many%return $params")
    assert [each.split("=")[1].split(":")[0] for each in found] == [
        f"$arg{number}" for number in range(1, 11)]


def test_what_is_gone_at_a_return(pp, kernel):
    for spec in ("many%return b", "many%return $params"):
        refusal = pp.refusal(kernel(OLD), spec)
        assert refusal["reason"] == "not-entry" and "README" in refusal["message"]
    assert reason(pp, kernel(), "many%return sum") == "not-entry"
    # It is the function's own copy, in memory.
    assert reason(pp, kernel(arch="aarch64"), "copied%return large.words[8]") == "not-entry"
    assert pp.refusal(kernel(), "many%return $vars", code=2)["reason"] == "bad-spec"
    assert fetch(pp, kernel(OLD), "many%return", "calls").startswith("@_text+")


def test_an_argument_keeps_its_name_where_btf_would_change_it(pp, kernel):
    assert fetches(pp, kernel(), "many $arg2 +0($arg1)") == ["arg1=$arg2", "+0($arg1)"]


def test_per_cpu_variables(pp, kernel):
    total, queue = f"this_cpu_ptr({place('own_total')})", f"this_cpu_ptr({place('own_queue')})"
    for argument, text in [
            ("own_total", f"+0({total}):s64"), ("own_queue.running->pid", f"+8(+8({queue})):s32"),
            ("this_cpu_read(@own_total):u8", f"+0({total}):u8"),
            ("this_cpu_ptr(@own_total)", f"{total}:x64"),
            ("+4(this_cpu_ptr(+8(%di))):u32", "+4(this_cpu_ptr(+8(%di))):u32")]:
        assert fetch(pp, kernel(), "many", argument) == text
        assert reason(pp, kernel(OLD), f"many {argument}") == "per-cpu"


def test_a_pointer_to_per_cpu_data(pp, kernel):
    assert fetches(pp, kernel(), "counted queue queue->length") == [
        "queue=%di:x64", "length=+0(this_cpu_ptr(%di)):s64"]
    assert reason(pp, kernel(OLD), "counted queue->length") == "per-cpu"
    # The kernel would take this_cpu_ptr(@allocated_queue) for the pointer's own copy.
    assert reason(pp, kernel(), "counted allocated_queue->length") == "per-cpu"


@pytest.mark.parametrize("argument, codes", [
    ("cache->local->free", ["unchecked"]), ("cache->pcpu_count[0]", ["unchecked"]),
    ("cache->pcpu_count", []), ("cache->count[0]", []), ("own->free", [])])
def test_an_unmarked_pointer_with_a_per_cpu_name(pp, kernel, argument, codes):
    cautions = pp.resolve(kernel(), f"cached {argument}")["cautions"]
    assert [caution["code"] for caution in cautions] == codes


def test_a_programs_pointer_into_a_segment(pp, build):
    program = build("fetch/kernel.c", flags="-O2 -g -shared -fPIC")
    assert reason(pp, program, "counted queue->length") == "thread-local"


@pytest.mark.parametrize("slide", [0x2e00000, None])
def test_per_cpu_symbols_of_kallsyms(pp, readme, tmp_path, slide):
    target = ["--arch", "x86_64", "--kallsyms", fake_kernel.kallsyms(image(), tmp_path, slide),
              *readme(NEW)]
    with target[3].open("a") as kallsyms:
        kallsyms.write(f"{0 if slide is None else 0xffffffffba985000:016x} a own_count\t[mod]\n")
    for name in ("own_total", "own_count"):
        for argument in (f"{name}:s64", f"this_cpu_read(@{name}):s64"):
            assert fetch(pp, target, "many", argument) == f"+0(this_cpu_ptr(@{name}+0)):s64"
        assert reason(pp, target, f"many @{name}") == "per-cpu"
    assert reason(pp, target, "many this_cpu_read(@shared_total)") == "bad-type"


@pytest.mark.parametrize("argument, why", [
    ("@own_total", "per-cpu"), ("this_cpu_read(@shared_total)", "bad-type"),
    ("this_cpu_read(@allocated_totals)", "bad-type"), ("this_cpu_ptr(%di):string", "bad-type")])
def test_per_cpu_mistakes(pp, kernel, argument, why):
    assert reason(pp, kernel(), f"many {argument}") == why


def test_the_current_task(pp, kernel):
    assert fetches(pp, kernel(), "many current $current->pid +8($current):u32") == [
        "current=$current:x64", "pid=+8($current):s32", "+8($current):u32"]
    assert fetch(pp, kernel(), "many%return", "current->pid") == "+8($current):s32"
    assert reason(pp, kernel(), "many current->pdi") == "no-member"
    assert reason(pp, kernel(), "many current:%pd") == "bad-type"
    assert fetch(pp, kernel(flags=""), "many", "current") == "$current:x64"
    assert reason(pp, kernel(flags=""), "many current->pid") == "no-debug-info"
    for argument in ("current->pid", "+8($current)"):
        assert reason(pp, kernel(OLD), f"many {argument}") == "kernel-feature"


def test_names_are_lowered_for_any_kernel(pp, kernel):
    for argument in ("file:%pD", "file->f_path.dentry:%pd", "%di:%pD", "+16($arg1):%pd"):
        assert fetch(pp, kernel(OLD), "many", argument) == "+0(+16(+16(%di))):string"
    assert fetch(pp, kernel(OLD, "arm"), "many", "file:%pD") == "+0(+8(+8(%r0))):string"
    for argument in ("file:%pd", "file->f_path:%pd", "tenth:%pD", "$comm:%pd"):
        assert reason(pp, kernel(), f"many {argument}") == "bad-type"
    assert pp.refusal(kernel(), "many file:%pD[2]", code=2)["reason"] == "bad-spec"


def test_names_without_types(pp, kernel):
    assert fetch(pp, kernel(flags=""), "many", "+16(%di):%pd") == "+16(%di):%pd"
    assert reason(pp, kernel(OLD, flags=""), "many %di:%pD") == "no-debug-info"
    # The kernel expands them into 256 bytes, and adds three levels for a file.
    assert reason(pp, kernel(flags=""), "many" + " %di:%pD" * 9) == "limit"
    assert reason(pp, kernel(flags=""), f"many {chain(6)}:%pD") == "limit"


@pytest.mark.parametrize("argument, why", [
    ("$current", "no-variable"), ("this_cpu_read(%di)", "per-cpu"), ("%di:%pd", "bad-type")])
def test_a_program_has_none_of_it(pp, build, readme, argument, why):
    assert reason(pp, ["-x", build("bpf/boxes.c"), *readme(NEW)], f"open_box {argument}") == why


def test_bpf_refuses_what_only_tracefs_has(pp, kernel):
    for target, spec, why in [(kernel(), "many%return b", "not-entry"),
                              (kernel(flags=""), "many %di:%pD", "no-debug-info")]:
        done = pp("bpf", "header", *target, spec, code=1)
        assert f"[{why}]" in done.stderr and "only tracefs" in done.stderr


def test_bpf_needs_the_table_of_cpu_offsets(pp, kernel):
    done = pp("bpf", "header", *kernel(), "many own_total", code=1)
    assert "lack __per_cpu_offset [per-cpu]" in done.stderr


def test_length_and_depth(pp, kernel):
    long = "+1000000(" * 8 + "%di" + ")" * 8
    for text, taken, refused in [(OLD, chain(9), long), (NEW, long, chain(9))]:
        assert fetch(pp, kernel(text), "many", taken) == taken
        assert reason(pp, kernel(text), f"many {refused}") == "limit"
    assert fetch(pp, kernel(), "many", f'\\"{"(" * 252}"')
    assert reason(pp, kernel(), f'many \\"{"(" * 253}"') == "limit"


def test_size_of_an_event(pp, kernel):
    full = "many" + " +0(%di):u64[64]" * 5 + " +0(%di):u64[63] %di:u16 +0(%di):string %di:char"
    assert pp.definitions(kernel(), f"{full} %di:u8")
    assert reason(pp, kernel(), f"{full} %di:u16") == "limit"


@pytest.mark.parametrize("argument, text", [
    ("+u8(%si):u8[4]", "+8(%si):u8[4]"), ("+8(+0(%si)):u8[4]@user", "+8(+u0(%si)):u8[4]"),
    ("+u0(%si):symstr", "+0(%si):symstr"), ("$stack:symstr", "%sp:symstr")])
def test_forms_that_the_kernel_takes_only_in_another_spelling(pp, kernel, argument, text):
    assert fetch(pp, kernel(), "many", argument) == text


@pytest.mark.parametrize("cast", ["u8[4]", "symstr"])
def test_user_memory_that_must_be_marked(pp, kernel, cast):
    assert reason(pp, kernel(arch="s390x"), f"many +u0(%r3):{cast}") == "computed-value"


@pytest.mark.parametrize("spec", ["many%return $arg1:symstr", "many%return b:symstr",
                                  "many \\4096:symstr", "many current:symstr",
                                  "copied%return +0($retval)"])
def test_forms_that_the_kernel_rejects(pp, kernel, spec):
    assert reason(pp, kernel(), spec) == "bad-type"


def test_a_named_register_does_not_become_a_void_result(pp, kernel):
    assert fetch(pp, kernel(), "copied%return", "%ax:u") == "%ax:u64"


def test_a_narrow_programs_slots_are_spelt_out(pp, build):
    assert fetches(pp, build("bpf/boxes.c", arch="i386"), "open_box $stack1 +4(%sp)") == [
        "+4(%sp):x32", "+4(%sp):x32"]


def test_offsets_in_a_file(pp, build, readme):
    program = build("product/scale.c")
    at = fake_kernel.addresses("x86_64", program)
    old, new = (["-x", program, *readme(text)] for text in (OLD, NEW))
    assert fetch(pp, new, "scale%return", "calls") == f"@+{at['calls']}:s32"
    assert reason(pp, old, "scale%return calls") == "unsupported"
    assert fetch(pp, new, "scale", f"@+{at['calls']}:s32") == f"@+{at['calls']}:s32"
    assert fetch(pp, old, "scale", f"@+{at['calls']}:s32") == (
        f"+{at['calls'] - at['scale']}(%ip):s32")
