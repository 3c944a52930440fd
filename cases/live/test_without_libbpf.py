"""`make LIBBPF=no`. It boots nothing, but is too slow for the offline cases."""

import shutil
import subprocess

from probeproof_runner.util import paths
from probeproof_runner.util.process import output


def test_all_but_bpf_run_works(probeproof, tmp_path):
    # From the objects of the usual build, so that this also shows that the switch rebuilds enough.
    if (probeproof.parent / "obj").is_dir():
        shutil.copytree(probeproof.parent / "obj", tmp_path / "obj")
    command = tmp_path / "probeproof"
    output(["env", "MAKEFLAGS=", "make", "LIBBPF=no", f"BUILD={tmp_path}", "CFLAGS=-O0", command],
           cwd=paths.ROOT)
    assert "libbpf" not in output(["readelf", "--dynamic", command])

    source = paths.FIXTURES / "bpf" / "basic.bpf.c"
    output([command, "bpf", "compile", source, "-o", tmp_path / "basic.o"])
    assert "struct main_values" in output([command, "bpf", "header", "-x", command, "main"])
    done = subprocess.run([command, "bpf", "run", source], capture_output=True, text=True)
    assert done.returncode == 3 and "needs libbpf" in done.stderr
