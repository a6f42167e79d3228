"""A list or a column of phrases, as editors and spreadsheets save them."""

import csv
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from ..mail.charsets import ASK_FOR_ENCODING, checked_encoding, has_undecoded, lines
from ..mail.records import access_fault
from ..shared.errors import InputError

_TABLE_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\x1f"  # No text holds it, so a bare comma stays in its cell.
_SAMPLE_LINES = 200
_TITLE_ROWS = 6
_BINARY = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")
# Only what nobody would list as a phrase: "Word" may stand above "Excel".
_PLAIN_HEADER = re.compile(
    r"(?:full|first|last|display|product|company|contact|customer|item)?names?"
    r"|phrases?|terms?|entry|entries|product|title|item|id|sku|description|glossary"
)

_Row = tuple[int, list[str]]
"""The number of its first line, and its cells."""

_log = logging.getLogger("edge_compose")


def read_phrases(
    path: Path,
    column: str | None,
    has_header: bool | None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> Iterator[str]:
    """`column` is a header or a number from 1. With it or a `delimiter`, any file is a table."""
    codec = checked_encoding(encoding)
    try:
        with path.open("rb") as stream:
            if stream.peek(8).startswith(_BINARY):
                raise InputError(f"{path} is not plain text. Save it as text or CSV.")
            text = _checked(path, lines(stream, codec))
            if (column, delimiter) == (None, None) and path.suffix.lower() not in _TABLE_SUFFIXES:
                yield from islice(filter(str.strip, text), 1 if has_header else 0, None)
            else:
                yield from _table(path, text, column, has_header, delimiter)
        return
    except InputError:
        raise
    except (OSError, ValueError) as error:
        fault = access_fault(error)
    raise InputError(f"Cannot read {path}: {fault.reason}.")


def _checked(path: Path, text: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(text, 1):
        if has_undecoded(line):
            raise InputError(
                f"Line {number} of {path} is not in the encoding that was assumed. "
                f'{ASK_FOR_ENCODING}, or save it as UTF-8 (in Excel: "CSV UTF-8").'
            )
        if "\0" in line:
            raise InputError(
                f"Line {number} of {path} has a NUL byte, so it is not plain text. Save it as "
                "text or CSV, or give --encoding utf-16le if it is UTF-16."
            )
        # A table that was pasted from a page has a fence around it.
        yield "" if line.startswith("```") and re.fullmatch(r"```\w*", line) else line


def _table(
    path: Path, text: Iterator[str], column: str | None, has_header: bool | None, given: str | None
) -> Iterator[str]:
    sample = list(islice(text, _SAMPLE_LINES))
    if sample and (hint := re.fullmatch(r'"?sep=([^"])"?', sample[0])):
        given, sample[0] = given or hint[1], ""
    name = None if column is None or column.isdecimal() else _comparable(column)
    rows = _rows(path, chain(sample, text), given or _delimiter(sample, name))
    if not (top := list(islice(rows, _SAMPLE_LINES))):
        return
    if name is None:
        index = _numbered_column(path, top, column, is_sure=given is not None)
        first = int(_starts_with_header(path, top, index) if has_header is None else has_header)
    else:
        index, first = _named_column(path, top, name, column)
    header = top[first - 1][1] if first else None
    line, cells = top[0]
    for line, cells in chain(top[first:], rows):
        if header and any(cells[len(header) :]):
            raise InputError(
                f"Line {line} of {path} has more cells than the header. Put quotation marks "
                "around a cell that holds the separator."
            )
        if index < len(cells) and cells != header:
            yield cells[index]
    if cells[0].casefold().rstrip(":") in ("total", "totals", "grand total", "sum"):
        _log.warning("Line %d of %s looks like a row of totals, and is read too.", line, path)


def _delimiter(sample: list[str], name: str | None) -> str:
    """That of the header with this name, or else the one that cuts most rows alike."""
    best, best_score = _ONE_COLUMN, 0.5
    for delimiter in _DELIMITERS:
        rows = [next(csv.reader([line[:10_000]], delimiter=delimiter)) for line in sample]
        if name is None:
            widths = Counter(len(cells) for cells in rows if "".join(cells).strip())
            alike = max((count for width, count in widths.items() if width > 1), default=0)
            score = alike / (widths.total() or 1)
        else:
            score = next((len(row) - 1 for row in rows if name in map(_comparable, row)), 0)
        if score > best_score:
            best, best_score = delimiter, score
    return best


def _rows(path: Path, text: Iterable[str], delimiter: str) -> Iterator[_Row]:
    source = (f"{line.rstrip(' ')}\n" for line in text)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            # Tables with tabs are often written unquoted, and two stray marks would join rows.
            if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error
            if any(cells := [cell.strip() for cell in cells]):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path} has a quotation mark on line {start} that is not closed at the end of its "
            'cell, or a cell of over 128 kB. Put the whole cell in marks, and write "" for one '
            "inside it."
        ) from None


def _named_column(path: Path, top: list[_Row], name: str, column: str | None) -> tuple[int, int]:
    """Its index, and its first row of data. Rows above a header are titles."""
    for row, (_, cells) in enumerate(top):
        if name in (names := [_comparable(cell) for cell in cells]):
            return names.index(name), row + 1
    raise InputError(f"{path} has no column {column!r}. Give a header, or a number from 1.")


def _numbered_column(path: Path, top: list[_Row], column: str | None, is_sure: bool) -> int:
    filled = sorted({at for _, cells in top for at, cell in enumerate(cells) if cell})
    if column is None and len(filled) > 1:
        raise InputError(
            f"{path} has {len(filled)} columns. Choose one with --column, by header or number. "
            "If each line is one phrase, name the file .txt."
        )
    index = filled[0] if column is None else int(column) - 1
    if index not in filled:
        raise InputError(f"Column {column} of {path} is empty. Columns count from 1.")
    if len(filled) > 1 and len(top[0][1]) == 1 and not is_sure:
        raise InputError(
            f"Line {top[0][0]} of {path} has one cell and later lines have more: it may be a "
            "title, or the header of a single column. Give --column a header, or give --delimiter."
        )
    return index


def _starts_with_header(path: Path, top: list[_Row], index: int) -> bool:
    line, cells = top[0]
    if any(_PLAIN_HEADER.fullmatch(_comparable(cell)) for cell in cells):
        _log.warning("Line %d of %s is taken as a header. --no-header keeps it.", line, path)
        return True
    for line, cells in top[1 : _TITLE_ROWS + 1]:
        if index < len(cells) and _PLAIN_HEADER.fullmatch(_comparable(cells[index])):
            raise InputError(
                f"Line {line} of {path} looks like a header under a title. Give it as --column, "
                "or give --no-header if every row is an entry."
            )
    return False


def _comparable(header: str) -> str:
    return re.sub(r'[\s_"-]+', "", unicodedata.normalize("NFC", header)).casefold()
