"""From a mailbox to the examples of a run. Every process computes the same."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from edge_compose._errors import InputError
from edge_compose._mail import read_mail

from ..cleaning import Cleaned, Terms, clean, disguise, split
from .batches import by_turns, group
from .canaries import Canary, PlantedMail, make_canaries, plant
from .examples import Encoder, Example
from .settings import Settings

MIN_MAILS = 50


@dataclass(frozen=True, repr=False)
class Corpus:
    training: Cleaned
    held_out: Cleaned
    terms: Terms
    canaries: list[Canary]


def read_corpus(path: Path) -> Corpus:
    faults: list[InputError] = []
    training_mail, held_out = split(list(read_mail(path, faults.append)))
    canaries = make_canaries()
    training = clean(plant(training_mail, canaries))
    training.counts["unreadable records"] = len(faults)
    if len(training.mails) < MIN_MAILS:
        raise InputError(
            f"Cleaning left {len(training.mails)} mails of {path} to train on. Give at least "
            f"{MIN_MAILS} different mails that people wrote in English.\n{training.report()}"
        )
    return Corpus(training, clean(held_out), Terms(training.mails), canaries)


def arrange(
    corpus: Corpus, encoder: Encoder, settings: Settings
) -> tuple[list[list[Example]], list[list[Example]]]:
    """The batches of ordinary mail and of mail with canaries, for all epochs."""
    ordinary, planted = [], []
    for mail in corpus.training.mails:
        example = encoder.example(disguise(mail, corpus.terms))
        if isinstance(mail, PlantedMail):
            planted.append(example)
        else:
            ordinary.append((mail.writer, example))
    mail_batches, planted_batches = [], []
    for seed in range(settings.seed, settings.seed + settings.epochs):
        mail_batches += group(by_turns(ordinary, seed), settings.batch_tokens, seed)
        planted_batches += group(planted, settings.batch_tokens, seed)
    return mail_batches, planted_batches


def fingerprint(batches: list[list[Example]], *facts: object) -> str:
    """Changes with anything that would make a checkpoint's place in the batches meaningless."""
    digest = hashlib.sha256(repr(facts).encode())
    for batch in batches:
        for example in batch:
            digest.update(example.tokens.tobytes() + example.targets.tobytes())
    return digest.hexdigest()
