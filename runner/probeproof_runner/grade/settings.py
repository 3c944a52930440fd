"""What one conformance run does, in a form that travels to pytest's workers."""

import json
import shlex
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ..distro.guests import ALL_GUESTS, Tools
from ..distro.kernels import Kernel
from ..util.paths import CASES
from ..util.process import quote
from .bpf import Bpf
from .cases import Check, Has, has_everything, load_checks
from .outputs import Output
from .resolver import Resolver
from .results import Result
from .trace import Trace
from .tracefs import Tracefs

DEFAULT_SEED = 1
OUTPUTS: dict[str, Output] = {Tracefs.name: Tracefs(), Bpf.name: Bpf(), Trace.name: Trace()}


@dataclass(frozen=True)
class Settings:
    guests: list[list[str]]  # each an architecture and a suite
    seed: int = DEFAULT_SEED
    resolver: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)
    only: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=lambda: list(OUTPUTS))
    kernel_image: str = ""
    vmlinux: str = ""
    kernel_source: str = ""  # the tree that those two were built from
    generate: int = 0  # programs for each guest, instead of cases
    programs: list[str] = field(default_factory=list)  # real ones, instead of cases
    compilers: dict[str, str] = field(default_factory=dict)  # each family's command
    sysroot: str = ""

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def from_json(text: str) -> "Settings":
        return Settings(**json.loads(text))

    def kernels(self) -> list[Kernel]:
        image, vmlinux = (Path(name) if name else None
                          for name in (self.kernel_image, self.vmlinux))
        tools = Tools(tuple(self.compilers.items()), self.sysroot)
        return [Kernel(arch, suite, image, vmlinux, tools) for arch, suite in self.guests]

    def checks(self, arch: str, has: Has = has_everything,
               output: str = Tracefs.name) -> list[Check]:
        built_in = [CASES / "live"] + [CASES / "kernel"] * bool(self.vmlinux)
        checks = load_checks(map(Path, self.cases) if self.cases else built_in, ALL_GUESTS[arch],
                             self.only, has, output)
        if output == Tracefs.name or ALL_GUESTS[arch].debian_arch or self.sysroot:
            return checks
        reason = f"Debian has no libraries to run probeproof on {arch}; give --sysroot"
        return [replace(check, skip=reason) for check in checks]

    def make_resolver(self) -> Resolver:
        return Resolver(tuple(self.resolver))

    @property
    def whole_set(self) -> bool:
        """The minimum rates apply only to a run of all the built-in cases."""
        return not (self.cases or self.only or self.generate or self.programs)

    def repeat_command(self, result: Result) -> str:
        words = ["probeproof", "conform", "--arch", result.arch, "--seed", str(self.seed)]
        if self.kernel_source:
            words += ["--kernel-source", self.kernel_source]
        else:
            words += (["--kernel-image", self.kernel_image] if self.kernel_image
                      else ["--kernel", result.kernel])
            words += ["--vmlinux", self.vmlinux] * bool(self.vmlinux)
        words += ["--sysroot", self.sysroot] * bool(self.sysroot)
        for family, command in self.compilers.items():
            words += ["--cc", f"{family}={command}"]
        words += ["--resolver", shlex.join(self.resolver)] * bool(self.resolver)
        words += ["--generate", str(self.generate)] * bool(self.generate)
        for program in self.programs:
            words += ["--program", program]
        for folder in self.cases:
            words += ["--cases", folder]
        words += ["--output", result.output]
        words += [f"--only={result.id}"] if result.id.startswith("-") else ["--only", result.id]
        return quote(words)
