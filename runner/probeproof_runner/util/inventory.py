"""A list of each cache entry's files, used to detect damage.

As in git's index, a file that has its recorded size and time is not read again.
"""

import json
import os
import zlib
from pathlib import Path

from .files import whole_file

Inventory = dict[str, list[int]]  # each file's size, time and checksum, by its relative path


def _stamp(file: Path) -> list[int]:
    status = file.lstat()
    return [status.st_size, status.st_mtime_ns]


def _checksum(file: Path) -> int:
    if file.is_symlink():
        return zlib.crc32(os.readlink(bytes(file)))
    checksum = 0
    with open(file, "rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def take(folder: Path) -> Inventory:
    return {str(file.relative_to(folder)): [*_stamp(file), _checksum(file)]
            for file in folder.rglob("*") if file.is_symlink() or file.is_file()}


def save(inventory: Inventory, path: Path) -> None:
    with whole_file(path) as draft:
        draft.write_text(json.dumps(inventory))


def untouched(folder: Path, path: Path) -> bool:
    """Says whether every file in the inventory at `path` still has its size and time."""
    try:
        return folder.is_dir() and all(_stamp(folder / name) == facts[:2]
                                       for name, facts in json.loads(path.read_bytes()).items())
    except (OSError, ValueError):
        return False


def damage(found: Inventory, path: Path) -> str:
    """Says how the files that were found differ from the inventory at `path`, or returns ""."""
    try:
        recorded = json.loads(path.read_bytes())
    except FileNotFoundError:
        # Only the inventory is gone, or the entry was copied here without it.
        return "" if found else "it is empty"
    except ValueError:
        return f"{path.name} is unreadable"
    for name, (size, _, checksum) in recorded.items():
        if name not in found:
            return f"{name} is missing"
        if found[name][::2] != [size, checksum]:
            return f"{name} has changed"
    return ""
