"""`suggest()` on a composer that the whole process shares."""

import os
import threading
from collections.abc import Iterable
from typing import Unpack

from ..shared import checks
from .composer import Composer
from .draft import Draft, SuggestOptions
from .field import Field
from .phrases import PhraseSet
from .suggestion import Suggestion


class _Shared:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.lock = threading.Lock()
        self.draft: Draft | None = None


_shared = _Shared()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.reset)


def suggest(
    text: str,
    *,
    subject: str = "",
    previous: str = "",
    to: str | Iterable[str] = "",
    sender: str = "",
    language: str | None = None,
    field: Field = "text",
    phrases: PhraseSet | None = None,
    only_phrases: bool = False,
    **options: Unpack[SuggestOptions],
) -> Suggestion | None:
    """Complete `text` with the default bundle. It takes the options of `Draft.suggest`.

    Calls share one draft, so each key finds the last one's cache. Only `field="secret"` wipes it.
    """
    checks.options(options, SuggestOptions.__annotations__)
    checks.text("text", text)
    with _shared.lock:
        draft = _shared.draft = _shared.draft or Composer().draft()
        draft.update(
            subject=subject,
            previous=previous,
            to=to,
            sender=sender,
            language=language,
            field=field,
            phrases=phrases,
            only_phrases=only_phrases,
        )
        return draft.suggest(text, **options)
