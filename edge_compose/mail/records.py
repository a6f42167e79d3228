"""What the reader hands out. No repr shows text, since reprs end up in logs."""

from dataclasses import dataclass, field


class UnreadableError(Exception):
    """Its message is the cause and the remedy."""


class LongLineError(ValueError):
    """A line is over the limit for one record."""


@dataclass(frozen=True, repr=False)
class Mail:
    """One mail as its writer wrote it."""

    subject: str = ""
    previous: str = ""
    """The new text of the mail that this one quotes."""
    to: str = ""
    """The recipients' names, joined by commas. A composer also reads their addresses from it."""
    body: str = ""
    """The new text, with its sign-off but without quotes, attribution lines or signature."""
    writer: str = ""
    date: str = ""
    signature: str = ""
    automatic: bool = False
    """A program sent it: a bounce, an absence notice, bulk mail."""
    sender: str = ""
    """The writer's name."""
    identity: str = field(default="", compare=False)
    """Its Message-ID."""
    in_reply_to: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"<Mail of {len(self.body)} characters>"


@dataclass(frozen=True, repr=False)
class ReplyContext:
    """The context of a draft that answers a mail."""

    subject: str
    previous: str
    to: str
    sender: str = ""

    def __repr__(self) -> str:
        return f"<ReplyContext of {len(self.previous)} characters>"


@dataclass(frozen=True)
class Fault:
    """Why a record is unusable, and the remedy.

    It is returned, not raised: an error raised while a parser's exception is being handled keeps
    that exception, and the mail text in it, as its `__context__`.
    """

    reason: str


def access_fault(error: OSError | ValueError) -> Fault:
    if isinstance(error, UnicodeError):
        return Fault("it is not text in the encoding that was assumed. Save it again as UTF-8")
    if isinstance(error, LongLineError):
        return Fault(f"{error}. Check that it is the right file")
    cause = error.strerror if isinstance(error, OSError) else None
    return Fault(f"{(cause or 'not a valid path').lower()}. Check the path and its permissions")
