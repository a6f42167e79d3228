"""What a draft offers."""

import re
from dataclasses import dataclass, field

from . import _checks

_WORD_GOES_ON = re.compile(r"['’]?\w")


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Insert exactly `text` at the cursor."""

    text: str
    fragment: str
    """The typed start of its first word."""
    words: tuple[str, ...]
    """Pieces that join to `text`: words with the space before them, and closing punctuation."""
    confidence: float
    """The chance that all of it is what the writer means to type."""
    # The runtime's name for each piece in its place, for `reject`.
    _keys: tuple[int, ...] = field(default=(), repr=False, compare=False)

    def __str__(self) -> str:
        return self.text

    def remainder(self, typed: str) -> "Suggestion | None":
        """What is left once these characters of it are typed; None if they differ or use it up."""
        typed = _checks.normalised(_checks.text("typed", typed))
        if not self.text.startswith(typed) or typed == self.text:
            return None
        text, words, used = self.text[len(typed) :], list(self.words), len(typed)
        while used >= len(words[0]):
            used -= len(words.pop(0))
        words[0] = words[0][used:]
        fragment = _last_word(self.fragment + typed) if _WORD_GOES_ON.match(text) else ""
        return Suggestion(text, fragment, tuple(words), self.confidence, self._keys[-len(words) :])


def _last_word(text: str) -> str:
    return re.split(r"[^\w'’]", text)[-1].lstrip("'’")
