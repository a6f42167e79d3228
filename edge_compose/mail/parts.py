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
