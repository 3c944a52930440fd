"""Parameters and members from BTF, which is written here as the kernel's btf.rst describes it."""

import re
import struct

import fake_kernel
import offline
import pytest

INT, PTR, ARRAY, STRUCT, UNION, ENUM, FWD, TYPEDEF, _, CONST, _, FUNC, PROTO = range(1, 14)
FLOAT, TYPE_TAG, ENUM64 = 16, 18, 19
# The registers of a kernel function's first three parameters.
REGISTERS = {arch: abi.kernel_args.split() for arch, abi in offline.ABIS.items()}


class Btf:
    def __init__(self, arch):
        self.abi = offline.ABIS[arch]
        self.order = ">" if self.abi.big_endian else "<"
        self.types = []
        self.strings = b"\0"

    def name(self, text):
        if not text:
            return 0
        self.strings += text.encode() + b"\0"
        return len(self.strings) - len(text) - 1

    def add(self, kind, name, size_or_type, *words, count=0, flag=0):
        fields = [self.name(name), flag << 31 | kind << 24 | count, size_or_type, *words]
        self.types.append(struct.pack(f"{self.order}{len(fields)}I", *fields))
        return len(self.types)

    def integer(self, name, size, signed=False, bits=None, offset=0):
        return self.add(INT, name, size, signed << 24 | offset << 16 | (bits or 8 * size))

    def record(self, kind, name, size, members, flag=1):
        return self.add(kind, name, size, *(word for member, type_id, offset in members
                                            for word in (self.name(member), type_id, offset)),
                        count=len(members), flag=flag)

    def function(self, name, result, parameters):
        words = [word for each, type_id in parameters for word in (self.name(each), type_id)]
        self.add(FUNC, name, self.add(PROTO, "", result, *words, count=len(parameters)))

    def save(self, folder):
        types = b"".join(self.types)
        header = struct.pack(f"{self.order}HBBIIIII", 0xeb9f, 1, 0, 24, 0, len(types), len(types),
                             len(self.strings))
        (folder / "btf").write_bytes(header + types + self.strings)
        return folder / "btf"


def describe(arch, folder):
    btf = Btf(arch)
    btf.integer("long int", btf.abi.bits // 8, signed=True)
    number, byte = btf.integer("int", 4, signed=True), btf.integer("char", 1)
    unsigned = btf.integer("unsigned int", 4)
    either = btf.record(UNION, "", 4, [("hidden", number, 0)])
    old = btf.record(STRUCT, "old", 4, [("narrow", btf.integer("unsigned int", 4, bits=5), 3)],
                     flag=0)
    btf.record(STRUCT, "box", 48, [
        ("width", btf.add(TYPEDEF, "width_t", number), 32), ("flag", unsigned, 3 << 24 | 66),
        ("", either, 96), ("old", old, 128),
        ("sizes", btf.add(ARRAY, "", 0, number, number, 4), 160)])
    box = btf.add(PTR, "", btf.add(CONST, "", btf.add(FWD, "box", 0)))
    text = btf.add(PTR, "", btf.add(TYPE_TAG, "user", byte))
    for name in ("typed", "orphan"):
        btf.function(name, number, [("box", box), ("count", number), ("text", text)])
    circular = btf.add(TYPEDEF, "circular", len(btf.types) + 1)
    btf.function("listed", 0, [("a", circular)])
    return btf.save(folder)


def arguments(pp, target, spec):
    [definition] = pp.definitions(target, spec)
    return definition.split()[2:]


@pytest.fixture
def target(tmp_path):
    return ["-k", fake_kernel.vmlinux(), "--btf", describe("x86_64", tmp_path)]


def test_parameters_and_members(pp, arch, tmp_path):
    target = ["-k", fake_kernel.vmlinux(arch), "--btf", describe(arch, tmp_path)]
    box, count, text = REGISTERS[arch]
    word = offline.ABIS[arch].bits
    assert arguments(pp, target, "typed $params") == [
        f"box=%{box}:x{word}", f"count=%{count}:s32", f"text=%{text}:x{word}"]
    assert arguments(pp, target, "typed box->width box->hidden box->sizes[2]") == [
        f"width=+4(%{box}):s32", f"hidden=+12(%{box}):s32", f"sizes=+28(%{box}):s32"]


@pytest.mark.parametrize("arch", ["x86_64", "s390x"])
@pytest.mark.parametrize("member, first, count", [("flag", 66, 3), ("old.narrow", 131, 5)])
def test_bitfields(pp, arch, tmp_path, member, first, count):
    target = ["-k", fake_kernel.vmlinux(arch), "--btf", describe(arch, tmp_path)]
    [argument] = arguments(pp, target, f"typed box->{member}")
    offset, bits, shift, container = map(int, re.fullmatch(
        r"\w+=\+(\d+)\(%\w+\):b(\d+)@(\d+)/(\d+)", argument).groups())
    within = container - shift - bits if offline.ABIS[arch].big_endian else shift
    assert (8 * offset + within, bits) == (first, count)


def test_user_pointer_where_the_kernel_cannot_tell_one(pp, tmp_path):
    target = ["-k", fake_kernel.vmlinux("s390x"), "--btf", describe("s390x", tmp_path)]
    assert arguments(pp, target, "typed t=text:string c=text[1]") == ["t=+0(%r4):ustring",
                                                                      "c=+u1(%r4):x8"]


def test_per_cpu_pointer_the_current_task_and_a_name(pp, tmp_path):
    btf = Btf("x86_64")
    word = btf.integer("long int", 8, signed=True)
    text = btf.add(PTR, "", btf.integer("char", 1))
    name = btf.record(STRUCT, "qstr", 16, [("name", text, 64)])
    btf.record(STRUCT, "dentry", 48, [("d_name", name, 256)])
    btf.record(STRUCT, "task_struct", 32, [("pid", word, 192)])
    btf.function("typed", 0, [("total", btf.add(PTR, "", btf.add(TYPE_TAG, "percpu", word))),
                              ("any", btf.add(PTR, "", 0))])
    readme = tmp_path / "README"
    readme.write_text((fake_kernel.FOLDER / "README").read_text() +
                      "$current, this_cpu_read(<fetcharg>), kernel return probes support")
    target = ["-k", fake_kernel.vmlinux(), "--btf", btf.save(tmp_path), "--tracefs-readme", readme]
    assert arguments(pp, target, "typed%return total[0] current->pid any:%pd") == [
        "total=+0(this_cpu_ptr($arg1)):s64", "pid=+24($current):s64",
        "any_pd=+0(+40($arg2)):string"]


def test_btf_inside_the_image(pp, tmp_path):
    image = tmp_path / "vmlinux"
    offline.tool("s390x", "objcopy", f"--add-section=.BTF={describe('s390x', tmp_path)}",
                 fake_kernel.vmlinux("s390x"), image)
    for target in (["-k", image], ["-k", fake_kernel.vmlinux("s390x"), "--btf", image]):
        assert arguments(pp, target, "typed count") == ["count=%r3:s32"]


def test_enumerations_floats_and_arrays_of_pointers(pp, tmp_path):
    btf = Btf("x86_64")
    word = btf.integer("long int", 8, signed=True)
    way = btf.add(ENUM, "way", 4, btf.name("DOWN"), 2**32 - 1, count=1, flag=1)
    mask = btf.add(ENUM64, "mask", 8, btf.name("TOP"), 0, 1 << 31, count=1)
    action = btf.add(PTR, "", btf.add(PROTO, "", 0))
    table = btf.add(ARRAY, "", 0, btf.add(ARRAY, "", 0, action, word, 3), word, 2)
    all_kinds = btf.record(STRUCT, "kinds", 72, [
        ("way", way, 0), ("mask", mask, 64), ("ratio", btf.add(FLOAT, "double", 8), 128),
        ("table", table, 192)])
    btf.function("typed", 0, [("kinds", btf.add(PTR, "", all_kinds)), ("action", action),
                              ("unknown", btf.add(PTR, "", btf.add(FWD, "unknown", 0, flag=1)))])
    target = ["-k", fake_kernel.vmlinux(), "--btf", btf.save(tmp_path)]
    spec = "typed kinds->way kinds->mask kinds->ratio kinds->table[1][2]"
    assert arguments(pp, target, spec) == [
        "way=+0(%di):s32", "mask=+8(%di):x64", "ratio=+16(%di):x64", "table=+64(%di):x64"]
    assert pp.refusal(target, "typed unknown->x")["reason"] == "no-debug-info"
    [point] = pp.json("probe", *target, "-V", "typed")["points"]
    assert {each["type"] for each in point["sites"][0]["variables"]} == {
        "struct kinds*", "(function_type)*", "union unknown*"}


def test_refusals(pp, target):
    for spec, reason in [("typed cuont", "no-variable"), ("typed box->wdith", "no-member"),
                         ("patched a", "no-debug-info")]:
        assert pp.refusal(target, spec)["reason"] == reason
    assert pp.refusal(target, "listed a", code=3)["reason"] == "corrupt"


@pytest.mark.parametrize("symbols", [["orphan.isra.0"], ["orphan", "orphan"],
                                     ["orphan", "orphan.constprop.0"]])
def test_name_that_may_mean_other_code(pp, tmp_path, symbols):
    kallsyms = tmp_path / "kallsyms"
    kallsyms.write_text("".join(f"{0xffffffff81000000 + 64 * number:x} t {name}\n"
                                for number, name in enumerate(["_text", *symbols, "last"])))
    target = ["--arch", "x86_64", "--kallsyms", kallsyms, "--btf", describe("x86_64", tmp_path)]
    assert pp.refusal(target, "orphan count")["reason"] == "ambiguous"


@pytest.mark.parametrize("other", ["i386", "s390x"])
def test_btf_of_another_architecture(pp, tmp_path, other):
    refusal = pp.refusal(["-k", fake_kernel.vmlinux()], "typed count", "--btf",
                         describe(other, tmp_path), code=2)
    assert "not for x86_64" in refusal["message"]
