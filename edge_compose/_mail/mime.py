"""Parses a message with bounded work and finds the text that its reader would see."""

import binascii
import copy
import re
from collections.abc import Iterable
from email.message import Message
from email.parser import BytesFeedParser
from itertools import islice

from .charsets import decode
from .headers import MAX_HEADER, decode_base64, raw_header
from .html_text import html_to_text

MAX_TEXT = 1 << 20
_MAX_DEPTH = 100
_MAX_PARTS = 1000
# The parser tests every line against the boundary of each part around it.
_MAX_LINE_TESTS = 3_000_000
_CHUNK = 1 << 14

_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}?charset=[\"']?([\w-]{1,40})", re.IGNORECASE)
_SEE_HTML = re.compile(
    r"\b(?:requires?|supports?|display|view|enable)\b.{0,60}\bHTML\b"
    r"|\bHTML[- ](?:capable|compatible|enabled)",
    re.IGNORECASE,
)


class TooDeepError(Exception):
    """The text lies under more levels of MIME than any mailer writes."""


class _Part(Message):
    """Keeps the standard parser from unbounded recursion and from its quadratic cases."""

    depth = 0

    def attach(self, payload: Message | str) -> None:
        if isinstance(payload, _Part):
            payload.depth = self.depth + 1
        super().attach(payload)

    def get_content_type(self) -> str:
        return "application/octet-stream" if self.depth > _MAX_DEPTH else super().get_content_type()

    def set_raw(self, name: str, value: str) -> None:
        limit = 1000 if name.lower().startswith("content-") else MAX_HEADER
        super().set_raw(name, value[:limit])


def parse(data: bytes) -> Message:
    """What lies beyond the limits is left unread; the text comes first in real mail."""
    parts: list[_Part] = []

    def new_part() -> _Part:
        parts.append(_Part())
        return parts[-1]

    parser = BytesFeedParser(new_part)
    tests = 0
    for start in range(0, len(data), _CHUNK):
        chunk = data[start : start + _CHUNK]
        parser.feed(chunk)
        tests += chunk.count(b"\n") * (1 + (parts[-1].depth if parts else 0))
        if tests > _MAX_LINE_TESTS or len(parts) > _MAX_PARTS:
            break
    return parser.close()


def visible_text(message: Message) -> str:
    """The body as plain text with LF line ends, in which ">" marks quoted lines."""
    return _text(message, 0, first=True)[:MAX_TEXT]


def _text(part: Message, depth: int, first: bool) -> str:
    if depth > _MAX_DEPTH:
        raise TooDeepError
    disposition = part.get_content_disposition()
    # Some mailers give the body itself a file name.
    named = part.get_filename() and not (depth == 0 or (first and disposition == "inline"))
    if disposition == "attachment" or named:
        return ""
    kind = part.get_content_type()
    if not part.is_multipart():
        if kind == "text/html":
            return html_to_text(_content(part))
        # A multipart without parts has lost its boundaries, not its text.
        return _plain(part) if kind == "text/plain" or kind.startswith("multipart/") else ""
    if not kind.startswith("multipart/"):
        return ""
    payload = islice(part.get_payload(), _MAX_PARTS)
    children = [child for child in payload if isinstance(child, Message)]
    if kind == "multipart/alternative":
        children.sort(key=lambda child: child.get_content_type() != "text/plain")
        return _best(_text(child, depth + 1, first) for child in children)
    if kind == "multipart/related":
        start = part.get_param("start")
        children.sort(key=lambda child: raw_header(child, "content-id") != start)
    if kind in ("multipart/related", "multipart/signed", "multipart/report"):
        del children[1:]
    # Apple Mail splits the text around each picture.
    texts: list[str] = []
    size = 0
    for index, child in enumerate(children):
        if size < MAX_TEXT and (text := _text(child, depth + 1, first and index == 0)).strip():
            texts.append(text.strip("\n"))
            size += len(text)
    return "\n\n".join(texts)


def _best(alternatives: Iterable[str]) -> str:
    """The first that is more than a pointer to the HTML version."""
    pointer = ""
    for text in alternatives:
        if text.strip():
            if len(text) > 300 or not _SEE_HTML.search(text):
                return text
            pointer = pointer or text
    return pointer


def _plain(part: Message) -> str:
    text = _content(part)
    if str(part.get_param("format")).lower() != "flowed":
        return text
    return _unflow(text, delete_space=str(part.get_param("delsp")).lower() == "yes")


def _unflow(text: str, delete_space: bool) -> str:
    """Joins the soft line breaks of RFC 3676."""
    pieces: list[str] = []
    open_depth: int | None = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        # By the RFC an empty line would join too, but mailers leave spaces at a paragraph's end.
        if depth != open_depth or content in ("-- ", ""):
            pieces.append("\n" + (">" * depth + " " if depth else ""))
        soft = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if soft and delete_space else content)
        open_depth = depth if soft else None
    return "".join(pieces)[1:]


def _content(part: Message) -> str:
    data = _payload(part)[: 4 * MAX_TEXT]
    encoding = raw_header(part, "content-transfer-encoding").lower()
    if encoding.startswith("base64"):
        data = decode_base64(data)
    elif encoding.startswith("quoted-printable"):
        data = binascii.a2b_qp(re.sub(rb"=[ \t]++(?=\r?\n)", b"=", data))
    label = part.get_content_charset("")
    if not label and part.get_content_subtype() == "html":
        meta = _META_CHARSET.search(data, 0, 4096)
        label = meta[1].decode("ascii") if meta else ""
    return decode(data, label)[:MAX_TEXT].replace("\r\n", "\n").replace("\r", "\n")


def _payload(part: Message) -> bytes:
    """The bytes as they were sent.

    With its headers in place `get_payload` would trust the charset, and would give up on base64
    that is cut short.
    """
    bare = copy.copy(part)
    del bare["content-type"], bare["content-transfer-encoding"]
    text = bare.get_payload()
    # A message parsed from a string holds characters, not bytes.
    if isinstance(text, str) and not text.replace("\ufffd", "").isascii():
        return text.encode("utf-8", "replace")
    data = bare.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""
