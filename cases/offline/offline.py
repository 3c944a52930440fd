"""Running the command, and building subjects for any ABI."""

import json
import os
import shlex
import subprocess

from probeproof_runner.distro.guests import ALL_GUESTS
from probeproof_runner.host import languages, toolchain
from probeproof_runner.util import cache, paths, process

FIXTURES = paths.FIXTURES
BUILT = paths.ROOT / "build" / "fixtures"

ABIS = ALL_GUESTS


class Command:
    def __call__(self, *args, code=0, env=None, **options):
        """Runs the command and checks its exit code (any, for None); returns the process."""
        environment = {**os.environ, "DEBUGINFOD_URLS": "", **(env or {})}
        command = [paths.probeproof(), *(str(arg) for arg in args)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True,
                              errors="surrogateescape", timeout=300, **options)
        expected = (0, 1, 2, 3) if code is None else (code,)
        assert done.returncode in expected, f"{process.quote(command)}\n{done.stderr}"
        return done

    def json(self, command, *args, **options):
        """Returns what a command that succeeds prints with --json."""
        return json.loads(self(command, "--json", *args, **options).stdout)

    def error(self, command, *args, code=1, **options):
        """Returns the `reason` and `message` of a command that fails, with nothing on stdout."""
        done = self(command, "--json", *args, code=code, **options)
        assert done.stdout == ""
        return json.loads(done.stderr)["error"]

    # `subject` is a program's path, or the options that name another target: ["-k", vmlinux].

    def definitions(self, subject, spec, *args):
        """Returns the lines that `probe -D` prints."""
        return self("probe", *_target(subject), *args, "-D", spec).stdout.splitlines()

    def resolve(self, subject, spec, *args):
        """Returns the spec's `events`, `omitted` and `notes`."""
        return self.json("probe", *_target(subject), *args, "-D", spec)["specs"][0]

    def sites(self, subject, spec, *args):
        """Returns the sites of all of the spec's events."""
        events = self.resolve(subject, spec, *args)["events"]
        return [site for event in events for site in event["sites"]]

    def cautions(self, subject, spec, *args):
        """Returns the codes of the spec's cautions."""
        return [caution["code"] for caution in self.resolve(subject, spec, *args)["cautions"]]

    def refusal(self, subject, spec, *args, code=1):
        """Returns the `reason` and `message` with which the spec is refused."""
        return self.error("probe", *_target(subject), *args, "-D", spec, code=code)


def _target(subject):
    return subject if isinstance(subject, (list, tuple)) else ["-x", subject]


def cached(name, inputs, fill):
    """Returns a directory that `fill(directory)` populates once for these strings or bytes.

    It is filled in place, since DWARF records paths. Tests must not change what it holds.
    """
    entry = BUILT / f"{name}-{cache.digest(*inputs)}"
    with cache.locked(entry):
        if not (entry / ".done").exists():
            entry.mkdir(exist_ok=True)
            fill(entry)
            (entry / ".done").touch()
    return entry


def build(*sources, arch="x86_64", cc="gcc", flags="-O2 -g", name=None):
    """Compiles and links sources (absolute, or under fixtures/); returns the cached output.

    `cc` is gcc, g++, clang or clang++. `flags`, a string or a list, follow the sources and so
    override the ABI's own. The output is called `name`, by default after the first source.
    """
    files = [FIXTURES / source for source in sources]
    name = name or files[0].stem
    words = shlex.split(flags) if isinstance(flags, str) else [str(flag) for flag in flags]
    command = [*toolchain.compiler(ABIS[arch], cc), *map(str, files), *words, "-o", name]
    included = sorted({path for file in files for pattern in ("*.h", "*.lds", "*.map", "*.inc")
                       for path in file.parent.glob(pattern)})
    inputs = [toolchain.version(command[0]), *command,
              *(path.read_bytes() for path in files + included)]
    return cached(f"{name}-{arch}", inputs, lambda entry: process.output(command, entry)) / name


def build_go(*sources, goarch="amd64", flags=()):
    """Builds Go sources under fixtures/; returns the cached program, which has no path to them."""
    files = [FIXTURES / source for source in sources]
    name = files[0].stem
    command = ["env", f"GOARCH={goarch}", "CGO_ENABLED=0", f"GOCACHE={cache.cache_root() / 'go'}",
               languages.program("go"), "build", "-trimpath", *flags, "-o", name, *files]
    inputs = [languages.version("go"), *flags, *(path.read_bytes() for path in files)]
    return cached(f"{name}-{goarch}", inputs, lambda entry: process.output(command, entry)) / name


def library_user(source):
    """Builds a program (absolute, or under cases/library) against the shared library."""
    library = paths.probeproof().with_name("libprobeproof.so.0")
    source, headers = paths.ROOT / "cases" / "library" / source, paths.ROOT / "core" / "include"
    command = ["gcc", "-Wall", "-Wextra", "-Werror", f"-I{headers}", str(source), str(library),
               f"-Wl,-rpath,{library.parent}", "-o", "program"]
    inputs = [*command, *(path.read_bytes() for path in (source, *sorted(headers.rglob("*.h"))))]
    return cached(source.stem, inputs, lambda entry: process.output(command, entry)) / "program"


def binutil(arch, name):
    return toolchain.cross_tool(ABIS[arch], name)


def objdump_options(arch):
    """Returns what `calls` needs where the ABI's objdump is in the cache, and not installed."""
    return ["--objdump", path] if os.path.isabs(path := binutil(arch, "objdump")) else []


def tool(arch, name, *args):
    """Returns the output of one of the ABI's binutils: `tool("arm", "nm", prog)`."""
    return process.output([binutil(arch, name), *map(str, args)])


def line_of(source, marker):
    """Returns the number of the one line of a fixture that holds `marker`."""
    lines = (FIXTURES / source).read_text().splitlines()
    [number] = [number for number, line in enumerate(lines, 1) if marker in line]
    return number


def shared_object(compiler, tmp_path, **files):
    for name, text in files.items():
        (tmp_path / name.replace("_", ".")).write_text(text)
    subprocess.run([compiler, "-O2", "-g", "-shared", "-fPIC", "main.c", "-o", "main.so"],
                   cwd=tmp_path, check=True)
    return tmp_path / "main.so"
