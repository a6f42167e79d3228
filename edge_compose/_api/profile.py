"""What is stored of one writer, to be read, edited and moved."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..shared import checks, native, recipients
from ..shared.errors import InputError
from ..shared.replacing import write_whole
from .connection import Connection
from .sealed import Sealed

_LARGEST_EXPORT = 256 << 20


@dataclass(frozen=True, slots=True)
class StoredMail:
    """As it is stored: with "[...]" for what was removed, and 0 for each digit."""

    text: str
    subject: str
    to: str


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    shortcut: str | None


class Changes(int):
    """How much a call has changed, of each kind. As a number, it is that of the mails."""

    mails: int
    picks: int
    entries: int
    corrections: int

    def __new__(cls, mails: int, picks: int = 0, entries: int = 0, corrections: int = 0) -> Self:
        changes = super().__new__(cls, mails)
        vars(changes).update(mails=mails, picks=picks, entries=entries, corrections=corrections)
        return changes

    def __repr__(self) -> str:
        return f"Changes({', '.join(f'{name}={count}' for name, count in vars(self).items())})"

    def __str__(self) -> str:
        return str(self.mails)


class Profile(Sealed):
    """Opens a profile's folder with no model, and makes it if it is missing.

    Each call sees what other processes have written, and its change is on disk when it returns.
    Threads may share it.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        folder = checks.folder("path", path)
        self._attach(native.Store(folder), folder, None)
        self._native.fullness()  # it migrates, and reports damage

    @classmethod
    def _of_composer(cls, connection: Connection, folder: Path) -> Self:
        profile = cls.__new__(cls)
        profile._attach(connection.composer.profile(), folder, connection)
        return profile

    def _attach(self, store: native.Store, folder: Path, connection: Connection | None) -> None:
        self._native, self._folder = store, folder.resolve()
        self._connection = connection  # which would close once nothing refers to it

    def mails(self) -> list[StoredMail]:
        """Oldest first."""
        return [StoredMail(text, subject, to) for to, subject, text in self._native.mails()]

    def entries(self) -> list[Entry]:
        """Oldest first."""
        return [Entry(text, shortcut or None) for text, shortcut in self._native.entries()]

    def learn(
        self,
        text: str,
        *,
        subject: str = "",
        previous: str = "",
        to: str | Iterable[str] = "",
        cc: str | Iterable[str] = "",
    ) -> bool:
        """As `Composer.learn`."""
        stored, _ = self._native.learn_all([sent_mail(text, subject, previous, to, cc)])
        return stored > 0

    def add(self, text: str, shortcut: str | None = None) -> bool:
        """Add a word or a snippet. Returns whether anything has changed.

        A text that is there gets this shortcut, or none. A shortcut in use moves to this text.
        """
        typed = None if shortcut is None else _utf8("shortcut", shortcut)
        return self._native.add(_utf8("text", text), typed)

    def remove(self, text: str) -> bool:
        """Returns whether there was such an entry."""
        return self._native.remove(_utf8("text", text))

    def forget(self, text: str) -> Changes:
        """Remove a name, an address, a passage or a whole mail from all that is stored."""
        return Changes(*self._native.forget(_utf8("text", text)))

    def erase(self) -> Changes:
        """Remove everything."""
        return Changes(*self._native.erase())

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write all of it as JSON Lines, to a file that only its owner may read."""
        target = checks.path("path", path)
        place = target.resolve()
        if place.parent == self._folder and place.name.startswith("memory."):
            raise InputError(f"{target} has the name of the profile's own files. Give another.")
        write_whole(target, self._native.exported(), is_private=True)

    def merge(self, path: str | os.PathLike[str]) -> Changes:
        """Add what an export holds. A damaged one is refused, and changes nothing."""
        source = checks.path("path", path)
        try:
            with source.open("rb") as stream:
                data = stream.read(_LARGEST_EXPORT + 1)  # the runtime refuses that much
        except OSError as error:
            raise InputError(
                f"Cannot read {source}: {error.strerror}. Give a file that `export` has written."
            ) from error
        return Changes(*self._native.merge(data))


def sent_mail(
    text: object, subject: object, previous: object, to: object, cc: object = ""
) -> tuple[bytes, bytes, bytes, bytes]:
    """As the runtime takes it."""
    header = recipients.header(checks.recipients(to), checks.recipients(cc, "cc"))
    return (
        _utf8("text", text),
        _utf8("subject", subject),
        _utf8("previous", previous),
        checks.utf8(header),
    )


def _utf8(name: str, value: object) -> bytes:
    return checks.utf8(checks.text(name, value))
