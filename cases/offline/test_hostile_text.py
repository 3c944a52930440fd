"""Text in a spec, symbol, path or source line stays text in every output."""

import re

import pytest

import damage
import fake_kernel
from test_damage import survives

# Each is as long as "hostile_name", which it replaces in a built file.
NAMES = [b"a\np:x/y z+00", b'a";evil=1;"b', b"a#b;c d'e\\fg", b"a\x1b[2J\xc2\x9b\r\x07bcd",
         b"*/evil=1;/*a"]


@pytest.fixture(params=NAMES)
def renamed(request, build, tmp_path):
    """Builds a file whose function, variables, type and source all have the name."""
    def make(flags):
        data = build("damage/hostile_name.c", flags=f"-O1 -g {flags}").read_bytes()
        assert len(request.param) == len(b"hostile_name")
        (tmp_path / "file").write_bytes(data.replace(b"hostile_name", request.param))
        return tmp_path / "file"
    return make


def code_of(header):
    """Returns what a C compiler reads outside strings and comments."""
    return re.sub(rb'"(?:[^"\\\n]|\\.)*"|/\*.*?\*/', b"", header, flags=re.S)


@pytest.mark.parametrize("option, flags", [("-x", ""), ("-m", "-c -fno-pie"),
                                           ("-k", "-fno-pie -no-pie")])
def test_names_in_a_file(renamed, option, flags):
    target = [option, renamed(flags)]
    code, lines, _ = survives("probe", *target, "-D", "*_function $vars")
    assert code == (0 if option == "-x" else 1) and lines.count(b"\n") == 1 - code
    assert not re.search(rb"[\"';]", lines)
    code, header, _ = survives("bpf", "header", *target, "e=*_function $vars")
    assert code == 0 and not re.search(rb"evil=|p:x|a#b", code_of(header))
    for words in (["-F"], ["-V", "*_function", "--externs", "--range"], ["-L", "*_function"],
                  ["-v", "-D", "*_function missing"], ["--json", "-F"]):
        _, *streams = survives("probe", *target, *words)
        assert not re.search(rb"^p:x/y", b"\n".join(streams), re.M)


@pytest.mark.parametrize("command", [["calls"], ["calls", "--dot"], ["annotate"]])
def test_names_in_disassembly(renamed, command):
    code, text, _ = survives(*command, "-x", renamed(""), "main")
    assert code == 0 and b"_function" in text and not re.search(rb"^p:x/y", text, re.M)


@pytest.mark.parametrize("name", [b"a#b", b"a;b", b'a"b', b"a\x1b[2Jb"])
def test_names_in_kallsyms(tmp_path, name):
    (tmp_path / "kallsyms").write_bytes(b"1000 t first_%s\n2000 t second\t[%s]\n" % (name, name))
    for spec in ("first*", "second"):
        assert survives("probe", "--arch", "arm", "--kallsyms", tmp_path / "kallsyms", "-D",
                        spec)[0] == 1


@pytest.mark.parametrize("spec", ["plain{}", "e{}=plain", "g{}:e=plain", "plain n{}=first",
                                  "plain first:u8{}", "plain %di{}", "plain @counter{}"])
@pytest.mark.parametrize("text", ["\n-:probe/other", "#", ";x", '"', "\x1b[2J"])
def test_text_in_a_spec_is_refused(build, spec, text):
    assert survives("probe", "-x", build(damage.SUBJECT), "-D", spec.format(text))[0] in (1, 2)


@pytest.mark.parametrize("text", ["a\nb", "a#b", "a\x1b[2Jb", "a b"])
def test_string_constant_cannot_end_its_argument(text):
    assert survives("probe", "-k", fake_kernel.vmlinux(), "-D", f'typed s=\\"{text}"')[0] in (1, 2)


@pytest.mark.parametrize("text", ["a;b", "a'b", "a}b"])
def test_bootconfig_value_stays_quoted(text):
    code, lines, _ = survives("probe", "-k", fake_kernel.vmlinux(), "--bootconfig", "-D",
                              f'typed s=\\"{text}"')
    assert code in (1, 2) or re.fullmatch(rb"[\w.]+ \+?= ('[^'\n]*'|\"[^\"\n]*\")\n", lines)
