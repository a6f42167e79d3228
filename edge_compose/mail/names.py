"""The people in an address header. This decodes the header, and the core reads each name."""

import email.utils
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..shared import native, recipients
from ..shared.checks import utf8
from .headers import ENCODED_WORDS, decode_words

# Mailers leave out the quotation marks that a name such as `Lee, Ann [Sales]` needs.
_BARE_NAME = re.compile(
    r'"(?:[^"\\]|\\.?)*+"?'
    rf'|(?<![^,;:])((?:{ENCODED_WORDS}|\([^()"]{{0,200}}+\)|[^<>"@:;\\]){{1,200}}+'
    r'(?:@[^<>",:;\\]*+(?=<))?)(?=[<;]|$)'
)
# Newer Pythons would drop the whole header for one fault.
_LENIENT: dict[str, Any] = (
    {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
)


class Person(NamedTuple):
    name: str
    """Never an address; "" if the header gives no name."""
    address: str

    def in_header(self) -> str:
        name = re.sub(r'["\\]', r"\\\g<0>", self.name)
        return " ".join(filter(None, (name and f'"{name}"', self.address and f"<{self.address}>")))


def names_of(greeted: Sequence[Person], copied: Sequence[Person] = ()) -> recipients.Names:
    to, cc = (", ".join(map(Person.in_header, some)) for some in (greeted, copied))
    names = ", ".join(person.name for person in greeted if person.name)
    return recipients.Names(names, recipients.header(to, cc))


def people(header: str) -> list[Person]:
    quoted = _BARE_NAME.sub(lambda name: f'"{name[1]}"' if name[1] else name[0], header)
    found: dict[str, Person] = {}
    try:
        entries = email.utils.getaddresses([quoted], **_LENIENT)
    except RecursionError:  # on brackets within brackets
        return []
    for phrase, address in entries:
        if not phrase and "@" not in address:
            phrase, address = address.strip('"'), ""
        address = address.lower()
        name = native.display_name(utf8(decode_words(phrase)), utf8(address))
        if address or name:
            found[address or name] = Person(name, address)
    return list(found.values())
