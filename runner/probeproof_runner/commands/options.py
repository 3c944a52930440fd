"""The options that choose guests and kernels, which `conform` and `try` share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..distro.guests import ALL_GUESTS, SUITE_ALIASES, SUITES, Tools, guest_name, host_arch
from ..distro.kernel_build import kernel_files
from ..distro.kernels import Kernel
from ..distro.sysroot import own_sysroot
from ..util.errors import RunnerError, UsageError


def existing_file(name: str) -> Path:
    if not (os.path.isfile(name) and os.access(name, os.R_OK)):
        raise RunnerError(f"{name}: not a readable file")
    return Path(name).absolute()


def add_kernel_options(parser: ArgumentParser) -> None:
    parser.add_argument("--arch", action="append", default=[], choices=list(ALL_GUESTS),
                        metavar="A", type=guest_name, help=f"a guest: {', '.join(ALL_GUESTS)}")
    parser.add_argument("--kernel", action="append", default=[], metavar="SUITE",
                        choices=[*SUITES, *SUITE_ALIASES],
                        help="the kernel of a Debian suite, such as bookworm, trixie-backports "
                             f"or sid; or {', '.join(SUITE_ALIASES)}")
    parser.add_argument("--kernel-image", type=existing_file, metavar="FILE",
                        help="boot your own kernel")
    parser.add_argument("--vmlinux", type=existing_file, metavar="FILE",
                        help="your own kernel's image with DWARF")
    parser.add_argument("--sysroot", type=lambda name: os.path.abspath(name), metavar="DIR",
                        help="take the guest's busybox and libraries from there, not from Debian")


def chosen_kernels(options: Namespace, default_arches: Sequence[str]) -> list[Kernel]:
    """Fetches and builds nothing."""
    kernels = [replace(kernel, tools=Tools(sysroot=options.sysroot or ""))
               for kernel in _named_kernels(options, default_arches)]
    roots = {kernel.arch: own.root for kernel in kernels if (own := own_sysroot(kernel.guest))}
    if len(set(roots.values())) < len(roots):
        raise UsageError("--sysroot needs exactly one --arch, or {triple} in its name")
    for root in roots.values():
        if not root.is_dir():
            raise RunnerError(f"--sysroot: {root} is not a directory")
    return kernels


def _named_kernels(options: Namespace, default_arches: Sequence[str]) -> list[Kernel]:
    """Without --arch, leaves out the architectures that a suite does not have."""
    arches = list(dict.fromkeys(options.arch))
    suites = list(dict.fromkeys(SUITE_ALIASES.get(name, name) for name in options.kernel))
    source = getattr(options, "kernel_source", None)
    if source and (options.kernel_image or options.vmlinux):
        raise UsageError("--kernel-source builds its own --kernel-image and --vmlinux")
    if source or options.kernel_image:
        flag = "--kernel-source" if source else "--kernel-image"
        if suites:
            raise UsageError(f"--kernel and {flag} exclude each other")
        if not arches:
            arches = list(default_arches if len(default_arches) == 1 else [host_arch()])
        if len(arches) > 1 or arches[0] not in ALL_GUESTS:
            raise UsageError(f"{flag} needs exactly one --arch")
        if source:
            built = kernel_files(Path(source), ALL_GUESTS[arches[0]])
            return [Kernel(arches[0], "custom", built.image, built.vmlinux)]
        return [Kernel(arches[0], "custom", options.kernel_image, options.vmlinux)]
    if options.vmlinux:
        raise UsageError("--vmlinux needs the --kernel-image that was built with it")

    kernels = []
    for arch in arches or default_arches:
        offered = ALL_GUESTS[arch].suites
        usable = [suite for suite in suites or offered[:1] if suite in offered]
        if not usable and (arches or len(default_arches) == 1):
            raise UsageError(f"Debian has no {arch} kernel in {' or '.join(suites)}; "
                             f"choose from {', '.join(offered)}")
        kernels += [Kernel(arch, suite) for suite in usable]
    return kernels
