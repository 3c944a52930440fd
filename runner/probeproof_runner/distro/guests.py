"""The guest table: all that the runner knows about each architecture."""

import platform
from dataclasses import dataclass

SUITE_ALIASES = {"5.10": "bullseye", "6.1": "bookworm", "6.12": "trixie"}
OLDER_SUITES = ("bookworm", "bullseye")
NEWER_SUITES = ("trixie", "trixie-backports", "sid", "forky", "forky-backports", "stable",
                "stable-backports", "testing", "unstable", "experimental")
SUITES = (*OLDER_SUITES, *NEWER_SUITES, "bookworm-backports", "oldstable")


@dataclass(frozen=True)
class Tools:
    """What the user chose in place of Debian's. "{triple}" stands for the guest's."""

    compilers: tuple[tuple[str, str], ...] = ()  # each a family and its command
    sysroot: str = ""


@dataclass(frozen=True)
class NewerQemu:
    """The guest needs a later emulator than Debian 12 has."""

    fault: str  # completes "older ones ..."
    package: str  # in the backports
    firmware: tuple[str, ...] = ()


@dataclass(frozen=True)
class Guest:
    arch: str
    debian_arch: str  # empty if Debian has no packages for it
    flavour: str  # of Debian's linux-image packages
    triple: str
    qemu: str  # the emulator and its machine options
    console: str
    kernel_args: str  # the registers of a kernel function's first three arguments
    elf_machine: int
    spellings: str = ""  # as uname, distributions and compilers have it; its pp_arch has the same
    bits: int = 64
    big_endian: bool = False
    suites: tuple[str, ...] = SUITES  # those that have a kernel for it; the default comes first
    cflags: tuple[str, ...] = ()
    clang_flags: tuple[str, ...] = ()
    go_arch: str = ""  # if GOARCH is not `arch`
    boot_options: tuple[str, ...] = ()  # for the kernel's command line
    compiler_suite: str = ""  # lends its compilers to a host that has none for the guest
    newer_qemu: NewerQemu | None = None
    needs_bpf_jit: bool = False  # with it off, as by default, some of BPF's helpers are refused
    cases_like: str = ""  # the guest whose `on.ARCH` keys hold where a case has none for this one
    by_default: bool = True  # otherwise it runs only where it is named
    tools: Tools = Tools()

    @property
    def multiarch(self) -> str:
        return self.triple.replace("i686", "i386")


ALL_GUESTS = {guest.arch: guest for guest in (
    Guest("x86_64", "amd64", "amd64", "x86_64-linux-gnu",
          "qemu-system-x86_64 -cpu max", "ttyS0", "di si dx", 62, "amd64 x86-64 x64",
          go_arch="amd64"),
    Guest("i386", "i386", "686-pae", "i686-linux-gnu",
          "qemu-system-i386 -cpu max", "ttyS0", "ax dx cx", 3, "i486 i586 i686 386 ia32",
          bits=32, suites=OLDER_SUITES, go_arch="386"),
    Guest("aarch64", "arm64", "arm64", "aarch64-linux-gnu",
          "qemu-system-aarch64 -M virt -cpu cortex-a72", "ttyAMA0", "x0 x1 x2", 183, "arm64",
          go_arch="arm64"),
    # Debian's default is Thumb code, which uprobes cannot handle.
    Guest("arm", "armhf", "armmp", "arm-linux-gnueabihf",
          "qemu-system-arm -M virt -cpu cortex-a15", "ttyAMA0", "r0 r1 r2", 40,
          "arm32 armel armhf armv6l armv7 armv7a armv7hl armv7l armv8l",
          bits=32, cflags=("-marm",)),
    Guest("ppc64le", "ppc64el", "powerpc64le", "powerpc64le-linux-gnu",
          "qemu-system-ppc64 -M pseries,x-vof=on -cpu power9", "hvc0", "gpr3 gpr4 gpr5", 21,
          "ppc64el powerpc64le"),
    Guest("s390x", "s390x", "s390x", "s390x-linux-gnu",
          "qemu-system-s390x -M s390-ccw-virtio -d nochain", "ttysclp0", "r2 r3 r4", 22, "s390",
          big_endian=True,
          newer_qemu=NewerQemu("single-step wrongly", "qemu-system-s390x", ("s390-ccw.img",))),
    # GNU ld cannot relax the objects of clang 14.
    Guest("riscv64", "riscv64", "riscv64", "riscv64-linux-gnu",
          "qemu-system-riscv64 -M virt", "ttyS0", "a0 a1 a2", 243, "riscv riscv64gc rv64",
          suites=NEWER_SUITES, clang_flags=("-mno-relax",), needs_bpf_jit=True),
    # Its kernel and busybox are built from Debian's sources.
    Guest("ppc64", "", "", "powerpc64-linux-gnu",
          "qemu-system-ppc64 -M pseries,x-vof=on -cpu power9", "hvc0", "gpr3 gpr4 gpr5", 21,
          "powerpc64", big_endian=True, cases_like="ppc64le", by_default=False),
    # No released Debian has its kernel. Without firmware, looking for a PS/2 port crashes that.
    Guest("loongarch64", "loong64", "loong64", "loongarch64-linux-gnu",
          "qemu-system-loongarch64 -M virt -cpu la464", "ttyS0", "r4 r5 r6", 258,
          "loong64 loongarch", suites=("sid", "forky", "testing", "unstable", "experimental"),
          boot_options=("initcall_blacklist=i8042_init",), compiler_suite="trixie",
          newer_qemu=NewerQemu("cannot boot it", "qemu-system-misc"), go_arch="loong64",
          by_default=False),
)}
GUESTS = {arch: guest for arch, guest in ALL_GUESTS.items() if guest.by_default}


def guest_name(spelling: str) -> str:
    """Returns the guest's name for an alias such as "amd64". Other text is returned as it is."""
    return next((name for name, guest in ALL_GUESTS.items()
                 if spelling.lower() in (name, *guest.spellings.split())), spelling)


def host_arch() -> str:
    """Returns the host's architecture, spelt as a guest's name. There may be no such guest."""
    return guest_name(platform.machine())
