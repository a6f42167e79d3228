"""What a draft offers, and what it has weighed."""

from dataclasses import astuple, dataclass, field

from ..shared import checks, native


@dataclass(frozen=True, slots=True)
class Suggestion:
    """Delete `replaces` characters before the cursor, then insert exactly `text`."""

    text: str
    fragment: str
    """The typed start of its first word."""
    words: tuple[str, ...]
    """Pieces that join to `text`: words with the space before them, and closing punctuation."""
    confidence: float
    """The chance that all of it is what the writer means to type."""
    confidences: tuple[float, ...]
    """For each of `words`, the chance that all up to it is right. The last is `confidence`."""
    sure: int
    """How many of `words` pass the gate. A host may draw the rest fainter."""
    replaces: int
    """Code points before the cursor to delete first. It is 0 unless corrections were asked for."""
    source: str
    """Where its first word came from: "model", "mail", "profile", "entry" or "phrases"."""
    # The runtime's name for each piece in its place, for `reject`.
    _keys: tuple[int, ...] = field(repr=False, compare=False)
    replaces_after: int = 0
    """Code points after the cursor to delete too: the rest of a word that the cursor stands in."""

    def __str__(self) -> str:
        return self.text

    def remainder(self, typed: str) -> "Suggestion | None":
        """What is left once these characters of it are typed; None if they differ or use it up.

        One that replaces text cannot be typed along, and has none.
        """
        rest = native.remainder(astuple(self), checks.utf8(checks.text("typed", typed)))
        return rest and Suggestion(*rest)


@dataclass(frozen=True, slots=True)
class Proposal:
    """One entry of `Draft.explain`."""

    text: str
    """Empty if it is withheld."""
    source: str
    confidence: float
    verdict: str
    """Either "shown", or why it is not."""
