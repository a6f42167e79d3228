"""Keeping terms from being learned, while copying them from the context still is."""

import random
import re
from dataclasses import dataclass, replace

from edge_compose.mail import Mail

from ..holdout import stable_hash
from .filters import WORD
from .pipeline import BLANK
from .stand_ins import stand_in
from .terms import EVERYBODYS, Terms, is_mid_sentence, stem

MAX_COPIES = 4  # the uses above which even copying a term would teach the term

Span = tuple[int, int]


@dataclass(frozen=True, repr=False)
class Disguised:
    """A mail with other people in it, and the spans of its body that must not be learned."""

    mail: Mail
    hidden: list[Span]
    names: list[Span]  # those hidden spans where the model may learn that some new name stands


def disguise(mail: Mail, terms: Terms) -> Disguised:
    mail, stand_ins = _swap_people(mail, terms)
    context = "\n".join((mail.subject, mail.previous, mail.to, mail.sender))
    seen = set(map(stem, WORD.findall(context)))
    hidden = [blank.span() for blank in re.finditer(re.escape(BLANK), mail.body)]
    names = []
    for word in WORD.finditer(mail.body):
        key, has_capital = stem(word[0]), word[0][0].isupper()
        is_own = key in stand_ins or key in terms
        # Ordinary words make names too: "Global Markets".
        in_title = has_capital and key not in EVERYBODYS and is_mid_sentence(word)
        if is_own or in_title:
            is_safe = key in stand_ins or not is_own or terms.uses[key] <= MAX_COPIES
            if not (key in seen and is_safe and key.isalpha()):
                hidden.append(word.span())
            if is_own and has_capital and key not in seen:
                names.append(word.span())
        seen.add(key)
    return Disguised(mail, hidden, names)


def _swap_people(mail: Mail, terms: Terms) -> tuple[Mail, set[str]]:
    """Each person gets one random name throughout the mail."""
    chance = random.Random(stable_hash(mail.body))
    stand_ins: dict[str, str] = {}
    people = [WORD.findall(person) for person in (*mail.to.split(","), mail.sender)]
    family_names = {stem(word) for words in people for word in words[1:]}

    def swap(word: re.Match[str]) -> str:
        key = stem(word[0])
        is_name_here = word[0][0].isupper() or key in stand_ins  # "mark-up" is nobody
        if not (is_name_here and terms.is_person(word[0])) or word[0].isupper():
            return word[0]
        name = stand_ins.setdefault(key, stand_in(chance, is_family=key in family_names))
        return (name if word[0][0].isupper() else name.lower()) + word[0][len(key) :]

    fields = (mail.to, mail.sender, mail.subject, mail.previous, mail.body)
    to, sender, subject, previous, body = (WORD.sub(swap, text) for text in fields)
    swapped = replace(mail, to=to, sender=sender, subject=subject, previous=previous, body=body)
    return swapped, {stem(part) for name in stand_ins.values() for part in name.split("-")}
