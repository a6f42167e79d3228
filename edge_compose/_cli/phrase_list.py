"""A list or a column of phrases. The layout is never guessed: what is in doubt is an error."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ..mail.charsets import ASK_FOR_ENCODING, checked_encoding, has_undecoded, lines
from ..mail.records import access_fault
from ..shared.errors import InputError

_DELIMITER_OF = {".csv": ",", ".tsv": "\t"}
_BINARY = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")
_MOST_TITLES = 200
_QUOTED_CELL = re.compile(r'"(?=.*(?:,|""))(?:[^"]|"")++"')
_TOTALS = re.compile(
    r"(?:(?:grand |sub-?)?total[es]?|sum|summe|(?:gesamt)?ergebnis|gesamt(?:summe)?|totaal|suma"
    r"|total g[eé]n[eé]ral|razem|итого?|合计|总计|合計|総計)\s?:?",
    re.IGNORECASE,
)

_Row = tuple[int, list[str]]
"""The number of its first line, and its cells."""


@dataclass(frozen=True)
class Layout:
    """What the user has said of a file. None is for what they have not."""

    column: str | None = None
    """A header, or a number from 1."""
    has_header: bool | None = None
    delimiter: str | None = None
    """One character, or "none"."""
    totals: str | None = None
    """Either "skip" or "keep"."""
    encoding: str | None = None


def read_phrases(path: Path, layout: Layout) -> Iterator[str]:
    codec = checked_encoding(layout.encoding)
    is_table = layout.column or layout.delimiter or path.suffix.lower() in _DELIMITER_OF
    try:
        with path.open("rb") as stream:
            if stream.peek(8).startswith(_BINARY):
                raise InputError(f"{path} is not plain text. Save it as text or CSV.")
            text = _checked(path, lines(stream, codec))
            if is_table:
                yield from _table(path, text, layout)
            else:
                yield from islice(_list(path, text), 1 if layout.has_header else 0, None)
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


def _list(path: Path, text: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(map(str.strip, text), 1):
        if "\t" in line or _QUOTED_CELL.fullmatch(line):
            raise InputError(
                f"Line {number} of {path} has a tab or a quoted cell, as a spreadsheet's text has. "
                "Give --delimiter tab to read it as a table, or --delimiter none to keep each line."
            )
        if line:
            yield line


def _table(path: Path, text: Iterator[str], layout: Layout) -> Iterator[str]:
    first, stated = next(text, ""), layout.delimiter
    if excels := re.fullmatch(r'"?sep=([^"])"?', first):
        first, stated = "", stated or excels[1]
    delimiter = stated or _DELIMITER_OF.get(path.suffix.lower(), ",")
    rows = _rows(path, chain([first], text), delimiter)
    if not (top := next(rows, None)):
        return
    if layout.column and not layout.column.isdecimal():
        header, index = _named_column(path, chain([top], rows), layout.column, delimiter)
    else:
        rows = chain([top], rows) if stated else _undoubted(path, chain([top], rows), delimiter)
        top = next(rows)
        index = _numbered_column(path, top, layout)
        header = top[1] if layout.has_header else []
        rows = _below_header(path, top, rows) if header else chain([top], rows)
    # A spreadsheet pads a title with empty cells.
    width = 1 if header and not any(header[1:]) else len(header or top[1])
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"Line {line} of {path} has more cells than the first row. If that row is a title, "
                "give the header below it as --column. If a cell holds the delimiter, put the cell "
                "in quotation marks, or give --delimiter none for a single column."
            )
        # Tables that were joined repeat their header.
        is_entry = index < len(cells) and cells[index] and (width == 1 or cells != header)
        if is_entry and not _is_skipped_total(path, (line, cells), index, layout):
            yield cells[index]


def _rows(path: Path, text: Iterable[str], delimiter: str) -> Iterator[_Row]:
    if delimiter == "none":
        yield from ((at, [line]) for at, line in enumerate(map(str.strip, text), 1) if line)
        return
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
            f"inside it. If the delimiter is not {delimiter!r}, give --delimiter."
        ) from None


def _undoubted(path: Path, rows: Iterable[_Row], delimiter: str) -> Iterator[_Row]:
    """Cut at the wrong delimiter, a row has the right one in its first cell."""
    others = set(",;\t|") - {delimiter}
    for line, cells in rows:
        is_cut_by_tabs = delimiter == "\t" and len(cells) > 1
        if not is_cut_by_tabs and (found := others.intersection(cells[0])):
            raise InputError(
                f"Line {line} of {path} has {min(found)!r}, which may be its delimiter in place of "
                f"{delimiter!r}. Give the right one as --delimiter."
            )
        yield line, cells


def _named_column(
    path: Path, rows: Iterator[_Row], column: str, delimiter: str
) -> tuple[list[str], int]:
    """The header and the column's index. Rows above a header are titles."""
    name = _comparable(column)
    for line, cells in islice(rows, _MOST_TITLES):
        names = [_comparable(cell) for cell in cells]
        if names.count(name) > 1:
            raise InputError(f"Line {line} of {path} has {column!r} twice. Give --column a number.")
        if name in names:
            return cells, names.index(name)
    raise InputError(
        f"{path} has no column {column!r} if its delimiter is {delimiter!r}. Give another "
        '--delimiter, such as ";" or tab, or give --column a header or a number from 1.'
    )


def _numbered_column(path: Path, top: _Row, layout: Layout) -> int:
    line, cells = top
    filled = [at for at, cell in enumerate(cells) if cell]
    if layout.column is None and len(filled) > 1:
        raise InputError(
            f"{path} has {len(filled)} columns. Choose one with --column, by header or number. "
            "If each line is one phrase, give --delimiter none."
        )
    index = filled[0] if layout.column is None else int(layout.column) - 1
    if index not in range(len(cells)):
        raise InputError(
            f"Line {line} of {path} has no column {layout.column}. Columns count from 1. If the "
            "line is a title, give the header below it as --column."
        )
    if layout.has_header is None:
        raise InputError(
            f"Line {line} of {path} may be a header or an entry. Give --header or --no-header, "
            "or give the header as --column."
        )
    return index


def _below_header(path: Path, header: _Row, rows: Iterator[_Row]) -> Iterator[_Row]:
    first = list(islice(rows, 1))
    if first and first[0][0] > header[0] + 1 and not any(header[1][1:]):
        raise InputError(
            f"Line {header[0]} of {path} stands apart, so it may be a title. Give the header as "
            "--column."
        )
    return chain(first, rows)


def _is_skipped_total(path: Path, row: _Row, index: int, layout: Layout) -> bool:
    line, cells = row
    if not (_TOTALS.fullmatch(cells[0]) or _TOTALS.fullmatch(cells[index])):
        return False
    if layout.totals is None:
        raise InputError(
            f"Line {line} of {path} may be a row of totals or an entry. Give --totals skip or "
            "--totals keep."
        )
    return layout.totals == "skip"


def _comparable(header: str) -> str:
    return re.sub(r'[\s_"-]+', "", unicodedata.normalize("NFC", header)).casefold()
