"""The BTF inside a module's file, in and out of the kernel's tree."""

import lzma

import offline
import pytest
from test_btf import PTR, REGISTERS, STRUCT, Btf, arguments, describe


class SplitBtf(Btf):
    """Its types and strings are numbered after those of `base`."""

    def __init__(self, arch, base):
        super().__init__(arch)
        self.base = base

    def name(self, text):
        return super().name(text) + len(self.base.strings) if text else 0

    def add(self, *fields, **options):
        return super().add(*fields, **options) + len(self.base.types)


def module_with(arch, folder, sections):
    options = []
    for name, btf in sections.items():
        (folder / name).mkdir()
        options.append(f"--add-section={name}={btf.save(folder / name)}")
    offline.tool(arch, "objcopy", *options, offline.build(
        "module/module.c", arch=arch, name="demo.ko", flags="-O2 -c -fno-pie"), folder / "demo.ko")
    return folder / "demo.ko"


def packed(module):
    module.with_suffix(".ko.xz").write_bytes(lzma.compress(module.read_bytes()))
    return module.with_suffix(".ko.xz")


@pytest.mark.parametrize("arch", ["x86_64", "s390x"])
def test_module_of_the_kernels_own_build(pp, arch, tmp_path):
    kernel = Btf(arch)
    number = kernel.integer("int", 4, signed=True)
    box = kernel.record(STRUCT, "box", 8, [("width", number, 32)])
    own = SplitBtf(arch, kernel)
    own.function("demo_open", number, [("box", own.add(PTR, "", box))])
    module = module_with(arch, tmp_path, {".BTF": own})
    for path in module, packed(module):
        assert arguments(pp, ["-m", path, "--btf", kernel.save(tmp_path)],
                         "demo_open box->width") == [f"width=+4(%{REGISTERS[arch][0]}):s32"]


@pytest.mark.parametrize("arch", ["x86_64", "s390x"])
def test_external_module_refers_to_a_distilled_base(pp, arch, tmp_path):
    base = Btf(arch)
    box, gone = base.record(STRUCT, "box", 48, []), base.record(STRUCT, "gone", 8, [])
    short = base.integer("short int", 2, signed=True)
    own = SplitBtf(arch, base)
    crate = own.record(STRUCT, "crate", 56, [("label", short, 16), ("box", box, 64)])
    own.function("demo_open", short, [("crate", own.add(PTR, "", crate)), ("count", short),
                                      ("gone", own.add(PTR, "", gone))])
    module = module_with(arch, tmp_path, {".BTF": own, ".BTF.base": base})
    first, second, _ = REGISTERS[arch]
    for path in module, packed(module):
        target = ["-m", path, "--btf", describe(arch, tmp_path)]
        assert arguments(pp, target, "demo_open crate->label crate->box.width count") == [
            f"label=+2(%{first}):s16", f"width=+12(%{first}):s32", f"count=%{second}:s16"]
        assert "'gone'" in pp.refusal(target, "demo_open gone->member")["message"]
