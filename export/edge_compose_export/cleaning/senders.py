"""The writer's name, for mail that does not give it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from edge_compose.mail import Mail

from .filters import WORD
from .terms import Terms

LEAST_SIGNED = 3


def with_senders(mails: Sequence[Mail], terms: Terms) -> list[Mail]:
    """A writer is the person whose name most often stands alone on their last line.

    All of a writer's mails get the name, so that knowing it does not foretell a sign-off.
    """
    signed: dict[str, Counter[str]] = defaultdict(Counter)
    for mail in mails:
        words = WORD.findall(mail.body.rpartition("\n")[2])
        if mail.writer and len(words) == 1 and terms.is_person(words[0]):
            signed[mail.writer][words[0].title()] += 1
    names = {
        writer: name
        for writer, counts in signed.items()
        for name, count in counts.most_common(1)
        if count >= LEAST_SIGNED
    }
    return [replace(mail, sender=mail.sender or names.get(mail.writer, "")) for mail in mails]
