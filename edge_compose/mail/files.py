"""What kind of mail file a stream is, and the messages in it."""

import io
import plistlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Literal

from .charsets import MAX_RECORD, lines
from .messages import MAIL_FIELD
from .records import Fault

Kind = Literal["message", "emlx", "mbox", "jsonl", "array", "outlook", "empty", "binary", "unknown"]

JSON_SUFFIXES = (".jsonl", ".ndjson")
OUTLOOK = Fault(
    "it is Outlook's own format. Export the mail as .eml or mbox, for example with readpst "
    "or msgconvert"
)

_HEAD = 1 << 14
_FIELD = re.compile(r"[!-9;-~]{1,100}[ \t]*+:")
_MAIL_FIELD = re.compile(rf"^(?:{MAIL_FIELD})[ \t]*+:", re.IGNORECASE | re.MULTILINE)
_ENVELOPE = re.compile(
    r"^From \S*+ ++[A-Z][a-z]{2} +[A-Z][a-z]{2} +\d\d? +\d\d?:\d\d[-+:\d A-Z]*+$", re.MULTILINE
)
# Thunderbird and others write a dash, nothing at all, or the date in another order.
_LOOSE_ENVELOPE = re.compile(
    r"From(?: *+$| -| [^\s@]++@| MAILER-DAEMON| nobody$| (?!:).{0,200}\d:\d\d:\d\d)"
)


def as_stream(data: bytes) -> io.BufferedReader:
    return io.BufferedReader(io.BytesIO(data))


def open_mail(
    stream: io.BufferedReader, suffix: str = "", codec: str = ""
) -> tuple[Kind, Iterator[str]]:
    """The kind and the lines. It never seeks, so pipes work. An .emlx is left unread."""
    start = stream.peek(_HEAD)[:_HEAD]
    # Old Word and Excel files begin as an .msg does.
    is_msg = start.startswith(b"\xd0\xcf\x11\xe0") and suffix in ("", ".msg")
    if is_msg or start.startswith(b"!BDN") or suffix in (".pst", ".ost", ".olm"):
        return "outlook", iter(())
    if re.match(rb"\d{1,12} *+\r?\n[!-9;-~]{1,100}:", start) and _MAIL_FIELD.search(
        start.decode("ascii", "replace")
    ):
        return "emlx", iter(())
    if b"\0\0\0\0" in start[:64]:  # It may have no line end for gigabytes.
        return "binary", iter(())
    is_json = suffix in JSON_SUFFIXES or start.lstrip().startswith(b"{")
    source = lines(stream, codec, of_messages=not is_json)
    head: list[str] = []
    size = 0
    while size < _HEAD and (line := next(source, None)) is not None:
        head.append(line)
        size += len(line) + 1
    kind = _kind("\n".join(head).lstrip())
    return "jsonl" if kind == "unknown" and is_json else kind, chain(head, source)


def _kind(head: str) -> Kind:
    if not head:
        return "empty"
    header = head.partition("\n\n")[0]
    if "\0" in header[:16]:
        return "binary"
    if head.startswith("{"):
        return "jsonl"
    if re.match(r"\[\s*+\{", head):
        return "array"
    if _ENVELOPE.match(head) or (re.match(r"From\s(?!\s*:)", head) and _MAIL_FIELD.search(header)):
        return "mbox"
    if _FIELD.match(head) and _MAIL_FIELD.search(header):
        return "message"
    # Only the first record is bad.
    if re.search(r'^[ \t]*+\{"', head, re.MULTILINE):
        return "jsonl"
    if _ENVELOPE.search(head):
        return "mbox"
    return "binary" if "\0" in head else "unknown"


def whole_message(text: Iterable[str]) -> bytes:
    data = bytearray()
    for line in text:
        data += _as_bytes(line)
        if len(data) >= MAX_RECORD:
            break
    return bytes(data).lstrip()


def emlx_message(stream: io.BufferedReader) -> tuple[bytes, int] | Fault:
    """Apple Mail writes the size of the message, the message, and a property list with flags."""
    size = int(stream.readline())
    data = whole_message(lines(as_stream(stream.read(min(size, MAX_RECORD))), of_messages=True))
    if size > MAX_RECORD:
        stream.seek(size - MAX_RECORD, io.SEEK_CUR)
    properties = stream.read(1 << 20).strip()
    try:
        return data, int(plistlib.loads(properties).get("flags", 0)) if properties else 0
    except Exception:  # `plistlib` lets the errors of its parsers through.
        return Fault("it is a damaged .emlx file. Rebuild the mailbox in Apple Mail")


def mbox_messages(text: Iterable[str]) -> Iterator[tuple[int, bytes]]:
    """Each message with the number of the line it starts on.

    `mailbox.mbox` opens the file for writing, cannot read a pipe or UTF-16, loses the first
    message behind a byte order mark, and starts one at every sentence that begins with "From ".
    """
    data = bytearray()
    start = 0
    for number, (line, following) in enumerate(pairwise(chain(text, [""])), 1):
        if line[:5] in ("From", "From ") and _separates(line, following, is_first=not start):
            if start:
                yield start, bytes(data).lstrip()
            start = number
            data.clear()
        elif len(data) < MAX_RECORD and (start or line.strip()):
            start = start or number
            escaped = line.startswith(">") and line.lstrip(">").startswith("From ")
            data += _as_bytes(line[1:] if escaped else line)
    if start:
        yield start, bytes(data).lstrip()


def _separates(line: str, following: str, is_first: bool) -> bool:
    is_likely = is_first or _LOOSE_ENVELOPE.match(line)
    return bool(_ENVELOPE.match(line) or (is_likely and _FIELD.match(following)))


def _as_bytes(line: str) -> bytes:
    return line.encode("utf-8", "surrogateescape") + b"\n"
