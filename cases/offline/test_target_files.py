"""A target's README and blacklist, as users save them."""

import gzip

import fake_kernel
import pytest

from probeproof_runner.distro.guests import ALL_GUESTS

README = fake_kernel.FOLDER / "README"
BLACKLIST = "0x0000000000001000-0x0000000000001010\tlisted\n0x2000-0x2010\tother [other]\n"
SAVED = {
    "as it is": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "byte order mark": lambda text: "\ufeff" + text,
    "spacing": lambda text: " " + text.replace(" ", "  ").replace("\t", " ").replace("\n", " \n\t"),
    "no last line end": lambda text: text.rstrip(),
}
# An argument that needs each phrase.
FEATURES = {"\\imm-value": "n=\\5", "[u]": "n=+u0(%di):u8",
            "symstr": "n=%di:symstr", "char, ": "n=%di:char", "<array-size>": "n=+0(%di):u8[2]"}


@pytest.fixture
def kernel():
    return ["-k", fake_kernel.vmlinux()]


def save(folder, text):
    (folder / "saved").write_bytes(text.encode())
    return folder / "saved"


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms(pp, kernel, tmp_path, form):
    readme = save(tmp_path, SAVED[form](README.read_text()))
    spec = " ".join(["typed", *(argument.removeprefix("n=") for argument in FEATURES.values())])
    assert pp.definitions(kernel, spec, "--tracefs-readme", readme)
    blacklist = save(tmp_path, SAVED[form](BLACKLIST))
    assert pp.refusal(kernel, "listed", "--blacklist", blacklist)["reason"] == "blacklisted"


@pytest.mark.parametrize("phrase", FEATURES)
def test_feature_that_the_readme_lacks(pp, kernel, tmp_path, phrase):
    readme = save(tmp_path, README.read_text().replace(phrase, ""))
    refusal = pp.refusal(kernel, f"typed {FEATURES[phrase]}", "--tracefs-readme", readme)
    assert refusal["reason"] == "kernel-feature"


@pytest.mark.parametrize("symbol", ["readme_msg", "unnamed"])
def test_readme_inside_the_image_yields_to_a_file(pp, kernel, symbol):
    old = ["-k", fake_kernel.vmlinux(flags=f"-DREADME={symbol}")]
    assert pp.definitions(kernel, "typed n=\\5")
    assert pp.refusal(old, "typed n=\\5")["reason"] == "kernel-feature"
    assert pp.definitions(old, "typed n=\\5", "--tracefs-readme", README)


@pytest.mark.parametrize("option", ["--tracefs-readme", "--blacklist", "--btf"])
def test_file_of_the_wrong_kind(pp, kernel, tmp_path, option):
    for path in (fake_kernel.vmlinux(), fake_kernel.kallsyms(kernel[1], tmp_path), tmp_path,
                 tmp_path / "missing"):
        assert str(path) in pp.refusal(kernel, "typed", option, path, code=3)["message"]


def test_damaged_blacklist_line_is_named(pp, kernel, tmp_path):
    blacklist = save(tmp_path, BLACKLIST + "\r\n0x3000-")
    assert "line 4" in pp.refusal(kernel, "typed", "--blacklist", blacklist, code=3)["message"]


def test_the_usual_spellings_of_an_architecture(pp):
    spellings = {arch: guest.spellings for arch, guest in ALL_GUESTS.items()}
    assert {"amd64", "arm64", "armhf", "ppc64el", "i686"} <= {
        word for others in spellings.values() for word in others.split()}
    for name, others in spellings.items():
        expected = pp("regs", "--arch", name).stdout
        for spelling in [*others.split(), name.upper()]:
            assert pp("regs", "--arch", spelling).stdout == expected
    assert "x86_64, i386" in pp("regs", "--arch", "x86", code=2).stderr


def target_options(option, kernel):
    return ["--arch", "x86_64"] if option == "--kallsyms" else kernel


@pytest.mark.parametrize("option", ["--kallsyms", "--tracefs-readme", "--blacklist"])
@pytest.mark.parametrize("encode, way_out", [
    (lambda text: gzip.compress(text.encode()), "decompress it"),
    (lambda text: text.encode("utf-16"), "iconv -f UTF-16")], ids=["gzip", "utf-16"])
def test_an_encoded_file_is_told_how_to_decode(pp, kernel, tmp_path, option, encode, way_out):
    (tmp_path / "saved").write_bytes(encode("1000 T typed\n"))
    error = pp.refusal(target_options(option, kernel), "typed", option, tmp_path / "saved", code=3)
    assert way_out in error["message"]


def test_files_that_are_mistaken_for_kallsyms(pp, kernel, tmp_path):
    stub = save(tmp_path, "ffffffffffffffff B The real System.map is in the "
                          "linux-image-<version>-dbg package\n")
    for path, cause in (stub, "Debian's stub"), (kernel[1], "an ELF file"):
        error = pp.refusal(["--arch", "x86_64", "--kallsyms", path], "typed", code=3)
        assert cause in error["message"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_a_boot_image_is_told_from_a_vmlinux(pp, tmp_path, pack):
    (tmp_path / "vmlinuz").write_bytes(pack(b"MZ" + bytes(4096)))
    message = pp.refusal(["-k", tmp_path / "vmlinuz"], "typed", code=3)["message"]
    assert "boot image" in message and "kallsyms" in message


def test_files_that_allow_no_check_give_a_caution(pp, kernel, tmp_path):
    def cautions(*target):
        return [each["code"] for each in pp.resolve(target, "typed")["cautions"]]

    for slide, expected in (0x1000, []), (None, ["unchecked"]):
        kallsyms = fake_kernel.kallsyms(kernel[1], tmp_path, slide)
        assert cautions("--arch", "x86_64", "--kallsyms", kallsyms) == expected
    assert cautions(*kernel, "--blacklist", save(tmp_path, BLACKLIST)) == []
    assert cautions(*kernel, "--blacklist", save(tmp_path, "")) == ["unchecked"]
