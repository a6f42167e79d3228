"""One message, from bytes or already parsed, as a `Mail`."""

import re
from collections.abc import Callable
from email.errors import MessageError
from email.message import Message
from typing import TypeVar

from . import mime
from .headers import date_of, identity_in, is_automatic, raw_header, subject_of
from .names import Person, names_of, people
from .parts import split_mail
from .records import Fault, Mail, UnreadableError

T = TypeVar("T")

MAIL_FIELD = (
    r"from|to|cc|subject|date|message-id|mime-version|content-type|received|return-path"
    r"|delivered-to"
)
_NOT_MAIL = Fault(
    "it has no mail headers such as From or Subject. Save the message again as its source (.eml)"
)


def interpret(source: bytes | Message, view: Callable[[Message], T], codec: str = "") -> T | Fault:
    """`view` of the message, or why it cannot be read. `codec` is for text with no label."""
    try:
        message = source if isinstance(source, Message) else mime.parse(source, codec)
        if not any(re.fullmatch(MAIL_FIELD, name.lower()) for name, _ in message.raw_items()):
            return _NOT_MAIL
        return view(message)
    except UnreadableError as error:
        return Fault(str(error))
    except RecursionError:
        return Fault(mime.TOO_DEEP)
    # The `email` package raises all of these on malformed parameters.
    except (MessageError, ValueError, LookupError, TypeError, AttributeError):
        return Fault("its MIME headers are damaged. Save it again from the mail client")


def sender_of(message: Message) -> Person:
    senders = people(raw_header(message, "from") or raw_header(message, "sender"))
    return senders[0] if senders else Person("", "")


def to_mail(message: Message) -> Mail:
    sender = sender_of(message)
    body, signature, quoted = split_mail(mime.visible_text(message), sender.name)
    greeted = people(raw_header(message, "to"))
    # A copy to oneself would put the same person on every mail.
    copied = [
        person
        for name in ("cc", "bcc")
        for person in people(raw_header(message, name))
        if not person.address or person.address != sender.address
    ]
    first = next((person.name for person in greeted if person.name), "")
    return Mail(
        subject=subject_of(message),
        previous=split_mail(quoted, first).body.replace(mime.NO_QUOTE, ">"),
        to=names_of(greeted, copied),
        body=body.replace(mime.NO_QUOTE, ">"),
        writer=sender.address,
        date=date_of(message),
        signature=signature.replace(mime.NO_QUOTE, ">"),
        automatic=is_automatic(message, sender.address),
        sender=sender.name,
        identity=identity_in(message, "message-id"),
        in_reply_to=identity_in(message, "in-reply-to"),
    )
