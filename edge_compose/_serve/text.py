"""A document's text, addressed in LSP's lines and UTF-16 units."""

import io
import re
from collections.abc import Iterable

from lsprotocol import types

from ..shared.errors import InputError

LARGEST_DOCUMENT = 16_000_000  # characters
# Characters copied for one message. Many changes to one huge line would take minutes.
_MOST_WORK = 1 << 28
_SURROGATE = re.compile("[\ud800-\udfff]")


def utf16_size(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Text:
    def __init__(self) -> None:
        self._lines = [""]  # with their ends, which the last one never has
        self._size = 0

    def apply(self, changes: Iterable[tuple[types.Range | None, str]]) -> None:
        """No range stands for the whole text. After an error the text is of no use."""
        work = 0
        for span, new in changes:
            if span is None:
                start, end = (0, 0), (len(self._lines) - 1, len(self._lines[-1]))
            else:
                start, end = sorted(map(self._locate, (span.start, span.end)))
            work += self._replace(start, end, new) + len(self._lines) // 8
            if work > _MOST_WORK:
                raise InputError("There are too many changes at once. Send the whole text.")

    def around(self, position: types.Position) -> tuple[str, str]:
        row, column = self._locate(position)
        line = self._lines[row]
        return (
            "".join([*self._lines[:row], line[:column]]),
            "".join([line[column:], *self._lines[row + 1 :]]),
        )

    def within(self, span: types.Range) -> str:
        (first, start), (last, end) = self._locate(span.start), self._locate(span.end)
        if first > last:
            return ""
        return "".join([*self._lines[first:last], self._lines[last][:end]])[start:]

    def nearest(self, position: types.Position) -> types.Position:
        row, column = self._locate(position)
        return types.Position(row, utf16_size(self._lines[row][:column]))

    def _locate(self, position: types.Position) -> tuple[int, int]:
        """Past an end is at that end, and inside a surrogate pair is before it."""
        if position.line >= len(self._lines):
            return len(self._lines) - 1, len(self._lines[-1])
        start = self._lines[position.line][: position.character].rstrip("\r\n")
        units = start.encode("utf-16-le")[: 2 * position.character]
        return position.line, len(units.decode("utf-16-le", "ignore"))

    def _replace(self, start: tuple[int, int], end: tuple[int, int], new: str) -> int:
        """Returns the size of the lines that it wrote."""
        # The line above is cut again too, since its CR may now stand before an LF.
        rows = slice(max(start[0] - 1, 0), end[0] + 1)
        head = "".join(self._lines[rows.start : start[0]]) + self._lines[start[0]][: start[1]]
        piece = head + _SURROGATE.sub("\ufffd", new) + self._lines[end[0]][end[1] :]
        self._size += len(piece) - sum(map(len, self._lines[rows]))
        if self._size > LARGEST_DOCUMENT:
            raise InputError(f"The document has over {LARGEST_DOCUMENT:,} characters. Split it.")
        self._lines[rows] = io.StringIO(piece, newline="").readlines()
        if not self._lines or self._lines[-1].endswith(("\r", "\n")):
            self._lines.append("")
        return len(piece)
