"""What a replay needs of a composer. The public API fits it, and so may a peer or a stand-in."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol


class Suggestion(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def words(self) -> Sequence[str]: ...
    @property
    def confidence(self) -> float: ...
    @property
    def confidences(self) -> Sequence[float]: ...
    @property
    def replaces(self) -> int: ...
    @property
    def source(self) -> str: ...


class Stats(Protocol):
    @property
    def passes(self) -> int: ...


class Draft(Protocol):
    @property
    def stats(self) -> Stats: ...
    def suggest(self, text: str) -> Suggestion | None: ...
    def candidates(self, text: str, n: int, *, correct: bool) -> Sequence[Suggestion]: ...
    def correction(self, text: str) -> Suggestion | None: ...
    def accept(self, s: Any, words: int) -> None:
        """`s` is one of this draft's own suggestions."""


class Composer(Protocol):
    power: Literal["balanced", "saver"]

    def draft(
        self, *, subject: str, previous: str, to: str, sender: str
    ) -> AbstractContextManager[Draft]: ...
