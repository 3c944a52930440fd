"""The ways in which a program's debug information can be stored."""

import contextlib
import http.server
import shutil
import threading

import binutils
import offline

from probeproof_runner.host import toolchain
from probeproof_runner.util import process

SOURCE = "files/program.c"


def objcopy(*args, arch="x86_64"):
    offline.tool(arch, "objcopy", *args)


def split(whole, folder, arch="x86_64", link=True):
    """Returns a stripped copy of `whole` and its debug file, both in `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    program, debug = folder / "prog", folder / "prog.debug"
    objcopy("--only-keep-debug", whole, debug, arch=arch)
    objcopy("--strip-all", *([f"--add-gnu-debuglink={debug}"] if link else []), whole, program,
            arch=arch)
    return program, debug


def share_with_dwz(whole, folder, *flags):
    program, twin, shared = folder / "prog", folder / "twin", folder / "shared.debug"
    shutil.copy(whole, program)
    shutil.copy(whole, twin)
    process.output(["dwz", "-m", shared, *flags, program, twin])
    return program, shared


def build_split(folder, arch, cc, flags):
    """Builds in `folder` a program of two units, and returns it."""
    folder.mkdir()
    (folder / "other.c").write_text("int other(int a) { return a + 1; }\n")
    compiler = toolchain.compiler(offline.ABIS[arch], cc)
    process.output([*compiler, "-O2", *flags, "-c", "other.c", offline.FIXTURES / SOURCE], folder)
    process.output([*compiler, "other.o", "program.o", "-o", "prog"], folder)
    return folder / "prog"


@contextlib.contextmanager
def debuginfod(files):
    """Serves files by their build IDs on loopback. Gives the URL and the list of requests."""
    paths = {f"/buildid/{binutils.build_id(file)}/debuginfo": file for file in files}
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            body = paths[self.path].read_bytes() if self.path in paths else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
