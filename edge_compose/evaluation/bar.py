"""Types a mail without a slip, looking at a candidate bar before every key.

A candidate that completes the word is picked for one key, and the space after it is free.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from .figures import Figure, Resampler, latency_figures
from .protocols import Draft, Suggestion
from .typist import is_right, wait_for_next_key

# A line's first word is left out: a bar is judged on how it goes on with a sentence.
_WORD_START = re.compile(r"(?<= )\w")


@dataclass(repr=False)
class Tapped:
    """The record of one mail."""

    characters: int
    words: int = 0  # those before whose first letter the bar was looked at
    foreseen: int = 0
    passes: int = 0
    cpu_ms: float = 0
    latencies_ms: list[float] = field(default_factory=list)  # one for each key


def tap_mail(draft: Draft, body: str, size: int, correct: bool, pace_ms: float = 0) -> Tapped:
    tapped, at = Tapped(len(body)), 0
    # Of the whole process, since look-ahead runs on another thread, between the keys.
    cpu_start = time.process_time()
    while at < len(body):
        before = body[:at]
        asked = time.perf_counter()
        bar = draft.candidates(before, size, correct=correct)
        tapped.latencies_ms.append(taken_ms := (time.perf_counter() - asked) * 1e3)
        end = max((_reach(body, at, candidate) for candidate in bar), default=at)
        is_picked = end > at
        if _WORD_START.match(body, at):
            tapped.words += 1
            tapped.foreseen += is_picked
        at = end + body.startswith(" ", end) if is_picked else at + 1
        wait_for_next_key(pace_ms, taken_ms)
    tapped.cpu_ms = (time.process_time() - cpu_start) * 1e3
    tapped.passes = draft.stats.passes
    return tapped


def _reach(body: str, at: int, candidate: Suggestion) -> int:
    """Where the cursor stands after the candidate, or `at` if it is wrong."""
    start = at - candidate.replaces
    return start + len(candidate.text) if is_right(body, start, candidate.text) else at


def bar_figures(tapped: Sequence[Tapped], resampler: Resampler) -> dict[str, Figure | None]:
    keys = [len(mail.latencies_ms) for mail in tapped]
    return {
        "saved": resampler.ratio(
            [mail.characters - len(mail.latencies_ms) for mail in tapped],
            [mail.characters for mail in tapped],
        ),
        "foreseen": resampler.ratio(
            [mail.foreseen for mail in tapped], [mail.words for mail in tapped]
        ),
        **latency_figures([mail.latencies_ms for mail in tapped], resampler),
        "passes_per_key": resampler.ratio([mail.passes for mail in tapped], keys),
        "cpu_ms_per_key": resampler.ratio([mail.cpu_ms for mail in tapped], keys),
    }
