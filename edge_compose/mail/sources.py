"""Streams the mail in a file or a folder, and reports each bad record with its place."""

import hashlib
import io
import mailbox
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from email.message import Message
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..shared import recipients
from ..shared.errors import InputError
from . import files, status
from .charsets import MAX_RECORD, checked_encoding, lines
from .json_lines import row_to_mail
from .messages import interpret, to_mail
from .records import Fault, Mail, access_fault
from .tally import Reason, Tally

_CHUNK = 1 << 16
_FORMATS = "Give an .eml or .emlx file, an mbox, a Maildir, a folder of mail or JSON Lines"
_UNREADABLE = {
    "empty": Fault(f"it is empty. {_FORMATS}"),
    "binary": Fault(
        "it is a binary file, or UTF-16 with no byte order mark. Unpack it, or save it as UTF-8. "
        + _FORMATS
    ),
    "outlook": files.OUTLOOK,
    "array": Fault("it is a JSON array. Write one object a line: jq -c '.[]' does that"),
    "unknown": Fault(f"it is in no known mail format. {_FORMATS}"),
}
_MAIL_SUFFIXES = (".eml", ".emlx", ".mbox", ".mbx", *files.JSON_SUFFIXES)


class _Record(NamedTuple):
    file: Path
    place: str
    """Within the file; "" if it is all of it."""
    content: bytes | Mail | Fault
    unwanted: Reason | None = None


def read_mail(
    path: str | os.PathLike[str],
    on_bad_record: Callable[[InputError], object] | None = None,
    *,
    encoding: str | None = None,
    tally: Tally | None = None,
) -> Iterator[Mail]:
    """Yields each mail of a message file, an mbox, a Maildir, a folder or JSON Lines, once.

    Drafts, spam and deleted mail are only counted, in `tally`. `encoding` is that of JSON Lines
    and of messages that name none. A bad record raises `InputError`, or is handed to
    `on_bad_record` while reading goes on. If nothing in `path` is readable, that always raises.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise InputError(f"The path of the mail is empty or is no path. {_FORMATS}.")
    source, codec, tally = Path(os.fsdecode(path)), checked_encoding(encoding), tally or Tally()
    is_folder = _file_type(source) == stat.S_IFDIR
    found, cause = False, f"there is no mail in it. {_FORMATS}"
    for record in _folder(source, codec) if is_folder else _file(source, codec):
        result = record.unwanted or _judge(record, codec, tally)
        if result is files.OUTLOOK and is_folder:
            tally.skipped["outlook"] += 1
            cause = f"it holds no mail but that of {record.file.name}, and {files.OUTLOOK.reason}"
        elif isinstance(result, Fault):
            error = InputError(f"Cannot read {record.file}{record.place}: {result.reason}.")
            if on_bad_record is None or (record.file, record.place) == (source, ""):
                raise error
            on_bad_record(error)
            tally.skipped["unreadable"] += 1
            cause = f"no record in it is readable. Of the last one: {result.reason}"
        elif isinstance(result, Mail):
            found = True
            yield result
        else:
            found = True
            tally.skipped[result] += 1
    if not found:
        raise InputError(f"Cannot read {source}: {cause}.")


def _judge(record: _Record, codec: str, tally: Tally) -> Mail | Fault | Reason:
    def view(message: Message) -> Mail | Reason:
        return status.of_headers(message) or to_mail(message)

    content = record.content
    mail = interpret(content, view, codec) if isinstance(content, bytes) else content
    if not isinstance(mail, Mail):
        return mail
    to = recipients.header(mail.to)
    same = mail.identity or (mail.writer, mail.date, to, mail.subject, mail.body)
    digest = hashlib.blake2b(ascii(same).encode(), digest_size=16).digest()
    first = tally.seen.get(digest)
    # With no ID, what one file holds twice may have been sent twice.
    if first is not None and (mail.identity or first != record.file):
        return "duplicate"
    tally.seen[digest] = record.file
    return mail


def _file_type(path: Path) -> int:
    """0 where it cannot be told; opening the path then gives the reason."""
    try:
        return stat.S_IFMT(path.stat().st_mode)
    except (OSError, ValueError):
        return 0


def _file(path: Path, codec: str, in_folder: bool = False) -> Iterator[_Record]:
    """In a folder, a file that does not claim to be mail, such as an index, is no bad record."""
    try:
        with path.open("rb") as stream:
            kind, text = files.open_mail(stream, path.suffix.lower(), codec)
            if kind == "mbox":
                unwanted = status.of_folder(path.name) if in_folder else None
                for number, (line, data) in enumerate(files.mbox_messages(text), 1):
                    yield _Record(path, f", message {number} (line {line})", data, unwanted)
            elif kind == "message":
                flagged = status.of_maildir_name(path.name)
                yield _Record(path, "", files.whole_message(text), flagged)
            elif kind == "emlx":
                yield _emlx(path, stream)
            elif kind == "jsonl" and (not in_folder or _claims_mail(path)):
                for number, row in enumerate(map(row_to_mail, text), 1):
                    if row is not None:
                        yield _Record(path, f", line {number}", row)
            elif kind == "outlook" or not in_folder or _claims_mail(path):
                yield _Record(path, "", _UNREADABLE[kind])
        return
    except ValueError as error:
        if in_folder and not _claims_mail(path):
            return
        fault = access_fault(error)
    except OSError as error:
        fault = access_fault(error)
    yield _Record(path, "", fault)


def _claims_mail(path: Path) -> bool:
    return path.parent.name in ("cur", "new") or path.suffix.lower() in _MAIL_SUFFIXES


def _emlx(path: Path, stream: io.BufferedReader) -> _Record:
    found = files.emlx_message(stream)
    if isinstance(found, Fault):
        return _Record(path, "", found)
    return _Record(path, "", found[0], status.of_emlx_flags(found[1]))


def _folder(root: Path, codec: str) -> Iterator[_Record]:
    """Only the folders below `root` are judged by name: the user asked for that one."""
    errors: list[OSError] = []
    for name, folders, names in os.walk(root, onerror=errors.append):
        folder = Path(name)
        is_maildir = "cur" in folders and "new" in folders
        # tmp holds unfinished deliveries, and Apple Mail's Attachments other people's mail.
        skipped = {"cur", "new", "tmp"} if is_maildir else {"tmp"} if "cur" in folders else set()
        skipped |= {"Attachments"} if "Messages" in folders else set()
        folders[:] = sorted(
            child
            for child in set(folders) - skipped
            if not child.startswith(".") or _has_deliveries(folder / child)
        )
        unwanted = next(filter(None, map(status.of_folder, folder.relative_to(root).parts)), None)
        for record in _contents(folder, names, is_maildir, codec):
            yield record._replace(unwanted=unwanted or record.unwanted)
    for error in errors:
        yield _Record(Path(str(error.filename)), "", access_fault(error))


def _contents(folder: Path, names: list[str], is_maildir: bool, codec: str) -> Iterator[_Record]:
    if is_maildir:
        yield from _maildir(folder)
    for path in (folder / name for name in sorted(names) if not name.startswith(".")):
        # Opening a pipe would wait for ever; a broken link is reported.
        if _file_type(path) == stat.S_IFREG or (_claims_mail(path) and not _file_type(path)):
            yield from _file(path, codec, in_folder=True)


def _has_deliveries(folder: Path) -> bool:
    """Tells a Maildir's ".Sent" from other hidden folders."""
    return any(_file_type(folder / name) == stat.S_IFDIR for name in ("cur", "new"))


def _maildir(folder: Path) -> Iterator[_Record]:
    """`mailbox` finds a message again when a running client renames it to change its flags."""
    box = mailbox.Maildir(folder, create=False)
    try:
        keys = sorted(key for key in box.iterkeys() if not key.startswith("."))
        # Before Python 3.13, `mailbox` gives the flags only with the parsed message.
        names = {path.name.partition(":")[0]: path.name for path in (folder / "cur").iterdir()}
    except OSError as error:
        keys, fault = None, access_fault(error)
    if keys is None:
        yield _Record(folder, "", fault)
        return
    for key in keys:
        flagged = status.of_maildir_name(names.get(key, key))
        yield _Record(folder, f", message {key}", _maildir_message(box, key), flagged)


def _maildir_message(box: mailbox.Maildir, key: str) -> bytes | Fault:
    try:
        with closing(box.get_file(key)) as stream:
            data = b"".join(islice(iter(lambda: stream.read(_CHUNK), b""), MAX_RECORD // _CHUNK))
        return files.whole_message(lines(files.as_stream(data), of_messages=True))
    except KeyError:
        return Fault("it was removed while the folder was being read. Read the folder again")
    except (OSError, ValueError) as error:
        return access_fault(error)
