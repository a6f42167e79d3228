"""One text field."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack

from . import _checks, _native
from ._errors import InputError
from ._phrases import PhraseSet
from ._suggestion import Suggestion

if TYPE_CHECKING:
    from ._composer import Composer

Field = Literal["text", "private", "secret"]

# More than the runtime reads of any string, so that a long one is never encoded whole.
_NEAR_CURSOR = 20_000


class ContextOptions(TypedDict, total=False):
    subject: str
    previous: str
    to: str | Iterable[str]
    field: Field
    phrases: PhraseSet | None
    only_phrases: bool


class SuggestOptions(TypedDict, total=False):
    after: str
    threshold: float | None
    min_chars: int
    max_words: int
    deadline_ms: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Stats:
    """A draft's counters at one moment. docs/python.md says what each counts."""

    calls: int
    passes: int
    look_ahead_passes: int
    tokens_computed: int
    head_calls: int
    head_rows: int
    head_bytes: int
    head_fallbacks: int
    head_seconds: float
    shown: int
    accepted: int
    accepted_chars: int
    rejected: int
    superseded: int
    deadlines_missed: int
    drafted_tokens: int = 0
    drafted_used: int = 0
    constraint_seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class _Kind:
    """What a draft may draw on."""

    field: Field = "text"
    phrases: PhraseSet | None = None
    only_phrases: bool = False

    def __post_init__(self) -> None:
        _checks.choice("field", self.field, ("text", "private", "secret"))
        if not isinstance(self.phrases, PhraseSet | None):
            raise InputError("phrases must be a PhraseSet. Make one with PhraseSet.build.")
        if not isinstance(self.only_phrases, bool):
            raise InputError("only_phrases must be True or False.")
        if self.only_phrases and self.phrases is None:
            raise InputError("only_phrases needs a phrase set. Pass one as phrases.")


class Draft:
    """Made by `Composer.draft`. Any thread may call it."""

    _context: dict[str, str]

    def __init__(self, composer: "Composer", **context: Unpack[ContextOptions]) -> None:
        self._composer = composer
        self._native = _native.Draft(composer._native)
        self._updating = threading.RLock()
        self._keep_nothing()
        self._kind = _Kind()
        self.update(**context)

    @property
    def subject(self) -> str:
        return self._context["subject"]

    @property
    def previous(self) -> str:
        return self._context["previous"]

    @property
    def to(self) -> str:
        """Several recipients are joined by commas."""
        return self._context["to"]

    @property
    def stats(self) -> Stats:
        return Stats(**self._native.stats())

    def update(self, **context: Unpack[ContextOptions]) -> None:
        """Change any option of `Composer.draft`. No change costs no pass."""
        _checks.options(context, ContextOptions.__annotations__)
        given: dict[str, Any] = dict(context)
        others = {name: value for name, value in given.items() if name not in self._context}
        changes = {
            name: _checks.recipients(value) if name == "to" else _checks.text(name, value)
            for name, value in given.items()
            if name not in others
        }
        self._native.stats()  # raises after a fork, where the lock may be held for ever
        with self._updating:
            kind = replace(self._kind, **others)
            if kind.field == "secret":
                self._native.make_secret()
                self._keep_nothing()
            else:
                merged = self._context | changes
                subject, previous, to = (_checks.utf8(v[:_NEAR_CURSOR]) for v in merged.values())
                phrases = None if kind.phrases is None else kind.phrases._native
                self._native.set_context(
                    subject, previous, to, kind.field == "text", phrases, kind.only_phrases
                )
                self._context = merged
            self._kind = kind

    def suggest(
        self,
        text: str,
        *,
        after: str = "",
        threshold: float | None = None,
        min_chars: int = 3,
        max_words: int = 8,
        deadline_ms: float | None = None,
    ) -> Suggestion | None:
        """Complete `text`, which stands before the cursor; `after` stands behind it.

        `threshold` is the least confidence: None is the bundle's, and 0 opens the gate. Past
        `deadline_ms` the result is the best so far or None, and the work done is kept.
        """
        found = self._ask(text, 0, 0, after, threshold, min_chars, max_words, deadline_ms)
        return found[0] if found else None

    def request(self, text: str, **options: Unpack[SuggestOptions]) -> Future[Suggestion | None]:
        """`suggest` that never blocks. A newer call on this draft completes it with None."""
        _checks.options(options, SuggestOptions.__annotations__)
        return self._composer._requests.submit(lambda ticket: self._ask(text, 0, ticket, **options))

    def candidates(
        self,
        text: str,
        n: int = 3,
        *,
        after: str = "",
        max_words: int = 1,
        deadline_ms: float | None = None,
    ) -> list[Suggestion]:
        """Up to `n` alternatives (12 at most) with different first words, best first, ungated."""
        return self._ask(text, _checks.count("n", n, 1), 0, after, 0, 1, max_words, deadline_ms)

    def accept(self, s: Suggestion, words: int | None = None) -> None:
        """Say that the writer took the suggestion, or its first `words` pieces."""
        pieces = _suggestion(s).words
        if words is not None:
            pieces = pieces[: _checks.count("words", words, 1)]
        self._native.accept(sum(map(len, pieces)))

    def reject(self, s: Suggestion) -> None:
        """Say that the writer dismissed it. Its first word is not offered again in that place."""
        self._native.reject(next(iter(_suggestion(s)._keys), 0))

    def close(self) -> None:
        """Wipe the text and its cache. Calls in progress end in silence."""
        self._native.close()
        self._keep_nothing()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _keep_nothing(self) -> None:
        self._context = {"subject": "", "previous": "", "to": ""}

    def _ask(
        self,
        text: str,
        candidates: int,
        ticket: int,
        after: str = "",
        threshold: float | None = None,
        min_chars: int = 3,
        max_words: int = 8,
        deadline_ms: float | None = None,
    ) -> list[Suggestion]:
        found = self._native.ask(
            _checks.utf8(_checks.text("text", text)[-_NEAR_CURSOR:]),
            _checks.utf8(_checks.text("after", after)[:_NEAR_CURSOR]),
            _checks.amount("threshold", threshold, most=1),
            _checks.count("min_chars", min_chars, 0),
            _checks.count("max_words", max_words, 1),
            candidates,
            _checks.amount("deadline_ms", deadline_ms),
            ticket,
        )
        return [Suggestion(*fields) for fields in found]


def _suggestion(value: object) -> Suggestion:
    if not isinstance(value, Suggestion):
        raise InputError(f"Pass the Suggestion that the draft gave, not a {type(value).__name__}.")
    return value
