"""Rewrites docs/results.md, and the README's headline figures, from the outputs of the runs."""

import argparse
import re
import sys
import textwrap
import time
from pathlib import Path

from sections import SOURCES, Source

from probeproof_runner.util import paths
from probeproof_runner.util.errors import RunnerError
from probeproof_runner.util.files import whole_file

WIDTH = 104
INTRODUCTION = """# Results

`make results` writes this page, and the quoted headlines into the README, from the outputs that the
runs below leave under `build/`. A section stays as it is until its run is made again."""


def wrap(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(text, WIDTH, initial_indent=first, subsequent_indent=rest,
                         break_on_hyphens=False, break_long_words=False)


def split_sections(page: str) -> dict[str, str]:
    _, *parts = re.split(r"^## (.*)\n", page, flags=re.M)
    return {title: text.strip() for title, text in zip(parts[::2], parts[1::2])}


def measure(source: Source, build: Path) -> str | None:
    """Returns the section's text, or None unless a run has ended since its stamp was made."""
    output, stamp = build / source.output, build / f"{source.target}.stamp"
    if not (output.exists() and stamp.exists()):
        return None
    started, ended = stamp.stat().st_mtime, output.stat().st_mtime
    if ended < started:
        return None
    commit, _, machine = stamp.read_text().strip().partition("\n")
    figures = source.read(output)
    day = time.strftime("%Y-%m-%d", time.gmtime(ended))
    return "\n\n".join([
        *[wrap(figures.headline, "> ", "> ")] * bool(figures.headline),
        wrap(f"From `make {source.target}` at commit {commit}, on {day}, with {machine}. "
             f"{source.method}"),
        *(block if block.startswith(("|", "- ")) else wrap(block) for block in figures.blocks)])


def with_headlines(readme: str, sections: dict[str, str]) -> str:
    """Replaces the first list under the README's "Results"."""
    headlines = (" ".join(re.findall(r"^> (.*)", text, re.M)) for text in sections.values())
    items = "".join(wrap(headline, "- ", "  ") + "\n" for headline in headlines if headline)
    found = re.search(r"^## Results\n(?:(?!## |- ).*\n)*((?:(?:- |  ).*\n)+)", readme, re.M)
    if not found:
        raise RunnerError("README.md has no list under '## Results'")
    return readme[:found.start(1)] + items + readme[found.end(1):]


def update(root: Path, build: Path) -> None:
    page, readme = root / "docs" / "results.md", root / "README.md"
    old, sections = split_sections(page.read_text()), {}
    for source in SOURCES:
        new = measure(source, build)
        print(f"{source.title}: " + (f"from {build / source.output}" if new else
                                     f"kept, as `make {source.target}` has left no output"))
        if text := new or old.get(source.title):
            sections[source.title] = text
    texts = {page: "\n\n".join([INTRODUCTION, *(f"## {title}\n\n{text}"
                                                for title, text in sections.items())]) + "\n",
             readme: with_headlines(readme.read_text(), sections)}
    for path, text in texts.items():
        with whole_file(path) as draft:
            draft.write_text(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--build", type=Path, default=paths.ROOT / "build",
                        help="where the runs left their outputs")
    parser.add_argument("--root", type=Path, default=paths.ROOT, help="the tree to rewrite")
    options = parser.parse_args()
    try:
        update(options.root, options.build)
    except (RunnerError, OSError) as error:
        print(f"results: {error}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
