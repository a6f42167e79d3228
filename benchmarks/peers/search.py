"""Heals the last word, then extends the phrase for as long as it stays likely."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from peers.engine import Floats
from peers.vocabulary import Vocabulary

Tokens = tuple[int, ...]

MAX_TOKENS = 24
# Another spelling of the fragment costs a pass, so it must promise this share of the mass so far.
WORTH_A_PASS = 0.5

_UNFIT = re.compile(r"[\d\x00-\x1f\x7f\ufffd]|[^\S ]|  ")
_SENTENCE_ENDS = (".", "?", "!")


@dataclass(frozen=True)
class Suggestion:
    text: str
    confidence: float


@dataclass(frozen=True)
class Limits:
    threshold: float
    min_chars: int = 3
    max_words: int = 8


class Distribution:
    def __init__(self, logits: Floats, vocabulary: Vocabulary) -> None:
        self.best = int(logits.argmax())
        self.chances = np.exp(logits - logits[self.best])
        self.chances /= self.chances.sum()
        self.word_ends = float(self.chances @ vocabulary.ends_word)


@dataclass(frozen=True)
class Search:
    vocabulary: Vocabulary
    after: Callable[[Tokens], Distribution]
    limits: Limits

    def suggest(self, settled: Tokens, fragment: list[int]) -> Suggestion | None:
        path, chance = self._heal(settled, fragment)
        typed = self.vocabulary.spell(fragment)
        best = None
        while chance >= self.limits.threshold and len(path) - len(settled) <= MAX_TOKENS:
            spelled = self.vocabulary.spell(list(path[len(settled) :]))
            text = spelled[len(typed) :].decode(errors="replace")
            if not self._fits(path[-1], typed, text):
                break
            in_word = text[-1:].isalnum()
            showable = len(text) >= self.limits.min_chars and not text.endswith((" ", "'", "’"))
            if showable and not in_word:
                best = Suggestion(text, chance)
            if text.endswith(_SENTENCE_ENDS):
                break
            following = self.after(path)
            confidence = chance * following.word_ends
            if showable and in_word and confidence >= self.limits.threshold:
                best = Suggestion(text, confidence)
            path += (following.best,)
            chance *= float(following.chances[following.best])
        return best

    def _fits(self, token: int, typed: bytes, text: str) -> bool:
        return (
            bool(self.vocabulary.spellings[token])
            and not _UNFIT.search(text)
            and not (typed.endswith(b" ") and text.startswith(" "))
            and len(text.split()) <= self.limits.max_words
        )

    def _heal(self, path: Tokens, fragment: list[int]) -> tuple[Tokens, float]:
        """The likeliest path that covers the fragment, and its chance given the fragment.

        Each of the fragment's own tokens is a place where a longer token could cover the rest.
        """
        best, best_mass, total, reach = path, 0.0, 0.0, 1.0
        for at in range(max(len(fragment), 1)):
            covering = self.vocabulary.starting_with(self.vocabulary.spell(fragment[at:]))
            # Until some token covers the rest, all paths share these tokens: they need no logits.
            if len(covering) or total:
                if reach < WORTH_A_PASS * total:
                    break
                chances = self.after(path).chances
                masses = chances[covering] * np.float64(reach)
                total += float(masses.sum())
                if masses.max(initial=0.0) > best_mass:
                    top = masses.argmax()
                    best, best_mass = (*path, int(covering[top])), float(masses[top])
                if fragment:
                    reach *= float(chances[fragment[at]])
            path += tuple(fragment[at : at + 1])
        return best, best_mass / total if total else -1.0
