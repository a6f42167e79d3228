"""Putting a new file or folder in the place of one that a process may have mapped."""

import os
import shutil
import tempfile
from pathlib import Path


def replace(new: Path, target: Path) -> None:
    """The old files are unlinked, never overwritten. If this fails, they are put back."""
    if not target.exists() or (target.is_file() and os.name != "nt"):
        new.replace(target)
        return
    # Windows deletes no mapped file. What stays here goes with a later call.
    attic = target.with_name(f".{target.name}.replaced")
    attic.mkdir(exist_ok=True)
    older = Path(tempfile.mkdtemp(dir=attic), target.name)
    try:
        _move(target, older)
        new.rename(target)
    finally:
        if new.exists() and older.exists():
            _move(older, target)
        shutil.rmtree(attic, ignore_errors=True)


def _move(source: Path, place: Path) -> None:
    try:
        if not place.exists():
            source.rename(place)
            return
    except PermissionError:  # Windows renames a mapped file, but not the folder around it
        if not source.is_dir():
            raise
    place.mkdir(exist_ok=True)
    for path in list(source.iterdir()):
        _move(path, place / path.name)
    source.rmdir()
