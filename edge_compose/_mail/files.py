"""A file as people save it, turned into clean lines, and what kind of mail file it is."""

import codecs
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, Protocol

from .charsets import wide_encoding
from .messages import MAIL_FIELD

Kind = Literal["message", "mbox", "jsonl", "array", "empty", "binary", "unknown"]

MAX_RECORD = 64 << 20
_CHUNK = 1 << 16
_FIELD = re.compile(rb"[!-9;-~]{1,100}:")
_MAIL_FIELD = re.compile(rf"^(?:{MAIL_FIELD}):".encode(), re.IGNORECASE | re.MULTILINE)
_ENVELOPE = re.compile(
    rb"^From [^\n]{0,200}?\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) +[A-Z][a-z]{2} +\d\d? +\d\d?:\d\d",
    re.MULTILINE,
)


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def sniff(stream: Readable) -> tuple[Kind, Iterator[bytes]]:
    """The kind, and the content in chunks with LF line ends. Never seeks, so pipes work."""
    chunks = plain_chunks(stream)
    blank_lines = 0
    head = b""
    for chunk in chunks:
        head += chunk
        text = head.lstrip()
        blank_lines += head.count(b"\n", 0, len(head) - len(text))
        head = text
        if len(head) >= _CHUNK // 4:
            break
    # The blank lines are put back to keep the line numbers true.
    return _kind(head), chain([b"\n" * blank_lines, head], chunks)


def plain_chunks(stream: Readable) -> Iterator[bytes]:
    """The content with LF line ends, and in neither UTF-16 nor UTF-32."""
    return _with_lf(_narrow(stream))


def _kind(head: bytes) -> Kind:
    if not head:
        return "empty"
    if head.startswith(b"{"):
        return "jsonl"
    if re.match(rb"\[\s*+\{", head):
        return "array"
    header = head.partition(b"\n\n")[0]
    if b"\0" in header[:1024]:
        return "binary"
    if _ENVELOPE.match(head) or (head.startswith(b"From ") and _MAIL_FIELD.search(header)):
        return "mbox"
    if _FIELD.match(head) and _MAIL_FIELD.search(header):
        return "message"
    # Only the first record is bad.
    if re.search(rb'^[ \t]*+\{"', head, re.MULTILINE):
        return "jsonl"
    if _ENVELOPE.search(head):
        return "mbox"
    return "binary" if b"\0" in head else "unknown"


def _narrow(stream: Readable) -> Iterator[bytes]:
    """UTF-16 and UTF-32 become UTF-8. Other bytes stay, as each message names its own charset."""
    head = stream.read(_CHUNK)
    rest = iter(lambda: stream.read(_CHUNK), b"")
    if codec := wide_encoding(head):
        texts = codecs.iterdecode(chain([head], rest), codec, "replace")
        yield from (text.encode("utf-8") for text in texts)
    else:
        yield re.sub(rb"\A(?:\xef\xbb\xbf)+", b"", head)
        yield from rest


def _with_lf(chunks: Iterable[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        data = held + chunk
        # The LF may be in the next chunk. CR CR LF is CRLF written in text mode on Windows.
        end = max(len(data.rstrip(b"\r")), len(data) - 2)
        data, held = data[:end], data[end:]
        yield data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    yield b"\n" * len(held)


def lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Without line ends. A line over `MAX_RECORD` is cut, though still longer than that."""
    partial = bytearray()
    for chunk in chain(chunks, [b"\n"]):
        first, *others = chunk.split(b"\n")
        if len(partial) <= MAX_RECORD:
            partial += first
        if others:
            yield bytes(partial)
            yield from others[:-1]
            partial = bytearray(others[-1])


def whole_message(chunks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) >= MAX_RECORD:
            break
    return bytes(data).lstrip()


def mbox_messages(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each message with the number of the line it starts on.

    `mailbox.mbox` opens the file for writing, loses the first message behind a byte order mark,
    and starts a new one at every sentence that begins with "From ".
    """
    data = bytearray()
    start = 0
    source = chain(lines(chunks), [b""])
    line = next(source)
    after_blank = True
    for number, following in enumerate(source, 1):
        # Files that were joined with `cat` keep their byte order marks.
        line = line.removeprefix(codecs.BOM_UTF8)
        if line.startswith(b"From ") and (
            _ENVELOPE.match(line) or ((after_blank or not start) and _MAIL_FIELD.match(following))
        ):
            if start:
                yield start, bytes(data).lstrip()
            start = number
            data.clear()
        elif len(data) < MAX_RECORD and (start or line.strip()):
            start = start or number
            escaped = line.startswith(b">") and line.lstrip(b">").startswith(b"From ")
            data += (line[1:] if escaped else line) + b"\n"
        after_blank = not line.strip()
        line = following
    if start:
        yield start, bytes(data).lstrip()
