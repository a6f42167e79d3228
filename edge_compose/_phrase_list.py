"""A list or a column of phrases, as editors and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ._errors import InputError
from ._mail.charsets import decode
from ._mail.files import lines, plain_chunks
from ._mail.sources import access_fault

_TABLE_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 200
_USUAL_HEADER = re.compile(
    r"(?:\w+[ _])?(?:name|phrase|term|entry|entrie|product|title|text|word|reply|contact|item)s?"
    r"|id|sku|e-?mail|description|glossary|value",
    re.IGNORECASE,
)

_Row = tuple[int, list[str]]
"""The number of its last line, and its cells."""


def read_phrases(path: Path, column: str | None, has_header: bool | None) -> Iterator[str]:
    """`column` is a header or a number from 1. With one, any file is read as a table."""
    try:
        with path.open("rb") as stream:
            text = _decoded(path, lines(plain_chunks(stream)))
            if column is None and path.suffix.lower() not in _TABLE_SUFFIXES:
                yield from islice(filter(str.strip, text), 1 if has_header else 0, None)
            else:
                yield from _cells(path, _rows(path, text), column, has_header)
        return
    except OSError as error:
        fault = access_fault(error)
    raise InputError(f"Cannot read {path}: {fault.reason}.")


def _decoded(path: Path, raw: Iterable[bytes]) -> Iterator[str]:
    for line in raw:
        if b"\0" in line or line.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\x1f\x8b")):
            raise InputError(f"{path} is not plain text. Save it as text or CSV.")
        if re.fullmatch(rb"```\w*", line):  # around a table that was pasted from a page
            line = b""
        # DOS programs end a file with Ctrl-Z.
        yield (line.decode() if line.isascii() else decode(line)).strip("\ufeff\x1a")


def _rows(path: Path, text: Iterator[str]) -> Iterator[_Row]:
    sample = list(islice(text, _SAMPLE_LINES))
    if hint := re.fullmatch(r'"?sep=(.)"?', sample[0]):
        delimiter, sample[0] = hint[1], ""
    else:
        delimiter = max(_DELIMITERS, key=lambda one: _evenness(sample, one))
        # A single column may hold bare commas. No text holds this character.
        delimiter = delimiter if _evenness(sample, delimiter) > 0.5 else "\x1f"
    source = (f"{line}\n" for line in chain(sample, text))
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=False)
    start = 0
    try:
        for cells in reader:
            # A quote that is never closed swallows the rest of the file.
            if reader.line_num > start + 1 and cells[-1].endswith("\n\n"):
                raise csv.Error
            start = reader.line_num
            if any(cell.strip() for cell in cells):
                yield start, [cell.strip() for cell in cells]
    except csv.Error:
        raise InputError(
            f"{path} has a quotation mark on line {start + 1} that is never closed. Close it."
        ) from None


def _evenness(sample: list[str], delimiter: str) -> float:
    """The share of rows that the delimiter cuts into the same number of cells."""
    try:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(cells) for cells in rows if "".join(cells).strip())
    except csv.Error:
        return 0
    return max((n for width, n in widths.items() if width > 1), default=0) / (widths.total() or 1)


def _cells(
    path: Path, rows: Iterator[_Row], column: str | None, has_header: bool | None
) -> Iterator[str]:
    top = list(islice(rows, _SAMPLE_LINES))
    if not top:
        return
    index, first = _find_column(path, [cells for _, cells in top], column, has_header)
    header = top[first - 1][1] if first else None
    for line, cells in chain(top[first:], rows):
        if header and len(header) > 1 and any(cells[len(header) :]):
            raise InputError(
                f"Line {line} of {path} has more cells than the header. Put quotation marks "
                "around a cell that holds the separator."
            )
        if index < len(cells) and cells != header:
            yield cells[index]


def _find_column(
    path: Path, top: list[list[str]], column: str | None, has_header: bool | None
) -> tuple[int, int]:
    """Its index, and its first row of data. Rows above a header are titles."""
    if column is not None and not column.isdecimal():
        for row, cells in enumerate(top):
            names = [_comparable(cell) for cell in cells]
            if _comparable(column) in names:
                return names.index(_comparable(column)), row + 1
        raise InputError(f"{path} has no column {column!r}. Give a header, or a number from 1.")

    filled = sorted({at for cells in top for at, cell in enumerate(cells) if cell})
    if column is None and len(filled) > 1:
        raise InputError(
            f"{path} has {len(filled)} columns. Choose one with --column, by header or number."
        )
    index = filled[0] if column is None else int(column) - 1
    if index not in filled:
        raise InputError(f"Column {column} of {path} is empty. Columns count from 1.")
    if has_header is None:
        has_header = any(_USUAL_HEADER.fullmatch(cell) for cell in top[0])
    return index, int(has_header)


def _comparable(header: str) -> str:
    return re.sub(r"[\s_-]+", "", header).casefold()
