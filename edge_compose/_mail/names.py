"""The people in an address header, named as one would greet them."""

import re
from typing import NamedTuple

from .headers import ENCODED_WORD, decode_words

# `email.utils.getaddresses` splits an unquoted "Lee, Ann <...>" in two, recurses on brackets,
# and in newer Pythons drops the whole header for one fault.
_TOKEN = re.compile(
    rf'{ENCODED_WORD}|"(?:[^"\\]|\\.?)*+"?|<[^<>]*+>?|\([^()]*+\)?|[,;:]|[^"<(,;:=]++|='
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
    found: list[Person] = []
    surname = ""
    for phrase, comment, address in _entries(header):
        if not address and not surname:
            surname = phrase
            continue
        if surname and phrase:
            phrase = f"{surname}, {phrase}"
        elif surname:
            found.append(Person(_tidy(surname), ""))
        surname = ""
        name = _tidy(phrase) or _tidy(comment) or _from_address(phrase) or _from_address(address)
        found.append(Person(name, address.lower()))
    if surname:
        found.append(Person(_tidy(surname), ""))
    return found


def _entries(header: str) -> list[tuple[str, str, str]]:
    """The display name, comment and address of everything between two commas."""
    entries = []
    phrase = comment = address = ""
    for token in [*(match[0] for match in _TOKEN.finditer(header)), ","]:
        if token in ",;":
            phrase = decode_words(phrase)
            if not address:
                words = (word.strip("<>'[]") for word in phrase.split() if "@" in word)
                address = next(words, "")
                phrase = "" if phrase == address else phrase
            if phrase or address:
                entries.append((phrase, decode_words(comment), address))
            phrase = comment = address = ""
        elif token == ":":
            phrase = ""  # It was the name of a group.
        elif token[0] == "<":
            address = token.strip("<> ")
        elif token[0] == "(":
            comment = token.strip("()")
        elif token[0] == '"':
            phrase += re.sub(r"\\(.)", r"\1", token[1:].removesuffix('"'))
        else:
            phrase += token
    return entries


def _tidy(name: str) -> str:
    name = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", " ", name[:200]).partition(" via ")[0]
    name = " ".join(word for word in name.split() if "@" not in word).strip("'\" ")
    parts = [part.strip() for part in name.split(",") if part.strip()]
    parts[1:] = [part for part in parts[1:] if not _SUFFIX.fullmatch(part)]
    if len(parts) == 2 and not _COMPANY.search(name):
        return f"{parts[1]} {parts[0]}"
    return ", ".join(parts)


def _from_address(address: str) -> str:
    """Only "first.last" is plainly a name: a single word is as often "jsmith" as "john"."""
    local, at, _ = address.strip("'\"<>").partition("@")
    words = re.split(r"[._]", local.partition("+")[0].lower())
    plain = all(word.replace("-", "").isalpha() and not _ROLE.fullmatch(word) for word in words)
    if at and plain and len(words) in (2, 3) and len(words[0]) > 1 and len(words[-1]) > 1:
        return " ".join(words).title()
    return ""
