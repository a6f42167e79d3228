"""The people in an address header, named as one would greet them."""

import email.utils
import re
import unicodedata
from typing import Any, NamedTuple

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
_PARTICLE = re.compile(
    r"a[fl]|auf|ben|bin|d[aeiou]|d[ao]s|de[lnr]|della|el|het|l[ae]|l[ao]s|ma?c|op|st\.?|te[nr]?"
    r"|v[ao]n|vom|y|zu[mr]?",
    re.IGNORECASE,
)
_JOB = re.compile(
    r"accounts|assistant|billing|c[efot]o|consultant|department|dept\.?|director|engineer|finance"
    r"|head|hr|legal|manager|marketing|of|office|officer|president|sales|services?|support|team|vp"
)
_SUFFIX = re.compile(
    r"(?:jr|sr|ii|iii|iv|ph\.?d|m\.?d|mba|cpa|cfa|esq|p\.e|rn|dds|pmp)\.?", re.IGNORECASE
)
_COMPANY = re.compile(r"\b(?:inc|llc|llp|ltd|gmbh|corp|plc)\b", re.IGNORECASE)
_ROLE = re.compile(
    r"accounts?|admin|alerts?|billing|bounces?|care|contact|customer|daemon|desk|dev|do|events"
    r"|group|hello|help|hr|info|it|jobs|legal|list|mail|mailer|marketing|my|news|newsletter|no"
    r"|not|notifications?|office|orders?|owner|press|reply|request|sales|security|services?|shop"
    r"|staff|support|system|team|test|the|updates?|users?|web"
)


class Person(NamedTuple):
    name: str
    """Never an address; "" if the header gives no name."""
    address: str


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
        phrase, address = decode_words(phrase), address.lower()
        name = (
            _tidy(phrase, address)
            or _from_address(phrase.partition(" ")[0])
            or _from_address(address)
        )
        if address or name:
            found[address or name] = Person(name, address)
    return list(found.values())


def _tidy(name: str, address: str) -> str:
    name = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", name[:200]).partition(" via ")[0]
    name = " ".join(word for word in name.split() if "@" not in word).strip("'\" ")
    parts = [part.strip() for part in name.split(",") if part.strip()]
    parts[1:] = [part for part in parts[1:] if not _SUFFIX.fullmatch(part)]
    if len(parts) < 2 or _COMPANY.fullmatch(parts[1].rstrip(".")):
        return ", ".join(parts)
    return f"{parts[1]} {parts[0]}" if _is_last_first(parts[0], parts[1], address) else parts[0]


def _is_last_first(before: str, after: str, address: str) -> bool:
    """What follows a whole name is a job or a firm, and what follows a surname is a given name."""
    given = after.lower().split()
    if _COMPANY.search(after) or any(map(_JOB.fullmatch, given)):
        return False
    *others, last = before.lower().split()
    surnames = [word for word in others if not _PARTICLE.fullmatch(word)]
    if not surnames or _SUFFIX.fullmatch(last):
        return True
    # "García Márquez, Gabriel" has the shape of "Ines Vogel, Northwind": the address decides.
    local = address.partition("@")[0]
    first, surname = _plain(given[0]), _plain(surnames[0])
    return first in re.split(r"[\W\d_]+", local) or _plain(local).startswith(
        (first[:1] + surname, first + surname)
    )


def _plain(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))


def _from_address(address: str) -> str:
    """Only "first.last" is plainly a name: a single word is as often "jsmith" as "john"."""
    local, at, _ = address.strip("'\"<>").partition("@")
    words = re.split(r"[._]", local.partition("+")[0].lower())
    plain = all(word.replace("-", "").isalpha() and not _ROLE.fullmatch(word) for word in words)
    if at and plain and len(words) in (2, 3) and len(words[0]) > 1 and len(words[-1]) > 1:
        return " ".join(words).title()
    return ""
