"""The context of a reply, from the mail being answered."""

import io
import os
import re
from email.message import Message
from itertools import islice
from pathlib import Path

from edge_compose._errors import InputError

from .files import Readable, mbox_messages, sniff, whole_message
from .headers import raw_header, reply_subject
from .messages import interpret, sender_of, to_mail
from .names import people
from .records import Fault, ReplyContext
from .sources import access_fault

_REMEDY = "Give one message: the path of an .eml file, its bytes, or an email.message.Message"
_PATH = re.compile(r"[^\s@:]{0,250}/\S{0,1000}|.{1,1000}\.(?i:eml|mbox|msg|txt)")


def reply_context(message: str | os.PathLike[str] | bytes | Message) -> ReplyContext:
    """The subject of the reply, what the sender newly wrote, and who is who."""
    name = "the message"
    if isinstance(message, Message):
        result = interpret(message, _context)
    elif isinstance(message, bytes | bytearray | memoryview):
        result = _from_stream(io.BytesIO(message))
    elif isinstance(message, str | os.PathLike):
        path = os.fsdecode(message)
        result = _from_file(Path(path))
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


def _from_file(path: Path) -> ReplyContext | Fault:
    try:
        with path.open("rb") as stream:
            return _from_stream(stream)
    except (OSError, ValueError) as error:
        return access_fault(error)


def _from_stream(stream: Readable) -> ReplyContext | Fault:
    kind, chunks = sniff(stream)
    if kind == "message":
        return interpret(whole_message(chunks), _context)
    if kind != "mbox":
        return Fault(f"it is {'empty' if kind == 'empty' else 'not a mail message'}. {_REMEDY}")
    messages = [data for _, data in islice(mbox_messages(chunks), 2)]
    if len(messages) != 1:
        return Fault(f"it is an mbox of several messages. {_REMEDY}")
    return interpret(messages[0], _context)


def _context(message: Message) -> ReplyContext:
    mail = to_mail(message)
    # A mail to several people or to a list does not tell which reader is answering it.
    readers = people(raw_header(message, "to")) + people(raw_header(message, "cc"))
    is_personal = len(readers) == 1 and not raw_header(message, "list-id")
    writer = readers[0].name if is_personal else ""
    return ReplyContext(reply_subject(mail.subject), mail.body, sender_of(message).name, writer)
