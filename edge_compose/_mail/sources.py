"""Streams the mail in a file or a folder, and reports each bad record with its place."""

import mailbox
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from edge_compose._errors import InputError

from .files import Kind, lines, mbox_messages, sniff, whole_message
from .json_lines import row_to_mail
from .messages import interpret, to_mail
from .records import Fault, Mail

_Record = tuple[str, Mail | Fault]
"""A place, and what was found there."""

_FORMATS = "Give an .eml file, an mbox, a Maildir, a folder of .eml files or JSON Lines"
_UNREADABLE = {
    "empty": Fault(f"it is empty. {_FORMATS}"),
    "binary": Fault(f"it is a binary file; unpack or export it first. {_FORMATS}"),
    "array": Fault("it is a JSON array. Write one object a line: jq -c '.[]' does that"),
    "unknown": Fault(f"it is in no known mail format. {_FORMATS}"),
}
_JSON_SUFFIXES = (".jsonl", ".ndjson")
_MAIL_SUFFIXES = (".eml", ".mbox", ".mbx", *_JSON_SUFFIXES)


def read_mail(
    path: str | os.PathLike[str], on_bad_record: Callable[[InputError], object] | None = None
) -> Iterator[Mail]:
    """Yields each mail of an .eml file, an mbox, a Maildir, a folder or JSON Lines.

    A bad record raises `InputError`, or is handed to `on_bad_record` while reading goes on.
    If `path` itself is missing, empty or no mail, the error is always raised.
    """
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise InputError(f"The path of the mail is empty or is no path. {_FORMATS}.")
    source = Path(os.fsdecode(path))
    is_folder = _file_type(source) == stat.S_IFDIR
    found = False
    for place, record in _folder(source) if is_folder else _file(source, expected=True):
        found = True
        if isinstance(record, Mail):
            yield record
            continue
        error = InputError(f"Cannot read {place}: {record.reason}.")
        if on_bad_record is None or place == str(source):
            raise error
        on_bad_record(error)
    if not found:
        raise InputError(f"Cannot read {source}: there is no mail in it. {_FORMATS}.")


def access_fault(error: OSError | ValueError) -> Fault:
    cause = error.strerror if isinstance(error, OSError) else None
    return Fault(f"{(cause or 'not a valid path').lower()}. Check the path and its permissions")


def _file_type(path: Path) -> int:
    """0 where it cannot be told; opening the path then gives the reason."""
    try:
        return stat.S_IFMT(path.stat().st_mode)
    except (OSError, ValueError):
        return 0


def _file(path: Path, expected: bool) -> Iterator[_Record]:
    """A file that is not `expected` to be mail, such as a client's index, is no bad record."""
    try:
        with path.open("rb") as stream:
            kind, chunks = sniff(stream)
            if kind == "unknown" and path.suffix.lower() in _JSON_SUFFIXES:
                kind = "jsonl"
            if expected or kind in ("message", "mbox"):
                yield from _records(str(path), kind, chunks)
        return
    except (OSError, ValueError) as error:
        fault = access_fault(error)
    yield str(path), fault


def _records(name: str, kind: Kind, chunks: Iterator[bytes]) -> Iterator[_Record]:
    if kind == "message":
        yield name, interpret(whole_message(chunks), to_mail)
    elif kind == "mbox":
        for number, (line, data) in enumerate(mbox_messages(chunks), 1):
            yield f"{name}, message {number} (line {line})", interpret(data, to_mail)
    elif kind == "jsonl":
        for number, data in enumerate(lines(chunks), 1):
            if record := row_to_mail(data):
                yield f"{name}, line {number}", record
    else:
        yield name, _UNREADABLE[kind]


def _folder(root: Path) -> Iterator[_Record]:
    errors: list[OSError] = []
    for name, folders, files in os.walk(root, onerror=errors.append):
        folder = Path(name)
        is_maildir = "cur" in folders and "new" in folders
        # tmp holds unfinished deliveries.
        skipped = {"cur", "new", "tmp"} if is_maildir else {"tmp"} if "cur" in folders else set()
        folders[:] = sorted(
            child
            for child in set(folders) - skipped
            if not child.startswith(".") or _has_deliveries(folder / child)
        )
        if is_maildir:
            yield from _maildir(folder)
        for path in (folder / file for file in sorted(files) if not file.startswith(".")):
            expected = folder.name in ("cur", "new") or path.suffix.lower() in _MAIL_SUFFIXES
            # Opening a pipe would wait for ever; a broken link is reported.
            if _file_type(path) == stat.S_IFREG or (expected and not _file_type(path)):
                yield from _file(path, expected)
    for error in errors:
        yield str(error.filename), access_fault(error)


def _has_deliveries(folder: Path) -> bool:
    """Tells a Maildir's ".Sent" from other hidden folders."""
    return any(_file_type(folder / name) == stat.S_IFDIR for name in ("cur", "new"))


def _maildir(folder: Path) -> Iterator[_Record]:
    """`mailbox` finds a message again when a running client renames it to change its flags."""
    box = mailbox.Maildir(folder, create=False)
    try:
        keys = sorted(key for key in box.iterkeys() if not key.startswith("."))
    except OSError as error:
        keys, fault = None, access_fault(error)
    if keys is None:
        yield str(folder), fault
        return
    for key in keys:
        yield f"{folder}, message {key}", _maildir_message(box, key)


def _maildir_message(box: mailbox.Maildir, key: str) -> Mail | Fault:
    try:
        with closing(box.get_file(key)) as stream:
            return interpret(whole_message(sniff(stream)[1]), to_mail)
    except KeyError:
        return Fault("it was removed while the folder was being read. Read the folder again")
    except OSError as error:
        return access_fault(error)
