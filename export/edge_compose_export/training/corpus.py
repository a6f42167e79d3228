"""From mailboxes to the examples of a run. Every process computes the same."""

import hashlib
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from edge_compose.mail import Mail, Tally, read_mail
from edge_compose.shared.errors import InputError

from ..cleaning import Cleaned, Terms, as_hosts_give_it, clean, disguise, split, with_senders
from .batches import by_turns, group, mixed
from .canaries import Canary, PlantedMail, make_canaries, plant
from .examples import Encoder, Example
from .previous_run import PreviousRun, unread_first
from .settings import Settings

MIN_MAILS = 50

_log = logging.getLogger("edge_compose")


@dataclass(frozen=True, repr=False)
class Corpus:
    mailboxes: list[list[Mail]]  # the training mail of each
    training: Cleaned  # of all
    held_out: Cleaned  # of the first
    terms: Terms
    canaries: list[Canary]


def read_corpus(paths: Sequence[Path], encoding: str | None = None) -> Corpus:
    """The first mailbox gets the canaries, and gives the mail to validate on."""
    canaries = make_canaries()
    seen: dict[bytes, Path] = {}
    parts = [
        _read_mailbox(path, [] if place else canaries, encoding, Tally(seen=seen))
        for place, path in enumerate(paths)
    ]
    mails = [mail for training, _ in parts for mail in training.mails]
    counts: Counter[str] = Counter()
    for training, _ in parts:
        counts.update(training.counts)
    terms = Terms(mails)
    mailboxes = [with_senders(training.mails, terms) for training, _ in parts]
    return Corpus(mailboxes, Cleaned(mails, counts), clean(parts[0][1]), terms, canaries)


def _read_mailbox(
    path: Path, canaries: Sequence[Canary], encoding: str | None, tally: Tally
) -> tuple[Cleaned, list[Mail]]:
    read = read_mail(
        path, lambda fault: _log.warning("Skipped: %s", fault), encoding=encoding, tally=tally
    )
    training_mail, held_out = split(list(read))
    training = clean(plant(training_mail, canaries))
    training.counts["unreadable records"] = tally.skipped.pop("unreadable", 0)
    for reason, count in tally.skipped.items():
        training.counts[f"skipped: {'Outlook file' if reason == 'outlook' else reason}"] = count
    if len(training.mails) < MIN_MAILS:
        raise InputError(
            f"Cleaning left {len(training.mails)} mails of {path} to train on. Give at least "
            f"{MIN_MAILS} different mails that people wrote in English.\n{training.report()}"
        )
    return training, held_out


def arrange(
    corpus: Corpus, encoder: Encoder, settings: Settings, earlier: PreviousRun | None = None
) -> tuple[list[list[Example]], list[list[Example]]]:
    """The batches of ordinary mail and of mail with canaries, for all epochs."""
    seeds = range(settings.seed, settings.seed + settings.epochs)
    by_mailbox, planted = [], []
    for mails in corpus.mailboxes:
        ordinary = []
        for mail in mails:
            example = _example(mail, corpus.terms, encoder)
            if isinstance(mail, PlantedMail):
                planted.append(example)
            else:
                ordinary.append((mail.writer, example))
        batches = [
            batch
            for seed in seeds
            for batch in group(by_turns(ordinary, seed), settings.batch_tokens, seed)
        ]
        by_mailbox.append(unread_first(batches, earlier) if earlier else batches)
    planted_batches = [b for seed in seeds for b in group(planted, settings.batch_tokens, seed)]
    return mixed(by_mailbox, settings.weights), planted_batches


def _example(mail: Mail, terms: Terms, encoder: Encoder) -> Example:
    disguised = disguise(mail, terms)
    given = as_hosts_give_it(disguised.mail)
    # Without the line break, nothing would teach that a mail's last word ends where it does.
    return encoder.example(replace(disguised, mail=replace(given, body=f"{given.body}\n")))


def fingerprint(batches: list[list[Example]], *facts: object) -> str:
    """Changes with anything that would make a checkpoint's place in the batches meaningless."""
    digest = hashlib.sha256(repr(facts).encode())
    for batch in batches:
        for example in batch:
            digest.update(example.tokens.tobytes() + example.targets.tobytes())
    return digest.hexdigest()
