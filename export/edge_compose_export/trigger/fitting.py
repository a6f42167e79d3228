"""From a mailbox to a trigger that reaches a given precision on it."""

import itertools
import logging
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge_compose.mail import Mail, read_mail
from edge_compose.shared.errors import InputError

from ..holdout import split
from .network import Trigger
from .stops import Replay, Stops

MIN_STOPS = 500
MIN_HELD_OUT = 100
MAX_BODY = 1500  # characters, so that one long mail cannot be the whole sample
REACH = 0.35
DESKTOP_CHARS = 5
MOST_LONGER = 1.0
# People type through some right suggestions. The keys inside those count for this much, which
# also keeps the network from learning that a suggestion still on show must be wrong.
TYPED_THROUGH = 0.25

_log = logging.getLogger("edge_compose")


@dataclass(frozen=True)
class Fit:
    """The figures are of the mail that it was fitted on."""

    trigger: Trigger
    characters: int
    saved: float
    precision: float


def read_sample(
    path: Path, characters: int, *, unseen_by_adapter: bool, encoding: str | None = None
) -> list[Mail]:
    """About that many characters, from each writer in turn."""
    read = list(
        read_mail(path, lambda fault: _log.warning("Skipped: %s", fault), encoding=encoding)
    )
    # A model is too sure of the mail that it was trained on, so use what `adapt` holds out.
    if unseen_by_adapter and len(held_out := split(read)[1]) >= MIN_HELD_OUT:
        read = held_out
    writers = defaultdict(list)
    for mail in random.Random(0).sample(read, len(read)):
        if mail.body and not mail.automatic:
            writers[mail.writer].append(replace(mail, body=mail.body[:MAX_BODY]))
    sample = []
    for mail in itertools.chain.from_iterable(itertools.zip_longest(*writers.values())):
        if mail is not None and characters > 0:
            sample.append(mail)
            characters -= len(mail.body)
    if not sample:
        raise InputError(f"{path} holds no mail that a person wrote. Give a folder of sent mail.")
    return sample


def fit_trigger(stops: Stops, precision: float) -> Fit:
    if len(stops.place) < MIN_STOPS:
        raise InputError(
            f"The mail gives {len(stops.place)} suggestions to learn from, and {MIN_STOPS} are "
            "needed. Give more mail, in the model's language."
        )
    trigger = Trigger(reach=REACH)
    for _ in range(2):  # which keys are typed depends on the trigger itself
        is_typed = stops.replay(trigger).is_typed[stops.place]
        weights = stops.weights() * np.where(is_typed, 1, TYPED_THROUGH)
        trigger = trigger.fitted(stops.features, stops.is_right, weights)
        trigger = with_threshold(stops, trigger, precision)
    replay, characters = stops.replay(trigger), int(stops.mail_ends[-1])
    return Fit(trigger, characters, float(replay.saved.sum() / characters), replay.precision())


def with_threshold(stops: Stops, trigger: Trigger, precision: float) -> Trigger:
    """The lowest threshold that reaches the precision, and its least rise for a desktop."""
    thresholds = np.arange(0.4, 1, 0.005).round(3).tolist()
    candidates = (replace(trigger, threshold=threshold, longer=0) for threshold in thresholds)
    found = next((one for one in candidates if _reaches(stops.replay(one), precision)), None)
    if found is None:
        raise InputError(
            f"No threshold reaches a precision of {precision:g} on this mail. Ask for a lower one."
        )
    for longer in np.arange(0, MOST_LONGER, 0.02).round(2).tolist():
        found = replace(found, longer=longer)
        if _reaches(stops.replay(found, DESKTOP_CHARS), precision):
            break
    return found


def _reaches(replay: Replay, precision: float) -> bool:
    """With a standard error to spare."""
    # One more wrong suggestion, or a handful of right ones would seem free of error.
    cautious = replay.taken.sum() / (replay.shown.sum() + 1)
    return bool(cautious - replay.precision_error() >= precision)
