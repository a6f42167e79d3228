"""Bytes to text. A label means what it does in a browser, and chardet reads what has none."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress

import chardet
import webencodings

from ..shared.errors import InputError
from .records import LongLineError

MAX_RECORD = 64 << 20
ASK_FOR_ENCODING = "Name its encoding with --encoding, such as windows-1252 or gbk"

# Python knows these by name, but they are no charsets, and some take quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_HEAD = 1 << 18
_UNICODE = (
    "utf-8",
    "utf-8-sig",
    *(f"utf-{n}{end}" for n in (16, 32) for end in ("", "-le", "-be")),
)
# A short text does not tell these apart, so they are only there to cast doubt on Windows-1252.
OTHER_SCRIPTS = ("cp1251", "cp932", "gb18030", "iso2022_jp_2")
_OTHER_LATIN = ("cp1250", "cp1254", "mac_roman")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_UNDECODED = re.compile("[\udc80-\udcff]")


def codec_of(label: str) -> str:
    """Python's name for the charset, or "" if the label is none."""
    with suppress(LookupError, ValueError):
        name = label.strip(" \t\"'").lower().removeprefix("x-")
        known = webencodings.lookup(label) or webencodings.lookup(name)
        if known is None or known.name == "replacement":
            name = codecs.lookup(name).name
            b"a".decode(name, "replace")  # Refuses hex, zlib and the like.
            known = webencodings.lookup(name)
        if known is not None and known.name != "replacement":
            name = known.codec_info.name
        if name not in _NOT_CHARSETS:
            # Python's codecs of these two names are narrower than a browser's.
            return {"gbk": "gb18030", "iso2022_jp": "iso2022_jp_ext"}.get(name, name)
    return ""


def checked_encoding(label: str | None) -> str:
    """The codec that the user named, or "" if none was."""
    if label is not None and not codec_of(label):
        raise InputError("--encoding is not a known one. Give one such as windows-1252 or gbk.")
    return codec_of(label or "")


def detect(data: bytes, rivals: tuple[str, ...]) -> str:
    """A Unicode codec or Windows-1252, or "" if one of the `rivals` reads the data better."""
    among = (*_UNICODE, "cp1252", *rivals)
    found: str = chardet.detect(data, include_encodings=among, compat_names=False)["encoding"] or ""
    if found in _UNICODE or not found:
        return found
    return "cp1252" if data.decode(found, "replace") == data.decode("cp1252", "replace") else ""


def lines(
    stream: io.BufferedReader, codec: str = "", *, of_messages: bool = False
) -> Iterator[str]:
    """Without line ends. A byte that does not fit is kept as a surrogate.

    Messages name their own charsets, so their bytes stay as they are unless the file is UTF-16.
    """
    stream = io.BufferedReader(stream, _HEAD)
    head = stream.peek(_HEAD)
    if of_messages or head.startswith(_MARKS) or not codec:
        codec = (
            detect(head[:1024], ()) if of_messages else detect(head, OTHER_SCRIPTS + _OTHER_LATIN)
        )
    if not codec or (of_messages and codec == "cp1252"):
        codec = "utf-8"
    with io.TextIOWrapper(stream, codec, "surrogateescape", newline="") as text:
        previous = ""
        while line := text.readline(MAX_RECORD + 1):
            if len(line) > MAX_RECORD:
                raise LongLineError(f"it has a line of over {MAX_RECORD >> 20} MiB")
            # CR CR LF is one line end, written in text mode on Windows.
            if line != "\r\n" or not previous.endswith("\r"):
                # Files that were joined keep their byte order marks, and DOS's Ctrl-Z.
                yield line.rstrip("\r\n").strip("\ufeff\x1a")
            previous = line


def has_undecoded(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def decode(data: bytes, codec: str) -> str:
    """Text of a mail, where `codec` is from its label. What does not fit becomes U+FFFD."""
    # Mailers put on these labels unchecked.
    if codec in ("", "cp1252", "utf-8") and not data.isascii():
        codec = detect(data, ()) or codec
    codec = codec or "utf-8"
    text: str = webencodings.decode(data, webencodings.Encoding(codec, codecs.lookup(codec)))[0]
    return text.encode("utf-8", "replace").decode()  # UTF-7 can spell a lone surrogate
