"""Text that a terminal will show, not obey."""

import re

# Controls, what reverses the direction of the text, and the bytes of a name that is not UTF-8.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """One line, with those characters written as Python writes them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))
