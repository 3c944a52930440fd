"""A run's temporary files, which lie in the cache so that it writes nowhere else."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .cache import cache_root, locked


@contextmanager
def _owned(folder: Path) -> Iterator[None]:
    """Removes the folder at the end. Raises BlockingIOError if a living run owns it."""
    with open(folder / "owner", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def scratch_in_cache() -> Iterator[None]:
    """Sets TMPDIR for the rest of this process, and removes what killed runs have left."""
    home = cache_root() / "scratch"
    with ExitStack() as stack:
        with locked(home):
            home.mkdir(exist_ok=True)
            for other in home.iterdir():
                with suppress(BlockingIOError, FileNotFoundError), _owned(other):
                    pass
            own = tempfile.mkdtemp(prefix="", dir=home)
            stack.enter_context(_owned(Path(own)))
        os.environ["TMPDIR"] = tempfile.tempdir = own
        yield
