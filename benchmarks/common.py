"""The arguments of the benchmarks that need only mail and a bundle."""

import argparse
import itertools
from pathlib import Path

import edge_compose
from edge_compose.mail import Mail, read_mail


def read_arguments(description: str | None, limit: int) -> tuple[Path, list[Mail]]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("mail", type=Path)
    parser.add_argument("--limit", type=int, default=limit, help="mails (default: %(default)s)")
    parser.add_argument("--bundle", type=Path, help="default: the default bundle")
    arguments = parser.parse_args()
    mails = list(itertools.islice(read_mail(arguments.mail), arguments.limit))
    return arguments.bundle or edge_compose.prepare(), mails


def draft_for(composer: edge_compose.Composer, mail: Mail) -> edge_compose.Draft:
    return composer.draft(
        subject=mail.subject, previous=mail.previous, to=mail.to, sender=mail.sender
    )


def first_keys(path: Path, keys: int) -> list[dict[str, str]]:
    """Context and body of the first mails, cut to that many keys in all."""
    mails = []
    for mail in read_mail(path):
        context = {name: getattr(mail, name) for name in ("subject", "previous", "to", "sender")}
        mails.append(context | {"body": mail.body[:keys]})
        if (keys := keys - len(mail.body)) <= 0:
            break
    return mails
