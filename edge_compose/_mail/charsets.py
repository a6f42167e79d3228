"""Bytes to text, where the label may be wrong, unknown or missing."""

import codecs
import re
import unicodedata

# Mailers name the smaller set and send the larger one.
_SUPERSETS = {
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "tis-620": "cp874",
}
_ALIASES = {
    "iso-8859-6-i": "iso-8859-6",
    "iso-8859-8-i": "iso-8859-8",
    "unicode-1-1-utf-7": "utf-7",
    "windows-31j": "cp932",
    "windows-874": "cp874",
}
_GUESSED = {"ascii", "cp1252", "iso8859-1", "utf-8", "utf-8-sig"}
# Python knows these by name, but they are no charsets, and some take quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_DOUBLE_BYTE = {"big5hkscs", "cp932", "cp949", "cp950", "euc_jp", "gb18030"}
_ESCAPES_AS_CP1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)
}
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 codec for data that starts with a byte order mark or with ASCII."""
    for mark, codec in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return codec
    zeros = tuple(byte == 0 for byte in head[:4])
    patterns: dict[tuple[bool, ...], str] = {
        (False, True, False, True): "utf-16-le",
        (True, False, True, False): "utf-16-be",
        (False, True, True, True): "utf-32-le",
        (True, True, True, False): "utf-32-be",
    }
    return patterns.get(zeros)


def decode(data: bytes, label: str = "") -> str:
    """Never fails. Without a usable label: UTF-8, and Windows-1252 for the bytes that are not."""
    codec = _codec(label)
    if codec.startswith(("utf-16", "utf-32")):
        if wide := wide_encoding(data):
            return data.decode(wide, "replace")
        if b"\0" not in data and _strictly(data, "utf-8") is not None:
            codec = ""
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if not codec and b"\x1b$B" in data:
        codec = "iso2022_jp_ext"
    if not codec:
        return data.decode("utf-8", "surrogateescape").translate(_ESCAPES_AS_CP1252)
    # Valid UTF-8 hardly arises by chance, except that one Chinese or Korean character can pass
    # for a two-byte sequence.
    as_utf8 = None if data.isascii() else _strictly(data, "utf-8")
    if as_utf8 and (codec not in _DOUBLE_BYTE or max(as_utf8) >= "\u0800"):
        return as_utf8
    text = _strictly(data, codec) or as_utf8 or data.decode(codec, "replace")
    # UTF-7 can spell a lone surrogate.
    return text.encode("utf-8", "replace").decode("utf-8")


def composed(text: str) -> str:
    """NFC, in pieces, since sorting an endless run of combining marks takes quadratic time."""
    pieces = re.findall(r"(?s).{1,200}[^ ]{0,200}", text)
    return "".join(unicodedata.normalize("NFC", piece) for piece in pieces)


def _strictly(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except UnicodeError:
        return None


def _codec(label: str) -> str:
    """The codec to try, or "" where guessing does as well."""
    label = label.strip(" \t\"'").lower().removeprefix("x-")
    try:
        name = codecs.lookup(_ALIASES.get(label, label)).name
        b"a".decode(name, "replace")  # Refuses hex, zlib and the like.
    except (LookupError, ValueError):
        return ""
    return "" if name in _GUESSED | _NOT_CHARSETS else _SUPERSETS.get(name, name)
