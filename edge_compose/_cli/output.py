"""What the commands print and write. A file's name may hold anything, so all of it is escaped."""

import logging
import os
import shutil
from pathlib import Path
from typing import TextIO

from ..shared.errors import EdgeComposeError
from ..shared.printable import printable


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record).rstrip())


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(handlers=[handler])


def say(*lines: object, file: TextIO | None = None) -> None:
    for line in lines:
        print(printable(line), file=file, flush=True)


def write_whole(path: Path, text: str) -> None:
    """An old file stays unless all of the new one was written."""
    data = text.encode("utf-8", "replace")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device
            path.write_bytes(data)
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise EdgeComposeError(
            f"Cannot write {path}: {error.strerror}. Check the free space and the permissions."
        ) from error


def _replace(path: Path, data: bytes) -> None:
    staged = path.with_name(f".edge-compose.{os.getpid()}.tmp")
    try:
        with staged.open("wb") as stream:
            if path.exists():
                shutil.copymode(path, staged)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
