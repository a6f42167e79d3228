"""The context of a reply, from the mail being answered."""

import io
import os
import re
from email.message import Message
from itertools import islice
from pathlib import Path

from ..shared.errors import InputError
from .charsets import checked_encoding
from .files import OUTLOOK, as_stream, emlx_message, mbox_messages, open_mail, whole_message
from .headers import raw_header, reply_subject
from .messages import interpret, sender_of, to_mail
from .names import Person, names_of, people
from .records import Fault, ReplyContext, access_fault

_REMEDY = "Give one message: the path of an .eml file, its bytes, or an email.message.Message"
_PATH = re.compile(r"[^\s@:]{0,250}/\S{0,1000}|.{1,1000}\.(?i:emlx?|mbox|msg|pst|txt)")


def reply_context(
    message: str | os.PathLike[str] | bytes | Message, encoding: str | None = None
) -> ReplyContext:
    """The subject of the reply, what the sender newly wrote, and who is who."""
    codec = checked_encoding(encoding)
    name = "the message"
    if isinstance(message, Message):
        result = interpret(message, _context)
    elif isinstance(message, bytes | bytearray | memoryview):
        result = _from_source(bytes(message), codec)
    elif isinstance(message, str | os.PathLike):
        path = os.fsdecode(message)
        result = _from_source(Path(path), codec)
        # A string that does not look like a path may be the mail itself, which no error may show.
        if not isinstance(message, str) or _PATH.fullmatch(path):
            name = path
        elif isinstance(result, Fault):
            result = Fault(f"{result.reason}. A string is taken as a path; pass mail text as bytes")
    else:
        result = Fault(f"it is of type {type(message).__name__}. {_REMEDY}")
    if isinstance(result, Fault):
        raise InputError(f"Cannot read {name}: {result.reason}.")
    return result


def _from_source(source: Path | bytes, codec: str) -> ReplyContext | Fault:
    try:
        with source.open("rb") if isinstance(source, Path) else as_stream(source) as stream:
            data = _one_message(stream)
    except (OSError, ValueError) as error:
        return access_fault(error)
    return data if isinstance(data, Fault) else interpret(data, _context, codec)


def _one_message(stream: io.BufferedReader) -> bytes | Fault:
    kind, text = open_mail(stream)
    if kind == "message":
        return whole_message(text)
    if kind == "emlx":
        found = emlx_message(stream)
        return found if isinstance(found, Fault) else found[0]
    if kind == "outlook":
        return OUTLOOK
    if kind != "mbox":
        return Fault(f"it is {'empty' if kind == 'empty' else 'not a mail message'}. {_REMEDY}")
    messages = [data for _, data in islice(mbox_messages(text), 2)]
    if len(messages) != 1:
        return Fault(f"it is an mbox of several messages. {_REMEDY}")
    return messages[0]


def _context(message: Message) -> ReplyContext:
    mail = to_mail(message)
    # A mail to several people or to a list does not tell which reader is answering it.
    readers = people(raw_header(message, "to")) + people(raw_header(message, "cc"))
    is_personal = len(readers) == 1 and not raw_header(message, "list-id")
    writer = readers[0].name if is_personal else ""
    return ReplyContext(reply_subject(mail.subject), mail.body, _addressee(message), writer)


def _addressee(message: Message) -> str:
    """Whom the reply goes to. A list that sets Reply-To to itself is nobody to greet."""
    sender = sender_of(message)
    lists = raw_header(message, "list-post").lower()
    asked = people(raw_header(message, "reply-to"))
    to_list = [person for person in asked if lists and person.address in lists]
    greeted = [
        sender if sender.name and person.address == sender.address else person
        for person in asked
        if person not in to_list
    ]
    if any(person.name for person in greeted):
        return names_of(greeted, to_list)
    # The reply may go elsewhere, but it is the sender who reads it.
    return names_of([sender] if sender != Person("", "") else [], greeted + to_list)
