"""Files and folders that last for one step. What a killed process leaves, the next one removes."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import native

_NAME = ".edge-compose.{}.tmp"


@contextmanager
def scratch_path(folder: Path) -> Iterator[Path]:
    """A hidden name in `folder` that is not yet taken. Whatever gets it goes with the block."""
    for left in list(folder.glob(_NAME.format("*"))):
        _remove(left, native.Claim(left, is_new=False))
    path = folder / _NAME.format(os.urandom(16).hex())
    claim = native.Claim(path, is_new=True)
    try:
        yield path
    finally:
        _remove(path, claim)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """For its owner alone. By default it is among the system's temporary files."""
    with scratch_path(parent or Path(tempfile.gettempdir())) as folder:
        folder.mkdir(0o700)
        yield folder


def _remove(path: Path, claim: native.Claim) -> None:
    if claim.is_held():
        shutil.rmtree(path, ignore_errors=True)  # the claim removes only a file
    claim.end()
