"""A signed Debian archive of made-up kernels, served on the loopback interface."""

import hashlib
from http.server import BaseHTTPRequestHandler, HTTPServer

from probeproof_runner.util.process import output

SUITE = "/dists/bookworm"
INDEX = "main/binary-arm64/Packages"


def gpg(home, *arguments, given=b""):
    return output(["gpg", "--batch", "--quiet", "--homedir", home, "--passphrase=", *arguments],
                  given=given)


def _package(folder, name, version, files, depends=""):
    """Returns the package's path on the mirror, its content and its entry in the index."""
    control = (f"Package: {name}\nVersion: {version}\nArchitecture: arm64\nMaintainer: none\n"
               f"Description: made up\n{f'Depends: {depends}' * bool(depends)}").rstrip() + "\n"
    root = folder / f"{name}_{version}"
    for path, text in {"DEBIAN/control": control, **files}.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    (root / "DEBIAN").chmod(0o755)
    output(["dpkg-deb", "-Znone", "--build", root, folder / "made.deb"])
    data, path = (folder / "made.deb").read_bytes(), f"pool/{root.name}_arm64.deb"
    return f"/{path}", data, (f"{control}Filename: {path}\nSize: {len(data)}\n"
                              f"SHA256: {hashlib.sha256(data).hexdigest()}\n")


def archive(folder, home, version, split=False):
    """Returns each file of an archive by its path. Every file in a package holds its own name."""
    image = f"linux-image-{version}-arm64"
    packages = [
        _package(folder, "linux-image-arm64", version, {}, depends=f"{image} (= {version})"),
        _package(folder, f"{image}-dbg", version, {
            "debug/lib/modules/1/vmlinux" if split else "debug/boot/vmlinux-1": "vmlinux",
            "debug/a.ko": "a", "debug/b.ko": "b"})]
    module = {"usr/lib/modules/1/a.ko": "module"}
    if split:
        parts = {f"linux-binary-{version}-arm64": {"usr/lib/modules/1/vmlinuz": f"image {version}"},
                 f"linux-modules-{version}-arm64": module}
        packages += [_package(folder, image, version, {},
                              depends=", ".join(f"{name} (= {version})" for name in parts)),
                     *(_package(folder, name, version, files) for name, files in parts.items())]
    else:
        packages.append(_package(folder, image, version,
                                 {"boot/vmlinuz-1": f"image {version}", **module}))
    index = "\n".join(entry for _, _, entry in packages).encode()
    release = ("Codename: bookworm\nArchitectures: arm64\nComponents: main\n"
               "Date: Sat, 01 Jan 2022 00:00:00 UTC\n"
               f"SHA256:\n {hashlib.sha256(index).hexdigest()} {len(index)} {INDEX}\n")
    return {f"{SUITE}/InRelease": gpg(home, "--clearsign", given=release.encode()).encode(),
            f"{SUITE}/{INDEX}": index, **{path: data for path, data, _ in packages}}


class Mirror(HTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = dict(files)
        self.requests = []
        self.cut = None  # the connection drops halfway through each file whose path ends so

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        mirror = self.server
        mirror.requests.append(self.path)
        if (data := mirror.files.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data[:len(data) // 2] if mirror.cut and self.path.endswith(mirror.cut)
                         else data)

    def log_message(self, *_):
        pass
