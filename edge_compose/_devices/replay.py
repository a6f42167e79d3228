"""The same typing on a provider and on the CPU, and how far the suggestions agree."""

import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from .._api.composer import Composer

# A random model's first and second choices are often level, so some suggestions always differ.
LEAST_SAME_SHARE = 0.8
MOST_CONFIDENCE_GAP = 0.1

_SUBJECTS = "Lunch", "Budget"
_TEXT = "I read it last night and most of it is fine"
# It is typed, partly deleted, typed to its end, and then changed in the middle.
_KEYS = [
    *(_TEXT[:end] for end in (*range(1, 30), *range(28, 20, -1), *range(22, len(_TEXT)))),
    *(_TEXT[:21] + "the new"[:end] for end in range(1, 8)),
]


@dataclass(frozen=True)
class Replay:
    suggestions: list[tuple[str, float] | None]  # at each key, the text and its confidence
    open_s: float
    key_ms: float  # the median


@dataclass(frozen=True)
class Agreement:
    compared: int  # keys at which either had a suggestion
    same: int
    confidence_gap: float  # the widest, where the texts are the same

    def is_sound(self) -> bool:
        is_close = self.confidence_gap <= MOST_CONFIDENCE_GAP
        return is_close and self.same >= LEAST_SAME_SHARE * self.compared > 0


def replay(bundle: Path, device: str, threads: int, operators: str = "custom") -> Replay:
    # The full head, since the bounded one would add differences of its own.
    tuning = {"operators": operators, "vocabulary": "full"}
    suggestions, times = [], []
    start = time.perf_counter()
    with Composer(bundle, device=device, threads=threads, power="saver", tuning=tuning) as composer:
        open_s = time.perf_counter() - start
        for subject in _SUBJECTS:
            with composer.draft(subject=subject) as draft:
                for text in _KEYS:
                    start = time.perf_counter()
                    found = draft.suggest(text, threshold=0, min_chars=1, max_words=1)
                    times.append(1000 * (time.perf_counter() - start))
                    suggestions.append((found.text, found.confidence) if found else None)
    return Replay(suggestions, open_s, statistics.median(times))


def compare(expected: Replay, found: Replay) -> Agreement:
    pairs = [
        pair for pair in zip(expected.suggestions, found.suggestions, strict=True) if any(pair)
    ]
    gaps = [abs(cpu[1] - other[1]) for cpu, other in pairs if cpu and other and cpu[0] == other[0]]
    return Agreement(len(pairs), len(gaps), max(gaps, default=0.0))
