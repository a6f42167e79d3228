"""Header values as text: encoded words, the subject, the date, signs of automatic mail."""

import re
import unicodedata
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from .charsets import codec_of, decode, detect, is_utf8

MAX_HEADER = 16_384
_WORD = r"=\?[!->@-~]{1,60}+\?[bBqQ]\?[ ->@-~]*+\?="
ENCODED_WORDS = rf"{_WORD}(?:\s*+{_WORD})*+"

_REPLY = re.compile(
    r"(?:\[[^\]]{1,60}\]\s?){0,3}"
    r"(?:re|aw|antw|antwort|sv|vs|svar|res|r|rif|odp|ynt|vá|atb|απ|σχετ|отв|ответ|השב|رد"
    r"|回复|回覆|答复|答覆|返信|답장|회신)\s?(?:\[\d+\]|\(\d+\)|\^\d+)?\s?[:：]",
    re.IGNORECASE,
)
_ROBOT = re.compile(
    r"(?:^|[-_.+])(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer[-_.]?daemon|postmaster|bounces?"
    r"|notifications?|auto[-_.]?(?:reply|confirm|responder))(?:$|[-_.+\d])"
)
_ABSENCE = re.compile(
    r"(?:automatic reply|auto[- ]?reply|out of office auto[- ]?reply|undeliverable"
    r"|automatische antwort|réponse automatique|respuesta automática|自动回复)\s?[:：]",
    re.IGNORECASE,
)


def raw_header(message: Message, name: str) -> str:
    """The first such header on one line, with its encoded words still encoded."""
    # `message[name]` would parse the value by the caller's policy, which loses 8-bit text.
    for key, value in message.raw_items():
        if key.lower() == name:
            text = str(value)[:MAX_HEADER]
            if re.search("[\udc80-\udcff\x1b]", text):
                data = text.encode("utf-8", "surrogateescape")
                text = decode(data, "" if is_utf8(data) else _body_codec(message, data))
            return " ".join(text.split())
    return ""


def _body_codec(message: Message, header: bytes) -> str:
    """Mailers that send raw 8-bit headers write them in the charset of the text."""
    label = next(filter(None, message.get_charsets()), "")
    if "ascii" not in label and "utf" not in label and (codec := codec_of(label)):
        return codec
    body = None if "utf" in label else message.get_payload(decode=True)
    sample = header + b"\n" + body if isinstance(body, bytes) else header
    return getattr(message.policy, "codec", "") or detect(sample)


def decode_words(value: str) -> str:
    """`decode_header` gets only the encoded words, since it garbles raw text around them."""

    def decoded(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except HeaderParseError:
            return words[0]
        return "".join(decode(data, codec_of((tag or "").split("*")[0])) for data, tag in pieces)

    text = unicodedata.normalize("NFC", re.sub(ENCODED_WORDS, decoded, value))
    return " ".join(re.sub("[\0-\x08\x0e-\x1f\ufeff]", "", text).split())


def subject_of(message: Message) -> str:
    return decode_words(raw_header(message, "subject"))


def identity_in(message: Message, name: str) -> str:
    """The first message ID of that header."""
    return raw_header(message, name).partition(">")[0].rpartition("<")[2].strip()


def reply_subject(subject: str) -> str:
    return subject if _REPLY.match(subject) else f"Re: {subject}".rstrip()


def date_of(message: Message) -> str:
    """ISO 8601, or the header as it stands if it is no date."""
    value = raw_header(message, "date")
    try:
        return parsedate_to_datetime(value).isoformat()
    except (ValueError, OverflowError, IndexError):
        return value


def is_automatic(message: Message, sender: str) -> bool:
    # List-Id and "Precedence: list" are no signs: people write to lists.
    def value(name: str) -> str:
        return raw_header(message, name).partition(";")[0].strip().lower()

    return bool(
        value("auto-submitted").partition(" ")[0] not in ("", "no")
        or value("precedence") in ("bulk", "junk", "auto_reply")
        or value("return-path") == "<>"
        or value("content-type") == "multipart/report"
        or any(map(value, ("x-autoreply", "x-autorespond", "x-failed-recipients")))
        or (value("list-unsubscribe") and not value("list-post"))
        or _ROBOT.search(sender.partition("@")[0])
        or _ABSENCE.match(subject_of(message))
    )
