"""Header values as text: encoded words, the subject, the date, signs of automatic mail."""

import binascii
import re
from email.message import Message
from email.utils import parsedate_to_datetime

from .charsets import composed, decode

MAX_HEADER = 16_384
ENCODED_WORD = r"=\?([^?\s]{1,60}+)\?([bBqQ])\?([^?]*+)\?="

_ENCODED_WORD = re.compile(ENCODED_WORD)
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
                text = decode(text.encode("utf-8", "surrogateescape"), _body_charset(message))
            return " ".join(text.split())
    return ""


def _body_charset(message: Message) -> str:
    """Mailers that send raw 8-bit headers write them in the charset of the text."""
    first = message.get_payload(0) if message.is_multipart() and message.get_payload() else message
    label = first.get_content_charset("") if isinstance(first, Message) else ""
    return "" if label.startswith("utf") else label


def decode_words(value: str) -> str:
    """Decodes RFC 2047 words, also inside raw non-ASCII text, unlike `email.header`."""
    pieces: list[str] = []
    pending, charset, end = b"", "", 0
    for word in _ENCODED_WORD.finditer(value):
        gap, label = value[end : word.start()], word[1].partition("*")[0].lower()
        # Mailers cut words in mid-character, so neighbours are decoded together.
        if gap.strip() or label != charset or label.startswith("utf-16"):
            pieces += [decode(pending, charset), gap if gap.strip() else ""]
            pending, charset = b"", label
        data = word[3].encode("utf-8", "replace")
        pending += decode_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
        end = word.end()
    text = composed("".join([*pieces, decode(pending, charset), value[end:]]))
    return " ".join(re.sub("[\0-\x08\x0e-\x1f\ufeff]", "", text).split())


def decode_base64(data: bytes) -> bytes:
    """Keeps what is there of data that is cut short, unpadded or padded in the middle."""
    runs = re.sub(rb"[^A-Za-z0-9+/=]+", b"", data).split(b"=")
    return b"".join(
        binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs if run
    )


def subject_of(message: Message) -> str:
    return decode_words(raw_header(message, "subject"))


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
