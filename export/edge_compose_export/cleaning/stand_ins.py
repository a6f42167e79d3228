"""Made-up people of many cultures, so that a model learns to copy any name to the letter."""

import importlib
import random
from dataclasses import replace
from functools import cache

from edge_compose.mail import Mail

from ..holdout import stable_hash
from .filters import frequency
from .terms import EVERYBODYS

# Faker's locales whose names are written in Latin letters.
_LOCALES = [
    *("cs_CZ", "da_DK", "de_DE", "es_ES", "fi_FI", "fr_FR", "ga_IE", "hu_HU", "it_IT", "nl_NL"),
    *("pt_BR", "ro_RO", "sv_SE", "tr_TR", "en_IN", "en_PK", "id_ID", "ja_JP", "zh_CN", "en_KE"),
    *("ig_NG", "sw", "yo_NG", "zu_ZA"),
]
ENGLISH_SHARE = 0.4
HYPHENATED_SHARE = 0.08
ORDINARY_WORD = 4.5  # a Zipf frequency: the Turkish name "Can" would pass for the verb


@cache
def _names(locale: str, kind: str) -> list[str]:
    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    names = getattr(provider, f"{kind}_romanized_names", None) or getattr(provider, f"{kind}_names")
    return sorted(
        name
        for name in set(names)
        if name.isalpha()
        and name.lower() not in EVERYBODYS
        and (locale == "en_US" or frequency(name.lower()) < ORDINARY_WORD)
    )


def stand_in(chance: random.Random, *, is_family: bool) -> str:
    locale = "en_US" if chance.random() < ENGLISH_SHARE else chance.choice(_LOCALES)
    parts = 2 if chance.random() < HYPHENATED_SHARE else 1
    return "-".join(chance.sample(_names(locale, "last" if is_family else "first"), parts))


def as_hosts_give_it(mail: Mail) -> Mail:
    """Half of the time with no sender, and half of the time with a family name where one lacks."""
    chance = random.Random(stable_hash(mail.subject + mail.body))

    def in_full(name: str) -> str:
        is_given_name = name.replace("-", "").isalpha()
        if is_given_name and chance.random() < 0.5:
            return f"{name} {stand_in(chance, is_family=True)}"
        return name

    sender = mail.sender if chance.random() < 0.5 else ""
    return replace(mail, to=in_full(mail.to), sender=in_full(sender))
