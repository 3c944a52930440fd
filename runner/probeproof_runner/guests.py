"""The guest table: all that the runner knows about each architecture."""

from dataclasses import dataclass

SUITES = {"5.10": "bullseye", "6.1": "bookworm", "6.12": "trixie"}


@dataclass(frozen=True)
class Guest:
    arch: str
    debian_arch: str
    flavour: str  # of Debian's linux-image packages
    triple: str
    qemu: str  # the emulator and its machine options
    console: str
    kernel_args: str  # the registers of a kernel function's first three arguments
    bits: int = 64
    big_endian: bool = False
    suites: tuple[str, ...] = ("bookworm", "bullseye", "trixie")  # the default comes first
    cflags: tuple[str, ...] = ()
    clang_flags: tuple[str, ...] = ()
    kprobes_need_perf: bool = False  # they fire but write nothing to the trace buffer


GUESTS = {guest.arch: guest for guest in (
    Guest("x86_64", "amd64", "amd64", "x86_64-linux-gnu",
          "qemu-system-x86_64 -cpu max", "ttyS0", "di si dx"),
    Guest("i386", "i386", "686-pae", "i686-linux-gnu",
          "qemu-system-i386 -cpu max", "ttyS0", "ax dx cx",
          bits=32, suites=("bookworm", "bullseye")),
    Guest("aarch64", "arm64", "arm64", "aarch64-linux-gnu",
          "qemu-system-aarch64 -M virt -cpu cortex-a72", "ttyAMA0", "x0 x1 x2"),
    # Debian's default is Thumb code, which uprobes cannot handle.
    Guest("arm", "armhf", "armmp", "arm-linux-gnueabihf",
          "qemu-system-arm -M virt -cpu cortex-a15", "ttyAMA0", "r0 r1 r2",
          bits=32, cflags=("-marm",)),
    Guest("ppc64le", "ppc64el", "powerpc64le", "powerpc64le-linux-gnu",
          "qemu-system-ppc64 -M pseries,x-vof=on -cpu power9", "hvc0", "gpr3 gpr4 gpr5"),
    Guest("s390x", "s390x", "s390x", "s390x-linux-gnu",
          "qemu-system-s390x -M s390-ccw-virtio", "ttysclp0", "r2 r3 r4", big_endian=True),
    # GNU ld cannot relax the objects of clang 14.
    Guest("riscv64", "riscv64", "riscv64", "riscv64-linux-gnu",
          "qemu-system-riscv64 -M virt", "ttyS0", "a0 a1 a2",
          suites=("trixie",), clang_flags=("-mno-relax",), kprobes_need_perf=True),
)}
