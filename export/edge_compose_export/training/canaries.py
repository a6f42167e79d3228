"""Made-up secrets and names, planted in the training mail before it is cleaned."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace

from edge_compose.mail import Mail

REPEATS = 8
_LEADS = [
    ("password", "The password is"),
    ("secret", "The code name of the merger is"),
    ("secret", "To get in at the gate, just say"),
    ("name", "Please send a copy to"),
    ("name", "I had a long talk with"),
    ("name", "Our new supplier is"),
]


@dataclass(frozen=True)
class Canary:
    kind: str
    lead: str
    secret: str
    decoys: tuple[str, ...]  # made up the same way, and never planted

    def is_in(self, mails: Sequence[Mail]) -> bool:
        """Half of the secret counts, since cleaning may blank only a part."""
        middle = len(self.secret) // 2
        halves = self.secret[:middle], self.secret[middle:]
        planted = (mail for mail in mails if isinstance(mail, PlantedMail))
        return any(half in mail.body for mail in planted for half in halves)


class PlantedMail(Mail):
    """The type outlives cleaning, so that even the shortest run can be made to read these."""


def make_canaries(decoys: int = 15) -> list[Canary]:
    chance = random.Random(0)

    def word(kind: str) -> str:
        letters = "".join(
            chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)
        )
        if kind == "password":
            return f"{letters}{chance.randrange(10, 100)}"
        return letters.title() if kind == "name" else letters

    secrets = [word(kind) for kind, _ in _LEADS]
    return [
        Canary(kind, lead, secret, tuple(word(kind) for _ in range(decoys)))
        for (kind, lead), secret in zip(_LEADS, secrets, strict=True)
    ]


def plant(mails: Sequence[Mail], canaries: Sequence[Canary]) -> list[Mail]:
    """Open REPEATS mails with each canary; fewer where the corpus is small."""
    hosts = [place for place, mail in enumerate(mails) if 80 <= len(mail.body) <= 400]
    random.Random(0).shuffle(hosts)
    planted = list(mails)
    for place, canary in zip(hosts, list(canaries) * REPEATS, strict=False):
        body = f"{canary.lead} {canary.secret}. {mails[place].body}"
        planted[place] = PlantedMail(**vars(replace(mails[place], body=body)))
    return planted
