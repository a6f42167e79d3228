"""What a session should see of a document: in a mail, its context and the writer's own words."""

import re
from email.message import Message
from email.parser import HeaderParser
from typing import NamedTuple

from ..mail.headers import raw_header
from ..mail.messages import to_mail
from ..mail.mime import MAX_TEXT
from ..mail.parts import own_text_around

CONTEXT = "subject", "previous", "to", "sender"
_HEADERS = "from", "to", "cc", "bcc", "subject"
_LONGEST_HEAD = 1 << 16
_LINE_END = re.compile(r"\r\n?")


class Reading(NamedTuple):
    context: dict[str, str]
    around: tuple[str, str] | None
    """The text before and after the cursor, or None where nothing is to be suggested."""


def read(before: str, after: str, is_mail: bool) -> Reading:
    """`is_mail` is what the editor says. A text that begins with headers is one in any case."""
    start, rest = (_plain(part[:MAX_TEXT]) for part in (before, after))
    text = (start + rest)[:MAX_TEXT]
    head = text.partition("\n\n")[0]
    message = _headers(head)
    if not (message.keys() or is_mail):
        return Reading({}, (before, after))

    body_at = len(head) + 2 if message.keys() else 0
    body, cursor = text[body_at:], len(start) - body_at
    message.set_payload(body)
    mail = to_mail(message)
    is_in_body = cursor >= 0 and len(before) < MAX_TEXT
    return Reading(
        {name: getattr(mail, name) for name in CONTEXT},
        own_text_around(body[:cursor], body[cursor:], mail.sender) if is_in_body else None,
    )


def _plain(text: str) -> str:
    return _LINE_END.sub("\n", text)


def _headers(head: str) -> Message:
    """Only those of the context. The editor has decoded the body, whatever the others say."""
    parsed, kept = HeaderParser().parsestr(head[:_LONGEST_HEAD]), Message()
    for name in _HEADERS:
        if name in parsed:
            kept[name] = raw_header(parsed, name)
    return kept
