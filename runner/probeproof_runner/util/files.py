"""Writes files and directories so that each is whole or absent, whatever ends the run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.partial")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a file to write, which replaces `path` if the block succeeds."""
    draft = _draft_of(path)
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        # The OSError of a failed write has no filename.
        error.filename = error.filename or os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def whole_directory(path: Path) -> Iterator[Path]:
    """Removes `path`, and yields a directory that takes its place if the block succeeds."""
    draft = _draft_of(path)
    shutil.rmtree(draft, ignore_errors=True)
    if path.is_dir():
        shutil.rmtree(path.rename(draft))
    draft.mkdir(parents=True)
    try:
        yield draft
        draft.rename(path)
    except OSError as error:
        error.filename = error.filename or os.fspath(path)
        raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
