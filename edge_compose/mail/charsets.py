"""Bytes to text: by its label, as a browser would. With none, as UTF-8, or else by chardet."""

import codecs
import functools
import io
import logging
import re
from collections.abc import Iterator
from contextlib import suppress

import chardet
import webencodings

from ..shared.errors import InputError
from .records import LongLineError, UnreadableError

MAX_RECORD = 64 << 20
ASK_FOR_ENCODING = "Name its encoding with --encoding, such as windows-1252 or gbk"

# Python knows these by name, but they are no charsets, and some take quadratic time.
_NOT_CHARSETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_HEAD = 1 << 18
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # It begins as UTF-16's does.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# What mailers and spreadsheets write. Given all that it knows, chardet takes "Zoë" for Arabic.
_IN_USE = (
    *("utf-8", "utf-16-le", "utf-16-be", "cp874", "koi8-u", "mac-roman"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030", "iso2022_jp_2"),
    *(f"cp{page}" for page in range(1250, 1258)),
)
# The bytes of UTF-16 and of ISO-2022-JP can be valid UTF-8 too.
_UTF16 = re.compile(rb"\0[^\0]|[^\0]\0")
_ISO2022 = b"\x1b$B"
_UNDECODED = re.compile("[\udc80-\udcff]")

_log = logging.getLogger("edge_compose")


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


def is_utf8(data: bytes, is_whole: bool = True) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data, is_whole)
    except UnicodeError:
        return False
    return not _UTF16.match(data) and _ISO2022 not in data


def detect(data: bytes) -> str:
    """The codec of text that is not UTF-8, or "" if none fits."""
    # Where Windows-1250 has letters, ISO 8859-2 has none, but chardet lets it win a tie.
    among = _IN_USE if re.search(rb"[\x80-\x9f]", data) else (*_IN_USE, "iso8859-2")
    found = chardet.detect(
        data, include_encodings=among, compat_names=False, no_match_encoding=None
    )["encoding"]
    if found and not found.startswith("utf"):
        _report_guess(found)
    return found or ""


@functools.cache  # A mailbox may have thousands of such mails.
def _report_guess(codec: str) -> None:
    _log.warning("Text that names no encoding is read as %s. If it is not, give --encoding.", codec)


def _marked(data: bytes) -> str:
    return next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), "")


def decode(data: bytes, label: str = "", otherwise: str = "") -> str:
    """`otherwise` is the codec if there is no label and the data is not UTF-8."""
    codec = _marked(data) or label or ("utf-8" if is_utf8(data) else otherwise or detect(data))
    if not codec:
        raise UnreadableError(f"its text names no known charset. {ASK_FOR_ENCODING}")
    # UTF-7 can spell a lone surrogate.
    return data.decode(codec, "replace").encode("utf-8", "replace").decode()


def lines(
    stream: io.BufferedReader, codec: str = "", *, of_messages: bool = False
) -> Iterator[str]:
    """Without line ends. A byte that does not fit is kept as a surrogate.

    Messages name their own charsets, so their bytes stay as they are unless the file is UTF-16.
    """
    stream = io.BufferedReader(stream, _HEAD)
    head = stream.peek(_HEAD)
    if of_messages:
        codec = "" if _UTF16.match(head) else "utf-8"
    elif not codec and _has_utf8(head):
        codec = "utf-8"
    codec = _marked(head) or codec or detect(head) or "utf-8"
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


def _has_utf8(head: bytes) -> bool:
    """One line of it is enough, so that a stray byte spoils only its own line."""
    return is_utf8(head, is_whole=len(head) < _HEAD) or any(
        is_utf8(line) for line in head.splitlines() if not line.isascii()
    )


def has_undecoded(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))
