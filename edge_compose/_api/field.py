"""What a draft and a session share: a context, counters, and an end."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypedDict, Unpack

from ..shared import checks, native, recipients
from ..shared.errors import InputError
from .phrases import PhraseSet
from .sealed import Sealed

Field = Literal["text", "private", "secret"]

# More than the runtime reads around the cursor, so that a long text is never encoded whole.
_NEAR_CURSOR = 20_000
# Of a context field. The runtime reads both ends of the mail being answered.
_LONGEST_FIELD = 1_000_000


class ContextOptions(TypedDict, total=False):
    subject: str
    previous: str
    to: str | Iterable[str]
    cc: str | Iterable[str]
    sender: str
    language: str | None
    field: Field
    phrases: PhraseSet | None
    only_phrases: bool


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
    drafted_tokens: int
    drafted_used: int
    constraint_seconds: float
    is_settled: bool


@dataclass(frozen=True, slots=True)
class _Kind:
    """What a draft may draw on."""

    field: Field = "text"
    phrases: PhraseSet | None = None
    only_phrases: bool = False
    language: str | None = None

    def __post_init__(self) -> None:
        checks.choice("field", self.field, native.FieldKind.__members__)
        if not isinstance(self.phrases, PhraseSet | None):
            raise InputError("phrases must be a PhraseSet. Make one with PhraseSet.build.")
        checks.flag("only_phrases", self.only_phrases)
        if self.language is not None:
            checks.text("language", self.language)


def around_cursor(name: str, before: object, after: object) -> tuple[bytes, bytes]:
    return (
        checks.utf8(checks.text(name, before)[-_NEAR_CURSOR:]),
        checks.utf8(checks.text("after", after)[:_NEAR_CURSOR]),
    )


class TextField(Sealed):
    _context: dict[str, str]

    def __init__(self, opened: native.Draft | native.Session, context: ContextOptions) -> None:
        self._field = opened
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
    def cc(self) -> str:
        return self._context["cc"]

    @property
    def sender(self) -> str:
        return self._context["sender"]

    @property
    def language(self) -> str | None:
        return self._kind.language

    @property
    def stats(self) -> Stats:
        return Stats(**self._field.stats())

    def update(self, **context: Unpack[ContextOptions]) -> None:
        """Change any option of `Composer.draft`. No change costs no pass."""
        checks.options(context, ContextOptions.__annotations__)
        given: dict[str, Any] = dict(context)
        others = {name: value for name, value in given.items() if name not in self._context}
        changes = {
            name: checks.recipients(value, name)
            if name in ("to", "cc")
            else checks.text(name, value)
            for name, value in given.items()
            if name not in others
        }
        self._field.check_process()
        with self._updating:
            kind = replace(self._kind, **others)
            merged = self._context | changes
            header = recipients.header(merged["to"], merged["cc"])
            subject, previous, to, sender = (
                checks.utf8(value[:_LONGEST_FIELD])
                for value in (merged["subject"], merged["previous"], header, merged["sender"])
            )
            field = native.FieldKind.__members__[kind.field]
            phrases = None if kind.phrases is None else kind.phrases._native
            language = checks.utf8(kind.language or "")
            self._field.set_context(
                subject, previous, to, sender, language, field, phrases, kind.only_phrases
            )
            self._context, self._kind = merged, kind
            if kind.field == "secret":
                self._keep_nothing()

    def close(self) -> None:
        """Wipe the text and its cache. Calls in progress end in silence."""
        self._field.close()
        self._keep_nothing()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _keep_nothing(self) -> None:
        self._context = dict.fromkeys(("subject", "previous", "to", "cc", "sender"), "")
