"""The options that choose guests and kernels, which `conform` and `try` share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..distro.guests import GUESTS, SUITE_ALIASES, SUITES, guest_name, Tools, host_arch
from ..distro.kernels import Kernel
from ..distro.sysroot import own_sysroot
from ..util.errors import RunnerError, UsageError


def existing_file(name: str) -> Path:
    if not (os.path.isfile(name) and os.access(name, os.R_OK)):
        raise RunnerError(f"{name}: not a readable file")
    return Path(name).absolute()


def add_kernel_options(parser: ArgumentParser) -> None:
    parser.add_argument("--arch", action="append", default=[], choices=list(GUESTS), metavar="A",
                        type=guest_name, help=f"a guest: {', '.join(GUESTS)}")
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
    if options.kernel_image:
        if suites:
            raise UsageError("--kernel and --kernel-image exclude each other")
        if not arches:
            arches = list(default_arches if len(default_arches) == 1 else [host_arch()])
        if len(arches) > 1 or arches[0] not in GUESTS:
            raise UsageError("--kernel-image needs exactly one --arch")
        return [Kernel(arches[0], "custom", options.kernel_image, options.vmlinux)]
    if options.vmlinux:
        raise UsageError("--vmlinux needs the --kernel-image that was built with it")

    kernels = []
    for arch in arches or default_arches:
        offered = GUESTS[arch].suites
        usable = [suite for suite in suites or offered[:1] if suite in offered]
        if not usable and (arches or len(default_arches) == 1):
            raise UsageError(f"Debian has no {arch} kernel in {' or '.join(suites)}; "
                             f"choose from {', '.join(offered)}")
        kernels += [Kernel(arch, suite) for suite in usable]
    return kernels
