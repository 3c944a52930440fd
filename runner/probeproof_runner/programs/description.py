"""How to build and run a real program. docs/programs.md has the format."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..distro.guests import SUITES
from ..host.toolchain import C_FAMILIES
from ..util.errors import UsageError
from ..util.paths import FIXTURES
from ..util.tables import Shape, check_choice, check_present, check_shape, fail, read_toml

BUILT_IN = FIXTURES / "programs"
KEYS: dict[str, Shape] = {
    "package": str, "suite": str, "folder": str, "needs": [str], "prepare": [str],
    "sources": [str], "exclude": [str], "workload": [str], "cflags": [str], "libraries": [str],
    "builds": [str], "files": [str], "args": [str],
}


@dataclass(frozen=True)
class Program:
    file: Path
    sources: Sequence[str]  # globs in the tree
    package: str = ""
    suite: str = "bookworm"
    folder: str = ""
    needs: Sequence[str] = ()
    prepare: Sequence[str] = ()
    exclude: Sequence[str] = ()
    workload: Sequence[str] = ()  # sources beside the description, which are not probed
    cflags: Sequence[str] = ()
    libraries: Sequence[str] = ()
    builds: Sequence[str] = ("gcc -O2", "clang -O2")
    files: Sequence[str] = ()
    args: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.file.stem

    def beside(self, names: Sequence[str]) -> list[Path]:
        return [self.file.parent / name for name in names]


def _check_build(where: str, build: str) -> None:
    try:
        compiler, *_ = shlex.split(build)
    except ValueError:
        fail(where, "builds", f"'{build}' is not a compiler and its flags")
    check_choice(where, "builds", compiler, C_FAMILIES.values())


def load_program(name: str) -> Program:
    """Takes the name of a built-in program, or the path of a description."""
    built_in = {file.stem: file for file in sorted(BUILT_IN.glob("*.toml"))}
    file = built_in.get(name, Path(name).absolute())
    if not file.is_file():
        raise UsageError(f"--program: '{name}' is neither a file nor one of {', '.join(built_in)}")
    table, where = read_toml(file), str(file)
    check_shape(where, table, KEYS)
    check_present(where, table, "sources", *{"builds"} & table.keys())
    program = Program(file, **table)
    if bool(program.package) == bool(program.folder):
        fail(where, "package", "give either this or 'folder'")
    if program.folder and not (file.parent / program.folder).is_dir():
        fail(where, "folder", f"{file.parent / program.folder} is not a folder")
    check_choice(where, "suite", program.suite, SUITES)
    for build in program.builds:
        _check_build(where, build)
    for key, names in (("workload", program.workload), ("files", program.files)):
        for path in program.beside(names):
            if not path.is_file():
                fail(where, key, f"{path} is not a file")
    return program
