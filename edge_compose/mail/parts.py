"""A mail's text, cut into what its sender wrote and the rest."""

from typing import NamedTuple

from ..shared import native
from ..shared.checks import utf8


class Parts(NamedTuple):
    body: str
    signature: str
    quoted: str
    """The mail that is answered, with one level of quote marks taken off."""


def split_mail(text: str, sender: str = "") -> Parts:
    """`sender` is the writer's name, which helps to find a signature."""
    return Parts(*native.split_mail(utf8(text), utf8(sender)))


def own_text_around(before: str, after: str, sender: str) -> tuple[str, str] | None:
    """None in a quote, in the line that introduces it, and in the signature."""
    return native.own_text_around(utf8(before), utf8(after), utf8(sender))
