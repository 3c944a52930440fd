"""`probeproof bpf`, as far as it needs no kernel."""

import json
import os
import re
import shutil
import struct
import subprocess

import fake_kernel
import offline
import pytest

from probeproof_runner.host.toolchain import bpf_options
from probeproof_runner.util import paths

BASIC = offline.FIXTURES / "bpf" / "basic.bpf.c"
CALL, LOAD_64_BITS = 0x85, 0x18


@pytest.fixture
def boxes(build):
    return build("bpf/boxes.c")


def compile_text(pp, folder, text, *options, name="program.c", code=0):
    (folder / name).write_text(text)
    return pp("bpf", "compile", *options, "--", name, cwd=folder, code=code)


def object_with(folder, *sections, arch="x86_64"):
    """Assembles an empty program into each section, which is quicker than compiling."""
    target = "bpfeb" if offline.ABIS[arch].big_endian else "bpfel"
    text = "".join(f'.section "{name}","ax",@progbits\nexit\n' for name in sections)
    subprocess.run(["clang", f"--target={target}", "-c", "-xassembler", "-", "-o", folder / "a.o"],
                   input=text, text=True, check=True)
    return folder / "a.o"


def plan(pp, *args, **options):
    return json.loads(pp("bpf", "plan", *args, **options).stdout)["probes"]


def plan_error(pp, *args, code=1):
    return json.loads(pp("bpf", "plan", "--json", *args, code=code).stderr)["error"]


def test_compiles_for_each_byte_order_with_the_architectures_macros(pp, arch, tmp_path):
    macro, kernel_name = {
        "x86_64": ("__x86_64__", "x86"), "i386": ("__i386__", "x86"),
        "aarch64": ("__aarch64__", "arm64"), "arm": ("__arm__", "arm"),
        "ppc64le": ("__powerpc64__", "powerpc"), "ppc64": ("__powerpc64__", "powerpc"),
        "s390x": ("__s390x__", "s390"), "riscv64": ("__riscv", "riscv"),
        "loongarch64": ("__loongarch_lp64", "loongarch")}[arch]
    compile_text(pp, tmp_path, f"""#include "{BASIC}"
#include <stdint.h>
_Static_assert({macro} && __TARGET_ARCH_{kernel_name} && LINUX_VERSION_CODE == 0x50a00, "");
""", *bpf_options(offline.ABIS[arch]))
    header = (tmp_path / "program.o").read_bytes()
    order = ">" if offline.ABIS[arch].big_endian else "<"
    assert struct.unpack_from(f"{order}H", header, 18) == (247,)


def test_the_version_is_the_running_kernels_and_no_shell_reads_options(pp, tmp_path):
    major, minor = re.findall(r"\d+", os.uname().release)[:2]
    compile_text(pp, tmp_path, f"""
_Static_assert(LINUX_VERSION_CODE >> 8 == ({major} << 8 | {minor}) && sizeof(TEXT) == 16, "");
""", "--clang-opt", '-DTEXT="$(touch x); `y`"', name="-a b;$c.c")
    assert sorted(os.listdir(tmp_path)) == ["-a b;$c.c", "-a b;$c.o"]


def test_a_missing_clang_and_missing_headers_are_told_apart(pp, tmp_path):
    no_clang = pp("bpf", "compile", BASIC, env={"PATH": str(tmp_path)}, cwd=tmp_path, code=3).stderr
    assert "--clang" in no_clang and "[missing-tool]" in no_clang and "kbuild" not in no_clang
    assert "/none" in pp("bpf", "compile", "--clang", "/none", BASIC, cwd=tmp_path, code=3).stderr
    no_headers = compile_text(pp, tmp_path, "#include <linux/dcache.h>", "--arch", "arm", code=3)
    assert re.search(r"probeproof: .*linux/dcache.h.*--kbuild-dir", no_headers.stderr)
    wrong = pp("bpf", "compile", "--kbuild-dir", tmp_path, BASIC, cwd=tmp_path, code=3)
    assert "has no kernel headers" in wrong.stderr
    assert os.listdir(tmp_path) == ["program.c"]


def test_a_versioned_clang_is_found(pp, tmp_path):
    (tmp_path / "clang-19").symlink_to(shutil.which("clang"))
    pp("bpf", "compile", BASIC, env={"PATH": str(tmp_path)}, cwd=tmp_path)
    assert (tmp_path / "basic.bpf.o").exists()


def test_a_failed_compile_shows_why_and_loses_nothing(pp, tmp_path):
    (tmp_path / "program.o").write_text("earlier")
    assert "program.c:1:" in compile_text(pp, tmp_path, "int f(", code=2).stderr
    assert (tmp_path / "program.o").read_text() == "earlier"
    assert "overwrite" in compile_text(pp, tmp_path, "int x;", "-o", "./program.c", code=2).stderr


def test_a_full_disk_keeps_the_old_file(pp, boxes, tmp_path):
    # A limit on the size of files would also stop the tools, whose output goes to memory files.
    full = offline.build("damage/full_disk.c", flags="-shared -fPIC")
    (tmp_path / "old").write_text("earlier")
    for command in (["bpf", "compile", "--arch", "arm", BASIC, "-o"],
                    ["annotate", "-x", boxes, "main", "--html"]):
        for name in ("old", "new"):
            done = pp(*command, tmp_path / name, env={"LD_PRELOAD": str(full)}, code=3)
            assert "No space left" in done.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old", "earlier")]


def test_tools_run_under_a_parent_that_ignores_its_children(tmp_path):
    subprocess.run(["env", "--ignore-signal=CHLD", paths.probeproof(), "bpf", "compile", "--arch",
                    "arm", BASIC, "-o", tmp_path / "basic.o"], check=True)
    assert (tmp_path / "basic.o").read_bytes().startswith(b"\x7fELF")


def write_tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_a_kernels_headers_give_its_architecture_and_version(pp, tmp_path):
    """The layout is that of Debian's packages, and the assembly is not BPF's."""
    files = {
        "build/Makefile": "include /usr/src/common/Makefile\n",
        "build/include/generated/autoconf.h":
            "#define CONFIG_64BIT 1\n#define CONFIG_CPU_BIG_ENDIAN 1\n",
        "build/include/generated/uapi/linux/version.h": "#define LINUX_VERSION_CODE 393472\n",
        "build/arch/s390/include/generated/asm/made.h": 'asm(".machine z10");\n',
        "common/include/linux/kconfig.h": "#include <generated/autoconf.h>\n",
        "common/include/linux/compiler_types.h":
            'static inline void pause(void) { asm volatile("bcr 14,0"); }\n'}
    write_tree(tmp_path, files)
    source = """#include <asm/made.h>
_Static_assert(CONFIG_64BIT && __KERNEL__ && __s390x__ && LINUX_VERSION_CODE == 393472, "");
int run(void *ctx) { return 0; }"""
    options = ["--kbuild-dir", tmp_path / "build", "--clang-opt=-mcpu=v2"]
    compile_text(pp, tmp_path, source, *options)
    assert struct.unpack_from(">H", (tmp_path / "program.o").read_bytes(), 18) == (247,)
    assert "is for s390x" in compile_text(pp, tmp_path, source, *options, "--arch", "arm",
                                          code=2).stderr
    shutil.rmtree(tmp_path / "common")
    assert "only generated" in compile_text(pp, tmp_path, source, *options, code=3).stderr


def test_register_prologues_are_short_and_each_site_has_its_own(pp, build, arch, tmp_path):
    program = build("bpf/boxes.c", arch=arch)
    spec = "weigh_two first second" if arch != "i386" else "weigh_two %ax:s8 %dx:u16"
    registers, inlined = plan(pp, "--arch", arch, object_with(
        tmp_path, f"exec={program};a={spec}", f"exec={program};b=weigh grams", arch=arch))
    [site] = registers["sites"]
    assert len(site["prologue"]) <= 3 * 2 + 2
    assert CALL not in [row[0] for row in site["prologue"]]
    first, second = inlined["sites"]
    assert first["prologue"] != second["prologue"]


def test_keys_may_be_spaced_and_x_stands_in(pp, boxes, tmp_path):
    compiled = object_with(tmp_path, " force = Yes ; exec = /opt/boxes ;  seen=open_box  x ",
                           "kprobe/vfs_read")
    [probe] = plan(pp, compiled, "-x", boxes, "--target-path", "/usr/bin/b")
    [definition] = pp.definitions(boxes, "open_box x")
    assert probe["path"] == "/usr/bin/b"
    assert f":{probe['sites'][0]['file_offset']} " in definition


@pytest.mark.parametrize("section, code, words", [
    ("exe=boxes;a=main", 2, "unknown key 'exe'"),
    ("exec=boxes;main", 2, "EVENT=SPEC"),
    ("exec=boxes;open_box n=x", 2, "EVENT="),
    ("exec=;a=main", 2, "needs a value"),
    ("exec=boxes;module=m;a=main", 2, "only one"),
    ("exec=boxes;inlines=maybe;a=main", 2, "yes or no"),
    ("exec=boxes;inlines=no;a=weigh", 1, "weigh"),
    ("exec=boxes;a=open_box box x y opened", 1, "bpf header"),
    ("exec=boxes;a=open_box $comm", 1, "only tracefs"),
    ("exec=boxes;a=open_box xx", 1, "xx"),
])
def test_a_bad_section_is_named(pp, boxes, tmp_path, section, code, words):
    message = plan_error(pp, object_with(tmp_path, section), "-x", boxes, code=code)["message"]
    prefix = f'SEC("{section}"): '
    assert message.startswith(prefix) and words in message.removeprefix(prefix)


def test_the_object_must_fit(pp, boxes, tmp_path):
    compiled = object_with(tmp_path, f"exec={boxes};a=main", arch="s390x")
    message = plan_error(pp, compiled, "--arch", "x86_64", code=2)["message"]
    assert "byte order for x86_64" in message and "--arch" in message
    assert "not a BPF object" in plan_error(pp, boxes, code=3)["message"]
    compiled.write_bytes(compiled.read_bytes()[:-40])
    assert plan_error(pp, compiled, code=3)["reason"] == "corrupt"


@pytest.mark.parametrize("damage", [
    lambda text: text[:-9], lambda text: "[]", lambda text: text.replace('"0x', '"x'),
    lambda text: re.sub(r'"relocations": ?\[', r'\g<0>{"index": 99, "anchor": null}', text),
    lambda text: re.sub(r'"prologue": ?\[', r"\g<0>[183, 18, 0, 0, 0], ", text),
    lambda text: re.sub(r'"prologue": ?\[', r"\g<0>[183, 2, 0, 0, 4294967296], ", text),
])
def test_a_damaged_plan_is_named(pp, boxes, tmp_path, damage):
    compiled = object_with(tmp_path, f"exec={boxes};a=main")
    (tmp_path / "plan").write_text(damage(pp("bpf", "plan", compiled, "--arch", "x86_64").stdout))
    done = pp("bpf", "run", "--plan", tmp_path / "plan", compiled, code=3)
    assert re.search("plan is not a plan|this build has none", done.stderr)


@pytest.mark.parametrize("path, in_section", [
    ('/a "b"\\*/??/\n', True), ("/jörg/€\N{BUG}", True), ("/\x1b1\udcc3", False)],
    ids=["ascii", "utf-8", "bytes"])
def test_the_header_is_typed_and_keeps_text_as_text(pp, build, tmp_path, path, in_section):
    header = pp("bpf", "header", "-x", build("bpf/boxes.c", arch="arm"), "--target-path", path,
                "seen=open_box box->small int=x int_=y box->wide box->label:string").stdout
    (tmp_path / "seen.h").write_text(header)
    checks = "".join(
        f'_Static_assert(_Generic(((struct seen_values *)0)->{name}, {kind}: 1), "");\n'
        for name, kind in [("small", "signed char"), ("int__", "int"), ("int_", "long long"),
                           ("wide", "unsigned long long"), ("label", "char *")])
    both = f'#include "seen.h"\n#include "seen.h"\n{checks}'
    strict = [f"--clang-opt={flag}" for flag in ("-Wall", "-Wextra", "-Werror")]
    handler = "static int on(void *c, int e, struct seen_values *v) { return c && e && v; }"
    compile_text(pp, tmp_path, f"{both}{handler}\nSEEN_PROGRAMS(on)", "--arch", "arm", *strict)
    assert (os.fsencode(f"uprobe/{path}:") in (tmp_path / "program.o").read_bytes()) == in_section
    assert "on arm" in pp("bpf", "compile", "--arch", "aarch64", "program.c", cwd=tmp_path,
                          code=2).stderr
    subprocess.run(["cc", "-std=c11", "-xc", "-", "-o", "loader"], cwd=tmp_path, check=True,
                   input=f"{both}int puts(const char *); int main() {{ puts(SEEN_PATH); }}",
                   text=True)
    assert subprocess.check_output(tmp_path / "loader") == os.fsencode(path + "\n")


def sections(header):
    return re.findall(r'X\(arg, \d+, "([^"]*)"', header)


def test_the_header_uses_a_section_name_only_where_it_is_read_back_whole(pp, boxes):
    [site] = pp.sites(boxes, "open_box")
    for path, section in [("/a", "uprobe//a:open_box+0"), ("/a;b", "uprobe//a;b:open_box+0"),
                          ("/a:b", f"exec=/a:b;site={site['address']}"),
                          ("/a!/b", f"exec=/a!/b;site={site['address']}"),
                          ("/a:;inlines=no", "uprobe"), ("/a:b ", "uprobe")]:
        header = pp("bpf", "header", "-x", boxes, "--target-path", path, "open_box").stdout
        assert sections(header) == [section]


def test_the_header_names_a_kernels_sites_and_data(pp):
    image = fake_kernel.vmlinux(flags=f"-g {fake_kernel.FOLDER / 'data.c'}")
    at = fake_kernel.addresses("x86_64", image)
    header = pp("bpf", "header", "-k", image, "typed%return shared_total").stdout
    assert sections(header) == ["kretprobe/typed"]
    assert f"(pp_u64)&_text + {at['shared_total'] - at['_text']:#x}ULL" in header
    assert sections(pp("bpf", "header", "-m", fake_kernel.module(), "typed%return").stdout) == [
        "module=text;site=typed%return"]


def test_the_header_as_json(pp, boxes):
    answer = json.loads(pp("bpf", "header", "--json", "--arch", "x86_64", "-x", boxes,
                           "open_box int=x box->label:string box->wide:u8[4]").stdout)
    assert [(value["member"], value["kind"], value["elements"]) for value in answer["values"]] == [
        ("int_", "signed", 0), ("label", "string", 0), ("wide", "unsigned", 4)]
    [definition] = pp.definitions(boxes, "open_box")
    assert [site["place"] for site in answer["sites"]] == definition.split()[1:]


def test_a_modules_data_is_found_when_the_program_is_loaded(pp, build, tmp_path):
    module = build("module/module.c", name="demo-mod.ko", flags="-O2 -g -c -fno-pie")
    compiled = object_with(tmp_path, "module=demo_mod;a=demo_open demo_opens")
    [site] = plan(pp, "--arch", "x86_64", "-m", module, compiled)[0]["sites"]
    [relocation] = site["relocations"]
    # It is the module's only zeroed variable.
    assert relocation["anchor"]["symbol"] in (".bss", "demo_opens")
    assert (relocation["anchor"]["module"], relocation["anchor"]["offset"]) == ("demo_mod", "0x0")
    assert site["prologue"][relocation["index"]][0] == LOAD_64_BITS


@pytest.mark.parametrize("words", [
    [], ["fly"], ["run"], ["run", "a.c", "b"], ["compile", "--plan", "p", "a.c"], ["header"],
    ["plan", "--target-path", "/p", "a.o"],
])
def test_bad_usage(pp, words):
    done = pp("bpf", *words, code=2)
    assert "[usage]" in done.stderr and not done.stdout


@pytest.mark.parametrize("makefile, config, assertion", [
    ("# CFLAGS += -funsigned-char -fms-extensions\n", "", "(char)-1 < 0 && sizeof(struct b) == 4"),
    ("CFLAGS := -Wall \\\n\t-funsigned-char -fshort-wchar\n", "",
     "(char)-1 > 0 && sizeof(L'x') == 2"),
    ("CFLAGS += -fms-extensions\n", "", "sizeof(struct b) == 8"),
    ("", '#define CONFIG_CC_MS_EXTENSIONS "-fms-anonymous-structs"\n', "sizeof(struct b) == 8")])
def test_a_kernels_headers_are_read_in_its_dialect(pp, tmp_path, makefile, config, assertion):
    write_tree(tmp_path / "build", {
        "Makefile": makefile, "include/generated/autoconf.h": f"#define CONFIG_64BIT 1\n{config}",
        "include/generated/uapi/linux/version.h": "#define LINUX_VERSION_CODE 393472\n",
        "arch/x86/include/generated/empty.h": "", "include/linux/kconfig.h": "",
        "include/linux/compiler_types.h": "struct a { int x; }; struct b { struct a; int y; };"})
    compile_text(pp, tmp_path, f'_Static_assert({assertion}, "");\nint run(void) {{ return 0; }}',
                 "--kbuild-dir", tmp_path / "build")


@pytest.fixture
def passed(build):
    """A program, and a line at which `first` is known only by its entry value."""
    program = build("live/passed.c", "live/subject.c")
    return program, f"passed.c:{offline.line_of('live/passed.c', '@back')}"


def test_an_entry_value_brings_a_probe_at_the_entry(pp, passed, tmp_path):
    program, line = passed
    assert pp.refusal(program, f"{line} first")["reason"] == "entry-value"
    [probe] = plan(pp, object_with(tmp_path, f"exec={program};e={line} first note first"))
    [site], [entry] = probe["sites"], pp.sites(program, "descend")
    assert (site["entry"]["address"], site["saved_registers"]) == (entry["address"], 2)


def test_a_header_has_entry_sites_only_for_values_that_are_named(pp, passed, tmp_path):
    program, line = passed
    named, every = (pp("bpf", "header", "-x", program, f"seen={line} {values}").stdout
                    for values in ("first note", "$vars"))
    assert "#define SEEN_ENTRY_SITES(X, arg)\n" in every
    assert re.search(r"SEEN_ENTRY_SITES\(X, arg\) \\\n\tX\(arg, 0, .*:descend\+0", named)
    handler = "static int on(void *c, int e, struct seen_values *v) { return c && e && v; }"
    compile_text(pp, tmp_path, f"{named}{handler}\nSEEN_PROGRAMS(on)", "--arch", "x86_64",
                 *(f"--clang-opt={flag}" for flag in ("-Wall", "-Wextra", "-Werror")))
