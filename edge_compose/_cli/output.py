"""What the commands print and write. A file's name may hold anything, so all of it is escaped."""

import logging
from pathlib import Path
from typing import TextIO

from ..shared import replacing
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
    replacing.write_whole(path, text.encode("utf-8", "replace"))
