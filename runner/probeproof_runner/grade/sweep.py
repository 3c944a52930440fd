"""Asks for the parameters of functions drawn from a real kernel, and offers the answers to it."""

import random
from collections import Counter
from dataclasses import dataclass

from ..distro.kernels import Kernel
from ..guest.agent import Log, Plan
from ..util.elf import function_names
from .resolver import Answer, Request, Resolver


@dataclass(frozen=True)
class Sweep:
    answers: dict[str, Answer]  # by spec
    rejections: dict[str, str]  # what the kernel said, by spec
    harms: dict[str, str]  # the oops or warning that the kernel logged, by spec

    @property
    def defined(self) -> int:
        return sum(bool(answer.definitions) for answer in self.answers.values())

    @property
    def errors(self) -> list[str]:
        """Returns each crash, of the resolver or of the kernel."""
        return [*(f"{answer.command}: {answer.error}" for answer in self.answers.values()
                  if answer.error), *(f"{spec}: {text}" for spec, text in self.harms.items())]

    def __str__(self) -> str:
        reasons = Counter(answer.refusals[0].reason for answer in self.answers.values()
                          if answer.refusals and not answer.definitions)
        refused = ", ".join(f"{count} {reason}" for reason, count in reasons.most_common())
        return "\n".join([f"{self.defined} of {len(self.answers)} defined, "
                          f"{len(self.rejections)} rejected, {len(self.harms)} harmed the kernel; "
                          f"refused: {refused or 'none'}",
                          *(f"{spec}: {text}" for spec, text
                            in (self.rejections | self.harms).items())])


def draw_functions(kernel: Kernel, count: int, seed: int) -> list[str]:
    """Draws from every function in the symbol table, whether it can be probed or not."""
    # The padding before a function has a symbol of that type too.
    names = {name.partition(".")[0] for name in function_names(kernel.vmlinux())
             if not name.startswith(("__pfx_", "__cfi_"))}
    return random.Random(seed).sample(sorted(filter(str.isidentifier, names)), count)


def sweep(kernel: Kernel, specs: list[str]) -> Sweep:
    answers = {spec: Resolver().ask(Request(spec, kernel, "vmlinux", kernel.vmlinux()))
               for spec in specs}
    plan = Plan(kernel)
    for number, answer in enumerate(answers.values()):
        for definition in answer.definitions:
            # Each spec was resolved alone, so two may have chosen one name.
            file = "dynamic_events" if definition[0] in "ft" else "kprobe_events"
            plan.add("write", str(number), file,
                     definition.replace(":probe/", f":sweep{number}/", 1))
    return read_log(answers, plan.execute())


def read_log(answers: dict[str, Answer], log: Log) -> Sweep:
    steps = {spec: str(number) for number, spec in enumerate(answers)}
    harms = {spec: text for spec, step in steps.items() if (text := log.kernel_trouble(step))}
    return Sweep(answers, {spec: "\n".join(lines) for spec, step in steps.items()
                           if (lines := log.lines("failed", step)) and spec not in harms}, harms)
