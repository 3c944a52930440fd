"""The manual against the command: its examples, links and options."""

import re

import manual
import pytest


def offline_examples(page):
    shown = manual.examples(page)
    # Examples that boot a guest are run by the live cases.
    if any(command.startswith("probeproof try") for command, _ in shown):
        return []
    return [example for example in shown if not manual.needs_kernel(example[0])]


WITH_EXAMPLES = [page for page in manual.PAGES if offline_examples(page)]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_examples(page, tmp_path):
    manual.check(offline_examples(page), tmp_path)


def test_no_example_is_overlooked():
    assert {"guide.md", "commands.md", "calls.md"} <= {page.name for page in WITH_EXAMPLES}
    for page in manual.PAGES:
        prompts = re.findall(r"^ *\$ (.*)", page.read_text(), re.M)
        assert prompts == [command for command, _ in manual.examples(page)], page


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_resolve():
    links = [(page, link) for page in manual.PAGES
             for link in re.findall(r"\]\(([\w./#-]+)\)", page.read_text())]
    assert links
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name}: {link}"
        assert not anchor or anchor in anchors(target), f"{page.name}: {link}"


def options(text):
    text = re.sub(r"--\[no-\]([\w-]+)", r"--\1 --no-\1", text)
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]*|-[a-zA-Z]\b)", text))


def test_every_option_is_described(pp):
    described = options("".join(page.read_text() for page in manual.PAGES))
    commands = re.findall(r"^  (\w+)  +[A-Z]", pp("--help").stdout, re.M)
    assert "probe" in commands
    missing = {command: options(pp(command, "--help").stdout) - described for command in commands}
    assert {command: names for command, names in missing.items() if names} == {}
