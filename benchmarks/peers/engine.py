"""What the drivers need of a peer, and prefix reuse on top of it."""

import statistics
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

POSITIONS = 1024


class Engine(ABC):
    """A model with one sequence in its K/V cache."""

    def __init__(self) -> None:
        self.passes = 0
        self.seconds = 0.0  # inside the peer's own calls
        self._cached: Sequence[int] = ()

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def _rewind(self, length: int) -> None: ...

    @abstractmethod
    def _append(self, tokens: Sequence[int]) -> Floats:
        """One pass. Returns the last token's logits, valid until the next call."""

    def logits_after(self, tokens: Sequence[int]) -> Floats:
        """One pass over what is not cached, or over the last token: the cache holds no logits."""
        kept, most = 0, min(len(self._cached), len(tokens) - 1)
        while kept < most and self._cached[kept] == tokens[kept]:
            kept += 1
        start = time.perf_counter()
        if kept < len(self._cached):
            self._rewind(kept)
        logits = self._append(tokens[kept:])
        self.seconds += time.perf_counter() - start
        self.passes += 1
        self._cached = tuple(tokens)
        return logits


def bare_times(engine: Engine) -> dict[str, float]:
    """Medians for reading 128 tokens, and for a one-token pass with the head just after them."""

    def milliseconds(tokens: list[int]) -> float:
        before = engine.seconds
        engine.logits_after(tokens)
        return (engine.seconds - before) * 1e3

    reads, passes = [], []
    for repeat in range(7):
        tokens = [0, *range(1000 + repeat, 1136 + repeat)]
        reads.append(milliseconds(tokens[:129]))
        passes += [milliseconds(tokens[:length]) for length in range(130, len(tokens) + 1)]
    return {"pass_ms": statistics.median(passes), "context_ms": statistics.median(reads)}
