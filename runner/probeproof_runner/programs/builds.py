"""Fetches, prepares and compiles a real program, once for each set of inputs."""

import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..distro.debian import source_tree
from ..distro.guests import Guest
from ..host.toolchain import compiler, compiler_version, sysroot_flags
from ..util.cache import cached, digest
from ..util.process import output, require_all
from ..util.tables import fail
from ..util.terminal import note
from .description import Program


@dataclass(frozen=True)
class Tree:
    """A program with its source at hand."""

    program: Program
    root: Path
    sources: Sequence[str]  # relative to the root


def _contents(folder: Path) -> list[str]:
    return [digest(str(file.relative_to(folder)), file.read_bytes())
            for file in sorted(folder.rglob("*")) if file.is_file()]


def prepare(program: Program) -> Tree:
    def fill(folder: Path) -> None:
        require_all(program.needs)
        shutil.copytree(origin, folder / "tree", symlinks=True)
        for command in program.prepare:
            output(["env", "MAKEFLAGS=", "sh", "-ec", command], cwd=folder / "tree")

    origin = (source_tree(program.suite, program.package) if program.package
              else program.file.parent / program.folder)
    key = digest(repr(program.prepare), *_contents(origin))
    root = cached(f"programs/tree-{key}", fill) / "tree"

    def matching(key: str, globs: Sequence[str]) -> set[Path]:
        found: set[Path] = set()
        for glob in globs:
            if not (glob and not glob.startswith("/") and (files := set(root.glob(glob)))):
                fail(str(program.file), key, f"'{glob}' matches no file below {root}")
            found |= files
        return found

    files = matching("sources", program.sources) - matching("exclude", program.exclude)
    return Tree(program, root, sorted(str(file.relative_to(root)) for file in files))


def build(tree: Tree, guest: Guest, command: str) -> Path:
    """Returns the program, built by a compiler and flags such as "gcc -O2".

    Its addresses are fixed, so that gdb needs no loader to find them.
    """
    program = tree.program
    family, *flags = shlex.split(command)
    words = [*compiler(guest, family), *sysroot_flags(guest), "-g", "-I.", *program.cflags, *flags]
    workload = program.beside(program.workload)
    sources = [*(f"./{name}" for name in tree.sources), *map(str, workload)]

    def fill(folder: Path) -> None:
        note(f"building {program.name} with {command} for {guest.arch}")
        objects = []
        for number, source in enumerate(sources):
            objects.append(folder / f"{number}.o")
            output([*words, "-c", source, "-o", objects[-1]], cwd=tree.root)
        output([*words, "-no-pie", "-o", folder / "subject", *objects, *program.libraries],
               cwd=tree.root)
        for file in objects:
            file.unlink()

    key = digest(compiler_version(guest, family),
                 repr((str(tree.root), tree.sources, words, workload, program.libraries)),
                 *map(Path.read_bytes, workload))
    return cached(f"programs/{guest.arch}-{key}", fill) / "subject"
