"""The cleaning steps, in order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from edge_compose.mail import Mail
from edge_compose.mail.parts import split_mail
from edge_compose.shared import checks, native

from .filters import reason_to_drop
from .repeats import Boilerplate, near_duplicates

BLANK = "[...]"  # what the runtime puts in place of PII in the context


@dataclass(frozen=True)
class Cleaned:
    mails: list[Mail]
    counts: Counter[str]

    def report(self) -> str:
        """One count to a line."""
        names = {"read", "kept", *+self.counts}
        order = sorted(names, key=lambda name: (name == "kept", name != "read", name))
        return "\n".join(f"{self.counts[name]:>9,}  {name}" for name in order)


def clean(mails: Iterable[Mail]) -> Cleaned:
    """The mails worth learning from, in order, without quotes, signatures, secrets and PII."""
    counts: Counter[str] = Counter()
    trimmed = [_trim(mail, counts) for mail in mails]
    written = _without_boilerplate(trimmed, counts)
    usable = list(_usable((_scrub(mail, counts) for mail in written), counts))
    repeats = near_duplicates(usable)
    kept = [mail for place, mail in enumerate(usable) if place not in repeats]
    counts.update(
        {"read": len(trimmed), "dropped: near-duplicate": len(repeats), "kept": len(kept)}
    )
    return Cleaned(kept, counts)


def _trim(mail: Mail, counts: Counter[str]) -> Mail:
    """The reader passes the bodies of JSON Lines as they are, so they may still hold both."""
    whole = checks.normalised(mail.body).strip()
    body = split_mail(whole).body
    counts["trimmed: quote or signature"] += body.split() != whole.split()
    subject, previous, to = map(checks.normalised, (mail.subject, mail.previous, mail.to))
    return replace(mail, subject=subject, previous=previous, to=to, body=body, signature="")


def _without_boilerplate(mails: list[Mail], counts: Counter[str]) -> Iterator[Mail]:
    boilerplate = Boilerplate(mails)
    for mail in mails:
        body = boilerplate.without_footer(mail)
        trimmed = replace(mail, body=body)
        if mail.body and (not body or boilerplate.is_template(trimmed)):
            counts["dropped: template"] += 1
            continue
        counts["trimmed: repeated footer"] += body != mail.body
        yield trimmed


def _scrub(mail: Mail, counts: Counter[str]) -> Mail:
    def blanked(text: str, subject: str = "", previous: str = "") -> str:
        rest, blanks = native.withhold(*map(checks.utf8, (text, subject, previous)))
        counts["removed: PII spans"] += blanks
        return rest

    # `to` keeps its addresses: the context template takes the names out of it.
    return replace(
        mail,
        subject=blanked(mail.subject),
        previous=blanked(mail.previous, mail.subject),
        body=blanked(mail.body, mail.subject, mail.previous),
    )


def _usable(mails: Iterable[Mail], counts: Counter[str]) -> Iterator[Mail]:
    for mail in mails:
        if reason := reason_to_drop(mail):
            counts[f"dropped: {reason}"] += 1
        else:
            yield mail
