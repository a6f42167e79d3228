"""A peer with the calls of edge_compose that a typist uses."""

import functools
from dataclasses import dataclass
from typing import Any, Self

from peers.engine import POSITIONS, Engine
from peers.search import MAX_TOKENS, Distribution, Limits, Search, Suggestion, Tokens
from peers.vocabulary import Vocabulary

REMEMBERED_DISTRIBUTIONS = 256
# Text that outgrows the cache loses this many tokens at once, so that it is seldom read again.
WINDOW_STEP = 512


@dataclass
class Stats:
    passes: int = 0


@dataclass(frozen=True)
class PeerComposer:
    engine: Engine
    vocabulary: Vocabulary
    template: dict[str, Any]
    limits: Limits
    remembers: bool  # distributions between keys; the K/V cache is always reused

    def draft(self, *, subject: str = "", previous: str = "", to: str = "") -> "PeerDraft":
        return PeerDraft(self, {"subject": subject, "previous": previous, "to": to})


class PeerDraft:
    def __init__(self, composer: PeerComposer, fields: dict[str, str]) -> None:
        self.stats = Stats()
        self._composer = composer
        self._context = composer.vocabulary.encode_context(composer.template, fields)
        self._after = functools.lru_cache(REMEMBERED_DISTRIBUTIONS)(self._run_pass)
        self._search = Search(composer.vocabulary, self._after, composer.limits)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._after.cache_clear()

    def suggest(self, text: str) -> Suggestion | None:
        if not self._composer.remembers:
            self._after.cache_clear()
        settled, fragment = self._composer.vocabulary.split(text)
        if len(fragment) > MAX_TOKENS:
            return None
        while len(self._context) + len(settled) + MAX_TOKENS >= POSITIONS:
            settled = settled[WINDOW_STEP:]
        return self._search.suggest((*self._context, *settled), fragment)

    def accept(self, suggestion: Suggestion) -> None:
        """Nothing to do: its tokens are in the K/V cache already."""

    def _run_pass(self, path: Tokens) -> Distribution:
        self.stats.passes += 1
        return Distribution(self._composer.engine.logits_after(path), self._composer.vocabulary)
