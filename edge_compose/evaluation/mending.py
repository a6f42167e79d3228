"""Scores what a speller does at the end of a word: its bar, and its correction on a space."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .figures import Figure, Resampler
from .protocols import Draft, Suggestion
from .slips import CLEAN, Trial

# Each figure, and the count that it is a share of.
SHARES = {
    "first": "slips",
    "in_bar": "slips",
    "mended": "slips",
    "worsened": "slips",
    "harmed": "clean",
}


@dataclass(frozen=True, slots=True, repr=False)
class Answer:
    """Whole texts, not words, since a correction may reach back past the last word."""

    bar: list[str]
    corrected: str  # the text as it was typed, if nothing is corrected


def applied(text: str, suggestion: Suggestion | None) -> str:
    if suggestion is None:
        return text
    return text[: len(text) - suggestion.replaces] + suggestion.text


def ask(draft: Draft, trial: Trial, size: int) -> Answer:
    text = trial.text
    corrected = applied(text, draft.correction(text))
    # No figure looks at the bar of a clean word.
    bar = [] if trial.kind == CLEAN else draft.candidates(text, size, correct=True)
    return Answer([applied(text, candidate) for candidate in bar], corrected)


def score(answered: Iterable[tuple[Trial, Answer]]) -> Counter[str]:
    """The counts that SHARES names."""
    counts: Counter[str] = Counter()
    for trial, answer in answered:
        right = trial.right_text
        if trial.kind == CLEAN:
            counts["clean"] += 1
            counts["harmed"] += answer.corrected != right
            continue
        counts["slips"] += 1
        counts["first"] += answer.bar[:1] == [right]
        counts["in_bar"] += right in answer.bar
        counts["mended"] += answer.corrected == right
        counts["worsened"] += answer.corrected not in (right, trial.text)
    return counts


def mending_figures(
    scores: Sequence[Counter[str]], resampler: Resampler
) -> dict[str, Figure | None]:
    """`scores` has one entry for each mail."""
    return {
        name: resampler.ratio([mail[name] for mail in scores], [mail[whole] for mail in scores])
        for name, whole in SHARES.items()
    }
