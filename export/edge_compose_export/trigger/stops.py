"""Every suggestion that the search could make at every key of some mail, kept without its text."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_compose.evaluation.typist import is_right
from edge_compose.mail import Mail
from edge_compose.shared import checks, native
from edge_compose.shared.progress import Progress

from ..sample_mail import FIELDS
from .network import Doubles, Trigger, lowered

LEAST_PROBABILITY = 0.4
LEAST_EXPECTED = 0.08
# Unlikely suggestions cost many passes and only calibrate an open gate, so they are sampled.
OPEN_EVERY = 7
MIN_CHARS = 3


@dataclass(frozen=True)
class Replay:
    """What a typist who takes every right suggestion would have met. Counts are by mail."""

    saved: Doubles
    shown: Doubles
    taken: Doubles
    is_typed: NDArray[np.bool_]  # by place: no suggestion jumped over it

    def precision(self) -> float:
        return float(self.taken.sum() / max(self.shown.sum(), 1))

    def precision_error(self) -> float:
        """One standard error. Mails are the independent units, not keys."""
        residuals = self.taken - self.precision() * self.shown
        return float(np.linalg.norm(residuals) / max(self.shown.sum(), 1))


@dataclass(frozen=True)
class Stops:
    """A place is a character of the mails laid end to end. The other arrays are by stop."""

    mail_ends: NDArray[np.int64]
    place: NDArray[np.int64]
    chars: NDArray[np.int64]
    words: NDArray[np.int64]
    is_right: NDArray[np.bool_]
    is_expected: NDArray[np.bool_]  # by the stock phrases, so that it is found at every key
    probability: Doubles
    features: Doubles

    def weights(self) -> Doubles:
        is_sampled = (self.probability < LEAST_PROBABILITY) & ~self._is_kept()
        return np.where(is_sampled, float(OPEN_EVERY), 1.0)

    def _is_kept(self) -> NDArray[np.bool_]:
        return self.is_expected & (self.probability >= LEAST_EXPECTED)

    def replay(self, trigger: Trigger, min_chars: int = MIN_CHARS) -> Replay:
        """It mirrors native/judge/search/search.cpp, which also drops a rare path on its way."""
        confidence = trigger.confidence(self.probability, self.features)
        caution = trigger.longer * (np.clip(min_chars, 3, 7) - 3)
        discount = np.where(self.chars <= min_chars, trigger.last_chance, 0)
        needed = lowered(trigger.threshold, discount - caution)
        least = lowered(needed, np.where(self.words > 1, 0, trigger.reach))
        is_reached = (self.probability >= np.maximum(least, LEAST_PROBABILITY)) | self._is_kept()
        (passing,) = np.nonzero(is_reached & (confidence >= needed) & (self.chars >= min_chars))
        worth = confidence * (self.chars - 1) - (1 - confidence) * trigger.wrong_cost
        passing = passing[np.lexsort((-worth[passing], self.place[passing]))]
        best = passing[np.unique(self.place[passing], return_index=True)[1]]

        is_typed = np.ones(self.mail_ends[-1], np.bool_)
        for stop in best[self.is_right[best]]:
            if is_typed[self.place[stop]]:
                is_typed[self.place[stop] + 1 : self.place[stop] + self.chars[stop]] = False
        shown = best[is_typed[self.place[best]]]
        mails = np.searchsorted(self.mail_ends, self.place[shown], side="right")

        def by_mail(values: NDArray[np.int64] | NDArray[np.bool_]) -> Doubles:
            return np.bincount(mails, values, len(self.mail_ends)).astype(np.float64)

        taken = self.is_right[shown]
        return Replay(
            by_mail(taken * (self.chars[shown] - 1)),
            by_mail(np.ones_like(taken)),
            by_mail(taken),
            is_typed,
        )

    def saved_at(self, trigger: Trigger, precision: float) -> float:
        """The share of keys saved at that precision, interpolated between thresholds."""
        replays = [self.replay(replace(trigger, threshold=t)) for t in np.arange(0.5, 0.99, 0.01)]
        reached = np.maximum.accumulate([replay.precision() for replay in replays])
        saved = [replay.saved.sum() / self.mail_ends[-1] for replay in replays]
        return float(np.interp(precision, reached, saved, right=0))


def find_stops(
    model: native.Model, mails: Collection[Mail], progress: Progress, profile: Path | None = None
) -> Stops:
    """The model's bundle must have a trigger with no weights and no reach.

    With a profile, each mail is learned once it is typed, and a stop's features end with its
    memory_features.
    """
    facts, features, ends = [], [], [0]
    for mail in progress.track("Typing the mail", mails):
        body = checks.normalised(mail.body)
        gates = [
            (
                body[max(at - 1000, 0) : at],
                LEAST_PROBABILITY if (ends[-1] + at) % OPEN_EVERY else 0.0,
            )
            for at in range(len(body))
        ]
        subject, previous, to, sender = (checks.utf8(getattr(mail, name)) for name in FIELDS)
        for at, found in enumerate(model.stops(subject, previous, to, sender, gates, profile)):
            for text, probability, row, memory_features, is_expected in found:
                sizes = len(text), native.count_words(text)
                facts.append((ends[-1] + at, *sizes, is_right(body, at, text), is_expected))
                features.append([probability, *row, *(memory_features if profile else ())])
        if profile:
            native.Store(profile).learn_new([(checks.utf8(body), subject, previous, to)])
        ends.append(ends[-1] + len(body))
    place, chars, words, right, expected = np.array(facts, np.int64).reshape(-1, 5).T
    numbers = np.array(features or np.zeros((0, 1)))
    flags = right == 1, expected == 1
    return Stops(np.array(ends[1:]), place, chars, words, *flags, numbers[:, 0], numbers[:, 1:])
