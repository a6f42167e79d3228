"""The share of a corpus that training never sees."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from edge_compose.mail import Mail

ONE_IN = 10
MIN_WRITERS = 20
MAX_SHARE = 0.3


def split(mails: Sequence[Mail]) -> tuple[list[Mail], list[Mail]]:
    """Return the training mail and the held-out mail, about a tenth. Call it before `clean`.

    Whole writers are held out, by a hash of the name. Where writers are few, or that would hold
    out nothing or too much, single mails are, by a hash of the body.
    """
    writers = Counter(mail.writer for mail in mails)
    held = sum(count for writer, count in writers.items() if _is_held(writer))
    by_writer = len(writers) >= MIN_WRITERS and 0 < held <= MAX_SHARE * len(mails)
    training: list[Mail] = []
    held_out: list[Mail] = []
    for mail in mails:
        (held_out if _is_held(mail.writer if by_writer else mail.body) else training).append(mail)
    return training, held_out


def stable_hash(text: str) -> int:
    """The same in every process, unlike `hash`."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="replace")).digest()[:8])


def _is_held(key: str) -> bool:
    return stable_hash(key) % ONE_IN == 0
