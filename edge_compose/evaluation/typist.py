"""Types a mail key by key, asking for a suggestion before every key.

A suggestion is taken, for one key, if all of it is what the writer typed next and it stops at the
end of a word. Any other that is shown is wrong, at every key where it is shown. Of a phrase, a
right start is taken too, for one key a piece.
"""

import time
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from ..shared import checks, native
from .protocols import Draft


def is_right(body: str, at: int, text: str) -> bool:
    end = at + len(text)
    around = checks.utf8(body[max(end - 2, 0) : end]), checks.utf8(body[end : end + 2])
    return body.startswith(text, at) and not native.splits_word(*around)


@dataclass(frozen=True, slots=True, repr=False)
class Shown:
    at: int
    text: str
    confidence: float
    is_right: bool
    first_confidence: float
    is_first_right: bool
    keys_saved: int
    source: str

    @property
    def words(self) -> int:
        return native.count_words(self.text)


@dataclass(repr=False)
class Typed:
    """The record of one mail."""

    body: str
    keys: list[int] = field(default_factory=list)  # the place of each that was asked at
    shown: list[Shown] = field(default_factory=list)
    latencies_ms: list[float] = field(default_factory=list)  # the first includes the context


def type_mail(draft: Draft, body: str, pace_ms: float = 0, **options: Any) -> Typed:
    typed, at = Typed(body), 0
    while at < len(body):
        before = body[:at]
        asked = time.perf_counter()
        suggestion = draft.suggest(before, **options)
        typed.latencies_ms.append(taken_ms := (time.perf_counter() - asked) * 1e3)
        typed.keys.append(at)
        written = 1
        if suggestion is not None:
            starts = list(accumulate(suggestion.words))
            right = max((n for n, s in enumerate(starts, 1) if is_right(body, at, s)), default=0)
            is_whole, keys = right == len(starts), 1
            if is_whole or (right and options.get("style") == "phrase"):
                draft.accept(suggestion, right)
                written, keys = len(starts[right - 1]), 1 if is_whole else right
            whole, first = suggestion.confidence, suggestion.confidences[0]
            typed.shown.append(
                Shown(
                    at,
                    suggestion.text,
                    whole,
                    is_whole,
                    first,
                    right > 0,
                    written - keys,
                    suggestion.source,
                )
            )
        at += written
        wait_for_next_key(pace_ms, taken_ms)
    return typed


def wait_for_next_key(pace_ms: float, taken_ms: float) -> None:
    if taken_ms < pace_ms:
        time.sleep((pace_ms - taken_ms) / 1e3)
