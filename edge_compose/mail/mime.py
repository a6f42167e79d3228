"""Parses a message with bounded work and finds the text that its reader would see."""

import copy
import re
from collections.abc import Iterable
from email.errors import InvalidBase64LengthDefect, MessageDefect
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Compat32
from itertools import islice
from typing import Any

from .charsets import codec_of, decode
from .headers import MAX_HEADER, raw_header
from .html_text import html_to_text
from .pgp import without_armour
from .records import UnreadableError

MAX_TEXT = 1 << 20
# Stands for a ">" that opens a line and is known to be no quote mark. It is of private use.
NO_QUOTE = "\ue03e"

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
TOO_DEEP = "its MIME parts are nested too deeply. Save it again as plain text"


class _Policy(Compat32):
    """`email.policy.default` loses 8-bit headers, and decodes by Python's narrower charsets."""

    codec = ""
    """Of text that has no label."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        # Reading parameters takes quadratic time.
        return name, value[: 1000 if name.lower().startswith("content-") else MAX_HEADER]

    def header_fetch_parse(self, name: str, value: str) -> Any:
        """Without comments, which `Message` would take for a part of the value."""
        return re.sub(r'("[^"]*+")|\s\([^()]*+\)', r"\1", str(value)).strip()

    def register_defect(self, obj: Message, defect: MessageDefect) -> None:
        if isinstance(defect, InvalidBase64LengthDefect):  # The text would stay encoded.
            raise UnreadableError("its base64 is cut short. Save it again from the mail client")


class _Part(Message):
    depth = 0

    def attach(self, payload: Message | str) -> None:
        if self.depth >= _MAX_DEPTH:
            raise UnreadableError(TOO_DEEP)
        if isinstance(payload, _Part):
            payload.depth = self.depth + 1
        super().attach(payload)


def parse(data: bytes, codec: str) -> Message:
    """What lies beyond the limits is left unread; the text comes first in real mail."""
    parts: list[_Part] = []

    def new_part(policy: _Policy) -> _Part:
        parts.append(_Part(policy))
        return parts[-1]

    # The parser would end the headers at "Subject : x", which RFC 5322 (4.5) allows.
    header, gap, body = data.partition(b"\n\n")
    data = re.sub(rb"(?m)^([!-9;-~]++)[ \t]++:", rb"\1:", header) + gap + body
    settings: dict[str, Any] = {"codec": codec, "message_factory": new_part}
    parser = BytesFeedParser(policy=_Policy(**settings))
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
    return without_armour(_text(message, 0, first=True)[:MAX_TEXT])


def _text(part: Message, depth: int, first: bool) -> str:
    if not isinstance(part.policy, _Policy):  # The host parsed it.
        part = copy.copy(part)
        part.policy = _Policy()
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
    children = [
        child for child in islice(part.get_payload(), _MAX_PARTS) if isinstance(child, Message)
    ]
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
    text = _content(part)[:MAX_TEXT]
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
            if not depth and content.lstrip(" ").startswith(">"):
                content = content.replace(">", NO_QUOTE, 1)
        soft = content.endswith(" ") and content != "-- " and not content.isspace()
        pieces.append(content[:-1] if soft and delete_space else content)
        open_depth = depth if soft else None
    return "".join(pieces)[1:]


def _content(part: Message) -> str:
    # With a charset in place, `get_payload` would decode by it.
    bare = copy.copy(part)
    del bare["content-type"]
    text = bare.get_payload()
    # A message parsed from a string holds characters, not bytes.
    if not isinstance(text, str) or text.replace("\ufffd", "").isascii():
        data = bare.get_payload(decode=True)
        text = _decoded(part, data) if isinstance(data, bytes) else ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(part: Message, data: bytes) -> str:
    label = part.get_content_charset("")
    if not label and part.get_content_subtype() == "html":
        meta = _META_CHARSET.search(data, 0, 4096)
        label = meta[1].decode("ascii") if meta else ""
    # ASCII is what MIME assumes where there is no label.
    codec = "" if "ascii" in label else codec_of(label)
    return decode(data, codec, getattr(part.policy, "codec", ""))
