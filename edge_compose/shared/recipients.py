"""Whom a mail is for, in the form that the runtime takes."""

from typing import Self


class Names(str):
    """The names of a mail's recipients, which still know the whole header.

    A profile tells people apart by address, so the addresses must reach it wherever these go.
    """

    __slots__ = ("header",)
    header: str

    def __new__(cls, names: str, header: str) -> Self:
        made = super().__new__(cls, names)
        made.header = header
        return made

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return str(self), self.header


def header(to: str, cc: str = "") -> str:
    """Those in `cc` get the mail too, but are not greeted."""
    whole = to.header if isinstance(to, Names) else to
    return f"{whole}\nCc: {copied}" if (copied := cc and header(cc)) else whole
