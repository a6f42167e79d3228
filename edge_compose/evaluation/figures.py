"""The figures of a replay, each with a 95% interval from resampling whole mails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from .typist import Shown, Typed

Doubles = NDArray[np.float64]

RESAMPLES = 1000
BINS = 10
MOST_WORDS = 4  # ExactMatch of longer suggestions is counted with this length


@dataclass(frozen=True)
class Figure:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Bin:
    confidence: float
    right: float
    count: int


class Resampler:
    """Keys of one mail are not independent, so the unit that is drawn is the mail."""

    def __init__(self, mails: int) -> None:
        draws = np.random.default_rng(0).multinomial(mails, np.full(mails, 1 / mails), RESAMPLES)
        self._times = np.vstack([np.ones(mails), draws])  # the first row is the mail as it is

    def ratio(self, parts: Sequence[float], wholes: Sequence[float]) -> Figure | None:
        return self._ratio(self._times @ parts, self._times @ wholes)

    def quantile(self, values: Sequence[Sequence[float]], share: float) -> Figure | None:
        flat = np.concatenate(values)
        if not len(flat):
            return None
        order = np.argsort(flat)
        mails = np.repeat(np.arange(len(values)), [len(part) for part in values])[order]
        counts = (np.cumsum(times[mails]) for times in self._times)
        places = [np.searchsorted(row, share * row[-1], side="right") for row in counts if row[-1]]
        return _figure(flat[order][places])

    def calibration_error(self, shown: Sequence[Sequence[Shown]]) -> Figure | None:
        gaps = np.zeros((len(shown), BINS))
        for row, suggestions in zip(gaps, shown, strict=True):
            for one in suggestions:
                row[_bin_of(one)] += one.confidence - one.is_right
        totals = self._times @ [len(part) for part in shown]
        return self._ratio(np.abs(self._times @ gaps).sum(axis=1), totals)

    @staticmethod
    def _ratio(parts: Doubles, wholes: Doubles) -> Figure | None:
        return _figure(parts[wholes > 0] / wholes[wholes > 0]) if wholes[0] else None


def _figure(values: Doubles) -> Figure:
    return Figure(float(values[0]), *np.quantile(values, [0.025, 0.975]).tolist())


def _bin_of(shown: Shown) -> int:
    return min(int(shown.confidence * BINS), BINS - 1)


def reliability(shown: Sequence[Shown]) -> list[Bin]:
    groups = ([one for one in shown if _bin_of(one) == index] for index in range(BINS))
    return [
        Bin(
            fmean(one.confidence for one in group), fmean(one.is_right for one in group), len(group)
        )
        for group in groups
        if group
    ]


def typing_figures(typed: Sequence[Typed], resampler: Resampler) -> dict[str, Figure | None]:
    """A figure is None where nothing was there to count."""

    def total(amount: Callable[[Shown], float]) -> list[float]:
        return [sum(map(amount, mail.shown)) for mail in typed]

    def exact_match(words: int) -> Figure | None:
        def has_length(one: Shown) -> bool:
            return min(one.words, MOST_WORDS) == words

        return resampler.ratio(
            total(lambda one: has_length(one) and one.is_right), total(has_length)
        )

    characters, keys = [len(mail.body) for mail in typed], [len(mail.keys) for mail in typed]
    shown, taken = total(lambda _: 1), total(lambda one: one.is_right)
    first_words = [
        [replace(one, confidence=one.first_confidence, is_right=one.is_first_right) for one in row]
        for row in (mail.shown for mail in typed)
    ]
    return {
        "saved": resampler.ratio(total(lambda one: one.keys_saved), characters),
        "precision": resampler.ratio(taken, shown),
        "first_word": resampler.ratio(total(lambda one: one.is_first_right), shown),
        "coverage": resampler.ratio(shown, keys),
        **{f"exact_match_{words}": exact_match(words) for words in range(1, MOST_WORDS + 1)},
        "chars_per_accepted": resampler.ratio(
            total(lambda one: one.is_right * len(one.text)), taken
        ),
        "multi_word_share": resampler.ratio(total(lambda one: one.words > 1), shown),
        "long_share": resampler.ratio(total(lambda one: one.words > 2), shown),
        "wrong_per_100_chars": resampler.ratio(
            total(lambda one: 100 * (not one.is_right)), characters
        ),
        "calibration_error": resampler.calibration_error([mail.shown for mail in typed]),
        "first_word_calibration_error": resampler.calibration_error(first_words),
        **latency_figures([mail.latencies_ms for mail in typed], resampler),
    }


def latency_figures(
    latencies_ms: Sequence[Sequence[float]], resampler: Resampler
) -> dict[str, Figure | None]:
    """A mail's first answer is counted apart, since it waits for the context to be read."""
    later = [mail[1:] for mail in latencies_ms]
    return {
        **{f"p{rank}_ms": resampler.quantile(later, rank / 100) for rank in (50, 90, 99)},
        "first_ms": resampler.quantile([mail[:1] for mail in latencies_ms], 0.5),
    }
