"""One text field, asked call by call."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal, TypedDict, Unpack

from ..shared import checks, native
from ..shared.errors import InputError
from .connection import Connection
from .field import ContextOptions, TextField, around_cursor
from .requests import Request
from .suggestion import Proposal, Suggestion

Style = Literal["cautious", "phrase"]


class SuggestOptions(TypedDict, total=False):
    after: str
    style: Style
    threshold: float | None
    min_chars: int
    max_words: int | None
    deadline_ms: float | None


def make_goal(
    style: Style = "cautious",
    threshold: float | None = None,
    min_chars: int = 3,
    max_words: int | None = None,
) -> native.Goal:
    return native.Goal(
        checks.choice("style", style, ("cautious", "phrase")) == "phrase",
        checks.number("threshold", threshold),
        checks.count("min_chars", min_chars, 0),
        0 if max_words is None else checks.count("max_words", max_words, 1),
    )


class Draft(TextField):
    """Made by `Composer.draft`. Any thread may call it."""

    def __init__(self, connection: Connection, **context: Unpack[ContextOptions]) -> None:
        self._connection = connection
        self._native = native.Draft(connection.composer)
        super().__init__(self._native, context)

    def suggest(
        self,
        text: str,
        *,
        after: str = "",
        style: Style = "cautious",
        threshold: float | None = None,
        min_chars: int = 3,
        max_words: int | None = None,
        deadline_ms: float | None = None,
    ) -> Suggestion | None:
        """Complete `text`, which stands before the cursor; `after` stands behind it.

        All of a "cautious" suggestion is likely right. A "phrase" starts with a word that is, and
        goes on while the words stay plausible. `threshold` is the least confidence of the one, or
        of the other's first word: None is the bundle's, and 0 opens the gate. Past `deadline_ms`
        the result is the best so far or None, and the work done is kept.
        """
        goal = make_goal(style, threshold, min_chars, max_words)
        return _first(self._ask(text, after, goal, deadline_ms))

    def request(
        self,
        text: str,
        **options: Unpack[SuggestOptions],
    ) -> Request[Suggestion | None]:
        """`suggest` as a future, which may be awaited. A newer call completes it with None."""
        after, goal, deadline_ms = _read_options(options)
        return self._connection.requests.submit(
            lambda ticket: self._ask(text, after, goal, deadline_ms, ticket), _first
        )

    def explain(self, text: str, **options: Unpack[SuggestOptions]) -> list[Proposal]:
        """The best proposals for `suggest` with these options, and what became of each.

        It counts nothing as shown, and teaches nothing.
        """
        after, goal, deadline_ms = _read_options(options)
        deadline = checks.number("deadline_ms", deadline_ms)
        found = self._native.explain(*around_cursor("text", text, after), goal, deadline)
        return [Proposal(*fields) for fields in found]

    def candidates(
        self,
        text: str,
        n: int = 3,
        *,
        after: str = "",
        max_words: int = 1,
        correct: bool = False,
        deadline_ms: float | None = None,
    ) -> list[Suggestion]:
        """Up to `n` alternatives (12 at most) with different first words, best first, ungated.

        With `correct`, one may replace the word at the cursor.
        """
        return self._ask(text, after, _candidates_goal(n, max_words, correct), deadline_ms)

    def request_candidates(
        self,
        text: str,
        n: int = 3,
        *,
        after: str = "",
        max_words: int = 1,
        correct: bool = False,
        deadline_ms: float | None = None,
    ) -> Request[list[Suggestion]]:
        """`candidates` as a future, which may be awaited. A newer call completes it with []."""
        goal = _candidates_goal(n, max_words, correct)
        return self._connection.requests.submit(
            lambda ticket: self._ask(text, after, goal, deadline_ms, ticket), list
        )

    def correction(
        self,
        text: str,
        *,
        after: str = "",
        threshold: float | None = None,
        deadline_ms: float | None = None,
    ) -> Suggestion | None:
        """What to put in place of the word that ends `text` when space is pressed, if anything.

        `reject` it if the writer undoes it, and that word is not corrected again.
        """
        goal = native.correction_goal(checks.number("threshold", threshold))
        return _first(self._ask(text, after, goal, deadline_ms))

    def rank(
        self,
        text: str,
        options: Iterable[str],
        replaces: int = 0,
        *,
        after: str = "",
        deadline_ms: float | None = None,
    ) -> list[Suggestion]:
        """The host's own `options`, best first, with confidences that sum to 1.

        Each would take the place of the last `replaces` characters of `text`. There may be 256,
        of 256 bytes each. No built-in list applies to them.
        """
        return self._rank(text, options, replaces, after, deadline_ms)

    def request_rank(
        self,
        text: str,
        options: Iterable[str],
        replaces: int = 0,
        *,
        after: str = "",
        deadline_ms: float | None = None,
    ) -> Request[list[Suggestion]]:
        """`rank` as a future, which may be awaited. A newer call completes it with []."""
        return self._connection.requests.submit(
            lambda ticket: self._rank(text, options, replaces, after, deadline_ms, ticket), list
        )

    def accept(self, s: Suggestion, words: int | None = None) -> None:
        """Say that the writer took the suggestion, or its first `words` pieces."""
        pieces = [checks.utf8(piece) for piece in _suggestion(s).words]
        self._native.accept(pieces, 0 if words is None else checks.count("words", words, 1))

    def reject(self, s: Suggestion) -> None:
        """Say that the writer dismissed it. Its first word is not offered again in that place.

        Once this draft is closed, that holds in the next four fields too, unless it was private.
        """
        self._native.reject(next(iter(_suggestion(s)._keys), 0))

    def _ask(
        self, text: str, after: str, goal: native.Goal, deadline_ms: float | None, ticket: int = 0
    ) -> list[Suggestion]:
        deadline = checks.number("deadline_ms", deadline_ms)
        found = self._native.ask(*around_cursor("text", text, after), goal, deadline, ticket)
        return [Suggestion(*fields) for fields in found]

    def _rank(
        self,
        text: str,
        options: Iterable[str],
        replaces: int,
        after: str,
        deadline_ms: float | None,
        ticket: int = 0,
    ) -> list[Suggestion]:
        if isinstance(options, str | bytes) or not isinstance(options, Iterable):
            raise InputError('options must be a list of str, such as ["there", "three"].')
        around = around_cursor("text", text, after)
        replaced = text[len(text) - checks.count("replaces", replaces, 0, len(text)) :]
        # Enough for the runtime to refuse too many, also of a generator that never ends.
        texts = [checks.utf8(one) for one in checks.texts("options", islice(options, 1000))]
        deadline = checks.number("deadline_ms", deadline_ms)
        found = self._native.rank(*around, texts, len(checks.utf8(replaced)), deadline, ticket)
        return [Suggestion(*fields) for fields in found]


def _read_options(options: SuggestOptions) -> tuple[str, native.Goal, float | None]:
    checks.options(options, SuggestOptions.__annotations__)
    rest: dict[str, Any] = dict(options)
    after, deadline_ms = rest.pop("after", ""), rest.pop("deadline_ms", None)
    return after, make_goal(**rest), deadline_ms


def _candidates_goal(n: int, max_words: int, correct: bool) -> native.Goal:
    return native.candidates_goal(
        checks.count("n", n, 1),
        checks.count("max_words", max_words, 1),
        checks.flag("correct", correct),
    )


def _first(found: list[Suggestion]) -> Suggestion | None:
    return found[0] if found else None


def _suggestion(value: object) -> Suggestion:
    if not isinstance(value, Suggestion):
        raise InputError(f"Pass the Suggestion that the draft gave, not a {type(value).__name__}.")
    return value
