"""Making a folder appear whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from edge_compose.shared.errors import BundleError
from edge_compose.shared.replacing import replace

from .manifest import NAME, read_manifest


@contextmanager
def locked(target: Path) -> Iterator[None]:
    """Wait for other builds of `target`. File errors inside the block become BundleErrors."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_beside(target, "lock")):
            yield
    except OSError as error:
        raise BundleError(
            f"Cannot build {target}: {error.strerror or error}. Choose a writable folder with "
            "free space."
        ) from error


@contextmanager
def scratch_folder(target: Path) -> Iterator[Path]:
    """An empty folder beside `target`, for the time of the block. Hold the lock."""
    folder = _beside(target, "partial")
    shutil.rmtree(folder, ignore_errors=True)  # of a build that was killed
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `target` if the block succeeds. Hold the lock."""
    with scratch_folder(target) as staging:
        yield staging
        for path in staging.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        replace(staging, target)


def check_replaceable(target: Path) -> None:
    """Only a bundle or an empty folder may be replaced: anything else is somebody's work."""
    if not target.exists():
        return
    try:
        own = {NAME, *read_manifest(target)["files"].keys()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        own = set()
    if not target.is_dir() or any(path.name not in own for path in target.iterdir()):
        raise BundleError(
            f"{target} exists and holds something other than a bundle. Choose a new folder."
        )


def _beside(target: Path, purpose: str) -> Path:
    return target.with_name(f".{target.name}.{purpose}")
