"""Small kernels and modules for any ABI, and the files that a boot of one would save."""

import offline

FOLDER = offline.FIXTURES / "kernel"


def vmlinux(arch="x86_64", flags="", source="kernel/text.c"):
    return offline.build(source, arch=arch, name="vmlinux", flags=[
        "-O2", "-fno-pie", "-no-pie", "-nostdlib", "-static", "-Wl,-e,plain,--build-id=none",
        f"-T{FOLDER / 'vmlinux.lds'}", *flags.split()])


def module(arch="x86_64", flags="", source="kernel/text.c"):
    return offline.build(source, arch=arch, name="text.ko", flags=[
        "-O2", "-fno-pie", "-r", "-nostdlib", "-DMODULE", f"-T{FOLDER / 'module.lds'}",
        *flags.split()])


def symbols(arch, image):
    """Returns nm's (address, type, name) for each symbol, in address order."""
    rows = (line.split() for line in offline.tool(arch, "nm", "-n", "--synthetic", image)
            .splitlines())
    return [(int(row[0], 16), row[1], row[2]) for row in rows if len(row) == 3]


def addresses(arch, image):
    """Returns where each name's code is. A name with a dot before it stands for a descriptor's."""
    rows = sorted(symbols(arch, image), key=lambda row: row[2].startswith("."))
    return {name.lstrip("."): address for address, _, name in rows}


def kallsyms(image, folder, slide=0x2e00000):
    """Saves the x86_64 image's kallsyms from a boot that moved it; None hides the addresses."""
    path = folder / "kallsyms"
    path.write_text("".join(f"{0 if slide is None else address + slide:016x} {kind} {name}\n"
                            for address, kind, name in symbols("x86_64", image)))
    return path
