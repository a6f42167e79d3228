"""What a draft offers."""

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
    # The runtime's name for each piece in its place, for `reject`.
    _keys: tuple[int, ...] = field(default=(), repr=False, compare=False)
    confidences: tuple[float, ...] = ()
    """For each of `words`, the chance that all up to it is right. The last is `confidence`."""
    sure: int = -1
    """How many of `words` pass the gate. A host may draw the rest fainter."""
    replaces: int = 0
    """Code points before the cursor to delete first. It is 0 unless corrections were asked for."""

    def __post_init__(self) -> None:
        # One that a host has made itself is sure as a whole.
        if not self.confidences:
            object.__setattr__(self, "confidences", (self.confidence,) * len(self.words))
        if self.sure < 0:
            object.__setattr__(self, "sure", len(self.words))

    def __str__(self) -> str:
        return self.text

    def remainder(self, typed: str) -> "Suggestion | None":
        """What is left once these characters of it are typed; None if they differ or use it up.

        One that replaces text cannot be typed along, and has none.
        """
        rest = native.remainder(astuple(self), checks.utf8(checks.text("typed", typed)))
        return rest and Suggestion(*rest)
