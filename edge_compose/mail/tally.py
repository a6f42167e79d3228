"""The mail that was passed over, and why."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Reason = Literal["draft", "spam", "deleted", "duplicate", "encrypted", "outlook", "unreadable"]

_NOUNS: dict[Reason, tuple[str, str]] = {
    "draft": ("draft", "drafts"),
    "spam": ("spam mail", "spam mails"),
    "deleted": ("deleted mail", "deleted mails"),
    "duplicate": ("duplicate", "duplicates"),
    "encrypted": ("mail sealed with PGP or S/MIME", "mails sealed with PGP or S/MIME"),
    "outlook": ("Outlook file (export it as .eml)", "Outlook files (export them as .eml)"),
    "unreadable": ("unreadable record", "unreadable records"),
}


@dataclass(repr=False)
class Tally:
    """Mailboxes that are read with one tally count a mail that they share once."""

    skipped: Counter[Reason] = field(default_factory=Counter)
    seen: dict[bytes, Path] = field(default_factory=dict)
    """The digest of each mail, and the file that had it first."""

    def summary(self) -> str:
        """A sentence, or "" if nothing was skipped."""
        counts = [
            f"{count:,} {nouns[count != 1]}"
            for reason, nouns in _NOUNS.items()
            if (count := self.skipped[reason])
        ]
        return f"Skipped {', '.join(counts)}." if counts else ""
