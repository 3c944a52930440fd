"""Asks the Python package what a command line asks the command."""

import os

import probeproof

FILES = {"-x": "path", "-m": "module", "-k": "vmlinux", "--kallsyms": "kallsyms", "--arch": "arch",
         "--btf": "btf", "--tracefs-readme": "readme", "--blacklist": "blacklist"}


def definitions(image, spec, purpose="tracefs"):
    sites = image.resolve(spec, purpose=purpose).sites
    for value in (value for site in sites for value in site.values):
        pointed = value.type.target if value.type.kind == "pointer" else value.type
        [member.type and member.type.members for member in pointed.members]
    return [site.definition for site in sites]


def ask(args):
    """Returns the answer, or raises probeproof.Error."""
    words = [os.fsdecode(arg) for arg in args]
    after = dict(zip(words, words[1:] + [None]))
    with probeproof.open(**{name: after[flag] for flag, name in FILES.items() if flag in after},
                         debuginfod=False) as image:
        if words[0] in ("calls", "annotate"):
            return image.calls(words[-1], objdump=after.get("--objdump"))
        if words[0] == "bpf":
            return definitions(image, words[-1], "bpf")
        if "-D" in after:
            return definitions(image, after["-D"])
        if "-V" in after:
            return image.variables(after["-V"], globals="--externs" in after)
        return image.lines(after["-L"]) if "-L" in after else image.functions(after["-F"] or "*")
