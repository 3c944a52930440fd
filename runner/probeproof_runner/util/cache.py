"""The download and build cache, which concurrent runs can share."""

import errno
import fcntl
import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from . import inventory
from .errors import RunnerError
from .files import whole_directory
from .terminal import note

UNWRITABLE = (errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOTDIR, errno.ENOENT)


def cache_root() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME", ""))
    # The XDG specification says to ignore a relative path.
    return (base if base.is_absolute() else Path.home() / ".cache") / "probeproof"


def digest(*parts: str | bytes) -> str:
    """Returns a short name for the inputs that an entry was made from."""
    state = hashlib.sha256()
    for part in parts:
        state.update(hashlib.sha256(os.fsencode(part)).digest())
    return state.hexdigest()[:16]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Excludes other threads and processes from `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = open(path.with_name(f".{path.name}.lock"), "w")
    except OSError as error:
        if error.errno in UNWRITABLE and path.is_relative_to(cache_root()):
            raise RunnerError(f"cannot write to the cache {cache_root()}: {error.strerror}; set "
                              "XDG_CACHE_HOME to a folder that you can write to") from None
        raise
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """Returns the directory `name`, which `fill` populates if it is absent or damaged."""
    entry = cache_root() / name
    listing = entry.with_name(f".{entry.name}.inventory")
    if inventory.untouched(entry, listing):
        return entry
    with locked(entry):
        if inventory.untouched(entry, listing):
            return entry
        if entry.is_dir():
            found = inventory.take(entry)
            if not (damage := inventory.damage(found, listing)):
                inventory.save(found, listing)
                return entry
            note(f"making {entry} again: {damage}")
        with whole_directory(entry) as draft:
            fill(draft)
            inventory.save(inventory.take(draft), listing)
    return entry
